"""Read what pages say of themselves: that they are a source, or that they are made from one."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from twinpage.language import Language
from twinpage.markdown.blocks import Notice
from twinpage.markdown.parse.notices import speaks_of_upkeep
from twinpage.markdown.parse.parser import parse_text
from twinpage.messages.errors import Unreadable
from twinpage.project.detection.family import Family, PageVersions
from twinpage.project.detection.survey import PageSurvey, sample
from twinpage.runtime.regex import lazy_regex

_PAGES_TO_READ = 25
_BANNER_REACH = 2000  # characters; a banner stands under the title
_SOURCE_KEY = lazy_regex(
    r"""(?xim)
    ^ \W* (?: default_lang_commit | source_?commit | translated_from ) \W* [:=]    # source_commit: 1a2b3c
    """
)
"""The front matter in which a translation notes what it was made from."""


@lru_cache(256)  # A page is asked about for its language, and again for its mode.
def read_banner(opening: str) -> Notice | None:
    """Return whether a page's opening says that it is generated or that it is a source, or else None."""
    opening = opening[:_BANNER_REACH]
    if not speaks_of_upkeep(opening.replace("\n", "")):  # This spares most pages a parse.
        return None
    try:
        page = parse_text(opening)
    except Unreadable:  # `check` reports it.
        return None
    if page.generated:
        return Notice.GENERATED
    return Notice.SOURCE if Notice.SOURCE in dict(page.notices) else None


def find_declared_source(
    family: Family, pages: Sequence[PageVersions], survey: PageSurvey
) -> Language | None:
    """Return the language that the pages' banners and front matter most often give as the source."""
    paired_pages = [page for page in pages if len(page) > 1]
    votes: Counter[Language] = Counter()
    for page in sample(paired_pages or pages, _PAGES_TO_READ):
        sources = _find_possible_sources(family, page, survey)
        if len(sources) == 1:
            votes.update(sources)
    return max(votes, key=lambda language: votes[language], default=None)


def _find_possible_sources(family: Family, page: PageVersions, survey: PageSurvey) -> list[Language]:
    """Return the versions that say they are the source, or else those that a translation may be made from."""
    roles = {language: _read_role(survey.opening(path)) for language, path in page.items()}
    sources = [language for language, role in roles.items() if role is Notice.SOURCE]
    if sources or Notice.GENERATED not in roles.values():
        return sources
    languages = page.keys() if len(page) > 1 else family.sides.keys()
    return [language for language in languages if roles.get(language) is None]


def _read_role(opening: str) -> Notice | None:
    return Notice.GENERATED if _SOURCE_KEY.search(opening) else read_banner(opening)
