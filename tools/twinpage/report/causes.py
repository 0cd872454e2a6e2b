"""Findings as a reader wants them: one for each cause, and first what would mislead most."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from twinpage.check.evidence import CONVENTION_PAGES
from twinpage.check.result import PairResult
from twinpage.messages.findings import Place, RuleFinding
from twinpage.project.pairs import Pair
from twinpage.runtime.regex import lazy_regex

_MISLEADING, _USUAL_URGENCY = 1, 2
_URGENCY = {
    "unreadable": 0,  # nothing else was checked on the page
    **dict.fromkeys(("number", "code", "identifier", "link", "meaning"), _MISLEADING),
    **dict.fromkeys(("structure", "length", "banner"), 3),
    **dict.fromkeys(("missing", "orphan"), 4),
}
_BEHIND = ("stale", "missing")
_LEAST_ROWS = 3
_NUMBER = lazy_regex(r"\d+")


class Occurrence(NamedTuple):
    finding: RuleFinding
    pair: Pair

    @property
    def words(self) -> str:
        """The message, in a form that is the same for every target language."""
        return self.finding.message.replace(self.pair.target_language.name, "")

    @property
    def address(self) -> str:
        """Its file and line. Where languages share a source, only the translation's tells them apart."""
        place = self.finding.at
        if self.pair.shares_source and self.finding.rule in _BEHIND:
            place = self.place_in(self.pair.target) or place
        return f"{place.path}:{place.line}"

    def place_in(self, path: str) -> Place | None:
        for place in (self.finding.at, self.finding.related):
            if place and place.path == path:
                return place
        return None


Cause = list[Occurrence]
"""Findings of one rule and severity that one sentence can speak for. The first is shown."""


def is_backlog(finding: RuleFinding) -> bool:
    """Whether a finding only says that a translation is behind or absent, and holds no one up."""
    return finding.debt or (finding.severity == "warning" and finding.rule in _BEHIND)


def occurrences_of(results: Iterable[PairResult]) -> list[Occurrence]:
    return [Occurrence(finding, result.pair) for result in results for finding in result.findings]


def causes_of(occurrences: Iterable[Occurrence]) -> list[Cause]:
    """Join the findings that have one cause, and put the most misleading first."""
    conventions, others = _conventions_apart(list(occurrences))
    causes = _joined(_joined([[occurrence] for occurrence in others], _same_words), _same_spot)
    return _ranked(_joined_rows(causes) + conventions)


def in_reading_order(results: Iterable[PairResult]) -> list[RuleFinding]:
    """Every finding, for a format that joins none."""
    return [each.finding for cause in causes_of(occurrences_of(results)) for each in cause]


def _conventions_apart(occurrences: Sequence[Occurrence]) -> tuple[list[Cause], list[Occurrence]]:
    """A matter of style on many pages is one cause, and its help is the setting that ends it."""
    by_kind: dict[str, Cause] = defaultdict(list)
    for each in occurrences:
        if each.finding.is_style:
            by_kind[f"{each.finding.rule}.{each.finding.kind}"].append(each)
    conventions: list[Cause] = []
    taken: set[Occurrence] = set()
    for key, (first, *rest) in by_kind.items():
        pages = len({each.pair.source for each in (first, *rest)})
        if pages >= CONVENTION_PAGES:
            help = (
                f"{pages:,} pages do the like, so it may be a convention; "
                f'if so, put `"{key}" = "off"` under [rules] in twinpage.toml'
            )
            conventions.append([first._replace(finding=replace(first.finding, help=help)), *rest])
            taken.update((first, *rest))
    return conventions, [each for each in occurrences if each not in taken]


def _joined(causes: Iterable[Cause], key_of: Callable[[Occurrence], Hashable]) -> list[Cause]:
    """Join the causes whose first findings have the same key. None joins nothing."""
    joined: dict[Hashable, Cause] = defaultdict(list)
    for position, cause in enumerate(causes):
        finding, key = cause[0].finding, key_of(cause[0])
        joined[position if key is None else (finding.rule, finding.severity, key)] += cause
    return list(joined.values())


def _same_words(occurrence: Occurrence) -> Hashable:
    """The same difference again. One that names no words, such as a heading's level, counts within a page."""
    finding = occurrence.finding
    if finding.rule in _BEHIND:
        return None
    if any(_marks(finding)) or "`" in finding.message:
        return occurrence.words
    return occurrence.words, occurrence.pair.source


def _same_spot(occurrence: Occurrence) -> Hashable:
    """Several languages part from the source at the same words."""
    place = occurrence.place_in(occurrence.pair.source)
    if place is None or not occurrence.pair.shares_source:
        return None
    return place.path, place.line, place.mark


def _joined_rows(causes: Iterable[Cause]) -> list[Cause]:
    """Join a rule's findings on line after line, as when a table lacks a column."""
    runs: list[list[Cause]] = []
    ending_at: dict[tuple[str, str, str, int], list[Cause]] = {}
    for cause in causes:
        finding = cause[0].finding
        kind = finding.rule, finding.severity, finding.at.path
        run = ending_at.pop((*kind, finding.at.line - 1), None) or ending_at.get((*kind, finding.at.line))
        if run is None:
            run = []
            runs.append(run)
        run.append(cause)
        ending_at[*kind, finding.at.line] = run
    joined = []
    for run in runs:
        rows = {cause[0].finding.at.line for cause in run}
        joined += [[each for cause in run for each in cause]] if len(rows) >= _LEAST_ROWS else run
    return joined


def _ranked(causes: Sequence[Cause]) -> list[Cause]:
    """Equally urgent rules take turns, so that one with hundreds of findings cannot hide one with five."""
    turns: Counter[Hashable] = Counter()
    ranks = {}
    for position, cause in sorted(enumerate(causes), key=lambda item: -len(item[1])):
        finding = cause[0].finding
        urgency = _URGENCY.get(finding.rule, _USUAL_URGENCY)
        contradiction = _contradiction(finding) if urgency == _MISLEADING else 0
        weight = finding.severity != "error", is_backlog(finding), urgency, -contradiction
        turns[weight, finding.rule] += 1
        ranks[position] = weight, turns[weight, finding.rule], finding.rule != "number", position
    return [causes[position] for position in sorted(ranks, key=ranks.__getitem__)]


def _contradiction(finding: RuleFinding) -> int:
    """2 where only a number differs, such as a version; 1 for other words; 0 where one side is silent."""
    if finding.message.startswith("only "):
        return 0
    here, there = _marks(finding)
    if finding.related and not (here and there):  # a line of a listing is quoted whole
        here, there = finding.at.excerpt, finding.related.excerpt
    if finding.rule == "number" or (here != there and _NUMBER.sub("0", here) == _NUMBER.sub("0", there)):
        return 2
    return 1


def _marks(finding: RuleFinding) -> tuple[str, str]:
    return finding.at.mark, finding.related.mark if finding.related else ""
