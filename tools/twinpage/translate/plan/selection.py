"""Tell which of the chosen pairs may need writing, without parsing the others."""

import posixpath
import re
from collections.abc import Iterable, Sequence, Set
from urllib.parse import quote

from twinpage.check.settled import drop_synced_pairs
from twinpage.markdown.parse.notices import GENERATED_MARK
from twinpage.messages.errors import Unreadable
from twinpage.project.pairs import Pair, record_path
from twinpage.project.project import Project

_BANNER_SEARCH_BYTES = 2000
"""A banner that ends later than this is found only by parsing."""
_FOLDER_PAGES = {"index", "_index", "readme"}
_MOST_LINK_WORDS = 100
"""With more pages to write than this, looking for links to them saves little."""
_NO_TARGET = b" = -"
"""How a record spells an entry whose source block has no translation."""


def select_pairs_to_plan(project: Project, pairs: Sequence[Pair]) -> list[Pair]:
    """Return the pairs that are out of sync, and generated ones that may need mending.

    A generated page may lack its banner or a block, or link to a page that is about to be written.
    """
    out_of_sync = set(drop_synced_pairs(project, pairs))
    words = link_words(pair.source for pair in out_of_sync)
    selected = []
    for pair in pairs:
        if pair in out_of_sync or (pair.mode.owns_target and _may_need_mending(project, pair, words)):
            selected.append(pair)
    return selected


def link_words(paths: Iterable[str]) -> set[bytes]:
    """Return words, in UTF-8, of which any link to one of these files holds at least one."""
    words = set()
    for path in paths:
        folder, name = posixpath.split(path)
        stem = name.partition(".")[0]
        words.add(stem)
        if stem.lower() in _FOLDER_PAGES:  # A link to such a page may name only its folder.
            words.add(posixpath.basename(folder))
    words |= set(map(quote, words))
    return {word.encode() for word in words}


def _may_need_mending(project: Project, pair: Pair, words: Set[bytes]) -> bool:
    if len(words) > _MOST_LINK_WORDS:
        return True
    try:
        page = project.tree.read(pair.target)
        record = project.tree.read(record_path(pair.target))
    except Unreadable:
        return True
    if not (page and record) or _NO_TARGET in record:
        return True
    return not _has_banner(project, pair, page) or any(word in page for word in words)


def _has_banner(project: Project, pair: Pair, page: bytes) -> bool:
    head = page[:_BANNER_SEARCH_BYTES].decode(errors="ignore")
    # A banner that does not name the source may link to it under an earlier name.
    source_name = posixpath.basename(pair.source)
    line = next((line for line in head.split("\n") if source_name in line), "")
    if template := project.config.translate.banner:
        fixed_parts = re.split(r"\{link\}|\{language\}", template)
        return all(" ".join(part.split()) in line for part in fixed_parts)
    usual_wording = pair.target_language.generated_banner
    return GENERATED_MARK in line or bool(usual_wording and re.search(usual_wording, line))
