"""Checkpoints: changes and undo."""

import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadyhand import Environment, Hooks, Limits, Toolbox
from steadyhand.fs import LocalFileSystem, MemoryFileSystem, OverlayFileSystem
from support.tools import files_in, patch, plant, survey


def test_changes_shows_the_net_effect_since_each_mark(box, tmp_path):
    plant(tmp_path, {"f": "one\n", "gone": "x\n"})
    first = box.checkpoint()
    box.edit("f", "one", "two"), box.write("tmp", ""), box.delete("tmp")
    second = box.checkpoint()
    box.edit("f", "two", "three"), box.write("d/new", "n\n"), box.delete("gone")
    assert box.changes(first).text.startswith("[3 paths changed since mark-1]\nA d/new\nM f\nD gone\n--- ")
    assert "-one\n+three\n" in box.changes(first).diff and "-two\n+three\n" in box.changes(second).diff
    assert box.undo().paths == ("d/new", "f", "gone") and files_in(tmp_path)["f"] == b"two\n"
    assert not box.undo(first).is_error and box.changes(first).paths == ()
    assert sorted(survey(tmp_path)) == ["f", "gone"] and files_in(tmp_path)["f"] == b"one\n"


def test_an_undo_can_be_undone(box, file):
    start = box.checkpoint()
    box.write("f", "work")
    done = box.checkpoint()
    box.undo(start), box.undo(done)
    assert file.read_text() == "work"


@pytest.mark.parametrize("edited_again", [False, True])
def test_undo_refuses_to_lose_what_someone_else_changed(box, tmp_path, file, edited_again):
    file.write_text("a")
    mark = box.checkpoint()
    box.edit("f", "a", "b"), box.write("new", "")
    file.write_text("b theirs")
    if edited_again:
        box.edit("f", "b", "c")
    before = survey(tmp_path)
    assert (box.undo(mark).code, survey(tmp_path)) == ("conflict", before)
    assert "changed by someone else: f" in box.undo(mark, skip_conflicts=True).text
    assert survey(tmp_path) == {"f": before["f"]}


def test_undo_leaves_a_new_folder_that_holds_other_files_and_a_mode_that_others_set(box, tmp_path, file):
    file.write_text("a")
    mark = box.checkpoint()
    box.write("d/new.py", ""), box.edit("f", "a", "b")
    plant(tmp_path, {"d/cache": ""})
    file.chmod(0o700)
    assert "not empty: d" in box.undo(mark).text
    assert files_in(tmp_path) == {"d/cache": b"", "f": b"a"} and file.stat().st_mode & 0o777 == 0o700


def test_undo_never_writes_through_a_folder_that_has_become_a_link(tmp_path):
    plant(tmp_path, {"root/d/f": "mine", "outside/other": ""})
    box = Toolbox(root=tmp_path / "root")
    mark = box.checkpoint()
    box.delete("d/f")
    (tmp_path / "root/d").rmdir(), (tmp_path / "root/d").symlink_to(tmp_path / "outside")
    assert (box.undo(mark).code, list(files_in(tmp_path))) == ("conflict", ["outside/other"])


def test_undo_asks_the_hooks_and_an_old_checkpoint_expires_with_a_note(open_box):
    box = open_box(
        limits=Limits(checkpoint_bytes=9), hooks=Hooks(before_mutate=lambda c: not c.after and "no")
    )
    mark = box.checkpoint()
    box.write("f", "small")
    assert box.undo(mark).code == "refused"
    assert mark in box.write("g", "too much").text
    assert {box.undo(mark).code, box.changes("made up").code} == {"unknown_checkpoint"}


PATHS = st.sampled_from(["a", "b", "d", "d/a", "d/e", "d/e/f", "a/x", "link", "n/m"])
CALLS = st.one_of(
    st.tuples(st.just("write"), PATHS, st.sampled_from(["", "x\n", "y"])),
    st.tuples(st.just("edit"), PATHS, st.just("x"), st.just("xy")),
    st.tuples(st.just("move"), PATHS, PATHS, st.booleans()),
    st.tuples(st.just("move"), st.sampled_from(["a", "d", "d/e"]), PATHS, st.booleans()),
    st.tuples(st.just("delete"), PATHS),
    st.builds(
        lambda a, b: ("apply_patch", patch(f"*** Delete File: {a}", f"*** Add File: {b}")), PATHS, PATHS
    ),
    st.tuples(st.sampled_from(["checkpoint", "undo"])),
)


@pytest.mark.usefixtures("no_waits")
@pytest.mark.parametrize(("kind", "examples"), [("local", 40), ("memory", 200), ("overlay", 60)])
def test_any_calls_followed_by_undo_restore_every_byte_and_mode(kind, examples):
    @settings(derandomize=True, deadline=None, max_examples=examples)
    @given(st.lists(CALLS, min_size=3, max_size=12))
    def check(calls):
        with tempfile.TemporaryDirectory() as folder:
            fs = LocalFileSystem() if kind == "local" else MemoryFileSystem()
            top = fs.resolve(folder)
            fs.makedirs(f"{top}/d/e")
            fs.chmod(f"{top}/d", 0o700)
            for name, data, mode in [
                ("a", b"x\r\n", 0o755),
                ("d/a", b"x\r\n", 0o600),
                ("d/e/f", b"\0", 0o640),
            ]:
                fs.replace(f"{top}/{name}", data, None, mode)
            fs.symlink(f"{top}/link", "d/a")
            fs = OverlayFileSystem(fs) if kind == "overlay" else fs
            before, box = survey(top, fs), Toolbox(root=top, env=Environment(fs))
            mark = box.checkpoint()
            for name, *arguments in calls:
                result = getattr(box, name)(*arguments)
                assert getattr(result, "code", None) not in ("internal_error", "conflict", "io_error")
            assert box.undo(mark).code is None
            assert survey(top, fs) == before and box.changes(mark).paths == ()

    check()
