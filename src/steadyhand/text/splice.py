"""Planning edits by anchor. Every anchor refers to the file as it is before any of them."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from steadyhand.errors import Refusal
from steadyhand.text.anchors import Anchor, Hasher, parse_span
from steadyhand.text.encoding import body_start, encode_text
from steadyhand.text.lines import add_ending, drop_final_ending, first_ending, split_rows, strip_ending

OPERATIONS = ("replace", "delete", "after", "before")


@dataclass(frozen=True)
class LineEdit:
    """One of the `OPERATIONS`, on the lines from `first` to `last`. `lines` are the new ones."""

    op: str
    first: Anchor
    last: Anchor
    lines: tuple[bytes, ...]

    @property
    def start(self) -> int:
        """How many lines of the file come before this edit."""
        return self.first.line if self.op == "after" else self.first.line - 1

    @property
    def removed(self) -> int:
        """How many lines of the file this edit takes out."""
        return self.last.line - self.start if self.op in ("replace", "delete") else 0


@dataclass(frozen=True)
class SpliceResult:
    """A file's bytes after its edits, and where its lines now are."""

    data: bytes
    added: dict[int, bytes]  # By line number in the new file.
    moved: Callable[[int], int | None]  # From an old line number to the new; None for a line that is gone.


class StaleLine(Exception):
    """A line is not what the caller saw. `content` is None when the file ends before it."""

    def __init__(self, line: int, content: bytes | None, total: int) -> None:
        self.line = line
        self.content = content
        self.total = total


def parse_edit(op: str, at: str, text: str | None) -> LineEdit:
    """Parse one edit as the edit_lines tool takes it, where `at` is an anchor or a range."""
    first, last = parse_span(at)
    if op in ("after", "before") and ".." in at:
        raise Refusal("invalid_anchor", f"{op} takes one anchor, not the range {at}. Give one end of it.")
    if op == "delete":
        if text:
            raise Refusal("invalid_arguments", f"delete at {at} takes no text. Drop it, or use replace.")
        return LineEdit(op, first, last, ())
    if text is None:
        raise Refusal("invalid_arguments", f"{op} at {at} has no text. Give it, or use delete.")
    lines = encode_text(text, "text").removesuffix(b"\n").split(b"\n")
    # Also a CR with no LF after it, as "$(cat file)" leaves: it would become part of the line's ending.
    return LineEdit(op, first, last, tuple(line.rstrip(b"\r") for line in lines))


def order_edits(edits: Sequence[LineEdit]) -> list[LineEdit]:
    """Return the edits in file order. Refuses two that contend for a line."""
    by_line = sorted(edits, key=lambda edit: edit.first.line)
    for earlier, later in pairwise(by_line):
        if later.first.line <= earlier.last.line and (earlier.removed or later.removed):
            if earlier.removed and later.removed:
                problem = f"two edits overlap at line {later.first.line}"
            else:
                problem = (
                    f"an insert is anchored at line {later.first.line}, inside what another edit removes"
                )
            raise Refusal("overlapping_edits", f"{problem}. Merge them into one replacement.")
    # At one place, the inserts after the line above come first, then the other inserts, then a removal.
    return sorted(by_line, key=lambda edit: (edit.start, bool(edit.removed), edit.op != "after"))


def plan_splice(
    data: bytes, edits: Sequence[LineEdit], hasher: Hasher, was_shown: Callable[[int, bytes], bool]
) -> SpliceResult:
    """Apply edits that `order_edits` has ordered. Raises `StaleLine` if a line has changed.

    `was_shown` gets a line's number and content, and may reject one that its anchor would let through.
    """
    bom = data[: body_start(data)]
    rows = split_rows(data[len(bom) :])
    for edit in edits:
        _check_lines(rows, edit, hasher, was_shown)

    ending = first_ending(data)
    unterminated = bool(rows) and not rows[-1].endswith(b"\n")
    if unterminated:
        rows[-1] = add_ending(rows[-1], ending)
    new: list[bytes] = []
    added: dict[int, bytes] = {}
    done = 0
    for edit in edits:
        new += rows[done : edit.start]
        added.update(enumerate(edit.lines, len(new) + 1))
        new += [line + ending for line in edit.lines]
        done = edit.start + edit.removed
    new += rows[done:]
    if unterminated and new:
        new[-1] = drop_final_ending(new[-1])
    return SpliceResult(bom + b"".join(new), added, _make_line_map(edits))


def _check_lines(
    rows: list[bytes], edit: LineEdit, hasher: Hasher, was_shown: Callable[[int, bytes], bool]
) -> None:
    for anchor in (edit.first, edit.last):
        content = strip_ending(rows[anchor.line - 1]) if anchor.line <= len(rows) else None
        if content is None or hasher(content) != anchor.hash:
            raise StaleLine(anchor.line, content, len(rows))
    for number in range(edit.first.line, edit.last.line + 1):
        content = strip_ending(rows[number - 1])
        if not was_shown(number, content):
            raise StaleLine(number, content, len(rows))


def _make_line_map(edits: Sequence[LineEdit]) -> Callable[[int], int | None]:
    """Return the function that gives each old line's new number, or None for a line that is gone."""
    starts = [edit.start for edit in edits]
    shifts = [0, *accumulate(len(edit.lines) - edit.removed for edit in edits)]

    def moved(line: int) -> int | None:
        edits_above = bisect_right(starts, line - 1)
        if edits_above and line <= edits[edits_above - 1].start + edits[edits_above - 1].removed:
            return None
        return line + shifts[edits_above]

    return moved
