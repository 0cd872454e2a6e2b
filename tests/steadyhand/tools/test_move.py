"""The move and delete tools."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest

from steadyhand import Environment, Hooks, Limits, Toolbox, Trash
from steadyhand.fs import MemoryFileSystem, OverlayFileSystem
from support.tools import files_in, plant, survey


@pytest.fixture
def root(tmp_path):
    plant(tmp_path, {"root/a": "a", "root/b": "b", "root/d/e/f": b"\0\xff", "outside/f": "theirs"})
    (tmp_path / "root/d/out").symlink_to(tmp_path / "outside")
    (tmp_path / "root/to-a").symlink_to("a")
    (tmp_path / "root/d/e").chmod(0o700)
    return tmp_path / "root"


def test_a_moved_folder_keeps_its_modes_links_and_very_files(root):
    before, stat = survey(root / "d"), (root / "d/e/f").stat()
    result = Toolbox(root=root).move("d", "new/place/")
    assert (result.text, survey(root / "new/place")) == ("[moved d to new/place/: 2 files]", before)
    moved = (root / "new/place/e/f").stat()
    assert (moved.st_ino, moved.st_mtime_ns, moved.st_nlink) == (stat.st_ino, stat.st_mtime_ns, 1)
    assert not (root / "d").exists()


def test_overwriting_must_be_asked_for_and_spares_other_names_of_the_old_file(root, tmp_path):
    os.link(root / "b", root / "twin")
    box = Toolbox(root=root, trash=(trash := Trash(tmp_path / "trash")))
    assert box.move("a", "b").code == "exists"
    assert box.move("a", "b", overwrite=True).paths == ("a", "b")
    assert [(root / name).read_text() for name in ("b", "twin")] == ["a", "b"]
    assert [trash.load(snapshot.id)[1] for snapshot in trash.list()] == [b"b"]


@pytest.mark.parametrize(
    ("source", "destination", "code"),
    [
        ("a", "d", "exists"),
        ("a", "new/", "exists"),
        ("a", "./a", "identical"),
        ("to-a", "a", "identical"),
        ("d", "d/e/inside", "invalid_path"),
        (".", "x", "invalid_path"),
        ("missing", "x", "not_found"),
        ("a", "b/x", "not_a_directory"),
        ("a", "d/out/x", "escapes_root"),
        ("d/out/f", "x", "escapes_root"),
    ],
)
def test_a_refused_move_changes_nothing(root, tmp_path, source, destination, code):
    before = survey(tmp_path)
    assert (Toolbox(root=root).move(source, destination, True).code, survey(tmp_path)) == (code, before)


def test_a_file_is_not_moved_onto_itself_on_a_disk_that_ignores_case():
    class Folding(MemoryFileSystem):
        def resolve(self, path, follow=True):
            return super().resolve(path, follow) if path == path.lower() else path

        def _node(self, real):
            return super()._node(real.lower())

    fs = Folding({"/d/a": b"only copy"})
    box = Toolbox(env=Environment(fs))
    assert {box.move("d/a", other, overwrite=True).code for other in ("d/A", "D/a")} == {"identical"}
    assert fs.read("/d/a") == b"only copy"


def test_delete_removes_links_but_never_what_they_lead_to_and_the_trash_restores_the_mode(root, tmp_path):
    (root / "d/e/f").chmod(0o750)
    seen = []
    box = Toolbox(root=root, trash=tmp_path / "trash", hooks=Hooks(before_mutate=seen.append))
    assert box.delete("to-a").text == "[deleted to-a]" and "[deleted d/: 2 files]" in box.delete("d/").text
    assert files_in(root) == {"a": b"a", "b": b"b"} and (tmp_path / "outside/f").exists()
    assert [(os.path.basename(each.path), each.after) for each in seen] == [
        (n, None) for n in ("to-a", "f", "out")
    ]
    box.restore(Trash(tmp_path / "trash").list()[0].id)
    assert survey(root)["d/e/f"] == ("file", 0o750, b"\0\xff")


@pytest.mark.parametrize(
    ("prepare", "options", "code"),
    [
        (lambda folder: (folder / "e/f").chmod(0o444), {}, "permission_denied"),
        (lambda folder: os.mkfifo(folder / "fifo"), {}, "not_regular"),
        (lambda folder: None, {"limits": Limits(changed_entries=3)}, "too_large"),
        (lambda folder: None, {"hooks": Hooks(before_mutate=lambda _: "no")}, "refused"),
        (lambda folder: plant(folder, {"g": "", "h": ""}), {"trash": 2}, "trash_failed"),
    ],
)
def test_a_folder_is_deleted_whole_or_not_at_all(root, tmp_path, prepare, options, code):
    prepare(root / "d")
    before = survey(root)
    if "trash" in options:
        options = {"trash": Trash(tmp_path / "trash", max_snapshots=options["trash"])}
    assert (Toolbox(root=root, **options).delete("d").code, survey(root)) == (code, before)


def test_a_file_that_appears_during_a_delete_stays_with_all_the_others(root):
    box = Toolbox(root=root, hooks=Hooks(before_mutate=lambda _: plant(root, {"d/late": "theirs"})))
    before = survey(root)
    assert box.delete("d").is_error
    assert survey(root) == before | {"d/late": survey(root)["d/late"]}


def test_the_root_cannot_be_deleted_and_a_hook_sees_even_an_empty_folder(root):
    (root / "empty").mkdir()
    box = Toolbox(root=root, hooks=Hooks(before_mutate=lambda _: "no"))
    assert [box.delete(path).code for path in (".", "d/..", "..", "empty")] == [
        "invalid_path",
        "invalid_path",
        "escapes_root",
        "refused",
    ]


def test_taking_back_a_move_over_a_file_never_writes_into_the_file_that_moved(root):
    os.link(root / "a", root / "twin")
    before, box = survey(root), Toolbox(root=root)
    mark = box.checkpoint()
    box.move("a", "b", overwrite=True), box.undo(mark)
    assert survey(root) == before


def test_a_repository_with_read_only_files_is_renamed_and_renamed_back(place):
    place.plant({"p/.git/objects/ab/cd": b"\0", "p/a": "1"}, mode=0o444)
    before, mark = survey(place.top, place.fs), place.box.checkpoint()
    assert place.box.move("p", "new/q").text == "[moved p to new/q: 2 files]"
    assert place.files() == {"new/q/.git/objects/ab/cd": b"\0", "new/q/a": b"1"}
    assert place.box.undo(mark).code is None and survey(place.top, place.fs) == before


@pytest.mark.parametrize("through_overlay", [False, True])
def test_a_move_and_its_undo_keep_every_inode_and_owner(root, through_overlay):
    os.link(root / "d/e/f", root / "twin"), os.mkfifo(root / "d/fifo")
    names = ["", "e", "e/f", "out", "fifo"]
    for name in names if os.geteuid() == 0 else []:
        os.lchown(root / "d" / name, 1234, 1234)

    def identities(folder):
        return [(s.st_ino, s.st_uid, s.st_nlink) for s in ((root / folder / name).lstat() for name in names)]

    before, disk = identities("d"), Environment.local().fs
    fs = OverlayFileSystem(disk) if through_overlay else disk
    commit = fs.commit if through_overlay else lambda: None
    box = Toolbox(root=root, env=Environment(fs), limits=Limits(changed_entries=1, write_bytes=1))
    mark = box.checkpoint()
    box.move("d", "n"), commit()
    assert identities("n") == before
    box.undo(mark), commit()
    assert identities("d") == before


def test_a_folder_moves_to_another_disk_and_back(root):
    if not os.path.isdir("/dev/shm") or os.stat("/dev/shm").st_dev == root.stat().st_dev:
        pytest.skip("there is no second disk")
    (root / "d/e/f").chmod(0o444)
    before, time = survey(root / "d"), (root / "d/e/f").stat().st_mtime_ns
    with tempfile.TemporaryDirectory(dir="/dev/shm") as other, Toolbox(root) as box:
        mark = box.checkpoint()
        assert box.move("d", f"{other}/d").code is None and not (root / "d").exists()
        assert (survey(f"{other}/d"), Path(other, "d/e/f").stat().st_mtime_ns) == (before, time)
        assert box.undo(mark).code is None and (survey(root / "d"), os.listdir(other)) == (before, [])


def test_a_hook_sees_each_file_of_a_move_at_both_its_paths(root):
    seen = []
    Toolbox(root=root, hooks=Hooks(before_mutate=seen.append)).move("d/e", "n")
    assert [(os.path.relpath(each.path, root), each.before, each.after) for each in seen] == [
        ("d/e/f", b"\0\xff", None),
        ("n/f", None, b"\0\xff"),
    ]


def test_changes_shows_moves_as_renames_that_git_can_apply(box, tmp_path):
    plant(tmp_path, {"d/a": "1\n", "d/b": "2\n", "z": "3\n"})
    mark = box.checkpoint()
    box.edit("d/a", "1", "one"), box.move("d", "x"), box.move("x", "e"), box.edit("z", "3", "4")
    changes, after = box.changes(mark), files_in(tmp_path)
    assert changes.text.startswith("[5 paths changed since mark-1]\nR d/a -> e/a\nR d/b -> e/b\nM z\n")
    assert "rename from d/b\nrename to e/b\n" in changes.diff and "-2" not in changes.diff
    box.undo(mark)
    assert box.changes(mark).paths == ()
    subprocess.run(["git", "apply"], input=changes.diff.encode(), cwd=tmp_path, check=True)
    assert files_in(tmp_path) == after


def test_undo_takes_a_moved_file_back_with_anothers_change_but_never_onto_their_file(place):
    place.plant({"a": "1"})
    mark = place.box.checkpoint()
    place.box.move("a", "b"), place.save("b", "theirs"), place.save("a", "new")
    assert (place.box.undo(mark).code, place.files()) == ("conflict", {"a": b"new", "b": b"theirs"})
    place.fs.remove(f"{place.top}/a")
    assert (place.box.undo(mark).code, place.files()) == (None, {"a": b"theirs"})
