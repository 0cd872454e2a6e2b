"""Gather the signs that one language of a family leads another: history, extra pages and conventions."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from twinpage.generators import Generators
from twinpage.generators.docusaurus import PLUGIN_FOLDER
from twinpage.language import ENGLISH, Language, language_of
from twinpage.messages.wording import count
from twinpage.project.detection.family import Family, PageVersions
from twinpage.project.detection.habits import count_edits
from twinpage.project.detection.history import find_edited_languages, find_first_movers
from twinpage.project.detection.survey import PageSurvey
from twinpage.project.pairs import Pair
from twinpage.project.timeline import Timeline
from twinpage.project.tree import Tree

STRONG = 2
"""The weight of a sign that settles the direction."""
WEAK = 1
"""The weight of a sign that only suggests it."""

_HABIT = 3  # So many pages or changes show a habit.
_MANY_LANGUAGES = 4


class Sign(NamedTuple):
    """One reason to take a language for the source."""

    leader: Language
    weight: int
    reason: str


class _Lead(NamedTuple):
    """A count in which one language is clearly ahead of the other."""

    leader: Language
    ahead: int
    behind: int

    @property
    def margin(self) -> int:
        return self.ahead - self.behind


@dataclass(frozen=True)
class FamilyFacts:
    """What there is to know of one family, in one tree."""

    family: Family
    pages: Sequence[PageVersions]
    survey: PageSurvey
    tree: Tree
    load_timeline: Callable[[], Timeline]

    def find_signs(self, first: Language, second: Language) -> list[Sign]:
        """Return all that speaks for either of two languages."""
        signs = [*self._signs_in_history(first, second), *self._signs_in_extra_pages(first, second)]
        convention = self._find_convention()
        if convention and convention.leader in (first, second):
            signs.append(convention)
        return signs

    def weigh(self, first: Language, second: Language) -> int:
        """Return by how many points the first language leads the second. It is negative if it trails."""
        points = 0
        for sign in self.find_signs(first, second):
            points += sign.weight if sign.leader is first else -sign.weight
        return points

    def are_edited_together(self, first: Language, second: Language) -> bool:
        """Tell whether the two languages' pages have been edited, and mostly in the same commits."""
        edits = count_edits(self.load_timeline(), self._find_twins(first, second))
        return edits.together > edits.source_alone + edits.target_alone

    def _find_twins(self, first: Language, second: Language) -> list[Pair]:
        twins = []
        for page in self.pages:
            if first in page and second in page:
                twins.append(Pair(page[first], page[second], source_language=first, target_language=second))
        return twins

    def _signs_in_history(self, first: Language, second: Language) -> Iterator[Sign]:
        twins = self._find_twins(first, second)
        appeared_first: Counter[Language] = Counter()
        changed_first: Counter[Language] = Counter()
        for languages in find_edited_languages(self.load_timeline(), twins):
            if languages and languages[0]:
                appeared_first[languages[0]] += 1
            changed_first.update(find_first_movers(languages))
        if lead := _find_lead(appeared_first, least_margin=1):
            weight = STRONG if lead.margin >= min(_HABIT, len(twins)) else WEAK
            reason = f"{lead.ahead} of {count(len(twins), 'page')} appeared in it first"
            yield Sign(lead.leader, weight, reason)
        if lead := _find_lead(changed_first, least_margin=_HABIT):
            reason = f"it changed first {lead.ahead} times out of {lead.ahead + lead.behind}"
            yield Sign(lead.leader, WEAK, reason)

    def _signs_in_extra_pages(self, first: Language, second: Language) -> Iterator[Sign]:
        extra_pages: Counter[Language] = Counter()
        for page in self.pages:
            if (first in page) != (second in page):
                extra_pages[first if first in page else second] += 1
        if lead := _find_lead(extra_pages, least_margin=2):
            a_tenth = len(self.pages) / 10
            weight = STRONG if lead.margin >= max(_HABIT, a_tenth) else WEAK
            lacking = second if lead.leader is first else first
            yield Sign(lead.leader, weight, f"it has {lead.ahead} pages that {lacking.name} lacks")

    def _find_convention(self) -> Sign | None:
        """Return the strongest sign in the site's settings and the shape of the paths."""
        sides = self.family.sides
        untagged = self.family.untagged
        if untagged and any(PLUGIN_FOLDER.search(side.pattern) for side in sides.values()):
            return Sign(untagged, STRONG + WEAK, "Docusaurus keeps the translations under i18n/")
        if sign := self._find_default_language():
            return sign
        if untagged and self._is_untagged_by_choice(untagged):
            return Sign(untagged, WEAK, "its paths have no language tag")
        if len(sides) >= _MANY_LANGUAGES:
            return Sign(ENGLISH, WEAK, "projects in many languages usually start from it")
        return None

    def _is_untagged_by_choice(self, untagged: Language) -> bool:
        """Tell whether the missing tag is a habit of the project.

        One README.md beside a README.zh.md says little: it is English because the forge shows it.
        """
        folders = {posixpath.dirname(side.pattern) for side in self.family.sides.values()}
        twin_count = sum(untagged in page and len(page) > 1 for page in self.pages)
        return len(folders) > 1 or len(self.family.sides) > 2 or twin_count >= _HABIT

    def _find_default_language(self) -> Sign | None:
        """Look for a default language in the settings of a site generator above the pages."""
        folder = posixpath.commonpath([side.fixed_start for side in self.family.sides.values()])
        for settings_file, tag in Generators(self.tree).default_languages(f"{folder}/"):
            if language := language_of(tag, self.family.sides):
                return Sign(language, STRONG, f"{settings_file} makes it the default")
        return None


def _find_lead(votes: Counter[Language], least_margin: int) -> _Lead | None:
    """Return the language that has twice the other's votes, and at least `least_margin` more."""
    if not votes:
        return None
    [(leader, ahead)] = votes.most_common(1)
    lead = _Lead(leader, ahead, behind=votes.total() - ahead)
    return lead if ahead >= 2 * lead.behind and lead.margin >= least_margin else None
