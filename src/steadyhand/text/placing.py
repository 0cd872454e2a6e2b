"""Finding the one place in a file where a hunk belongs. Lines are counted from 0.

    @@ def load():      a landmark: the hunk lies in the block that this line opens
     x = 1              context
    -return x           a removed line
    +return x + 1       an added line

The context and the removed lines are the hunk's *old lines*. Each place where the file has them is a
candidate. Those before the previous hunk or outside the landmark's block are dropped, and exactly one must be
left. A hunk that has no old lines is placed by its line numbers, its landmark or the hunk before it.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

from steadyhand.errors import Refusal
from steadyhand.text.blocks import find_block
from steadyhand.text.encoding import encode_text
from steadyhand.text.near_miss import explain_near_miss
from steadyhand.text.patch import Hunk

MAX_LISTED = 10


@dataclass(frozen=True)
class Cursor:
    """How far the hunks that were applied so far have come in the old file."""

    end_of_changes: int = 0  # The line after their last change.
    end_of_context: int = 0  # The line after the last hunk, with the context that closes it.
    growth: int = 0  # How many lines they have added, less those removed.
    last_hunk: Hunk | None = None


class HunkLocator:
    """Finds the place of each hunk among the lines of a file, which are given without their endings.

    `appends` is for a hunk of added lines that has no line numbers and no landmark. If it is true, they go to
    the end of the file, and otherwise after the previous hunk.
    """

    def __init__(self, lines: list[bytes], appends: bool) -> None:
        self._lines = lines
        self._appends = appends
        self._indexes_by_line = _index_lines(lines)

    def locate(self, hunk: Hunk, old: list[bytes], cursor: Cursor) -> int:
        """Return the index at which the hunk's old lines begin. Refuses no place, and more than one."""
        blocks = self._find_landmark_blocks(hunk)
        candidates = self._find_lines(old) if old else self._find_insertion_points(hunk, blocks, cursor)
        places = [at for at in candidates if at >= cursor.end_of_changes]
        if hunk.at_end:
            places = [at for at in places if at + len(old) == len(self._lines)]
        if not places:
            raise Refusal("no_match", self._explain_miss(old, candidates))
        if blocks and old:
            places = _keep_under_landmark(places, blocks, hunk, len(old))
        places = _prefer_after_last_hunk(places, hunk, cursor)
        if len(places) > 1:
            listed = ", ".join(str(at + 1) for at in places[:MAX_LISTED])
            raise Refusal(
                "ambiguous",
                f"fits {len(places)} places, at lines {listed}. "
                "Add context lines, or an @@ line that names the enclosing function or class.",
            )
        return places[0]

    def _find_lines(self, old: list[bytes]) -> list[int]:
        """Return every index at which the file has these lines. The search goes by the rarest of them."""
        rarest = min(range(len(old)), key=lambda index: len(self._indexes_by_line[old[index]]))
        starts = (at - rarest for at in self._indexes_by_line[old[rarest]] if at >= rarest)
        return [at for at in starts if self._lines[at : at + len(old)] == old]

    def _find_insertion_points(self, hunk: Hunk, blocks: list[range], cursor: Cursor) -> list[int]:
        """Return the indexes at which a hunk of added lines alone may go."""
        end = len(self._lines)
        if hunk.at_end or not end:
            return [end]
        if numbers := hunk.numbers:
            at = numbers.old_start  # `@@ -5,0 +6,2 @@` adds two lines after the fifth.
            numbers_agree = numbers.new_start == at + cursor.growth + 1
            if numbers.old_count == 0 and at <= end and numbers_agree:
                return [at]
            raise Refusal(
                "no_match",
                "only adds lines, and its line numbers do not add up. Give the line before them as context.",
            )
        if blocks:
            return [block.start + 1 for block in blocks]
        # A hunk of context alone can only be there to say where the next one goes.
        follows_bare_context = cursor.last_hunk is not None and not cursor.last_hunk.changes_anything
        if follows_bare_context or not self._appends:
            return [cursor.end_of_context]
        if cursor.last_hunk and cursor.end_of_context < end:
            raise Refusal(
                "ambiguous",
                "only adds lines, which could follow the hunk before it or end the file. "
                "Give the line before them as context, or end the hunk with *** End of File.",
            )
        return [end]

    def _find_landmark_blocks(self, hunk: Hunk) -> list[range]:
        """Return the block under each line that the hunk's last landmark names, if it has one.

        Each landmark is looked for in the blocks of the one before it, as in `@@ class A:` and `@@ def f():`.
        A line that opens no block counts as opening the rest of the block that it is in.
        """
        if not hunk.landmarks:
            return []
        blocks = [range(-1, len(self._lines))]  # The whole file, as if a line above it opened it.
        for landmark in hunk.landmarks:
            block_ends = {}  # For each line inside one of the blocks, where that block ends.
            for block in blocks:
                block_ends.update(dict.fromkeys(block[1:], block.stop))
            named = self._find_named_lines(encode_text(landmark, "the patch"), sorted(block_ends))
            blocks = [find_block(self._lines, index) or range(index, block_ends[index]) for index in named]
            if not blocks and not hunk.numbers:  # After line numbers, the text may be any remark.
                raise Refusal(
                    "no_match",
                    f"names the landmark {landmark[:60]!r}, but no line there begins so. "
                    "Copy a line of the file after @@, or leave @@ bare.",
                )
        return blocks

    def _find_named_lines(self, wanted: bytes, among: list[int]) -> list[int]:
        """Return the lines that a landmark names. `def load` means `def load_all` only as a last resort."""
        starting = [index for index in among if self._lines[index].lstrip().startswith(wanted)]
        rests = {index: self._lines[index].strip()[len(wanted) :] for index in starting}
        whole_lines = [index for index in starting if not rests[index]]
        whole_words = [index for index in starting if not re.match(rb"\w", rests[index])]
        return whole_lines or whole_words or starting

    def _explain_miss(self, old: list[bytes], elsewhere: list[int]) -> str:
        if elsewhere:
            return (
                f"fits only at line {elsewhere[0] + 1}, which is before the last hunk, or not the end that "
                "End of File asks for. Put the hunks in file order, and check those lines."
            )
        advice = explain_near_miss(b"\n".join(self._lines), b"\n".join(old))
        return f"does not match the file. {advice or 'Read the file again and copy its lines exactly.'}"


def _keep_under_landmark(places: list[int], blocks: list[range], hunk: Hunk, length: int) -> list[int]:
    """Return the places that lie in one of the landmark's blocks. Refuses if there is none."""
    inside = [at for at in places if _lies_in(blocks, hunk, at, length)]
    if not inside:
        raise Refusal(
            "no_match",
            f"does not match under {hunk.landmarks[-1][:60]!r}, only outside it, at line "
            f"{places[0] + 1}. It may have been applied already: read the file again.",
        )
    return inside


def _prefer_after_last_hunk(places: list[int], hunk: Hunk, cursor: Cursor) -> list[int]:
    """Drop the places where the hunk would change the previous hunk's context, unless none is left."""
    leading_context = next((index for index, (sign, _) in enumerate(hunk.lines) if sign != " "), 0)
    after_last_hunk = [at for at in places if at + leading_context >= cursor.end_of_context]
    return after_last_hunk or places


def _lies_in(blocks: list[range], hunk: Hunk, at: int, length: int) -> bool:
    """Return whether a hunk at this place begins in one of the blocks, or takes in its first line."""
    if at == hunk.stated_start:  # Exact line numbers are enough.
        return True
    first_sign, _ = hunk.lines[0]
    start = at - 1 if first_sign == "+" else at  # Added lines belong with the line before them.
    return any(start in block or at <= block.start < at + length for block in blocks)


def _index_lines(lines: list[bytes]) -> defaultdict[bytes, list[int]]:
    """Return the indexes at which each line occurs."""
    places = defaultdict(list)
    for index, line in enumerate(lines):
        places[line].append(index)
    return places
