"""Snapshots of what a change replaced."""

import time

import pytest

from steadyhand import Hooks, Trash
from support.tools import plant


@pytest.fixture
def trash(tmp_path):
    return Trash(tmp_path / "trash", max_bytes=2500)


def test_a_snapshot_restores_the_exact_bytes_and_restoring_can_be_undone(open_box, trash, file, tmp_path):
    file.write_bytes(b"\xff\0\r\n")
    box = open_box(trash=trash)
    box.write("f", "new"), box.write("other", "created, so nothing to keep")
    [snapshot] = trash.list()
    assert (snapshot.path, snapshot.size) == (str(file), 4)
    assert not box.restore(snapshot.id).is_error
    assert file.read_bytes() == b"\xff\0\r\n"
    assert trash.load(trash.list()[0].id)[1] == b"new"
    assert not any(path.stat().st_mode & 0o077 for path in [tmp_path / "trash", *tmp_path.glob("trash/*")])


def test_the_oldest_snapshots_make_room(open_box, trash):
    box = open_box(trash=trash)
    for letter in "abcde":
        box.write("f", letter * 900)
    assert [trash.load(snapshot.id)[1][:1] for snapshot in trash.list()] == [b"d", b"c"]


def test_a_young_snapshot_stays_past_the_bounds_for_keep_days(open_box, tmp_path, monkeypatch):
    trash = Trash(tmp_path / "trash", max_snapshots=2, keep_days=7)
    box = open_box(trash=trash)
    plant(tmp_path, {f"d/{number}": "" for number in range(12)})
    assert box.delete("d").code is None and len(trash.list()) == 12
    later = time.time_ns() + 8 * 24 * 3600 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: later)
    box.write("f", "1"), box.write("f", "2")
    assert len(trash.list()) == 2


def test_a_change_that_cannot_be_kept_is_not_made(open_box, trash, file):
    file.write_text("a" * 3000)
    assert open_box(trash=trash).write("f", "b").code == "trash_failed"
    assert open_box(trash=file / "not a folder").write("f", "b").code == "trash_failed"
    assert file.read_text() == "a" * 3000


def test_a_file_that_differs_from_the_planned_bytes_is_refused_and_leaves_no_snapshot(open_box, trash, file):
    file.write_text("a")
    box = open_box(trash=trash, hooks=Hooks(before_mutate=lambda _: file.write_text("theirs") and None))
    assert (box.write("f", "b").code, trash.list()) == ("conflict", [])


@pytest.mark.parametrize("spoil", [lambda d: d[:-1], lambda d: d.replace(b'"version": 1', b'"version": 2')])
def test_a_damaged_or_newer_snapshot_is_never_restored(open_box, trash, file, tmp_path, spoil):
    box = open_box(trash=trash)
    box.write("f", "old"), box.write("f", "new")
    [stored] = (tmp_path / "trash").iterdir()
    stored.write_bytes(spoil(stored.read_bytes()))
    assert trash.list() == []
    assert {box.restore(stored.stem).code, box.restore("../f").code} == {"no_snapshot"}
    assert file.read_text() == "new"
    with pytest.raises(KeyError):
        trash.load(stored.stem)
