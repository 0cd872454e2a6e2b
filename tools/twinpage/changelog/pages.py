"""The pages that are news by themselves: a new research note, and a page's first translation."""

import posixpath
import re
from collections.abc import Sequence, Set

from twinpage.changelog.areas import area_of
from twinpage.changelog.entries import Entry, is_chinese, single_line
from twinpage.changelog.wording import as_text
from twinpage.errors import Unreadable
from twinpage.language import ENGLISH, Language
from twinpage.markdown.encoding import decode
from twinpage.project.branch import FileChange
from twinpage.project.discovery import find_pairs, kind_of
from twinpage.project.pairs import Pair
from twinpage.project.patterns import is_markdown
from twinpage.project.project import Project

_OPENING = 4000  # characters
_TITLE = re.compile(r"(?m)^(?:#|title:) +(\S.*)")
_MOST_NAMED = 3
_INDEXES = ("readme", "index")


def page_entries(project: Project, changes: Sequence[FileChange], spoken_for: Set[str]) -> list[Entry]:
    """Entries for the added pages, except those whose commits have said what the changelog gets."""
    added = {change.after for change in changes if change.after and change.before is None}
    pages = sorted(path for path in added - spoken_for if is_markdown(path) and area_of(path) == "docs")
    if not pages:
        return []
    pair_of = {path: pair for pair in _pairs(project) for path in (pair.source, pair.target)}
    notes: dict[str, str] = {}
    translated: dict[Language, list[str]] = {}
    for path in pages:
        pair = pair_of.get(path) or Pair(path, path, kind=kind_of(path, path))
        twin = pair.target if path == pair.source else pair.source
        if twin not in added and twin in project.tree.paths:
            language = pair.source_language if path == pair.source else pair.target_language
            translated.setdefault(language, []).append(_title(project, pair))
        elif pair.kind == "research" and twin not in spoken_for and _stem(path).lower() not in _INDEXES:
            notes[pair.source] = _title(project, pair)
    return [
        *(Entry("Added", f"A research note: {title}.") for title in notes.values()),
        *(Entry("Added", _translations(language, titles)) for language, titles in translated.items()),
    ]


def _pairs(project: Project) -> list[Pair]:
    if project.config.pairs:
        return project.pairs
    from twinpage.project.detection import detect_layouts

    # `project.pairs` would parse every page to learn its mode, which does not matter here.
    paths = project.tree.paths
    return find_pairs(detect_layouts(paths, lambda path: is_chinese(_opening(project, path))), paths)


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
    return as_text(single_line(title))


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _opening(project: Project, path: str) -> str:
    try:
        return decode(project.tree.read(path) or b"")[0][:_OPENING]
    except Unreadable:
        return ""  # `check` reports it
