"""The replace tool."""

import os

import pytest

from steadyhand import Limits
from support.tools import files_in, plant, survey


def test_a_rename_changes_whole_words_in_the_chosen_files_and_can_be_undone(place):
    files = {"a.py": "\ufeffadd_up(add_up_all)\r\nadd_up\r\n", "d/b.py": "x.add_up", "c.md": "add_up"}
    place.plant(files | {"out/c.py": "add_up", ".gitignore": "out", "bin.py": b"add_up\0"})
    before, mark = place.files(), place.box.checkpoint()
    result = place.box.replace("add_up", "total", glob="*.py", whole_word=True)
    assert (result.count, result.paths, result.counts) == (3, ("a.py", "d/b.py"), (2, 1))
    assert result.text.startswith(
        "[replaced 3 occurrences in 2 files]\na.py: 2\nd/b.py: 1\n[skipped 1 binary"
    )
    changed = {"a.py": "\ufefftotal(add_up_all)\r\ntotal\r\n".encode(), "d/b.py": b"x.total"}
    assert place.files() == before | changed
    assert place.box.undo(mark).code is None and place.files() == before


@pytest.mark.parametrize(
    ("before", "old", "new", "options", "after"),
    [
        ("a.b axb", "a.b", r"\1$1", {}, r"\1$1 axb"),
        ("a\r\nb\r\na\nb\n", "a\nb", "x\ny\nz", {}, "x\r\ny\r\nz\r\nx\ny\nz\n"),
        ("a\r\nb", "b", "b\nc", {}, "a\r\nb\r\nc"),
        ("f(x) if(x)", "f(", "g(", {"whole_word": True}, "g(x) if(x)"),
        ("é éa A", "(?i)é|a", "-", {"whole_word": True, "regex": True}, "- éa -"),
        ("a = 1\r\nb = 2\r\n", r"^(\w) = (.*)$", r"\2 = \1", {"regex": True}, "1 = a\r\n2 = b\r\n"),
        ("\ufeffa\nb\n", "^", "# ", {"regex": True}, "\ufeff# a\n# b\n"),
        ("a\r\nb\nc\n", r"a\s+(b)\n", r"\1\n", {"regex": True}, "b\r\nc\n"),
        ("Ab aB", "ab", "x", {"ignore_case": True}, "x x"),
    ],
)
def test_only_the_matches_change_and_line_endings_stay(box, file, before, old, new, options, after):
    file.write_bytes(before.encode())
    assert box.replace(old, new, "f", **options).code is None and file.read_bytes() == after.encode()


@pytest.mark.parametrize(
    ("last", "old", "new", "code"),
    [
        ("old 中".encode("gbk"), "old", "new", "invalid_utf8"),
        ("read-only old", "old", "new", "permission_denied"),
        ("", "absent", "new", "no_match"),
        ("", "", "new", "empty_old_text"),
        ("", "(", "new", "invalid_pattern"),
        ("", "(old)", r"\2", "invalid_pattern"),
        ("", "(old)", "$1", "invalid_pattern"),
        ("", "old", r"\0", "unencodable"),
        ("a" * 60 + "!", "old|(a+)+$", "new", "timeout"),
    ],
)
def test_when_one_file_cannot_change_none_does(open_box, tmp_path, last, old, new, code):
    plant(tmp_path, {"a": "old", "z": last})
    (tmp_path / "z").chmod(0o444 if last == "read-only old" else 0o644)
    before, box = survey(tmp_path), open_box(limits=Limits(search_timeout=0.3 if code == "timeout" else 60))
    assert (box.replace(old, new, regex=True).code, survey(tmp_path)) == (code, before)


def test_named_encodings_and_hard_links_are_kept(open_box, tmp_path):
    plant(tmp_path, {"a.txt": "端口\n".encode("gbk"), "b": "端口\n"})
    os.link(tmp_path / "b", tmp_path / "c")
    box = open_box(encodings={"*.txt": "gbk"})
    before, mark = files_in(tmp_path), box.checkpoint()
    assert box.replace("端口", "地址").code is None and (tmp_path / "b").samefile(tmp_path / "c")
    assert files_in(tmp_path) == {"a.txt": "地址\n".encode("gbk"), **dict.fromkeys("bc", "地址\n".encode())}
    assert box.undo(mark).code is None and files_in(tmp_path) == before
