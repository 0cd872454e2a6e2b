"""The one test of a symbolic link gives the same answer on disk, in a commit and for a write."""

import pytest

from support.pages import RECORD, SOURCE, start
from support.repo import Repo
from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.project.tree import WorkTree
from twinpage.store.changes import FileChange, apply, remove_temporary_files

OWN, SECRET = b"own\n", b"secret\n"


@pytest.fixture
def files(repo):
    repo.commit("start", {".gitignore": ".env\n*.key\n", "lib/own.md": OWN, "lib/deep/a.md": OWN})
    for path in (".env", "lib/id.key", "../outside.md"):
        repo.write(path, SECRET)
    (repo.root / "docs").mkdir()
    return repo


def link(repo, **links):
    for name, destination in links.items():
        (repo.root / "docs" / name).symlink_to(destination)
    repo.commit("link")
    project = repo.project()
    return project.tree, project.at("HEAD").tree


@pytest.mark.parametrize(
    ("links", "path"),
    [
        ({"a": "../lib/own.md"}, "docs/a"),
        ({"a": "b", "b": ".././lib//own.md"}, "docs/a"),
        ({"a": "../lib/"}, "docs/a/own.md"),
        ({"a": "b/../own.md", "b": "../lib/deep"}, "docs/a"),
    ],
)
def test_a_link_to_an_own_file_is_read_and_written(files, links, path):
    assert [tree.read(path) for tree in link(files, **links)] == [OWN, OWN]
    apply(files.root, [FileChange(path, OWN, b"new\n")])
    assert files.read("lib/own.md") == "new\n"


@pytest.mark.parametrize(
    ("links", "path", "cause"),
    [
        ({"a": "/opt/tool/bin/x"}, "docs/a", "is a symbolic link that leaves the repository"),
        ({"a": "../../outside.md"}, "docs/a", "leaves the repository"),
        ({"a": "../.."}, "docs/a/outside.md", "lies in docs/a, a symbolic link that leaves"),
        ({"a": "b/../../outside.md", "b": "../lib"}, "docs/a", "leaves the repository"),
        ({"a": "../.env"}, "docs/a", "leads to .env, which is ignored"),
        ({"a": "../absent.md"}, "docs/a", "does not exist"),
        ({"a": "../.git/config"}, "docs/a", "git's own folder"),
        ({"a": "../.GIT/hooks"}, "docs/a/pre-commit", "git's own folder"),
        ({"a": "b", "b": "a"}, "docs/a", "circle"),
        ({"a": "b/../c", "b": "b", "c": "../.."}, "docs/a/outside.md", "circle"),
        ({"a": ".."}, "docs/a/.env", "circle"),
        ({}, "docs/../../outside.md", "outside the project"),
    ],
)
def test_any_other_link_is_neither_read_nor_written(files, links, path, cause):
    trees, before = link(files, **links), files.files()
    for tree in trees:
        with pytest.raises(Unreadable, match=cause):
            tree.read(path)
    for change in (
        FileChange(path, None, b"new"),
        FileChange(path, SECRET, b"new"),
        FileChange(path, SECRET, None),
    ):
        with pytest.raises(TwinpageError, match=f"{cause}.*nothing was written"):
            apply(files.root, [change])
    assert (files.files(), files.read("../outside.md")) == (before, "secret\n")


def test_an_ignored_file_in_a_linked_folder_is_neither_read_nor_made(files):
    disk, _ = link(files, a="../lib")
    with pytest.raises(Unreadable, match=r"lib/id\.key, which is ignored"):
        disk.read("docs/a/id.key")
    with pytest.raises(TwinpageError, match=r"lib/new\.key, which is ignored"):
        apply(files.root, [FileChange("docs/a/new.key", None, b"new")])
    apply(files.root, [FileChange("docs/a/new.md", None, b"new")])
    assert sorted(file.name for file in (files.root / "lib").glob("new.*")) == ["new.md"]


def test_an_absolute_link_into_the_work_tree_holds_on_disk_and_in_no_commit(files):
    disk, commit = link(files, a=files.root / "lib/own.md")
    assert disk.read("docs/a") == OWN
    with pytest.raises(Unreadable, match="leaves the repository"):
        commit.read("docs/a")


def test_a_submodule_says_which_of_its_files_are_ignored(files):
    inner = Repo.create(files.root / "sub")
    inner.commit("start", {".gitignore": "token\n", "own.md": OWN, "token": SECRET})
    disk, _ = link(files, a="../sub/own.md", b="../sub/token")
    assert disk.read("docs/a") == OWN
    with pytest.raises(Unreadable, match="ignored"):
        disk.read("docs/b")


def test_without_git_a_hidden_file_counts_as_ignored(tmp_path):
    for name, data in ((".env", SECRET), ("own.md", OWN)):
        (tmp_path / name).write_bytes(data)
        (tmp_path / f"to{name}").symlink_to(name)
    tree = WorkTree(tmp_path, None)
    assert tree.read("toown.md") == OWN
    with pytest.raises(Unreadable, match="ignored"):
        tree.read("to.env")


def test_the_sweep_for_temporary_files_follows_no_link(files):
    left = files.root.parent / ".steadyhand-1.tmp"
    left.touch()
    link(files, out="../..", **{".steadyhand-2.tmp": "/dev/zero"})
    remove_temporary_files(
        files.root, [FileChange("docs/out/a.md", None, b"a"), FileChange("docs/a.md", None, b"a")]
    )
    assert left.exists()


def test_a_file_behind_a_linked_record_is_not_replaced_as_a_damaged_record(repo):
    start(repo).write("app.py", "x = 1\n")
    (repo.root / RECORD).unlink()
    (repo.root / RECORD).symlink_to("../../../../app.py")
    run = repo.twinpage("accept", SOURCE)
    assert run.code == 2 and "is a symbolic link to app.py, which is no record" in run.err
    assert repo.read("app.py") == "x = 1\n"
