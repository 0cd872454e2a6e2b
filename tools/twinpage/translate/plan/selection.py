"""Tell which of the chosen pairs may need writing, without parsing the others."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from urllib.parse import quote

from twinpage.check.settled import drop_synced_pairs
from twinpage.markdown.parse.notices import GENERATED_MARK
from twinpage.project.pairs import Pair, record_path
from twinpage.project.project import Project

_BANNER_SEARCH_BYTES = 2000
"""A banner that ends later than this is found only by parsing."""
_FOLDER_PAGES = {"index", "_index", "readme"}
_MOST_LINK_WORDS = 100
"""With more pages to write than this, looking for links to them saves little."""
_NO_TARGET = b" = -"
"""How a record spells an entry whose source block has no translation."""


def read_record_files(project: Project, pairs: Iterable[Pair]) -> dict[str, bytes]:
    """Return the unparsed records of these pairs, by their path. Any that cannot be read is left out."""
    record_files = {}
    for pair in pairs:
        path = record_path(pair.target)
        if data := project.pages.data(path):
            record_files[path] = data
    return record_files


def select_pairs_to_plan(
    project: Project, pairs: Sequence[Pair], record_files: Mapping[str, bytes]
) -> list[Pair]:
    """Return the pairs that are out of sync, and generated ones that may need mending.

    A generated page may lack its banner or a block, or link to a page that is about to be written.
    """
    out_of_sync = set(drop_synced_pairs(project, pairs, already_read=record_files))
    words = link_words(pair.source for pair in out_of_sync)
    selected = []
    for pair in pairs:
        if pair in out_of_sync:
            selected.append(pair)
        elif pair.mode.owns_target:
            record = record_files.get(record_path(pair.target), b"")
            if _may_need_mending(project, pair, record, words):
                selected.append(pair)
    return selected


def link_words(paths: Iterable[str]) -> set[bytes]:
    """Return words to search a page's bytes for: one that has none of them links to none of these files.

    `docs/setup.md` gives `setup`, and `docs/guide/index.md` gives `index` and `guide`.
    """
    words = set()
    for path in paths:
        folder, name = posixpath.split(path)
        stem = name.partition(".")[0]
        words.add(stem)
        if stem.lower() in _FOLDER_PAGES:  # A link to such a page may name only its folder.
            words.add(posixpath.basename(folder))
    words |= set(map(quote, words))
    return {word.encode() for word in words}


def _may_need_mending(project: Project, pair: Pair, record: bytes, words: Set[bytes]) -> bool:
    """Tell from its bytes whether a page may lack a block or its banner, or has one of the link words."""
    if len(words) > _MOST_LINK_WORDS:
        return True
    page = project.pages.data(pair.target)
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
