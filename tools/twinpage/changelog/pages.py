"""Entries for added pages: a new research note, and a page's first translation."""

import posixpath
import re
from collections.abc import Sequence, Set

from twinpage.changelog.areas import area_of
from twinpage.changelog.entries import ChangelogEntry, is_chinese, to_single_line
from twinpage.changelog.wording import as_text
from twinpage.git.branch import ChangedPath
from twinpage.language import ENGLISH, Language
from twinpage.messages.errors import Unreadable
from twinpage.project.discovery import kind_of
from twinpage.project.pairs import Pair, pages_by_path
from twinpage.project.patterns import is_markdown
from twinpage.project.project import Project
from twinpage.runtime.regex import lazy_regex

_OPENING = 4000  # characters
_TITLE = lazy_regex(r"(?m)^(?:#|title:) +(\S.*)")
_MOST_NAMED = 3
_INDEXES = ("readme", "index")


def page_entries(
    project: Project, fork: str, changes: Sequence[ChangedPath], spoken_for: Set[str]
) -> list[ChangelogEntry]:
    """Entries for the added pages, except those whose commits have said what the changelog gets."""
    added = {change.after for change in changes if change.after and change.before is None}
    pages = sorted(path for path in added - spoken_for if is_markdown(path) and area_of(path) == "docs")
    if not pages:
        return []
    paired = pages_by_path(_pairs(project))
    former_path = {change.after: change.before for change in changes if change.after and change.before}
    rewritten = _deleted_versions(project, fork, changes)
    notes: dict[str, str] = {}
    translated: dict[Language, list[str]] = {}
    for path in pages:
        pairs = paired[path].pairs if path in paired else [Pair(path, path, kind=kind_of(path, path))]
        pair = next(pair for pair in pairs if path in (pair.source, pair.target))
        twin = pair.target if path == pair.source else pair.source
        if twin not in added and twin in project.tree.paths:
            language = pair.source_language if path == pair.source else pair.target_language
            if (former_path.get(twin, twin), language) not in rewritten:
                translated.setdefault(language, []).append(_title(project, pair))
        elif pair.kind == "research" and twin not in spoken_for and _stem(path).lower() not in _INDEXES:
            notes[pair.source] = _title(project, pair)
    return [
        *(ChangelogEntry("Added", f"A research note: {title}.") for title in notes.values()),
        *(
            ChangelogEntry("Added", _translations(language, titles))
            for language, titles in translated.items()
        ),
    ]


def _deleted_versions(
    project: Project, fork: str, changes: Sequence[ChangedPath]
) -> set[tuple[str, Language]]:
    """List the pages that lost a version, each by its old path and with that version's language.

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


def _pairs(project: Project) -> list[Pair]:
    if project.config.pairs:
        return project.pairs
    from twinpage.project.detection import find_rough_pairs

    # `project.pairs` would read history and banners, which do not matter here.
    return find_rough_pairs(project.tree, project.config.encodings)


def _translations(language: Language, titles: list[str]) -> str:
    if len(titles) > _MOST_NAMED:
        return f"{language.name} translations of {len(titles)} pages."
    noun = "translations" if len(titles) > 1 else "translation"
    return f"{language.name} {noun} of {', '.join(f'“{title}”' for title in titles)}."


def _title(project: Project, pair: Pair) -> str:
    """The English page's title, or else its file name."""
    path = pair.source if pair.source_language is ENGLISH else pair.target
    found = _TITLE.search(_opening(project, path))
    title = found[1].partition(" {")[0].strip("\"'#. \r") if found else ""
    if pair.kind == "readme" or not title or is_chinese(title):
        title = re.sub("[-_]", " ", _stem(path))
    return as_text(to_single_line(title))


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _opening(project: Project, path: str) -> str:
    try:
        return project.text(path)[:_OPENING]
    except Unreadable:
        return ""  # `check` reports it
