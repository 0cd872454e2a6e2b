"""Writing a user's files: all or none."""

import subprocess
import sys

import pytest

from twinpage.messages.errors import TwinpageError
from twinpage.store.changes import FileChange, apply, diff, overwrite


def contents(root):
    return {p.relative_to(root).as_posix(): p.is_file() and p.read_bytes() for p in root.rglob("*")}


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "root"
    root.mkdir()
    (root / "a.md").write_bytes(b"a\n")
    (root / "b.md").write_bytes(b"b\n")
    return root


MIXED = [
    FileChange("a.md", b"a\n", b"A"),
    FileChange("b.md", b"b\n", None),
    FileChange("新/c.md", None, b"c\n"),
]


def test_files_are_changed_removed_and_added_with_their_folders(root):
    apply(root, MIXED)
    assert contents(root) == {"a.md": b"A", "新": False, "新/c.md": b"c\n"}


def test_what_is_replaced_or_removed_goes_to_no_trash(root, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("STEADYHAND_TRASH", str(tmp_path / "trash"))
    apply(root, MIXED)
    assert not list(tmp_path.rglob("*.snapshot"))


def test_git_applies_the_diff_to_the_same_effect(root):
    subprocess.run(["git", "apply"], input=diff(root, MIXED).encode(), cwd=root, check=True)
    assert contents(root) == {"a.md": b"A", "新": False, "新/c.md": b"c\n"}


def test_a_change_that_changes_nothing_is_skipped(root):
    idle = [FileChange("a.md", b"other", b"other"), FileChange("x/y.md", None, None)]
    apply(root, idle)
    assert contents(root) == {"a.md": b"a\n", "b.md": b"b\n"}
    assert diff(root, idle) == ""


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (FileChange("b.md", b"old\n", b"new\n"), "b.md changed"),
        (FileChange("b.md", b"old\n", None), "b.md changed"),
        (FileChange("b.md", None, b"new\n"), "b.md changed"),
        (FileChange("gone.md", b"", b"new\n"), "gone.md changed"),
        (FileChange("b.md/c.md", None, b"new\n"), "not a directory"),
        (FileChange("locked.md", b"", b"new\n"), "read-only"),
        (FileChange("out/c.md", None, b"new\n"), "leaves the repository"),
        (FileChange("hooks/pre-commit", None, b"new\n"), "git's own folder"),
        (FileChange("../c.md", None, b"new\n"), "outside the project"),
        (FileChange("x" * 300, None, b"new\n"), "too long"),
        (FileChange("fresh/" + "x" * 300, None, b"new\n"), "too long"),
    ],
)
def test_one_refused_change_writes_nothing(root, tmp_path, change, cause):
    (root / "locked.md").touch(0o444)
    (tmp_path / "elsewhere").mkdir()
    (root / "out").symlink_to(tmp_path / "elsewhere")
    (root / ".git").mkdir()
    (root / "hooks").symlink_to(".git")
    before = contents(tmp_path)
    with pytest.raises(TwinpageError, match=f"{cause}.*nothing was written"):
        apply(root, [FileChange("a.md", b"a\n", b"A\n"), FileChange("new/n.md", None, b"n\n"), change])
    assert contents(tmp_path) == before


def test_more_files_than_descriptors_can_be_changed(root):
    names = [f"{number}.md" for number in range(300)]
    for name in names:
        (root / name).write_bytes(b"old")
    program = """
import resource, sys
from pathlib import Path
from twinpage.store.changes import FileChange, apply

resource.setrlimit(resource.RLIMIT_NOFILE, (200, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
apply(Path(sys.argv[1]), [FileChange(name, b"old", b"new") for name in sys.argv[2:]])
"""
    # In a process of its own, since this one may hold descriptors that earlier tests opened.
    subprocess.run([sys.executable, "-c", program, root, *names], check=True)
    assert {(root / name).read_bytes() for name in names} == {b"new"}


def test_a_file_of_our_own_that_cannot_be_looked_at_is_a_clear_error(root):
    (root / "loop").symlink_to("loop")
    for file in (root / "loop", root / ("x" * 300)):
        with pytest.raises(TwinpageError, match="cannot write"):
            overwrite(file, b"")
