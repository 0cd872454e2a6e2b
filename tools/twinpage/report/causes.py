"""Group findings by their cause, so that a report for people says each thing once.

Findings of one rule and severity are taken for one cause when they are a matter of style on many pages, say
the same words, stand at the same spot of a source that several languages share, or stand on line after line.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from twinpage.check.evidence import CONVENTION_PAGES
from twinpage.check.result import PairResult
from twinpage.messages.findings import Place, RuleFinding
from twinpage.project.pairs import Pair
from twinpage.report.ranking import BEHIND_RULES, rank_causes

_FEWEST_ROWS = 3
"""On so many lines in a row, a rule's findings are taken for one cause."""


class Occurrence(NamedTuple):
    """A finding, with the pair that it is about."""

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
        if self.pair.shares_source and self.finding.rule in BEHIND_RULES:
            place = self.find_place_in(self.pair.target) or place
        return f"{place.path}:{place.line}"

    def find_place_in(self, path: str) -> Place | None:
        """Return the finding's place in this file, if it has one there."""
        for place in (self.finding.at, self.finding.related):
            if place and place.path == path:
                return place
        return None


Cause = list[Occurrence]
"""Findings of one rule and severity that one sentence can speak for. The first is shown."""


def group_by_cause(results: Iterable[PairResult]) -> list[Cause]:
    """Join the findings that have one cause, and put the most misleading causes first."""
    occurrences = []
    for result in results:
        occurrences += [Occurrence(finding, result.pair) for finding in result.findings]
    conventions, others = _split_off_conventions(occurrences)
    causes = [[occurrence] for occurrence in others]
    causes = _join_by_key(causes, _key_by_words)
    causes = _join_by_key(causes, _key_by_source_spot)
    causes = _join_adjacent_rows(causes) + conventions
    order = rank_causes([cause[0].finding for cause in causes], sizes=[len(cause) for cause in causes])
    return [causes[position] for position in order]


def flatten_causes(causes: Iterable[Cause]) -> list[Occurrence]:
    """Return the occurrences of all these causes, in order."""
    occurrences = []
    for cause in causes:
        occurrences += cause
    return occurrences


def sort_for_reading(results: Iterable[PairResult]) -> list[RuleFinding]:
    """Return every finding in the order of its cause, for a format that joins none."""
    return [occurrence.finding for occurrence in flatten_causes(group_by_cause(results))]


def _split_off_conventions(occurrences: Sequence[Occurrence]) -> tuple[list[Cause], list[Occurrence]]:
    """Return a cause for each matter of style that many pages share, and the occurrences that are left.

    The help of such a cause is the setting that ends it.
    """
    by_setting: dict[str, Cause] = defaultdict(list)
    for occurrence in occurrences:
        finding = occurrence.finding
        if finding.is_style:
            by_setting[f"{finding.rule}.{finding.kind}"].append(occurrence)
    conventions: list[Cause] = []
    taken: set[Occurrence] = set()
    for setting, alike in by_setting.items():
        pages = len({occurrence.pair.source for occurrence in alike})
        if pages < CONVENTION_PAGES:
            continue
        help = (
            f"{pages:,} pages do the like, so it may be a convention; "
            f'if so, put `"{setting}" = "off"` under [rules] in twinpage.toml'
        )
        first, *rest = alike
        conventions.append([first._replace(finding=replace(first.finding, help=help)), *rest])
        taken.update(alike)
    return conventions, [occurrence for occurrence in occurrences if occurrence not in taken]


def _join_by_key(causes: Iterable[Cause], make_key: Callable[[Occurrence], Hashable]) -> list[Cause]:
    """Join the causes whose first findings have one rule, severity and key. The key None joins nothing."""
    joined: dict[Hashable, Cause] = defaultdict(list)
    for position, cause in enumerate(causes):
        first = cause[0]
        key = make_key(first)
        if key is None:
            joined[position] += cause
        else:
            joined[first.finding.rule, first.finding.severity, key] += cause
    return list(joined.values())


def _key_by_words(occurrence: Occurrence) -> Hashable:
    """Return a key that joins the same difference wherever it is found.

    One that quotes nothing from the page, such as a heading's level, is joined only within its page.
    """
    finding = occurrence.finding
    if finding.rule in BEHIND_RULES:
        return None
    underlines_text = finding.at.mark or (finding.related and finding.related.mark)
    quotes_code = "`" in finding.message
    if underlines_text or quotes_code:
        return occurrence.words
    return occurrence.words, occurrence.pair.source


def _key_by_source_spot(occurrence: Occurrence) -> Hashable:
    """Return a key that joins the languages which part from their source at the same words."""
    place = occurrence.find_place_in(occurrence.pair.source)
    if place is None or not occurrence.pair.shares_source:
        return None
    return place.path, place.line, place.mark


def _join_adjacent_rows(causes: Iterable[Cause]) -> list[Cause]:
    """Join a rule's findings on line after line, as when a table lacks a column."""
    joined = []
    for run in _find_runs(causes):
        lines = {cause[0].finding.at.line for cause in run}
        if len(lines) >= _FEWEST_ROWS:
            joined.append(flatten_causes(run))
        else:
            joined += run
    return joined


def _find_runs(causes: Iterable[Cause]) -> list[list[Cause]]:
    """Split the causes into runs of one rule, severity and file, each on the last one's line or the next."""
    runs: list[list[Cause]] = []
    run_ending_at: dict[tuple[Hashable, int], list[Cause]] = {}
    for cause in causes:
        finding = cause[0].finding
        series = finding.rule, finding.severity, finding.at.path
        line = finding.at.line
        run = run_ending_at.pop((series, line - 1), None)
        if run is None:
            run = run_ending_at.get((series, line))
        if run is None:
            run = []
            runs.append(run)
        run.append(cause)
        run_ending_at[series, line] = run
    return runs
