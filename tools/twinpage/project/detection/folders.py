"""Find the families whose folders name the language: `docs/zh/`, `guide_en/`, `i18n/ja/`.

Folders that have one parent and differ only in their tag form a group, as `docs/ja/` and `docs/zh/` do. One
language often has no tag, so the folders nearby are searched for pages of the same names: if `docs/zh/a.md`
has the twin `docs/a.md`, then `docs/` is the untagged side.

A folder's path ends with a slash here, and the root is "".
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

from twinpage.generators.docusaurus import PLUGIN_FOLDER, untranslated_folder
from twinpage.language import CHINESE, ENGLISH, Language
from twinpage.project.detection.family import Family, FamilySide, guess_untagged_language
from twinpage.project.detection.survey import PageSurvey, sample
from twinpage.project.detection.tags import LanguageAffix, parse_file_name, parse_name

_ALL_PAGES = "**/*.md"
_ENOUGH_TWINS = 5  # So many are no coincidence, however many pages have none.
_PAGES_TO_LOOK_UP = 40
_NEARBY_LEVELS = 3


class _LanguageFolder(NamedTuple):
    """A folder with a language tag, and its pages."""

    path: str
    affix: LanguageAffix
    pages: list[str]
    """Relative to `path`, and without the `suffix`."""
    suffix: str = ""
    """Some projects repeat the tag in each name, as in `doc_en/install_en.md`."""

    def descend(self, subfolder: str) -> "_LanguageFolder":
        """Return one of its subfolders, with the pages in that."""
        pages = [page.removeprefix(subfolder) for page in self.pages if page.startswith(subfolder)]
        return self._replace(path=self.path + subfolder, pages=pages)

    def to_side(self, pattern: str) -> FamilySide:
        """Return the side of a family that has the pages which match `pattern` in this folder."""
        stem, ending = posixpath.splitext(pattern)
        return FamilySide(self.path + stem + self.suffix + ending, self.affix.tag)


class _FolderGroup(NamedTuple):
    """Folders that hold the same pages, each in its own language."""

    folders: Mapping[Language, _LanguageFolder]
    parent: str
    home: str
    """Where untagged twins are expected: `docs/` for `docs/zh/`, and `guide/` for `guide_en/`."""

    @property
    def pages(self) -> list[str]:
        """The pages that any of the folders has."""
        pages: set[str] = set()
        for folder in self.folders.values():
            pages.update(folder.pages)
        return sorted(pages)

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(folder.path for folder in self.folders.values())

    def to_sides(self, pattern: str) -> dict[Language, FamilySide]:
        return {language: folder.to_side(pattern) for language, folder in self.folders.items()}


def find_folder_families(survey: PageSurvey) -> list[Family]:
    """Return the families that the folders show. Outer folders come first, and keep the pages they take."""
    families = []
    taken: set[str] = set()
    for (parent, plain_name), candidates in _find_tagged_folders(survey).items():
        folders = _confirm_folders(survey, candidates, taken)
        if not folders:
            continue
        home = f"{parent}{plain_name}/" if plain_name else parent
        for group in _split_by_plugin(_FolderGroup(folders, parent, home)):
            for family in _build_families(survey, group, taken):
                families.append(family)
                taken |= family.find_own_files(survey)
    return families


def _find_tagged_folders(survey: PageSurvey) -> dict[tuple[str, str], dict[str, LanguageAffix]]:
    """Return the folders that have a tag, grouped by their parent and the rest of their name."""
    folders: set[str] = set()
    for path in survey.ordered:
        folders.update(_list_ancestors(path))
    groups: dict[tuple[str, str], dict[str, LanguageAffix]] = defaultdict(dict)
    for folder in sorted(folders - {""}, key=lambda folder: (folder.count("/"), folder)):
        if tagged := parse_name(posixpath.basename(folder.removesuffix("/"))):
            groups[_parent_of(folder), tagged.plain][folder] = tagged.affix
    return groups


def _confirm_folders(
    survey: PageSurvey, candidates: Mapping[str, LanguageAffix], taken: Set[str]
) -> dict[Language, _LanguageFolder]:
    """Return, for each language, the fullest of the folders whose pages are really in it."""
    folders: dict[Language, _LanguageFolder] = {}
    for path, affix in candidates.items():
        files = [file for file in survey.under(path) if file not in taken]
        rival = folders.get(affix.language)
        if not files or (rival and len(files) <= len(rival.pages)):
            continue
        # `zh/` and `en/` mean nothing else, even while they hold untranslated copies.
        if _is_bare_tag_of(affix, "zh", "en") or survey.confirms(affix, files):
            folders[affix.language] = _describe_folder(path, affix, files)
    return folders


def _is_bare_tag_of(affix: LanguageAffix, *starts: str) -> bool:
    """Tell whether a folder's tag begins with one of `starts`, and is no prefix or suffix of its name."""
    return not affix.is_attachable and affix.tag.lower().startswith(starts)


def _describe_folder(path: str, affix: LanguageAffix, files: Iterable[str]) -> _LanguageFolder:
    """Find the suffix that most of a folder's files have, usually none, and keep the pages that have it."""
    pages_by_suffix: dict[str, list[str]] = defaultdict(list)
    for file in files:
        page = file.removeprefix(path)
        tagged = parse_file_name(page)
        if tagged and tagged.affix.suffix and tagged.affix.language is affix.language:
            pages_by_suffix[tagged.affix.suffix].append(tagged.plain)
        else:
            pages_by_suffix[""].append(page)
    usual_suffix = max(pages_by_suffix, key=lambda suffix: len(pages_by_suffix[suffix]))
    return _LanguageFolder(path, affix, pages_by_suffix[usual_suffix], usual_suffix)


def _split_by_plugin(group: _FolderGroup) -> list[_FolderGroup]:
    """Split the folders of a Docusaurus site, where each plugin has a subfolder and a home of its own."""
    site = group.parent.removesuffix("i18n/")
    homes = {}
    for folder in group.folders.values():
        for page in folder.pages:
            if plugin := PLUGIN_FOLDER.match(page):
                homes[plugin[0]] = f"{site}{untranslated_folder(plugin)}/"
    if not homes:
        return [group]
    groups = []
    for subfolder, home in homes.items():
        subfolders = {language: folder.descend(subfolder) for language, folder in group.folders.items()}
        with_pages = {language: folder for language, folder in subfolders.items() if folder.pages}
        groups.append(_FolderGroup(with_pages, group.parent, home))
    return groups


def _build_families(survey: PageSurvey, group: _FolderGroup, taken: Set[str]) -> list[Family]:
    """Return the families of a group: with the untagged side if it has one, or else of its folders alone."""
    root, twins = _find_untagged_twins(survey, group, taken)
    untagged = guess_untagged_language(survey, [root + page for page in twins], group.folders)
    if untagged:
        families = []
        for pattern in _choose_patterns(group, root, twins):
            families.append(Family({untagged: FamilySide(root + pattern), **group.to_sides(pattern)}))
        return families
    sides = group.to_sides(_ALL_PAGES)
    if sides.keys() == {CHINESE} and _is_bare_tag_of(group.folders[CHINESE].affix, "zh"):
        sides[ENGLISH] = _expected_english_side(group)
    if len(sides) < 2:
        return []
    family = Family(sides)
    # `zh/` and `en/` belong together even with no page in common. `notes_zh/` and `notes_en/` may not.
    has_bare_tags = not any(folder.affix.is_attachable for folder in group.folders.values())
    if has_bare_tags or any(len(page) > 1 for page in family.find_pages(survey)):
        return [family]
    return []


def _expected_english_side(group: _FolderGroup) -> FamilySide:
    """Return where the English belongs while nothing is translated: in `en/`, or in Docusaurus' `docs/`."""
    if PLUGIN_FOLDER.search(group.folders[CHINESE].path):
        return FamilySide(group.home + _ALL_PAGES)
    return FamilySide(f"{group.parent}en/{_ALL_PAGES}", "en")


def _find_untagged_twins(survey: PageSurvey, group: _FolderGroup, taken: Set[str]) -> tuple[str, list[str]]:
    """Return the nearby folder with the most twins of a group's pages, and those twins, relative to it.

    No twins are returned if they are so few that their names may agree by chance.
    """
    pages = group.pages
    tagged_folders = group.paths

    def find_twins(root: str) -> list[str]:
        twins = []
        for page in pages:
            path = root + page
            if path in survey.paths and path not in taken and not path.startswith(tagged_folders):
                twins.append(page)
        return twins

    # A home that was told from the name, or by Docusaurus' rules, needs only one twin.
    if group.home != group.parent and (twins := find_twins(group.home)):
        return group.home, twins
    roots = [group.home, *reversed(_list_ancestors(group.parent))]
    if neighbour := _find_neighbour_with_twins(survey, group):
        roots.append(neighbour)
    twins_by_root = {root: find_twins(root) for root in roots}
    root = max(twins_by_root, key=lambda root: len(twins_by_root[root]))
    expected = len(pages)
    if root == group.home:  # There it is enough that one language agrees, whatever pages the others add.
        expected = min(len(folder.pages) for folder in group.folders.values())
    if len(twins_by_root[root]) < min(_ENOUGH_TWINS, expected / 2):
        return root, []
    return root, twins_by_root[root]


def _find_neighbour_with_twins(survey: PageSurvey, group: _FolderGroup) -> str | None:
    """Look up some of the pages by name, to find a folder such as `src/` for `translations/ja/`."""
    tagged_folders = group.paths
    votes: Counter[str] = Counter()
    for page in sample(group.pages, _PAGES_TO_LOOK_UP):
        for path in survey.by_name.get(posixpath.basename(page), ()):
            if path.endswith(f"/{page}") and not path.startswith(tagged_folders):
                votes[path.removesuffix(page)] += 1
    nearby = _list_ancestors(group.parent)[-_NEARBY_LEVELS:]
    for folder, twin_count in votes.most_common():
        if twin_count > 1 and _parent_of(folder) in nearby:
            return folder
    return None


def _choose_patterns(group: _FolderGroup, root: str, twins: list[str]) -> list[str]:
    """Return patterns for the part of the untagged folder `root` that is translated."""
    if not root:  # A repository's root holds much else, so its files are paired one by one.
        return sorted({_top_folder_pattern(page) or page for page in twins})
    patterns = {_top_folder_pattern(page) or _ALL_PAGES for page in group.pages}
    holds_tagged_folders = any(path.startswith(root) for path in group.paths)
    if holds_tagged_folders and len(patterns) == 1:
        return list(patterns)
    return [_ALL_PAGES]


def _top_folder_pattern(page: str) -> str | None:
    """Return `guide/**/*.md` for `guide/a.md`, and None for a page that is in no subfolder."""
    top, slash, _ = page.partition("/")
    return f"{top}/{_ALL_PAGES}" if slash else None


def _list_ancestors(path: str) -> list[str]:
    """Return the folders that lead to a path, from the root down. A folder counts as its own last one."""
    folders = [""]
    for name in path.split("/")[:-1]:
        folders.append(f"{folders[-1]}{name}/")
    return folders


def _parent_of(folder: str) -> str:
    parent, slash, _ = folder.removesuffix("/").rpartition("/")
    return parent + slash
