"""The two sides of an aligned group, as the fidelity rules read and cite them."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from twinpage.check.case import Case
from twinpage.check.evidence import FindingKind
from twinpage.check.rule import Violation
from twinpage.language import Language
from twinpage.markdown.blocks import Block, Link, Syntax
from twinpage.markdown.parse.parser import is_mdx
from twinpage.messages.findings import Place
from twinpage.sync.align import Group
from twinpage.sync.likeness import VERBATIM, find_formulas

_MOST_VALUES = 4  # that a message lists
_LONGEST_QUOTE = 80  # characters


class Side(NamedTuple):
    """One side of a group."""

    blocks: Sequence[Block]
    language: Language
    path: str
    place: Callable[[int, str], Place]
    """Makes a place in this side's file from a line number and the words to underline."""

    @property
    def text(self) -> str:
        return "\n".join([block.text for block in self.blocks])

    @property
    def markdown(self) -> str:
        return "\n".join([block.source for block in self.blocks])

    @property
    def code(self) -> list[str]:
        spans: list[str] = []
        for block in self.blocks:
            spans += block.code
        return spans

    @property
    def links(self) -> list[Link]:
        links: list[Link] = []
        for block in self.blocks:
            links += block.links
        return links

    @property
    def formulas(self) -> list[str]:
        formulas = []
        for block in self.blocks:
            formulas += find_formulas(block)
        return formulas

    def find(self, mark: str = "", pattern: str = "", skip: int = 0) -> Place:
        """Return the place to cite for `mark`.

        It is the line where `pattern` matches after `skip` other matches, or else the first line that holds
        `mark`, or else the first line of this side.
        """
        line = self._find_line(pattern, skip) or self._find_line(re.escape(mark), skip=0)
        if line is None:
            return self.place(self.blocks[0].line, "")
        return self.place(line, mark)

    def at_link(self, link: Link) -> Place:
        """Return the place of a link's address, which is on the next line if the link's text wraps."""
        place = self.place(link.line, link.url)
        following = self.place(link.line + 1, link.url)
        return following if link.url not in place.excerpt and link.url in following.excerpt else place

    def _find_line(self, pattern: str, skip: int) -> int | None:
        if not pattern:
            return None
        for block in self.blocks:
            for match in re.finditer(pattern, block.source):
                if skip == 0:
                    return block.line + block.source.count("\n", 0, match.start())
                skip -= 1
        return None


def sides_of(case: Case, group: Group) -> tuple[Side, Side]:
    """Return the source's side of a group, and the target's."""
    pair = case.pair
    return (
        Side(group.source, pair.source_language, pair.source, case.in_source),
        Side(group.target, pair.target_language, pair.target, case.in_target),
    )


def report_fault(case: Case, source: Block, target: Block, fault: str, words: str = "") -> Violation:
    """Report a fault of one translated block, as in "the Chinese <fault>: “<words>”".

    `{source}` in `fault` stands for the name of the source's language.
    """
    source_side, target_side = sides_of(case, Group((source,), (target,)))
    message = f"the {target_side.language.name} {fault.format(source=source_side.language.name)}"
    if words:
        message += f": “{shorten(words)}”"
    return Violation(
        message,
        at=target_side.find(words[:_LONGEST_QUOTE]),
        related=source_side.find(),
        blocks=(source, target),
        subject=words,
    )


def syntax_of(blocks: Iterable[Block]) -> list[Syntax]:
    """Return the shortcodes, tags and other generator syntax in these blocks, in order."""
    pieces: list[Syntax] = []
    for block in blocks:
        pieces += block.syntax
    return pieces


def is_verbatim(group: Group) -> bool:
    """Say whether a group is a listing or a formula."""
    return (group.source or group.target)[0].kind in VERBATIM


def count_matched_repeats(value: str, own: Sequence[str], other: Sequence[str]) -> int:
    """Count the occurrences of `value` in `own` before the first one that `other` lacks in that position."""
    matched = 0
    for own_value, other_value in zip_longest(own, other):
        if own_value == value:
            if other_value != value:
                return matched
            matched += 1
    return 0


def report_mismatch(
    case: Case,
    group: Group,
    values: tuple[Sequence[str], Sequence[str]],
    places: tuple[Place, Place],
    kind: FindingKind,
    verb: str = "has",
) -> Violation:
    """Report the values that only the source has, and those that only the target has.

    `values` and `places` each hold the source's first.
    """
    source, target = case.pair.source_language.name, case.pair.target_language.name
    source_values, target_values = map(join_values, values)
    source_place, target_place = places
    if source_values and target_values:
        message = f"the {target} {verb} {target_values} where the {source} {verb} {source_values}"
    elif source_values:
        message = f"only the {source} {verb} {source_values}"
    else:
        message = f"only the {target} {verb} {target_values}"
    return Violation(
        message,
        at=target_place,
        related=source_place,
        blocks=(*group.source, *group.target),
        subject=f"{source_values} / {target_values}",
        is_one_sided=not (source_values and target_values),
        kind=kind,
    )


def join_values(values: Iterable[str]) -> str:
    """List values for a message, each once: "a, b, c, d and 2 more"."""
    distinct = list(dict.fromkeys(values))
    rest = f" and {len(distinct) - _MOST_VALUES} more" if len(distinct) > _MOST_VALUES else ""
    return ", ".join(distinct[:_MOST_VALUES]) + rest


def format_mark(name: str, path: str) -> str:
    """Return the comment that gives a block of this file a mark, such as `local`."""
    return f"{{/* twinpage: {name} */}}" if is_mdx(path) else f"<!-- twinpage: {name} -->"


def shorten(text: str, longest: int = _LONGEST_QUOTE) -> str:
    """Put a text on one line, and cut it off with an ellipsis if it is too long."""
    line = " ".join(text.split())
    return line if len(line) <= longest else f"{line[: longest - 1]}…"
