"""No run of file calls on a default Toolbox loses a line that it never showed, whatever others write."""

import itertools
import re
import tempfile
from contextlib import suppress

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from steadyhand import Environment, Toolbox, Trash
from steadyhand.fs import LocalFileSystem, MemoryFileSystem, OverlayFileSystem
from support.tools import Place, anchor, patch

FILES = st.sampled_from(["a", "b", "d/c"])
PATHS = st.sampled_from(["a", "b", "d/c", "d", "e"])
SMALL = st.integers(1, 4)
# What someone else adds: a line of text, or one that no read can show as it is.
ENDINGS = st.sampled_from([b"\n", b"\n", b"\n", b"\r\n", b"\xd6\xd0\n", b"\0\n"])


class Session(RuleBasedStateMachine):
    """Each line of the other writer has its own token. The model uses only what results have shown it."""

    def __init__(self, kind):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        lower = MemoryFileSystem() if kind == "memory" else LocalFileSystem()
        top = lower.resolve(self.scratch.name)
        lower.makedirs(top)
        fs = OverlayFileSystem(lower) if kind == "overlay" else lower
        self.box = Toolbox(root=top, env=Environment(fs))
        self.place = Place(self.box, fs, lower, top)
        self.numbers = itertools.count()
        self.unshown, self.pages, self.snapshots = set(), {}, []

    def teardown(self):
        self.box.close()
        self.scratch.cleanup()

    def new_line(self, ending=b"\n"):
        line = b"<%d>" % next(self.numbers) + ending
        self.unshown.add(line.rstrip())
        return line

    def answered(self, result):
        assert result.code not in ("internal_error", "io_error", "trash_failed"), result.text
        self.unshown = {line for line in self.unshown if line not in result.text.encode()}
        self.snapshots += filter(None, [result.snapshot_id])
        return result

    @initialize()
    def begin(self):
        self.place.plant({name: b"".join(self.new_line() for _ in range(3)) for name in ("a", "b", "d/c")})
        self.box.checkpoint()

    @rule(name=FILES, at=SMALL, ending=ENDINGS)
    def another_adds_a_line(self, name, at, ending):
        lines = self.place.files().get(name, b"").splitlines(keepends=True)
        line = self.new_line(ending)
        try:
            self.place.save(name, b"".join([*lines[:at], line, *lines[at:]]))
        except OSError:  # The path is a folder now, or its folder is gone.
            self.unshown.remove(line.rstrip())

    @rule(name=FILES, offset=st.sampled_from([1, 1, 2, 3]), limit=st.none() | SMALL)
    def read(self, name, offset, limit):
        self.pages[name] = self.answered(self.box.read(name, offset, limit)).content

    @rule(name=FILES)
    def write_back(self, name):
        self.answered(self.box.write(name, self.pages.get(name, "") + "mine\n"))

    @rule(name=FILES, as_patch=st.booleans())
    def edit(self, name, as_patch):
        line = self.pages.get(name, "mine").partition("\n")[0].rstrip("\r")
        text = patch(f"*** Update File: {name}\n*** Move to: e\n-{line}")
        self.answered(self.box.apply_patch(text) if as_patch else self.box.edit(name, line, "edited"))

    @rule(name=FILES)
    def delete_a_range_by_its_ends(self, name):
        with suppress(ValueError):
            first, _, last = self.place.files().get(name, b"").decode().splitlines()[:3]
            self.unshown -= {first.encode(), last.encode()}  # As if their anchors had been shown.
            self.answered(
                self.box.edit_lines(name, [{"op": "delete", "at": f"{anchor(1, first)}..{anchor(3, last)}"}])
            )

    @rule(source=PATHS, destination=PATHS)
    def move(self, source, destination):
        self.answered(self.box.move(source, destination, overwrite=True))

    @rule(path=PATHS, as_patch=st.booleans())
    def delete(self, path, as_patch):
        text = patch(f"*** Delete File: {path}", f"*** Add File: {path}\n+added")
        self.answered(self.box.apply_patch(text) if as_patch else self.box.delete(path))

    @rule(name=FILES)
    def replace(self, name):
        self.answered(self.box.replace(r"<\d*[13579]>", "odd", name, regex=True))

    @rule(then_mark=st.booleans())
    def undo(self, then_mark):
        self.answered(self.box.undo(skip_conflicts=True))
        if then_mark:
            self.box.checkpoint()

    @rule()
    def restore(self):
        if self.snapshots:
            self.answered(self.box.restore(self.snapshots[0]))

    @invariant()
    def every_unshown_line_is_in_a_file_or_in_a_snapshot_that_a_result_named(self):
        trash = Trash()
        kept = [trash.load(id)[1] for named in self.snapshots for id in trash.expand_id(named)]
        lines = re.findall(rb"<\d+>[^\r\n]*", b"\n".join([*self.place.files().values(), *kept]))
        assert self.unshown <= set(lines)


@pytest.mark.usefixtures("no_waits")
@pytest.mark.parametrize(("kind", "examples"), [("local", 8), ("memory", 20), ("overlay", 8)])
def test_every_line_that_was_never_shown_can_be_recovered(kind, examples):
    chosen = settings(derandomize=True, deadline=None, max_examples=examples, stateful_step_count=25)
    run_state_machine_as_test(lambda: Session(kind), settings=chosen)
