"""Signs that one language of a family leads another."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from twinpage.generators import Generators
from twinpage.generators.docusaurus import PLUGIN_FOLDER
from twinpage.language import ENGLISH, Language, language_of
from twinpage.markdown.blocks import Notice
from twinpage.markdown.parse.notices import speaks_of_upkeep
from twinpage.markdown.parse.parser import parse_text
from twinpage.messages.errors import Unreadable
from twinpage.messages.wording import count
from twinpage.project.detection.edits import edited_languages
from twinpage.project.detection.family import Family, Versions
from twinpage.project.detection.habits import count_edits
from twinpage.project.detection.survey import PageSurvey, sample
from twinpage.project.pairs import Pair
from twinpage.project.timeline import Timeline
from twinpage.project.tree import Tree
from twinpage.runtime.regex import lazy_regex

STRONG, WEAK = 2, 1
"""The weights of signs. One strong sign settles the direction, and a weak one only suggests it."""

_PLENTY = 3  # pages that show a habit
_MANY_LANGUAGES = 4
_PROBES = 25  # pages that are searched for banners
_BANNER_REACH = 2000  # characters; a banner stands under the title
_TRACKS_A_SOURCE = lazy_regex(r"(?im)^\W*(?:default_lang_commit|source_?commit|translated_from)\W*[:=]")


class Sign(NamedTuple):
    leader: Language
    weight: int
    reason: str


@dataclass(frozen=True)
class FamilyFacts:
    """What there is to know of one family, in one tree."""

    family: Family
    pages: Sequence[Versions]
    survey: PageSurvey
    tree: Tree
    timeline: Callable[[], Timeline]

    def banners(self) -> Sign | None:
        """A page that says it is a source, or a translation, is believed."""
        votes: Counter[Language] = Counter()
        for page in sample([page for page in self.pages if len(page) > 1] or self.pages, _PROBES):
            roles = {language: self._role(path) for language, path in page.items()}
            sources = [language for language, role in roles.items() if role is Notice.SOURCE]
            if not sources and Notice.GENERATED in roles.values():
                others = page if len(page) > 1 else self.family.sides
                sources = [language for language in others if roles.get(language) is None]
            if len(sources) == 1:
                votes[sources[0]] += 1
        for leader, _ in votes.most_common(1):
            return Sign(leader, STRONG, "the pages' banners or front matter say so")
        return None

    def signs(self, one: Language, other: Language) -> Iterator[Sign]:
        """What speaks for either of two languages."""
        yield from self._history(one, other)
        yield from self._extra_pages(one, other)
        yield from (sign for sign in self._conventions() if sign.leader in (one, other))

    def are_edited_together(self, one: Language, other: Language) -> bool:
        """Whether the two languages' pages have been edited, and mostly in the same commits."""
        habit = count_edits(self.timeline(), self._twins(one, other))
        return habit.together > habit.source_alone + habit.target_alone

    def _twins(self, one: Language, other: Language) -> list[Pair]:
        both = (page for page in self.pages if one in page and other in page)
        return [Pair(page[one], page[other], source_language=one, target_language=other) for page in both]

    def _role(self, path: str) -> Notice | None:
        opening = self.survey.opening(path)
        return Notice.GENERATED if _TRACKS_A_SOURCE.search(opening) else banner_of(opening)

    def _history(self, one: Language, other: Language) -> Iterator[Sign]:
        twins = self._twins(one, other)
        appeared: Counter[Language] = Counter()
        changed: Counter[Language] = Counter()
        for steps in edited_languages(self.timeline(), twins):
            appeared.update(filter(None, steps[:1]))
            changed.update(_first_movers(steps))
        for leader, ahead, behind in _lead(appeared, least=1):
            weight = STRONG if ahead - behind >= min(_PLENTY, len(twins)) else WEAK
            yield Sign(leader, weight, f"{ahead} of {count(len(twins), 'page')} appeared in it first")
        for leader, ahead, behind in _lead(changed, least=_PLENTY):
            yield Sign(leader, WEAK, f"it changed first {ahead} times out of {ahead + behind}")

    def _extra_pages(self, one: Language, other: Language) -> Iterator[Sign]:
        extra = Counter(
            one if one in page else other for page in self.pages if (one in page) != (other in page)
        )
        for leader, ahead, behind in _lead(extra, least=2):
            is_many = ahead - behind >= max(_PLENTY, len(self.pages) / 10)
            lacking = other if leader is one else one
            yield Sign(leader, STRONG if is_many else WEAK, f"it has {ahead} pages that {lacking.name} lacks")

    def _conventions(self) -> Iterator[Sign]:
        sides, untagged = self.family.sides, self.family.untagged
        if untagged and any(PLUGIN_FOLDER.search(side.pattern) for side in sides.values()):
            yield Sign(untagged, STRONG + WEAK, "Docusaurus keeps the translations under i18n/")
        elif sign := self._default_language():
            yield sign
        elif untagged and self._is_habit(untagged):
            yield Sign(untagged, WEAK, "its paths have no language tag")
        elif len(sides) >= _MANY_LANGUAGES:
            yield Sign(ENGLISH, WEAK, "projects in many languages usually start from it")

    def _is_habit(self, untagged: Language) -> bool:
        """One README.md beside a README.zh.md says little: it is English because the forge shows it."""
        folders = {posixpath.dirname(side.pattern) for side in self.family.sides.values()}
        twins = sum(untagged in page and len(page) > 1 for page in self.pages)
        return len(folders) > 1 or len(self.family.sides) > 2 or twins >= _PLENTY

    def _default_language(self) -> Sign | None:
        """The default language in the configuration of a site generator above the pages."""

        folder = posixpath.commonpath([side.pattern.partition("*")[0] for side in self.family.sides.values()])
        for path, tag in Generators(self.tree).default_languages(f"{folder}/"):
            if language := language_of(tag, self.family.sides):
                return Sign(language, STRONG, f"{path} makes it the default")
        return None


@lru_cache(256)  # a page is asked about for its language, and again for its mode
def banner_of(opening: str) -> Notice | None:
    """Whether a page says that it is generated, or that it is a source."""
    opening = opening[:_BANNER_REACH]
    if not speaks_of_upkeep(opening.replace("\n", "")):  # which spares most pages a parse
        return None
    with suppress(Unreadable):  # `check` reports it
        page = parse_text(opening)
        if page.generated:
            return Notice.GENERATED
        if Notice.SOURCE in dict(page.notices):
            return Notice.SOURCE
    return None


def _first_movers(steps: Sequence[Language | None]) -> Iterator[Language]:
    """The side that changed alone each time that the other then caught up. None is a commit with both."""
    ahead = None
    for side in steps:
        if side and ahead and side is not ahead:
            yield ahead
            ahead = None
        else:
            ahead = side


def _lead(votes: Counter[Language], least: int) -> Iterator[tuple[Language, int, int]]:
    """The language with twice the other's votes and `least` more, if there is one, and both counts."""
    for leader, ahead in votes.most_common(1):
        behind = votes.total() - ahead
        if ahead >= max(2 * behind, behind + least):
            yield leader, ahead, behind
