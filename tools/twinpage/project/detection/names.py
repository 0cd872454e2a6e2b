"""Families whose file names give the language: `index.zh-CN.md`, `README_pt_br.md`, `en-setup.md`."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Set
from typing import NamedTuple

from twinpage.language import CHINESE, ENGLISH, Language
from twinpage.project.detection.family import Family, FamilySide, untagged_language
from twinpage.project.detection.survey import PageSurvey
from twinpage.project.detection.tags import LanguageAffix, file_marks
from twinpage.runtime.regex import lazy_regex

# A README stays where the forge looks for it, and its translations are often put in such a folder below.
_STORE = lazy_regex(r"(?i)\.github|docs?|i18n|l10n|lang\w*|locales?|readmes?|transl\w+")


class _NamedPage(NamedTuple):
    plain: str
    """Its path without a tag, whether or not that file exists."""
    files: dict[LanguageAffix, str]


class _NamingScheme(NamedTuple):
    """Pages that mark each language in the same way."""

    marks: dict[Language, LanguageAffix]
    pages: list[_NamedPage]


def name_families(survey: PageSurvey, taken: Set[str]) -> Iterator[Family]:
    """The families among the pages that no folder has `taken`."""
    ordinary: dict[str, list[_NamedPage]] = defaultdict(list)
    for page in _pages(survey, taken):
        if _stands_alone(page, survey):
            for found in _with_languages(survey, [page], taken):
                if len(found.files) > 1:
                    yield Family(
                        {mark.language: FamilySide(path, mark.tag) for mark, path in found.files.items()}
                    )
        else:
            ordinary[page.plain.partition("/")[0] if "/" in page.plain else ""].append(page)
    pages = {top: _with_languages(survey, pages, taken) for top, pages in ordinary.items()}
    for habit in _habits(pages):
        folder = posixpath.commonpath([posixpath.dirname(page.plain) for page in habit.pages])
        folder = f"{folder}/" if folder else ""
        if all(mark.tag for mark in habit.marks.values()):  # no stranger can match, so cover pages to come
            folder = folder[: folder.find("/") + 1]
        marks = habit.marks.values()
        yield Family({m.language: FamilySide(f"{folder}**/{m.prefix}*{m.suffix}.md", m.tag) for m in marks})


def _pages(survey: PageSurvey, taken: Set[str]) -> list[_NamedPage]:
    """Files with a tag in their name, grouped by the path that is left without it."""
    pages: dict[str, dict[LanguageAffix, str]] = defaultdict(dict)
    for path in survey.ordered:
        for plain, mark in () if path in taken else file_marks(path):
            pages[_original(survey, plain)][mark] = path
    return [_NamedPage(plain, files) for plain, files in pages.items()]


def _original(survey: PageSurvey, plain: str) -> str:
    """`docs/README-DE.md` translates `README.md`, unless `docs/` has a README of its own."""
    folder, name = posixpath.split(plain)
    if plain in survey.paths:
        return plain
    is_store = _STORE.fullmatch(posixpath.basename(folder))
    above = posixpath.join(posixpath.dirname(folder), name)
    found = _original(survey, above) if is_store else plain
    return found if found in survey.paths else plain


def _stands_alone(page: _NamedPage, survey: PageSurvey) -> bool:
    """Whether a pattern would catch strangers, such as LICENSE.md beside README.md, or cannot be made."""
    folder, name = posixpath.split(page.plain)
    return (
        name.lower().startswith("readme")
        or (folder in ("", ".github") and (page.plain in survey.paths or len(page.files) == 1))
        or any(not mark.is_affix or posixpath.dirname(path) != folder for mark, path in page.files.items())
    )


def _with_languages(survey: PageSurvey, pages: list[_NamedPage], taken: Set[str]) -> list[_NamedPage]:
    """The pages without the files whose text belies their tag, and with their untagged twins."""
    users: dict[LanguageAffix, list[_NamedPage]] = defaultdict(list)
    for page in pages:
        for mark in page.files:
            users[mark].append(page)
    others: dict[
        LanguageAffix, Language | None
    ] = {}  # for each real mark, the language of its untagged twins
    for mark, using in users.items():
        twins = [page.plain for page in using if page.plain in survey.paths and page.plain not in taken]
        paired = [page for page in using if len(page.files) > 1 or page.plain in survey.paths]
        if (paired or _awaits_english(mark)) and survey.confirms(mark, [page.files[mark] for page in using]):
            others[mark] = untagged_language(survey, twins, [mark.language])
            if not others[mark] and all(len(page.files) == 1 for page in using):
                others[mark] = ENGLISH if _awaits_english(mark) else None
    found = []
    for page in pages:
        marks = {mark.language: mark for mark in page.files if mark in others}
        files = {mark: page.files[mark] for mark in marks.values()}
        other = next((others[mark] for mark in files if others[mark] not in (None, *marks)), None)
        if other and page.plain not in taken and (page.plain in survey.paths or len(files) == 1):
            files[LanguageAffix(other)] = page.plain
        if files:
            found.append(_NamedPage(page.plain, files))
    return found


def _awaits_english(mark: LanguageAffix) -> bool:
    """Whether a Chinese page with no twin is yet to be translated. `setup-cn.md` may be about China."""
    return mark.language is CHINESE and mark.suffix.startswith(".")


def _habits(pages_by_top: dict[str, list[_NamedPage]]) -> list[_NamingScheme]:
    """Group the pages by their marks. A habit with an untagged side keeps to its top folder."""
    habits: list[tuple[str, _NamingScheme]] = []
    every = [(top, page) for top, pages in pages_by_top.items() for page in pages]
    for top, page in every:
        marks = {mark.language: mark for mark in page.files}
        for home, habit in habits:
            joined = {*habit.marks.values(), *marks.values()}
            untagged = sum(not mark.tag for mark in joined)
            is_consistent = len(joined) == len(habit.marks | marks) and untagged <= (home == top)
            if is_consistent:
                habit.marks.update(marks)
                habit.pages.append(page)
                break
        else:
            if len(marks) > 1:
                habits.append((top, _NamingScheme(marks, [page])))
    return [habit for _, habit in habits]
