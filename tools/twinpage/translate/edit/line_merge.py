"""Take from the answer for a listing only the lines that were asked for."""

from collections.abc import Sequence
from typing import NamedTuple

from twinpage.translate.edit.pairing import LinePairing, lines_at, pair_lines


class Stretch(NamedTuple):
    """Some lines in a row of the new translation."""

    source: range
    """The lines of the new source that it stands for. There are none for the translation's own lines."""
    lines: list[str] | None
    """None if they must come from an answer."""


def merge_answer(stretches: Sequence[Stretch], source_lines: Sequence[str], answer: str) -> str:
    """Return the new translation: the stretches that have their lines, and the answer for the others."""
    # The answer may repeat the translation's own lines, which have their place already.
    own_lines: set[str] = set()
    for stretch in stretches:
        if not stretch.source:
            own_lines.update(stretch.lines or ())
    own_lines.difference_update(source_lines)
    answer_lines = [line for line in answer.split("\n") if line not in own_lines]

    pairings = pair_lines(source_lines, answer_lines)
    taken = _choose_lines_to_take(stretches, pairings)
    answer_for: dict[int, list[str]] = {}
    for pairing in pairings:
        number = pairing.source.start
        if not pairing.source and number > 0 and number not in taken:
            number -= 1  # A line that the answer adds belongs to the asked line beside it.
        answer_for.setdefault(number, []).extend(lines_at(answer_lines, pairing.target))

    lines = []
    for stretch in stretches:
        if stretch.source and stretch.source.start in taken:
            for number in stretch.source:
                lines += answer_for.get(number, [])
        else:
            lines += stretch.lines or ()
    return "\n".join(lines)


def _choose_lines_to_take(stretches: Sequence[Stretch], pairings: Sequence[LinePairing]) -> set[int]:
    """Return the numbers of the source's lines whose translation comes from the answer."""
    taken: set[int] = set()
    for stretch in stretches:
        if stretch.lines is None:
            taken.update(stretch.source)
    # The answer may wrap an asked line together with its neighbours, which then come from it too. So do the
    # other lines of their stretches, and a second round follows those in turn.
    spans = [pairing.source for pairing in pairings] + [stretch.source for stretch in stretches]
    for span in spans * 2:
        if not taken.isdisjoint(span):
            taken.update(span)
    return taken
