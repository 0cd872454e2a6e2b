"""A change to several files is planned before they are locked, so another writer can get in between."""

import pytest

from steadyhand import Environment, Toolbox
from steadyhand.fs import LocalFileSystem
from support.tools import files_in, patch, plant


class Overtaken(LocalFileSystem):
    """Once `theirs` is set, someone saves it over the next file that is opened, just after the opening."""

    theirs = None

    def open(self, path):
        file = super().open(path)
        if self.theirs:
            theirs, self.theirs = self.theirs, None
            self.replace(path, theirs, self.read(path))
        return file


@pytest.fixture
def overtaken(tmp_path):
    plant(tmp_path, {"a": "old\n"})
    fs = Overtaken()
    box = Toolbox(tmp_path, env=Environment(fs))

    def arm():
        fs.theirs = b"old\ntheirs\n"

    return box, arm


@pytest.mark.parametrize(
    ("body", "after"),
    [
        ("-old\n+new", {"a": b"new\ntheirs\n"}),
        ("*** Move to: b\n-old\n+new", {"b": b"new\ntheirs\n"}),
    ],
)
def test_a_patch_is_applied_on_top_of_the_other_write(overtaken, tmp_path, body, after):
    box, arm = overtaken
    arm()
    assert box.apply_patch(patch("*** Update File: a", body)).code is None
    assert files_in(tmp_path) == after


def test_a_deletion_notices_the_other_write(overtaken):
    box, arm = overtaken
    box.read("a")
    arm()
    assert "changed since it was last read" in box.delete("a").text


def test_the_other_write_stays_unseen_in_a_file_that_a_patch_moves(overtaken):
    box, arm = overtaken
    box.read("a")
    arm()
    assert box.apply_patch(patch("*** Update File: a", "*** Move to: b\n-old\n+new")).code is None
    assert "changed since it was last read" in box.delete("b").text


@pytest.mark.parametrize(
    ("source", "theirs", "code", "after"),
    [
        ("s", "s/new", None, {"t/a": b"ours", "t/new": b"theirs"}),
        ("s/a", "t", "exists", {"s/a": b"ours", "t": b"theirs"}),
    ],
)
def test_a_file_that_appears_at_the_last_moment_of_a_move_is_not_lost(tmp_path, source, theirs, code, after):
    class Joined(LocalFileSystem):
        def rename(self, *paths):
            plant(tmp_path, {theirs: "theirs"})
            super().rename(*paths)

    plant(tmp_path, {"s/a": "ours"})
    assert Toolbox(tmp_path, env=Environment(Joined())).move(source, "t").code == code
    assert files_in(tmp_path) == after
