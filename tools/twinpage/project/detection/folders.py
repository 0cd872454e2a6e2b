"""Families whose folders name the language: `docs/zh/`, `guide_en/`, `i18n/ja/`."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from twinpage.generators.docusaurus import PLUGIN_FOLDER, untranslated_folder
from twinpage.language import CHINESE, ENGLISH, Language
from twinpage.project.detection.family import Family, FamilySide, untagged_language
from twinpage.project.detection.survey import PageSurvey, sample
from twinpage.project.detection.tags import LanguageAffix, file_marks, marks_in

_PLENTY = 5  # twins that are no coincidence, however many pages have none
_PROBES = 40  # pages whose twins are looked for


class _LanguageFolder(NamedTuple):
    """The pages of one language, relative to `path` and without their `suffix`."""

    path: str
    mark: LanguageAffix
    pages: list[str]
    suffix: str = ""
    """Some projects repeat the tag in each name, as in `doc_en/install_en.md`."""

    def below(self, subfolder: str) -> "_LanguageFolder":
        pages = [page.removeprefix(subfolder) for page in self.pages if page.startswith(subfolder)]
        return self._replace(path=self.path + subfolder, pages=pages)

    def side(self, scope: str = "**/*.md") -> FamilySide:
        stem, ending = posixpath.splitext(scope)
        return FamilySide(self.path + stem + self.suffix + ending, self.mark.tag)


_Folders = Mapping[Language, _LanguageFolder]


def folder_families(survey: PageSurvey) -> Iterator[Family]:
    """Outer folders come first, and keep the pages that they take."""
    taken: set[str] = set()
    for (parent, name), candidates in _tagged_folders(survey).items():
        folders = _confirmed(survey, candidates, taken)
        for part, home in _parts(parent, name, folders) if folders else ():
            for family in _families(survey, parent, part, home, taken):
                taken |= family.marked_files(survey)
                yield family


def _tagged_folders(survey: PageSurvey) -> dict[tuple[str, str], dict[str, LanguageAffix]]:
    """Folders with a tag, grouped by their parent and the rest of their name."""
    folders = {folder for path in survey.ordered for folder in _ancestors(path)} - {""}
    groups: dict[tuple[str, str], dict[str, LanguageAffix]] = defaultdict(dict)
    for folder in sorted(folders, key=lambda folder: (folder.count("/"), folder)):
        name = posixpath.basename(folder[:-1])
        for rest, mark in marks_in(name):
            groups[folder.removesuffix(f"{name}/"), rest][folder] = mark
    return groups


def _confirmed(survey: PageSurvey, candidates: Mapping[str, LanguageAffix], taken: Set[str]) -> _Folders:
    """For each language, the first of the folders that are really in it."""
    folders: dict[Language, _LanguageFolder] = {}
    for path, mark in candidates.items():
        files = [file for file in survey.under(path) if file not in taken]
        if not files or mark.language in folders:
            continue
        # `zh/` and `en/` mean nothing else, even while they hold untranslated copies.
        is_certain = not mark.is_affix and mark.tag.lower().startswith(("zh", "en"))
        if is_certain or survey.confirms(mark, files):
            folders[mark.language] = _folder(path, mark, [file.removeprefix(path) for file in files])
    return folders


def _folder(path: str, mark: LanguageAffix, pages: list[str]) -> _LanguageFolder:
    by_suffix: dict[str, list[str]] = defaultdict(list)
    for page in pages:
        own = ((each.suffix, plain) for plain, each in file_marks(page) if each.language is mark.language)
        suffix, plain = next((reading for reading in own if reading[0]), ("", page))
        by_suffix[suffix].append(plain)
    usual = max(by_suffix, key=lambda suffix: len(by_suffix[suffix]))
    return _LanguageFolder(path, mark, by_suffix[usual], usual)


def _parts(parent: str, name: str, folders: _Folders) -> Iterator[tuple[_Folders, str]]:
    """The folders, with the place where their untagged twins belong. Docusaurus has one for each plugin."""
    matches = (PLUGIN_FOLDER.match(page) for folder in folders.values() for page in folder.pages)
    plugins = {match[0]: match for match in matches if match}
    if not plugins:
        yield folders, f"{parent}{name}/" if name else parent
    for subfolder, match in plugins.items():
        part = {language: folder.below(subfolder) for language, folder in folders.items()}
        site = parent.removesuffix("i18n/")
        yield (
            {language: folder for language, folder in part.items() if folder.pages},
            f"{site}{untranslated_folder(match)}/",
        )


def _families(
    survey: PageSurvey, parent: str, folders: _Folders, home: str, taken: Set[str]
) -> Iterator[Family]:
    root, twins = _untagged_root(survey, parent, folders, home, taken)
    language = untagged_language(survey, [root + page for page in twins], folders)
    if language:
        for scope in _scopes(root, twins, folders):
            sides = {each: folder.side(scope) for each, folder in folders.items()}
            yield Family({language: FamilySide(root + scope), **sides})
        return
    sides = {each: folder.side() for each, folder in folders.items()}
    chinese = folders.get(CHINESE)
    if (
        len(sides) == 1
        and chinese
        and not chinese.mark.is_affix
        and chinese.mark.tag.lower().startswith("zh")
    ):
        # Nothing is translated yet, and the English belongs beside the Chinese.
        sides[ENGLISH] = FamilySide(f"{parent}en/**/*.md", "en")
    if len(sides) > 1:
        yield Family(sides)


def _untagged_root(
    survey: PageSurvey, parent: str, folders: _Folders, home: str, taken: Set[str]
) -> tuple[str, list[str]]:
    """The nearby folder that holds twins of the tagged pages, and those twins. There may be none."""
    tagged = tuple(folder.path for folder in folders.values())
    pages = sorted({page for folder in folders.values() for page in folder.pages})
    above = [*_ancestors(parent)]

    def twins_in(root: str) -> list[str]:
        files = (root + page for page in pages)
        free = (f for f in files if f in survey.paths and f not in taken and not f.startswith(tagged))
        return [file.removeprefix(root) for file in free]

    votes = Counter(
        path.removesuffix(page)
        for page in sample(pages, _PROBES)
        for path in survey.by_name.get(posixpath.basename(page), ())
        if path.endswith(f"/{page}") and not path.startswith(tagged)
    )
    beside = (root for root, n in votes.most_common() if n > 1 and _parent(root) in above[-3:])

    found = {root: twins_in(root) for root in (home, *reversed(above), next(beside, home))}
    if found[home] and home != parent:
        return home, found[home]
    root = max(found, key=lambda root: len(found[root]))
    is_enough = len(found[root]) >= min(_PLENTY, len(pages) / 2)
    return root, found[root] if is_enough else []


def _scopes(root: str, twins: list[str], folders: _Folders) -> list[str]:
    """Patterns for the part of `root` that is translated. A repository's root holds much else."""
    pages = {page for folder in folders.values() for page in folder.pages}
    if not root:
        return sorted({_top(page) or page for page in twins})
    tops = {_top(page) for page in pages}
    holds_tagged = any(folder.path.startswith(root) for folder in folders.values())
    return [(tops.pop() if holds_tagged and len(tops) == 1 else "") or "**/*.md"]


def _top(page: str) -> str:
    top, slash, _ = page.partition("/")
    return f"{top}/**/*.md" if slash else ""


def _ancestors(path: str) -> Iterator[str]:
    """The folders that lead to a path, from the root, which is "". Each other ends with a slash."""
    yield ""
    yield from (path[: slash.end()] for slash in re.finditer("/", path))


def _parent(folder: str) -> str:
    return folder[: folder.rfind("/", 0, -1) + 1]
