"""Finding the one place in a file where a hunk belongs. Lines are counted from 0."""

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
    """What the hunks so far have done, in lines of the old file."""

    changed: int = 0  # The line after their last change.
    matched: int = 0  # The line after their last context.
    growth: int = 0  # How many lines they have added, less those removed.
    last: Hunk | None = None


class HunkLocator:
    """Finds the place of each hunk among the lines of a file, which are given without their endings.

    `appends` says where added lines go that nothing places: to the end, or else after the last hunk.
    """

    def __init__(self, lines: list[bytes], appends: bool) -> None:
        self._lines = lines
        self._appends = appends
        self._places = _index_lines(lines)

    def locate(self, hunk: Hunk, old: list[bytes], cursor: Cursor) -> int:
        """Return the index at which the hunk's old lines begin. Refuses no place, and more than one."""
        blocks = self._find_landmark_blocks(hunk)
        everywhere = self._find_lines(old) if old else self._find_insertion_points(hunk, blocks, cursor)
        places = [at for at in everywhere if at >= cursor.changed]
        if hunk.at_end:
            places = [at for at in places if at + len(old) == len(self._lines)]
        if blocks and old:
            inside = [at for at in places if _lies_in(blocks, hunk, at, len(old))]
            if places and not inside:
                raise Refusal(
                    "no_match",
                    f"does not match under {hunk.landmarks[-1][:60]!r}, only outside it, at line "
                    f"{places[0] + 1}. It may have been applied already: read the file again.",
                )
            places = inside
        # A hunk may begin in the context of the one before. It changes that context only as a last resort.
        leading = next((index for index, (sign, _) in enumerate(hunk.lines) if sign != " "), 0)
        after_last_hunk = [at for at in places if at + leading >= cursor.matched]
        if after_last_hunk:
            places = after_last_hunk
        if len(places) > 1:
            listed = ", ".join(str(at + 1) for at in places[:MAX_LISTED])
            raise Refusal(
                "ambiguous",
                f"fits {len(places)} places, at lines {listed}. "
                "Add context lines, or an @@ line that names the enclosing function or class.",
            )
        if not places:
            raise Refusal("no_match", self._explain_miss(old, everywhere))
        return places[0]

    def _find_lines(self, old: list[bytes]) -> list[int]:
        """Return every index at which the file has these lines. The search goes by the rarest of them."""
        rarest = min(range(len(old)), key=lambda index: len(self._places[old[index]]))
        starts = (at - rarest for at in self._places[old[rarest]] if at >= rarest)
        return [at for at in starts if self._lines[at : at + len(old)] == old]

    def _find_insertion_points(self, hunk: Hunk, blocks: list[range], cursor: Cursor) -> list[int]:
        """Return the indexes at which a hunk of added lines alone may go."""
        end = len(self._lines)
        if hunk.at_end or not end:
            return [end]
        if numbers := hunk.numbers:
            at = numbers.old_start
            if numbers.old_count == 0 and at <= end and numbers.new_start == at + cursor.growth + 1:
                return [at]
            raise Refusal(
                "no_match",
                "only adds lines, and its line numbers do not add up. Give the line before them as context.",
            )
        if blocks:
            return [block.start + 1 for block in blocks]
        if not self._appends or (cursor.last and not cursor.last.changes_anything):
            return [cursor.matched]
        if cursor.last and cursor.matched < end:
            raise Refusal(
                "ambiguous",
                "only adds lines, which could follow the hunk before it or end the file. "
                "Give the line before them as context, or end the hunk with *** End of File.",
            )
        return [end]

    def _find_landmark_blocks(self, hunk: Hunk) -> list[range]:
        """Return the lines that the hunk's last landmark heads, once for each line that it names.

        A line heads its block, or with none all the rest of the block around it. Each landmark is looked for
        under the one before it.
        """
        blocks = [range(-1, len(self._lines))]
        for landmark in hunk.landmarks:
            stops = {}  # For each line under the landmark before, where that landmark's block ends.
            for block in blocks:
                stops.update(dict.fromkeys(block[1:], block.stop))
            heads = self._find_named_lines(encode_text(landmark, "the patch"), sorted(stops))
            blocks = [find_block(self._lines, index) or range(index, stops[index]) for index in heads]
            if not blocks and not hunk.numbers:  # After line numbers, the text may be any remark.
                raise Refusal(
                    "no_match",
                    f"names the landmark {landmark[:60]!r}, but no line there begins so. "
                    "Copy a line of the file after @@, or leave @@ bare.",
                )
        return blocks if hunk.landmarks else []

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
