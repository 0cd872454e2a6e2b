"""A family: pages that are kept in several languages by one habit of naming."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from twinpage.language import CHINESE, ENGLISH, Language, language_for
from twinpage.project.config import Layout
from twinpage.project.detection.survey import PageSurvey
from twinpage.project.patterns import Pattern

Versions = dict[Language, str]
"""The files of one page."""


class FamilySide(NamedTuple):
    """Where a family keeps one language."""

    pattern: str
    tag: str = ""
    """The language's tag as the pattern spells it, or "" on the side that has none."""


@dataclass(frozen=True, eq=False)
class Family:
    """Its patterns have the same wildcards. It does not say yet which language is the source."""

    sides: Mapping[Language, FamilySide]

    @property
    def untagged(self) -> Language | None:
        return next((language for language, side in self.sides.items() if not side.tag), None)

    @property
    def is_one_page(self) -> bool:
        return not any("*" in side.pattern for side in self.sides.values())

    @property
    def default_source(self) -> Language:
        """The source when nothing shows which language leads."""
        return next(
            each for each in (CHINESE, self.untagged, ENGLISH, *self.sides) if each and each in self.sides
        )

    def among(self, languages: Collection[Language]) -> "Family":
        return Family({language: side for language, side in self.sides.items() if language in languages})

    def layouts(self, source: Language, exclude: tuple[str, ...] = ()) -> dict[Language, Layout]:
        """A layout for each target language, in the default mode."""
        tags = {
            each: side.tag if language_for(side.tag) is each else each.code
            for each, side in self.sides.items()
        }
        common = Layout(self.sides[source].pattern, "", source_language=tags[source], exclude=exclude)
        return {
            language: replace(common, target=side.pattern, target_language=tags[language])
            for language, side in self.sides.items()
            if language is not source
        }

    def pages(self, survey: PageSurvey) -> list[Versions]:
        """Every page that has a file. A file that fits two patterns goes to the more specific."""
        pages: dict[tuple[str, ...], Versions] = defaultdict(dict)
        seen: set[str] = set()
        patterns = {language: Pattern(side.pattern) for language, side in self.sides.items()}
        for language, pattern in sorted(patterns.items(), key=lambda item: -item[1].specificity):
            for path in survey.under(pattern.text.partition("*")[0]):
                if path not in seen and (values := pattern.match(path)):
                    seen.add(path)
                    pages[values[:-1]][language] = path
        return [pages[key] for key in sorted(pages)]

    def marked_files(self, survey: PageSurvey) -> set[str]:
        """The files that are certainly its own: those with a tag, and their twins."""
        untagged = self.untagged
        return {path for page in self.pages(survey) if [*page] != [untagged] for path in page.values()}


def untagged_language(
    survey: PageSurvey, twins: Sequence[str], tagged: Collection[Language]
) -> Language | None:
    """The language of the twins that have no tag. None if a tagged side is in it already."""
    found = survey.language_in(twins)
    if found is None and twins and not (ENGLISH in tagged and CHINESE in tagged):
        return CHINESE if ENGLISH in tagged else ENGLISH
    return None if found in tagged else found
