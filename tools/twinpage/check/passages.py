"""The two sides of an aligned group, as the fidelity rules read and cite them."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, zip_longest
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

_NAMED = 4  # values that a message lists
_LONGEST = 80  # characters that a message quotes


class Side(NamedTuple):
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
        return [formula for block in self.blocks for formula in find_formulas(block)]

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


def sides_of(case: Case, group: Group) -> tuple[Side, Side]:
    pair = case.pair
    return (
        Side(group.source, pair.source_language, pair.source, case.in_source),
        Side(group.target, pair.target_language, pair.target, case.in_target),
    )


def report_fault(case: Case, source: Block, target: Block, fault: str, words: str = "") -> Violation:
    """Report a fault of one translated block. `fault` follows its language's name; `words` are quoted."""
    ours, theirs = sides_of(case, Group((source,), (target,)))
    message = f"the {theirs.language.name} {fault.format(source=ours.language.name)}"
    if words:
        message += f": “{shorten(words)}”"
    return Violation(message, theirs.find(words[:_LONGEST]), ours.find(), (source, target), words)


def syntax_of(blocks: Iterable[Block]) -> list[Syntax]:
    return [piece for block in blocks for piece in block.syntax]


def is_verbatim(group: Group) -> bool:
    return (group.source or group.target)[0].kind in VERBATIM


def count_matched_repeats(value: str, own: Sequence[str], other: Sequence[str]) -> int:
    """How many occurrences of `value` to skip to reach the first that the other side lacks."""
    agreeing = 0
    for ours, theirs in zip_longest(own, other):
        if ours == value != theirs:
            return agreeing
        agreeing += ours == value
    return 0


def report_mismatch(
    case: Case,
    group: Group,
    values: tuple[Sequence[str], Sequence[str]],
    places: tuple[Place, Place],
    kind: FindingKind,
    verb: str = "has",
) -> Violation:
    """Set what only the source has against what only the target has."""
    source, target = case.pair.source_language.name, case.pair.target_language.name
    here, there = map(join_values, values)
    if here and there:
        message = f"the {target} {verb} {there} where the {source} {verb} {here}"
    else:
        message = f"only the {source if here else target} {verb} {here or there}"
    blocks, subject = (*group.source, *group.target), f"{here} / {there}"
    return Violation(message, places[1], places[0], blocks, subject, kind=kind)


def join_values(values: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(values))
    rest = f" and {len(distinct) - _NAMED} more" if len(distinct) > _NAMED else ""
    return ", ".join(distinct[:_NAMED]) + rest


def format_mark(name: str, path: str) -> str:
    """The comment that gives a block of this file a mark."""
    return f"{{/* twinpage: {name} */}}" if is_mdx(path) else f"<!-- twinpage: {name} -->"


def shorten(text: str, longest: int = _LONGEST) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else f"{line[: longest - 1]}…"
