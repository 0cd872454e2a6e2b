"""Group the files that have a language tag in their name into pages, and check that the tags are real.

`setup.md`, `setup.ja.md` and `setup_zh.md` are one page, whose *plain* path is `setup.md`. But a name proves
little: `user-id.md` is not `user.md` in Indonesian. So a tag counts only if its files have twins and are
written in its language. The language of the untagged file is told from its text.
"""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Mapping, Set
from typing import NamedTuple

from twinpage.language import CHINESE, ENGLISH, Language
from twinpage.project.detection.family import guess_untagged_language
from twinpage.project.detection.survey import PageSurvey
from twinpage.project.detection.tags import LanguageAffix, parse_file_name
from twinpage.runtime.regex import lazy_regex

_KNOWN_TO_FORGES = lazy_regex(r"(?i)readme|contributing|code.of.conduct|security|changelog")
_TRANSLATIONS_FOLDER = lazy_regex(r"(?i)\.github|docs?|i18n|l10n|lang\w*|locales?|readmes?|transl\w+")
"""A README must stay where a forge looks for it, but its translations often go in one of these folders."""

_RealAffixes = Mapping[LanguageAffix, Language | None]
"""The affixes that really mark a language, each with the language of the untagged twins of its files."""


class NamedPage(NamedTuple):
    """The files whose paths differ only in their tag."""

    plain: str
    """The path without a tag, whether or not that file exists."""
    files: dict[LanguageAffix, str]


def group_into_pages(survey: PageSurvey, taken: Set[str]) -> list[NamedPage]:
    """Group the files that have a tag in their name by the path of their untagged version."""
    files_by_plain_path: dict[str, dict[LanguageAffix, str]] = defaultdict(dict)
    for path in survey.ordered:
        if path not in taken and (tagged := parse_file_name(path)):
            plain = _find_original(survey, tagged.plain) or tagged.plain
            files_by_plain_path[plain][tagged.affix] = path
    return [NamedPage(plain, files) for plain, files in files_by_plain_path.items()]


def _find_original(survey: PageSurvey, plain: str) -> str | None:
    """Return the untagged file of this name, here or above a folder of translations.

    So `docs/README-DE.md` translates `README.md`, unless `docs/` has a README of its own.
    """
    if plain in survey.paths:
        return plain
    folder, name = posixpath.split(plain)
    if not _KNOWN_TO_FORGES.fullmatch(posixpath.splitext(name)[0]):
        return None
    if not _TRANSLATIONS_FOLDER.fullmatch(posixpath.basename(folder)):
        return None
    return _find_original(survey, posixpath.join(posixpath.dirname(folder), name))


def confirm_pages(survey: PageSurvey, pages: list[NamedPage], taken: Set[str]) -> list[NamedPage]:
    """Return the pages with only the files whose tag is real, and with their untagged file added."""
    real_affixes = _find_real_affixes(survey, pages, taken)
    confirmed = []
    for page in pages:
        affix_by_language = {affix.language: affix for affix in page.files if affix in real_affixes}
        files = {affix: page.files[affix] for affix in affix_by_language.values()}
        if not files:
            continue
        # A page with one tagged file is given an untagged file even if that is yet to be written.
        has_untagged_side = page.plain not in taken and (page.plain in survey.paths or len(files) == 1)
        if has_untagged_side and (language := _choose_untagged_language(files, real_affixes)):
            files[LanguageAffix(language)] = page.plain
        confirmed.append(NamedPage(page.plain, files))
    return confirmed


def _choose_untagged_language(
    affixes: Collection[LanguageAffix], real_affixes: _RealAffixes
) -> Language | None:
    """Return the first language that one of a page's affixes suggests, and that none of them names."""
    tagged_languages = {affix.language for affix in affixes}
    for affix in affixes:
        language = real_affixes[affix]
        if language and language not in tagged_languages:
            return language
    return None


def _find_real_affixes(survey: PageSurvey, pages: list[NamedPage], taken: Set[str]) -> _RealAffixes:
    """Judge each affix by all the pages that have it, since one page may have too little text to tell."""
    pages_by_affix: dict[LanguageAffix, list[NamedPage]] = defaultdict(list)
    for page in pages:
        for affix in page.files:
            pages_by_affix[affix].append(page)

    real_affixes = {}
    for affix, own_pages in pages_by_affix.items():
        untagged_twins = [page.plain for page in own_pages if page.plain in survey.paths]
        has_tagged_twins = any(len(page.files) > 1 for page in own_pages)
        awaits_english = not has_tagged_twins and _may_await_english(affix, own_pages[0])
        if not (untagged_twins or has_tagged_twins or awaits_english):
            continue
        if not survey.confirms(affix, [page.files[affix] for page in own_pages]):
            continue
        free_twins = [path for path in untagged_twins if path not in taken]
        language = guess_untagged_language(survey, free_twins, [affix.language])
        if language is None and awaits_english:
            language = ENGLISH
        real_affixes[affix] = language
    return real_affixes


def _may_await_english(affix: LanguageAffix, page: NamedPage) -> bool:
    """Tell whether a name marks a Chinese page even without a twin, as `setup.zh.md` and `README_zh.md` do.

    `setup-cn.md` may just be about China.
    """
    if affix.language is not CHINESE or not affix.suffix:
        return False
    return affix.suffix.startswith(".") or posixpath.basename(page.plain).lower().startswith("readme.")
