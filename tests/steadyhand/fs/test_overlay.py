"""The overlay: changes kept off the disk, then committed all at once."""

import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadyhand import Environment, Toolbox
from steadyhand.fs import Conflict, LocalFileSystem, OverlayFileSystem, RollbackFailed, atomic


def tree(folder):
    found = {}
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in folders + files):
            content = os.readlink(path) if path.is_symlink() else path.is_dir() or path.read_bytes()
            found[str(path.relative_to(folder))] = content
    return found


@pytest.fixture
def overlay(tmp_path):
    (tmp_path / "a").write_text("a\n")
    (tmp_path / "b").write_text("b\n")
    return OverlayFileSystem(LocalFileSystem())


def test_the_tools_change_nothing_on_disk_until_commit(overlay, tmp_path):
    box, before = Toolbox(tmp_path, env=Environment(overlay)), tree(tmp_path)
    box.edit("a", "a", "A"), box.write("d/n", "n"), box.edit("b", "b", "B")
    overlay.remove(f"{tmp_path}/b")
    assert box.read("a").text == "1\tA" and tree(tmp_path) == before
    assert [change.kind for change in overlay.changes()] == ["modified", "added", "deleted"]
    assert overlay.diff(str(tmp_path)).endswith("--- a/b\n+++ /dev/null\n@@ -1 +0,0 @@\n-b\n")
    overlay.commit()
    assert (tree(tmp_path), overlay.changes()) == ({"a": b"A\n", "d": True, "d/n": b"n"}, [])


def test_a_change_that_was_taken_back_is_no_change(overlay, tmp_path):
    overlay.replace(f"{tmp_path}/a", b"x", b"a\n"), overlay.replace(f"{tmp_path}/a", b"a\n", b"x")
    overlay.replace(f"{tmp_path}/n", b"x", None), overlay.remove(f"{tmp_path}/n")
    assert overlay.changes() == []


@pytest.mark.parametrize(
    "intrude",
    [
        lambda top: (top / "b").write_text("theirs"),
        lambda top: (top / "b").unlink(),
        lambda top: (top / "d/n").symlink_to("dangling"),
        lambda top: (top / "d").rename(top / "e").with_name("d").symlink_to("e"),
    ],
)
def test_commit_checks_every_base_before_it_writes(overlay, tmp_path, intrude):
    (tmp_path / "d").mkdir()
    for name, expected in (("a", b"a\n"), ("d/n", None), ("b", b"b\n")):
        overlay.replace(f"{tmp_path}/{name}", b"mine", expected)
    intrude(tmp_path)
    before, untouched = tree(tmp_path), (tmp_path / "a").stat()
    with pytest.raises(Conflict):
        overlay.commit()
    assert tree(tmp_path) == before and (tmp_path / "a").stat().st_ctime_ns == untouched.st_ctime_ns
    assert len(overlay.changes()) == 3


def test_commit_rolls_back_when_a_later_file_fails(overlay, tmp_path):
    (tmp_path / "gone").touch(0o700)
    overlay.replace(f"{tmp_path}/a", b"A", b"a\n")
    overlay.remove(f"{tmp_path}/gone")
    Toolbox(tmp_path, env=Environment(overlay)).write("d/e/n", "n")
    overlay.replace(f"{tmp_path}/b", b"B", b"b\n")
    (tmp_path / "b").chmod(0o444)
    before = tree(tmp_path)
    with pytest.raises(PermissionError):
        overlay.commit()
    assert tree(tmp_path) == before and (tmp_path / "gone").stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("nameless", [atomic._NAMELESS, 0])
def test_a_commit_of_many_files_keeps_modes_and_rolls_back_without_litter(
    overlay, tmp_path, monkeypatch, nameless
):
    monkeypatch.setattr(atomic, "_NAMELESS", nameless)
    (tmp_path / "a").chmod(0o751)
    box = Toolbox(tmp_path, env=Environment(overlay))
    names = ["a", "d/n", *map(str, range(80)), "b", "last"]
    for name in names:
        box.write(name, name)
    before, mode = tree(tmp_path), (tmp_path / "b").stat().st_mode
    (tmp_path / "b").chmod(0o444)
    with pytest.raises(PermissionError):
        overlay.commit()
    assert tree(tmp_path) == before
    (tmp_path / "b").chmod(mode)
    overlay.commit()
    assert tree(tmp_path) == {"d": True} | {name: name.encode() for name in names}
    assert ((tmp_path / "a").stat().st_mode & 0o777, (tmp_path / "0").stat().st_mode) == (0o751, mode)


def test_a_rollback_never_overwrites_someone_else_and_says_what_it_left(overlay, tmp_path):
    def intruding(path, *rest):
        if path.endswith("b"):
            (tmp_path / "a").write_text("theirs")
            raise OSError(5, "Input/output error")
        LocalFileSystem().replace(path, *rest)

    overlay.replace(f"{tmp_path}/a", b"A", b"a\n"), overlay.replace(f"{tmp_path}/b", b"B", b"b\n")
    overlay.lower.replace = intruding
    with pytest.raises(RollbackFailed) as caught:
        overlay.commit()
    assert (caught.value.paths, (tmp_path / "a").read_text()) == ([f"{tmp_path}/a"], "theirs")


PATHS = st.sampled_from(["d", "f", "l", "n", "d/f", "d/n", "l/f", "l/n", "f/f", "n/f", "n/n", "n/n/f"])
TARGETS = st.sampled_from(["d", "f", "l", "n", "d/f", "d/../f", "n/n"])
OPERATIONS = st.lists(
    st.tuples(
        st.sampled_from(["write", "remove", "remove", "mkdir", "link", "move", "move"]), PATHS, TARGETS
    ),
    max_size=14,
)


def attempt(fs, operation, top, name, argument):
    """What a caller can see of an operation: whether it worked, and what the path then holds."""

    path = f"{top}/{name}"

    def outcome(action):
        try:
            return action()
        except OSError:
            return OSError

    actions = {
        "write": lambda: fs.replace(
            path, argument.encode(), fs.read(path) if fs.lstat(fs.resolve(path)) else None
        ),
        "remove": lambda: fs.remove(path),
        "mkdir": lambda: fs.mkdir(path),
        "link": lambda: fs.symlink(path, argument),
        "move": lambda: fs.rename(f"{top}/{argument}", path),
    }
    return [
        outcome(action) for action in (actions[operation], lambda: fs.read(path), lambda: fs.listdir(path))
    ]


@pytest.mark.usefixtures("no_waits")
@settings(derandomize=True, deadline=None, max_examples=200)
@given(OPERATIONS)
def test_overlay_plus_commit_equals_the_same_operations_on_a_real_folder(operations):
    with tempfile.TemporaryDirectory() as name:
        real, staged = Path(name).resolve() / "real", Path(name).resolve() / "staged"
        for top in (real, staged):
            (top / "d").mkdir(parents=True)
            (top / "d/f").write_text("1"), (top / "f").write_text("2"), (top / "l").symlink_to("d")
        before, overlay = tree(staged), OverlayFileSystem(LocalFileSystem())
        for operation, path, argument in operations:
            expected = attempt(overlay.lower, operation, real, path, argument)
            assert attempt(overlay, operation, staged, path, argument) == expected
        assert tree(staged) == before
        overlay.commit()
        assert tree(staged) == tree(real)
