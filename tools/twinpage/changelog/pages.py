"""Entries for added pages: a new research note, and a page's first translation."""

import posixpath
import re
from collections.abc import Sequence, Set

from twinpage.changelog.areas import area_of
from twinpage.changelog.entries import ChangelogEntry, is_chinese, to_single_line
from twinpage.changelog.wording import escape_markdown
from twinpage.git.branch import ChangedPath
from twinpage.language import ENGLISH, Language
from twinpage.messages.errors import Unreadable
from twinpage.project.discovery import kind_of
from twinpage.project.pairs import Pair, pages_by_path
from twinpage.project.patterns import is_markdown
from twinpage.project.project import Project
from twinpage.runtime.regex import lazy_regex

_OPENING_LENGTH = 4000  # characters that are searched for the title
_TITLE = lazy_regex(r"(?m)^(?:#|title:) +(\S.*)")
_MAX_NAMED_PAGES = 3
_INDEX_NAMES = ("readme", "index")


def draft_page_entries(
    project: Project, fork: str, changes: Sequence[ChangedPath], settled: Set[str]
) -> list[ChangelogEntry]:
    """Draft the entries for added pages.

    `settled` are the files to leave out, since their commits have an entry or a trailer for them already.
    """
    added = {change.after for change in changes if change.after and change.before is None}
    new_pages = sorted(path for path in added - settled if is_markdown(path) and area_of(path) == "docs")
    if not new_pages:
        return []
    pages = pages_by_path(_find_pairs(project))
    old_paths = {change.after: change.before for change in changes if change.after and change.before}
    deleted_versions = _find_deleted_versions(project, fork, changes)
    note_titles: dict[str, str] = {}  # by source, so that a note counts once for all its languages
    translated_titles: dict[Language, list[str]] = {}
    for path in new_pages:
        pairs = pages[path].pairs if path in pages else [Pair(path, path, kind=kind_of(path, path))]
        pair = next(pair for pair in pairs if path in (pair.source, pair.target))
        if path == pair.source:
            twin, language = pair.target, pair.source_language
        else:
            twin, language = pair.source, pair.target_language
        if twin not in added and twin in project.tree.paths:
            had_this_language = (old_paths.get(twin, twin), language) in deleted_versions
            if not had_this_language:
                translated_titles.setdefault(language, []).append(_read_title(project, pair))
        elif pair.kind == "research" and twin not in settled and _get_stem(path).lower() not in _INDEX_NAMES:
            note_titles[pair.source] = _read_title(project, pair)

    texts = [f"A research note: {title}." for title in note_titles.values()]
    for language, titles in translated_titles.items():
        texts.append(_describe_translations(language, titles))
    return [ChangelogEntry("Added", text) for text in texts]


def _find_deleted_versions(
    project: Project, fork: str, changes: Sequence[ChangedPath]
) -> set[tuple[str, Language]]:
    """List the pages that lost a version, each as its twin's old path and the lost language.

    Git sees a deletion and an addition where a renamed page also changed much, as a short one soon does.
    """
    gone = {change.before for change in changes if change.before and change.before != change.after}
    if not any(map(is_markdown, gone)):
        return set()
    from twinpage.project.detection import find_rough_pairs

    before = project.at(fork)
    # The configured pairs are the branch's, which may have changed the layout.
    configured = before.pairs if before.config.pairs else []
    deleted = set()
    for pair in (*configured, *find_rough_pairs(before.tree, before.config.encodings)):
        if pair.source in gone:
            deleted.add((pair.target, pair.source_language))
        if pair.target in gone:
            deleted.add((pair.source, pair.target_language))
    return deleted


def _find_pairs(project: Project) -> list[Pair]:
    if project.config.pairs:
        return project.pairs
    from twinpage.project.detection import find_rough_pairs

    # `project.pairs` would read history and banners, which do not matter here.
    return find_rough_pairs(project.tree, project.config.encodings)


def _describe_translations(language: Language, titles: list[str]) -> str:
    if len(titles) > _MAX_NAMED_PAGES:
        return f"{language.name} translations of {len(titles)} pages."
    noun = "translations" if len(titles) > 1 else "translation"
    quoted_titles = ", ".join(f"“{title}”" for title in titles)
    return f"{language.name} {noun} of {quoted_titles}."


def _read_title(project: Project, pair: Pair) -> str:
    """Return the English page's title, or else its file name."""
    path = pair.source if pair.source_language is ENGLISH else pair.target
    match = _TITLE.search(_read_opening(project, path))
    title = ""
    if match:
        without_anchor = match[1].partition(" {")[0]
        title = without_anchor.strip("\"'#. \r")
    if pair.kind == "readme" or not title or is_chinese(title):
        title = re.sub("[-_]", " ", _get_stem(path))
    return escape_markdown(to_single_line(title))


def _get_stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _read_opening(project: Project, path: str) -> str:
    try:
        return project.text(path)[:_OPENING_LENGTH]
    except Unreadable:
        return ""  # `check` reports it
