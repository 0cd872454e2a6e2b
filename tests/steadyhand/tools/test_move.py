"""The move and delete tools."""

import os

import pytest

from steadyhand import Environment, Hooks, Limits, Toolbox, Trash
from steadyhand.fs import MemoryFileSystem
from support.tools import files_in, plant, run_python, survey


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
    assert (box.delete("to-a").text, box.delete("d/").text) == ("[deleted to-a]", "[deleted d/: 2 files]")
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
    program = """
unlink = os.unlink
os.unlink = lambda path: os.kill(os.getpid(), 9) if path.endswith("/a") else unlink(path)
box.move("a", "b", overwrite=True)
"""
    assert run_python(program, root)[0] == -9 and (root / "a").samefile(root / "b")
    assert "taken back" in box.read("a").text and survey(root) == before
