"""Unified diffs, with git as the judge."""

import random
import subprocess

import pytest

from steadyhand.text.diff import unified_diff


@pytest.mark.parametrize("lines", [30, 9000])
def test_git_applies_a_diff_of_any_size(tmp_path, file, lines):
    before = "".join(f"{number}\r\n" for number in range(lines)).encode()
    after = before.replace(b"\n7\r", b"\nseven\x0c\r").removesuffix(b"\r\n")
    file.write_bytes(before)
    subprocess.run(
        ["git", "apply"], input=unified_diff("f", before, after).encode(), cwd=tmp_path, check=True
    )
    assert file.read_bytes() == after


def test_git_applies_the_diffs_of_files_full_of_repeated_and_moved_lines(tmp_path):
    chance, wanted, patch = random.Random(0), {}, ""
    for name in map(str, range(300)):
        kinds = chance.choice([2, 3, 50, 1000])
        lines = [b"%d\n" % chance.randrange(kinds) for _ in range(chance.choice([1, 12, 40, 400]))]
        before = b"".join(lines)
        for _ in range(chance.randrange(1, 5)):
            at, source = chance.randrange(len(lines) + 1), chance.randrange(len(lines) + 1)
            lines[at : at + chance.randrange(4)] = lines[source : source + chance.randrange(4)]
        wanted[name] = b"".join(lines)
        (tmp_path / name).write_bytes(before)
        patch += unified_diff(name, before, wanted[name])
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=tmp_path, check=True)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == wanted


def test_two_changes_far_apart_in_a_long_file_are_two_short_hunks():
    before = b"".join(b"%d\n" % number for number in range(9000))
    after = before.replace(b"\n7\n", b"\n").replace(b"\n8990\n", b"\nx\n")
    marked = [line for line in unified_diff("f", before, after).splitlines()[2:] if line[0] != " "]
    assert marked == ["@@ -5,7 +5,6 @@", "-7", "@@ -8988,7 +8987,7 @@", "-8990", "+x"]
