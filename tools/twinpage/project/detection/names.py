"""Find the families whose file names give the language: `index.zh-CN.md`, `README_pt_br.md`, `en-setup.md`.

`named_pages.py` groups such files into pages. Pages that mark their languages in the same way share a *naming
scheme*, which becomes one family. A page that no pattern suits is a family of its own:

    docs/a.md, docs/a.zh.md, docs/b.md, docs/b.ja.md   ->  docs/**/*.md, docs/**/*.zh.md, docs/**/*.ja.md
    README.md, README_zh.md                            ->  README.md, README_zh.md
"""

import posixpath
from collections import defaultdict
from collections.abc import Set
from typing import NamedTuple

from twinpage.language import Language
from twinpage.project.detection.family import Family, FamilySide
from twinpage.project.detection.named_pages import NamedPage, confirm_pages, group_into_pages
from twinpage.project.detection.survey import PageSurvey
from twinpage.project.detection.tags import LanguageAffix


class _NamingScheme(NamedTuple):
    """Pages that mark each language in the same way."""

    top_folder: str
    """That of its first page, such as `docs`, or "" for a page at the root."""
    affixes: dict[Language, LanguageAffix]
    pages: list[NamedPage]


def find_name_families(survey: PageSurvey, taken: Set[str]) -> list[Family]:
    """Return the families among the files that no folder's family has `taken`."""
    single_pages = []
    pages_by_top_folder: dict[str, list[NamedPage]] = defaultdict(list)
    for page in group_into_pages(survey, taken):
        if _needs_own_family(page, survey):
            single_pages += confirm_pages(survey, [page], taken)
        else:
            top_folder = page.plain.partition("/")[0] if "/" in page.plain else ""
            pages_by_top_folder[top_folder].append(page)

    schemes: list[_NamingScheme] = []
    for top_folder, pages in pages_by_top_folder.items():
        for page in confirm_pages(survey, pages, taken):
            _add_to_scheme(schemes, page, top_folder)

    families = [_build_page_family(page) for page in single_pages if len(page.files) > 1]
    return families + [_build_scheme_family(scheme) for scheme in schemes]


def _needs_own_family(page: NamedPage, survey: PageSurvey) -> bool:
    """Tell whether a pattern for this page would catch other files, or cannot be written at all."""
    folder, name = posixpath.split(page.plain)
    if name.lower().startswith("readme"):
        return True
    has_untagged_side = page.plain in survey.paths or len(page.files) == 1
    if folder in ("", ".github") and has_untagged_side:  # `*.md` would catch LICENSE.md there.
        return True
    is_in_one_folder = all(posixpath.dirname(path) == folder for path in page.files.values())
    return not (is_in_one_folder and all(affix.is_attachable for affix in page.files))


def _add_to_scheme(schemes: list[_NamingScheme], page: NamedPage, top_folder: str) -> None:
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
    """Tell whether a page shares a language with the scheme, and marks each shared one as the scheme does."""
    shared_languages = scheme.affixes.keys() & affixes.keys()
    if not shared_languages:
        return False
    if any(scheme.affixes[language] != affixes[language] for language in shared_languages):
        return False
    untagged_sides = sum(not affix.tag for affix in (scheme.affixes | affixes).values())
    if untagged_sides == 0:
        return True
    # An untagged pattern matches any page, so there can be only one, and it keeps to its top folder.
    return untagged_sides == 1 and top_folder == scheme.top_folder


def _build_page_family(page: NamedPage) -> Family:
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
