"""Take from the answer for a listing only the lines that were asked for.

A translator gets the whole listing, and may reword lines that did not change. So `lines.py` first plans the
new translation, and leaves open the stretches that need an answer. Only those are filled from it:

    new source     plan            answer             result
    # 加载模型     # Load it       # Load the model   # Load it
    load()         load()          load()             load()
    # 保存结果     (open)          # Save the result  # Save the result
"""

from collections.abc import Sequence, Set
from typing import NamedTuple

from twinpage.translate.edit.pairing import LinePairing, lines_at, pair_lines


class Stretch(NamedTuple):
    """Some neighbouring lines of the new translation."""

    source: range
    """The numbers of the new source's lines that it translates. Empty if only the translation has it."""
    lines: list[str] | None
    """Its text, or None if it is open and must come from an answer."""


def merge_answer(stretches: Sequence[Stretch], source_lines: Sequence[str], answer: str) -> str:
    """Return the new translation, with its open stretches filled from the answer."""
    # The answer may repeat lines that only the translation has. Those have their place in the plan already.
    own_lines = _find_own_lines(stretches).difference(source_lines)
    answer_lines = [line for line in answer.split("\n") if line not in own_lines]

    pairings = pair_lines(source_lines, answer_lines)
    wanted = _find_wanted_lines(stretches, pairings)
    answer_for = _index_by_source_line(answer_lines, pairings, wanted)

    lines = []
    for stretch in stretches:
        if stretch.source and stretch.source.start in wanted:
            for number in stretch.source:
                lines += answer_for.get(number, [])
        elif stretch.lines:
            lines += stretch.lines
    return "\n".join(lines)


def _find_own_lines(stretches: Sequence[Stretch]) -> set[str]:
    """Return the lines that translate nothing in the source, such as a translator's comment."""
    own_lines: set[str] = set()
    for stretch in stretches:
        if stretch.lines and not stretch.source:
            own_lines.update(stretch.lines)
    return own_lines


def _find_wanted_lines(stretches: Sequence[Stretch], pairings: Sequence[LinePairing]) -> set[int]:
    """Return the numbers of the source's lines whose translation is taken from the answer.

    They are those of the open stretches, and any that cannot be parted from them. If the answer has one
    sentence for lines 3 and 4, and only line 4 is open, the old translation of line 3 must go too.
    """
    wanted: set[int] = set()
    for stretch in stretches:
        if stretch.lines is None:
            wanted.update(stretch.source)

    inseparable = [pairing.source for pairing in pairings] + [stretch.source for stretch in stretches]
    for _ in range(
        2
    ):  # A stretch that the first round adds may reach into another of the answer's sentences.
        for span in inseparable:
            if not wanted.isdisjoint(span):
                wanted.update(span)
    return wanted


def _index_by_source_line(
    answer_lines: Sequence[str], pairings: Sequence[LinePairing], wanted: Set[int]
) -> dict[int, list[str]]:
    """Return the answer's lines, by the number of the first source line that they translate.

    A line that the answer adds goes with the source line below it if that is wanted, or else the one above.
    """
    answer_for: dict[int, list[str]] = {}
    for pairing in pairings:
        number = pairing.source.start
        is_added = not pairing.source
        if is_added and number > 0 and number not in wanted:
            number -= 1
        answer_for.setdefault(number, []).extend(lines_at(answer_lines, pairing.target))
    return answer_for
