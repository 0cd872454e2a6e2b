"""Detection from start to end: the families, the direction of each, and their layouts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import cache, cached_property

from twinpage.git.repository import Git
from twinpage.language import Language
from twinpage.messages.errors import TwinpageError
from twinpage.messages.wording import listing
from twinpage.project.config import Layout
from twinpage.project.detection.direction import (
    Certainty,
    Direction,
    agreed,
    by_evidence,
    by_records,
)
from twinpage.project.detection.evidence import FamilyFacts
from twinpage.project.detection.families import find_families
from twinpage.project.detection.family import Family, Versions
from twinpage.project.detection.layouts import exclusions, strangers, with_modes
from twinpage.project.detection.result import Detection
from twinpage.project.detection.survey import PageSurvey
from twinpage.project.detection.unchecked import describe_other_formats, without_twins
from twinpage.project.detection.unpublished import with_unpublished_lagging
from twinpage.project.encodings import Encodings, read_text
from twinpage.project.pairs import RECORDS, record_path, record_target
from twinpage.project.patterns import is_markdown
from twinpage.project.timeline import Timeline
from twinpage.project.tree import CommitTree, Tree


class _TreeFamilies:
    """The families of one tree, with their pages. A record stands in for a target that was deleted."""

    def __init__(self, tree: Tree, encodings: Encodings) -> None:
        self.tree, self.encodings = tree, encodings
        stored = (path for path in tree.paths if path.startswith(f"{RECORDS}/"))
        self.records = {
            target: record_path(target) for target in map(record_target, stored) if is_markdown(target)
        }
        self.survey = PageSurvey(filter(is_markdown, tree.paths), self._text)

    def _text(self, path: str) -> str:
        return read_text(self.tree, path, self.encodings)

    @cached_property
    def families(self) -> list[Family]:
        """Those of the files, and then those that only records still show."""
        found = find_families(self.survey)
        if self.records.keys() <= self.survey.paths:
            return found
        known = {path for family in found for path in family.marked_files(self.survey)}
        rest = PageSurvey((self.survey.paths - known) | (self.records.keys() - self.survey.paths), self._text)
        gone = (
            family
            for family in find_families(rest)
            if any(len(page) > 1 and self.survey.paths & {*page.values()} for page in family.pages(rest))
        )
        return [*gone, *found]

    @cached_property
    def _owned(self) -> set[str]:
        return {path for family in self.families for path in family.marked_files(self._with_deleted)}

    @cached_property
    def _with_deleted(self) -> PageSurvey:
        if self.records.keys() <= self.survey.paths:
            return self.survey
        return PageSurvey(self.survey.paths | self.records.keys(), self._text)

    def strangers(self, family: Family) -> set[str]:
        return strangers(family, self._with_deleted, self._owned)

    def pages(self, family: Family, without: Set[str]) -> list[Versions]:
        return [page for page in family.pages(self.survey) if without.isdisjoint(page.values())]

    def by_records(self, family: Family) -> Direction | None:
        return by_records(family, family.pages(self._with_deleted), self.survey, self.records)


def run(
    tree: Tree, encodings: Encodings, git: Git | None, fork: str | None, source: Language | None
) -> Detection:
    view = _TreeFamilies(tree, encodings)
    left_out = {family: view.strangers(family) for family in view.families}
    pages = {family: view.pages(family, left_out[family]) for family in view.families}
    directions = _directions(view, pages, git, fork) if pages else {}
    if source:
        directions = _overridden(view, directions, source)
    found = [
        (_led_by(layout, directions[family]), directions[family].source, target, pages[family])
        for family in view.families
        for target, layout in family.layouts(
            directions[family].source, exclusions(left_out[family], view.survey)
        ).items()
    ]
    paired = {path for each in pages.values() for page in each for path in page.values()}
    layouts, unpublished = with_unpublished_lagging(with_modes(found, view.survey), tree)
    unchecked = *describe_other_formats(tree, encodings), *without_twins(view.survey, paired)
    return Detection(
        layouts, (*_choices(directions), *unpublished), unchecked, _doubt(directions), _candidates(directions)
    )


def _led_by(layout: Layout, direction: Direction) -> Layout:
    return replace(layout, mode="mirrored") if direction.either_leads else layout


def _directions(
    view: _TreeFamilies, pages: Mapping[Family, Sequence[Versions]], git: Git | None, fork: str | None
) -> dict[Family, Direction]:
    """Largest family first. Evidence is taken where the branch began, so the branch cannot tip it."""
    before = _TreeFamilies(CommitTree(git, fork), view.encodings) if git and fork else view
    timeline = cache(lambda: Timeline(git, view.tree, (), fork or "HEAD"))
    directions = {}
    for family in sorted(pages, key=lambda family: -len(pages[family])):
        direction = before.by_records(family) or view.by_records(family)
        if direction is None:
            seen, known = before, before.pages(family, before.strangers(family))
            if not any(len(page) > 1 for page in known):
                seen, known = view, list(pages[family])
            direction = by_evidence(FamilyFacts(family, known, seen.survey, seen.tree, timeline))
        directions[family] = direction
    return agreed(directions, pages)


def _overridden(
    view: _TreeFamilies, directions: Mapping[Family, Direction], source: Language
) -> dict[Family, Direction]:
    chosen = dict(directions)
    present = {family: {each for page in family.pages(view.survey) for each in page} for family in directions}
    families = [family for family in directions if source in present[family]]
    if directions and not families:
        codes = sorted({language.code for family in directions for language in present[family]})
        raise TwinpageError(f"found no pages in {source.name}", f"use one of {', '.join(codes)}")
    for family in families:
        recorded = view.by_records(family)
        if recorded and recorded.source is not source:
            raise TwinpageError(
                f"the records in {RECORDS}/ were made with {recorded.source.name} as the source",
                f"to start again from {source.name}, delete {RECORDS}/ and run this again",
            )
        chosen[family] = Direction(source, Certainty.STATED, "you chose it")
    return chosen


def _choices(directions: Mapping[Family, Direction]) -> Iterator[str]:
    """A line for each source language: what was chosen, and why."""
    led: dict[Language, list[Family]] = defaultdict(list)
    for family, direction in directions.items():
        led[direction.source].append(family)
    for source, families in led.items():
        _, certainty, reason, either_leads = directions[families[0]]
        targets = sorted({each.name for family in families for each in family.sides if each is not source})
        if either_leads:
            names = listing([source.name, *targets], 8)
            yield f"Chose `mirrored` for {names}, so either may lead: they change together, and {reason}."
            continue
        patterns = [family.sides[source].pattern for family in families]
        where = f" in {listing(patterns, 2)}" if len(led) > 1 else ""
        doubt = {Certainty.NONE: ". This is a guess", Certainty.THIN: ". The evidence is thin"}.get(
            certainty, ""
        )
        choice = f"Chose {source.name} as the source{where} (translated into {listing(targets, 8)})"
        yield f"{choice}{doubt}: {reason}."


def _candidates(directions: Mapping[Family, Direction]) -> tuple[str, ...]:
    for family, direction in directions.items():
        if direction.certainty is Certainty.NONE and not family.is_one_page:
            others = sorted(each.code for each in family.sides if each is not direction.source)
            return direction.source.code, *others
    return ()


def _doubt(directions: Mapping[Family, Direction]) -> str | None:
    for family, direction in directions.items():
        if direction.certainty < Certainty.SURE:
            others = family.among(family.sides.keys() - {direction.source})
            return others.default_source.code
    return None
