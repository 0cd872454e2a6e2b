"""A family: pages that are kept in several languages by one way of naming them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from twinpage.language import CHINESE, ENGLISH, Language, language_for
from twinpage.project.config import Layout
from twinpage.project.detection.survey import PageSurvey
from twinpage.project.patterns import Pattern

PageVersions = dict[Language, str]
"""The files that exist of one page, by language."""


class FamilySide(NamedTuple):
    """Where a family keeps one language."""

    pattern: str
    tag: str = ""
    """The language's tag as the pattern spells it, or "" on the side that has none."""

    @property
    def fixed_start(self) -> str:
        """The part of the pattern before its first wildcard."""
        return self.pattern.partition("*")[0]


@dataclass(frozen=True, eq=False)
class Family:
    """A pattern for each language, such as `docs/**/*.md` and `docs/zh/**/*.md`.

    The patterns have the same wildcards. A family does not say which language is the source.
    """

    sides: Mapping[Language, FamilySide]

    @property
    def untagged(self) -> Language | None:
        """The language whose paths have no tag, if there is one."""
        for language, side in self.sides.items():
            if not side.tag:
                return language
        return None

    @property
    def is_one_page(self) -> bool:
        return not any("*" in side.pattern for side in self.sides.values())

    @property
    def default_source(self) -> Language:
        """The source when nothing shows which language leads."""
        for language in (CHINESE, self.untagged, ENGLISH):
            if language and language in self.sides:
                return language
        return next(iter(self.sides))

    def restrict_to(self, languages: Collection[Language]) -> "Family":
        """Return the family without its other languages."""
        return Family({language: side for language, side in self.sides.items() if language in languages})

    def build_layouts(self, source: Language, exclude: tuple[str, ...] = ()) -> dict[Language, Layout]:
        """Return a layout for each target language, in the default mode."""
        layouts = {}
        for language, side in self.sides.items():
            if language is not source:
                layouts[language] = Layout(
                    source=self.sides[source].pattern,
                    target=side.pattern,
                    source_language=self._spell_tag(source),
                    target_language=self._spell_tag(language),
                    exclude=exclude,
                )
        return layouts

    def find_pages(self, survey: PageSurvey) -> list[PageVersions]:
        """Return every page that has a file. A file that fits two patterns goes to the more specific."""
        patterns = {language: Pattern(side.pattern) for language, side in self.sides.items()}
        pages: dict[tuple[str, ...], PageVersions] = defaultdict(dict)
        seen: set[str] = set()
        for language in sorted(patterns, key=lambda language: -patterns[language].specificity):
            for path in survey.under(self.sides[language].fixed_start):
                if path not in seen and (values := patterns[language].match(path)):
                    seen.add(path)
                    without_ending = values[:-1]  # a.md and a.mdx are one page
                    pages[without_ending][language] = path
        return [pages[key] for key in sorted(pages)]

    def find_own_files(self, survey: PageSurvey) -> set[str]:
        """Return the files that certainly belong to the family: those with a tag, and their twins."""
        untagged_only = {self.untagged}
        files: set[str] = set()
        for page in self.find_pages(survey):
            if page.keys() != untagged_only:
                files.update(page.values())
        return files

    def _spell_tag(self, language: Language) -> str:
        """Spell a language as the paths do, unless that is no valid tag, like `Chinese`."""
        tag = self.sides[language].tag
        return tag if language_for(tag) is language else language.code


def guess_untagged_language(
    survey: PageSurvey, twins: Sequence[str], tagged: Collection[Language]
) -> Language | None:
    """Return the language of the twins that have no tag, or None if it is one of the `tagged` already."""
    if not twins:
        return None
    language = survey.guess_language(twins)
    if language is None:  # They have too little text to tell.
        language = CHINESE if ENGLISH in tagged else ENGLISH
    return None if language in tagged else language
