"""Which of the chosen pairs may need writing, told without parsing the others."""

import posixpath
import re
from collections.abc import Sequence
from urllib.parse import quote

from twinpage.check.settled import drop_synced_pairs
from twinpage.markdown.parse.notices import GENERATED_MARK
from twinpage.messages.errors import Unreadable
from twinpage.project.pairs import Pair, record_path
from twinpage.project.project import Project

_HEAD = 2000
"""A banner that ends later than this many bytes is found only by parsing."""
_FOLDER_PAGES = {"index", "_index", "readme"}
_MOST_NAMES = 100
"""With more pages to write than this, looking for links to them saves little."""


def worth_planning(project: Project, pairs: Sequence[Pair]) -> list[Pair]:
    """The pairs that are out of sync, and generated ones whose banner, blocks or links may need mending."""
    due = set(drop_synced_pairs(project, pairs))
    names = {name.encode() for pair in due for name in link_words(pair.source)}

    def is_whole(pair: Pair) -> bool:
        if len(names) > _MOST_NAMES:
            return False
        try:
            page, record = (project.tree.read(path) for path in (pair.target, record_path(pair.target)))
        except Unreadable:
            return False
        if not (page and record) or b" = -" in record:
            return False
        return _has_banner(project, pair, page) and not any(name in page for name in names)

    return [pair for pair in pairs if pair in due or (pair.mode.owns_target and not is_whole(pair))]


def link_words(path: str) -> set[str]:
    """Return words of which any link to the file holds one."""
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0]
    names = {stem, posixpath.basename(folder)} if stem.lower() in _FOLDER_PAGES else {stem}
    return names | set(map(quote, names))


def _has_banner(project: Project, pair: Pair, page: bytes) -> bool:
    head = page[:_HEAD].decode(errors="ignore")
    # A banner that does not name the source may link to it under an earlier name.
    line = next((line for line in head.split("\n") if posixpath.basename(pair.source) in line), "")
    if template := project.config.translate.banner:
        return all(" ".join(part.split()) in line for part in re.split(r"\{link\}|\{language\}", template))
    known = pair.target_language.generated_banner
    return GENERATED_MARK in line or bool(known and re.search(known, line))
