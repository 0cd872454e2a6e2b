"""The two sides of an aligned group, as the fidelity rules read and cite them."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from twinpage.check.case import Case
from twinpage.findings import Finding, Place, Severity
from twinpage.language import Language
from twinpage.markdown.blocks import Block, Link
from twinpage.sync.align import Group
from twinpage.sync.likeness import VERBATIM, formulas

_NAMED = 4
_LONGEST = 80


class Passage(NamedTuple):
    """One side of a group."""

    blocks: Sequence[Block]
    language: Language
    path: str
    place: Callable[[int, str], Place]

    @property
    def text(self) -> str:
        return "\n".join([block.text for block in self.blocks])

    @property
    def markdown(self) -> str:
        return "\n".join([block.source for block in self.blocks])

    @property
    def code(self) -> list[str]:
        return [span for block in self.blocks for span in block.code]

    @property
    def links(self) -> list[Link]:
        return [link for block in self.blocks for link in block.links]

    @property
    def formulas(self) -> list[str]:
        return [formula for block in self.blocks for formula in formulas(block)]

    def find(self, mark: str = "", pattern: str = "", skip: int = 0) -> Place:
        """The line of a match of `pattern` after `skip` others, else of `mark`, else the first line."""
        for wanted, start in ((pattern, skip), (re.escape(mark), 0)):
            matches = ((block, match) for block in self.blocks for match in re.finditer(wanted, block.source))
            if wanted and (found := next(islice(matches, start, None), None)):
                block, match = found
                return self.place(block.line + block.source.count("\n", 0, match.start()), mark)
        return self.place(self.blocks[0].line, "")

    def at_link(self, link: Link) -> Place:
        """A link's text may wrap, which puts its address on a later line."""
        place = self.place(link.line, link.url)
        following = self.place(link.line + 1, link.url)
        return following if link.url not in place.excerpt and link.url in following.excerpt else place


def sides(case: Case, group: Group) -> tuple[Passage, Passage]:
    pair = case.pair
    return (
        Passage(group.source, pair.source_language, pair.source, case.in_source),
        Passage(group.target, pair.target_language, pair.target, case.in_target),
    )


def matched(case: Case) -> list[Group]:
    """The groups that are surely counterparts. `structure` speaks for the others."""
    return [group for group in case.groups if group.sure and group.source and group.target]


def is_verbatim(group: Group) -> bool:
    return (group.source or group.target)[0].kind in VERBATIM


def foreign_letter(case: Case) -> str:
    """A regular expression for a letter that only prose has: one of the pair's scripts, Latin aside."""
    languages = case.pair.source_language, case.pair.target_language
    return "|".join(language.script for language in languages if not language.latin) or r"[^\W\0-\x7f]"


def repeats(value: str, own: Sequence[str], other: Sequence[str]) -> int:
    """How often both sides have the value at the same position, before the first time that only `own` has."""
    agreeing = 0
    for ours, theirs in zip_longest(own, other):
        if ours == value != theirs:
            return agreeing
        agreeing += ours == value
    return 0


def difference(
    case: Case,
    rule: str,
    severity: Severity,
    group: Group,
    values: tuple[Sequence[str], Sequence[str]],
    places: tuple[Place, Place],
    verb: str = "has",
) -> Finding:
    """A finding that sets what only the source has against what only the target has, blaming neither."""
    source, target = case.pair.source_language.name, case.pair.target_language.name
    here, there = map(listed, values)
    if here and there:
        message = f"the {target} {verb} {there} where the {source} {verb} {here}"
    else:
        message = f"only the {source if here else target} {verb} {here or there}"
    blocks = (*group.source, *group.target)
    return case.finding(rule, severity, message, places[1], places[0], blocks, f"{here} / {there}")


def listed(values: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(values))
    rest = f" and {len(distinct) - _NAMED} more" if len(distinct) > _NAMED else ""
    return ", ".join(distinct[:_NAMED]) + rest


def shortened(text: str, longest: int = _LONGEST) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else f"{line[: longest - 1]}…"
