"""Choose the source language of each family.

Records decide first, and then banners. Without those, the languages are compared two at a time by the
weight of their evidence. Last, a family with little evidence of its own follows the project's main family.

All this is read at the commit where the branch left its base, so that a branch cannot turn the direction
round and have its stale translations pass for sources.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from twinpage.git.repository import Git
from twinpage.language import ENGLISH, Language
from twinpage.messages.errors import TwinpageError
from twinpage.project.detection.banners import find_declared_source
from twinpage.project.detection.evidence import STRONG, FamilyFacts
from twinpage.project.detection.families import TreeFamilies
from twinpage.project.detection.family import Family, PageVersions
from twinpage.project.detection.records import find_recorded_source
from twinpage.project.pairs import RECORDS
from twinpage.project.timeline import Timeline
from twinpage.project.tree import CommitTree

_LARGEST_LANGUAGES = 3  # So many of the languages with the most pages are compared.
_REASONS_SHOWN = 2


class Certainty(IntEnum):
    """How well a direction is founded."""

    NONE = 0
    THIN = 1
    SURE = 2
    STATED = 3
    """By records, banners or the user."""


class Direction(NamedTuple):
    """The source language that was chosen for a family, and why."""

    source: Language
    certainty: Certainty
    reason: str
    either_leads: bool = False
    """Whether the languages are edited together, so that a change to either alone leaves the other behind."""


Directions = dict[Family, Direction]
"""The direction of each family, the largest family first."""


def choose_directions(
    view: TreeFamilies, pages: Mapping[Family, Sequence[PageVersions]], git: Git | None, fork: str | None
) -> Directions:
    """Choose a direction for each family in `pages`. `fork` is the commit where the branch began."""
    if not pages:
        return {}
    at_fork = TreeFamilies(CommitTree(git, fork), view.encodings) if git and fork else view
    load_timeline = cache(lambda: Timeline(git, view.tree, pairs=(), tip=fork or "HEAD"))
    directions = {}
    for family in sorted(pages, key=lambda family: -len(pages[family])):
        if source := find_recorded_source(family, at_fork) or find_recorded_source(family, view):
            directions[family] = Direction(source, Certainty.STATED, "the records say so")
            continue
        pages_at_fork = at_fork.find_pages(family, at_fork.find_strays(family))
        if any(len(page) > 1 for page in pages_at_fork):
            facts = FamilyFacts(family, pages_at_fork, at_fork.survey, at_fork.tree, load_timeline)
        else:  # The branch brings the family's first twins.
            facts = FamilyFacts(family, pages[family], view.survey, view.tree, load_timeline)
        directions[family] = _choose_by_evidence(facts)
    return _follow_main_family(directions, pages)


def override_directions(view: TreeFamilies, directions: Directions, source: Language) -> Directions:
    """Make the user's choice the source of every family that has pages in it. Records may not disagree."""
    overridden = dict(directions)
    all_languages: set[Language] = set()
    for family in directions:
        languages: set[Language] = set()
        for page in family.find_pages(view.survey):
            languages.update(page)
        all_languages |= languages
        if source not in languages:
            continue
        recorded = find_recorded_source(family, view)
        if recorded and recorded is not source:
            raise TwinpageError(
                f"the records in {RECORDS}/ were made with {recorded.name} as the source",
                f"to start again from {source.name}, delete {RECORDS}/ and run this again",
            )
        overridden[family] = Direction(source, Certainty.STATED, "you chose it")
    if directions and source not in all_languages:
        codes = sorted({language.code for language in all_languages})
        raise TwinpageError(f"found no pages in {source.name}", f"use one of {', '.join(codes)}")
    return overridden


def _choose_by_evidence(facts: FamilyFacts) -> Direction:
    if declared := find_declared_source(facts.family, facts.pages, facts.survey):
        return Direction(declared, Certainty.STATED, "the pages' banners or front matter say so")
    page_counts: Counter[Language] = Counter()
    for page in facts.pages:
        page_counts.update(page.keys())
    if len(page_counts) == 1:
        [only_language] = page_counts
        return Direction(only_language, Certainty.THIN, "nothing is translated yet")

    candidates = _list_candidates(facts.family, page_counts)
    leader = candidates[0]
    for rival in candidates[1:]:
        if facts.weigh(rival, leader) > 0:
            leader = rival
    guess = Direction(leader, Certainty.NONE, "nothing shows which language leads")
    rivals = [language for language in candidates if language is not leader]
    if not rivals:
        return guess

    runner_up = min(rivals, key=lambda rival: facts.weigh(leader, rival))
    signs = sorted(facts.find_signs(leader, runner_up), key=lambda sign: -sign.weight)
    reasons = [sign.reason for sign in signs if sign.leader is leader]
    if not reasons:
        return guess._replace(either_leads=facts.are_edited_together(leader, runner_up))
    certainty = Certainty.SURE if facts.weigh(leader, runner_up) >= STRONG else Certainty.THIN
    return Direction(leader, certainty, ", and ".join(reasons[:_REASONS_SHOWN]))


def _list_candidates(family: Family, page_counts: Counter[Language]) -> list[Language]:
    """Return the languages that are worth comparing. The first one leads unless another outweighs it."""
    candidates = [family.default_source]
    if family.untagged:
        candidates.append(family.untagged)
    if ENGLISH in family.sides:
        candidates.append(ENGLISH)
    candidates += [language for language, _ in page_counts.most_common(_LARGEST_LANGUAGES)]
    return list(dict.fromkeys(candidates))


def _follow_main_family(directions: Directions, pages: Mapping[Family, Sequence[PageVersions]]) -> Directions:
    """Give a README, and a family with little evidence, the direction of the best-founded folder."""
    main_family = max(directions, key=lambda family: (not family.is_one_page, directions[family].certainty))
    main = directions[main_family]
    agreed = dict(directions)
    for family, own in directions.items():
        has_main_source = any(main.source in page for page in pages[family])
        if own.certainty is Certainty.STATED or not has_main_source:
            continue
        is_single_pair = family.is_one_page and len(family.sides) == 2
        has_little_evidence = own.certainty <= min(main.certainty, Certainty.THIN)
        if has_little_evidence or (is_single_pair and main.certainty is not Certainty.NONE):
            agreed[family] = main
    return agreed
