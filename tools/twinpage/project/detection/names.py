"""Find the families whose file names give the language: `index.zh-CN.md`, `README_pt_br.md`, `en-setup.md`.

Files that differ only in their tag are versions of one page. Pages that mark their languages in the same
way share a *naming scheme*, which becomes one family with patterns such as `docs/**/*.zh.md`. A page that no
pattern suits, such as a README, is a family of its own.
"""

import posixpath
from collections import defaultdict
from collections.abc import Mapping, Set
from typing import NamedTuple

from twinpage.language import CHINESE, ENGLISH, Language
from twinpage.project.detection.family import Family, FamilySide, guess_untagged_language
from twinpage.project.detection.survey import PageSurvey
from twinpage.project.detection.tags import LanguageAffix, parse_file_name
from twinpage.runtime.regex import lazy_regex

_KNOWN_TO_FORGES = lazy_regex(r"(?i)readme|contributing|code.of.conduct|security|changelog")
_TRANSLATIONS_FOLDER = lazy_regex(r"(?i)\.github|docs?|i18n|l10n|lang\w*|locales?|readmes?|transl\w+")
"""A file that forges know stays where they look for it, and its translations often go in such a folder."""


class _NamedPage(NamedTuple):
    """The files whose paths differ only in their tag."""

    plain: str
    """The path without a tag, whether or not that file exists."""
    files: dict[LanguageAffix, str]


class _NamingScheme(NamedTuple):
    """Pages that mark each language in the same way."""

    top_folder: str
    affixes: dict[Language, LanguageAffix]
    pages: list[_NamedPage]


def find_name_families(survey: PageSurvey, taken: Set[str]) -> list[Family]:
    """Return the families among the pages that no folder's family has `taken`."""
    families = []
    pages_by_top_folder: dict[str, list[_NamedPage]] = defaultdict(list)
    for page in _group_files(survey, taken):
        if not _needs_own_family(page, survey):
            top_folder = page.plain.partition("/")[0] if "/" in page.plain else ""
            pages_by_top_folder[top_folder].append(page)
            continue
        for confirmed in _confirm_pages(survey, [page], taken):
            if len(confirmed.files) > 1:
                families.append(_build_page_family(confirmed))

    schemes: list[_NamingScheme] = []
    for top_folder, pages in pages_by_top_folder.items():
        for page in _confirm_pages(survey, pages, taken):
            _add_to_scheme(schemes, page, top_folder)
    return families + [_build_scheme_family(scheme) for scheme in schemes]


def _group_files(survey: PageSurvey, taken: Set[str]) -> list[_NamedPage]:
    """Group the files that have a tag in their name by the path of their untagged version."""
    files_by_plain_path: dict[str, dict[LanguageAffix, str]] = defaultdict(dict)
    for path in survey.ordered:
        if path not in taken and (tagged := parse_file_name(path)):
            plain = _find_original(survey, tagged.plain) or tagged.plain
            files_by_plain_path[plain][tagged.affix] = path
    return [_NamedPage(plain, files) for plain, files in files_by_plain_path.items()]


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


def _needs_own_family(page: _NamedPage, survey: PageSurvey) -> bool:
    """Tell whether a pattern would catch other files, such as LICENSE.md, or cannot be written at all."""
    folder, name = posixpath.split(page.plain)
    if name.lower().startswith("readme"):
        return True
    has_untagged_side = page.plain in survey.paths or len(page.files) == 1
    if folder in ("", ".github") and has_untagged_side:
        return True
    has_one_folder = all(posixpath.dirname(path) == folder for path in page.files.values())
    return not (has_one_folder and all(affix.is_attachable for affix in page.files))


def _confirm_pages(survey: PageSurvey, pages: list[_NamedPage], taken: Set[str]) -> list[_NamedPage]:
    """Drop the files whose text does not fit their tag, and add each page's untagged version."""
    untagged_languages = _confirm_affixes(survey, pages, taken)
    confirmed = []
    for page in pages:
        affixes = {affix.language: affix for affix in page.files if affix in untagged_languages}
        if not affixes:
            continue
        files = {affix: page.files[affix] for affix in affixes.values()}
        # A page with one tagged file is given an untagged version even if that is yet to be written.
        if page.plain not in taken and (page.plain in survey.paths or len(files) == 1):
            for affix in affixes.values():
                language = untagged_languages[affix]
                if language and language not in affixes:
                    files[LanguageAffix(language)] = page.plain
                    break
        confirmed.append(_NamedPage(page.plain, files))
    return confirmed


def _confirm_affixes(
    survey: PageSurvey, pages: list[_NamedPage], taken: Set[str]
) -> Mapping[LanguageAffix, Language | None]:
    """Return the affixes that really mark translations, each with the language of its untagged twins."""
    pages_by_affix: dict[LanguageAffix, list[_NamedPage]] = defaultdict(list)
    for page in pages:
        for affix in page.files:
            pages_by_affix[affix].append(page)

    untagged_languages = {}
    for affix, own_pages in pages_by_affix.items():
        plain_files = [page.plain for page in own_pages if page.plain in survey.paths]
        has_tagged_twins = any(len(page.files) > 1 for page in own_pages)
        awaits_english = _awaits_english(affix, own_pages[0])
        if not (plain_files or has_tagged_twins or awaits_english):
            continue
        if not survey.confirms(affix, [page.files[affix] for page in own_pages]):
            continue
        untagged_twins = [path for path in plain_files if path not in taken]
        language = guess_untagged_language(survey, untagged_twins, [affix.language])
        if language is None and not has_tagged_twins and awaits_english:
            language = ENGLISH
        untagged_languages[affix] = language
    return untagged_languages


def _awaits_english(affix: LanguageAffix, page: _NamedPage) -> bool:
    """Tell whether a page with no twin is yet to be translated, as `setup.zh.md` and `README_zh.md` are.

    `setup-cn.md` may just be about China.
    """
    if affix.language is not CHINESE or not affix.suffix:
        return False
    return affix.suffix.startswith(".") or posixpath.basename(page.plain).lower().startswith("readme.")


def _add_to_scheme(schemes: list[_NamingScheme], page: _NamedPage, top_folder: str) -> None:
    """Add a page to the first scheme that it fits. A page in several languages may start a new one."""
    affixes = {affix.language: affix for affix in page.files}
    for scheme in schemes:
        if _fits_scheme(scheme, affixes, top_folder):
            scheme.affixes.update(affixes)
            scheme.pages.append(page)
            return
    if len(affixes) > 1:
        schemes.append(_NamingScheme(top_folder, affixes, [page]))


def _fits_scheme(scheme: _NamingScheme, affixes: dict[Language, LanguageAffix], top_folder: str) -> bool:
    if scheme.affixes.keys().isdisjoint(affixes):
        return False
    joined = {*scheme.affixes.values(), *affixes.values()}
    has_one_affix_per_language = len(joined) == len(scheme.affixes | affixes)
    untagged_sides = [affix for affix in joined if not affix.tag]
    # An untagged pattern matches any page, so it keeps to its top folder.
    most_untagged_sides = 1 if top_folder == scheme.top_folder else 0
    return has_one_affix_per_language and len(untagged_sides) <= most_untagged_sides


def _build_page_family(page: _NamedPage) -> Family:
    return Family({affix.language: FamilySide(path, affix.tag) for affix, path in page.files.items()})


def _build_scheme_family(scheme: _NamingScheme) -> Family:
    folder = posixpath.commonpath([posixpath.dirname(page.plain) for page in scheme.pages])
    if all(affix.tag for affix in scheme.affixes.values()):
        folder = folder.partition("/")[0]  # No other file can match, so cover the pages to come as well.
    sides = {}
    for language, affix in scheme.affixes.items():
        pattern = posixpath.join(folder, f"**/{affix.prefix}*{affix.suffix}.md")
        sides[language] = FamilySide(pattern, affix.tag)
    return Family(sides)
