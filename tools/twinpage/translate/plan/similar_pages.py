"""Choose the pairs that are likeliest to hold blocks like some segments, without parsing any.

A few phrases of the segments are looked for in the text of nearby pages, and rare ones count for more.
"""

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from math import log

from twinpage.language.scripts import HAN, KANA
from twinpage.messages.errors import Unreadable
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.runtime.regex import lazy_regex
from twinpage.store.own_files import folders_of
from twinpage.sync.content import WORDLESS_MARKUP
from twinpage.sync.likeness import Languages
from twinpage.translate.segment import WorkSegment

_OTHER_PAGES = 4
_SEGMENTS_FOR_ONE_MORE_PAGE = 20
_CHARACTERS_SEARCHED_FOR_A_PAGE = 250_000
"""For each page to be chosen, this much of the project is searched, from the nearest folder outwards."""
_LONGEST_PAGE = 60_000
"""A page with more characters takes too long to parse, and holds some of any phrases."""
_PEOPLES_PAGE_FACTOR = 2
_MOST_PHRASES = 32
_PHRASE = lazy_regex(
    rf"""
      (?=([{HAN}{KANA}]{{2}}))      # each two Chinese or Japanese characters in a row: 缓存, 存目, 目录
    | ([^\W{HAN}{KANA}]{{4,}})      # a long word: cache
    """,
    re.VERBOSE,
)


def find_similar_pairs(project: Project, segments: Sequence[WorkSegment]) -> list[Pair]:
    """Return the segments' own pairs, and a few others of their direction, whatever the project's size."""
    pairs = _list_pairs_in_direction(project, segments[0].languages)
    own_paths = {segment.path for segment in segments}
    other_paths = [path for path in pairs if path not in own_paths]
    wanted = _OTHER_PAGES + len(segments) // _SEGMENTS_FOR_ONE_MORE_PAGE
    if len(other_paths) > wanted:
        nearest_first = _sort_nearest_first(other_paths, own_paths)
        texts = _read_texts(project, nearest_first, room=wanted * _CHARACTERS_SEARCHED_FOR_A_PAGE)
        scores = _score_pages(texts, _pick_phrases(segments))
        for path in texts:
            if not pairs[path].mode.owns_target:
                scores[path] *= _PEOPLES_PAGE_FACTOR
        other_paths = sorted(texts, key=lambda path: -scores[path])[:wanted]
    return [pairs[path] for path in sorted(own_paths & pairs.keys()) + other_paths]


def _list_pairs_in_direction(project: Project, languages: Languages) -> dict[str, Pair]:
    """Return the translated pairs that serve this direction, by the page that is in its first language."""
    paths = project.tree.paths
    pairs = {}
    for pair in project.pairs:
        if pair.source in paths and pair.target in paths:
            if pair.languages == languages:
                pairs[pair.source] = pair
            elif pair.mode.either_leads and pair.languages == languages[::-1]:
                pairs[pair.target] = pair
    return pairs


def _sort_nearest_first(paths: list[str], own_paths: set[str]) -> list[str]:
    """Sort paths by how many of the folders above them are above one of `own_paths` too."""
    own_folders = folders_of(own_paths)
    folders = set(map(posixpath.dirname, paths))
    shared = {folder: len(folders_of([f"{folder}/page"]) & own_folders) for folder in folders}
    return sorted(paths, key=lambda path: -shared[posixpath.dirname(path)])


def _read_texts(project: Project, paths: list[str], room: int) -> dict[str, str]:
    """Read pages in order until `room` characters are used up, and leave out the very long ones."""
    texts = {}
    for path in paths:
        if room <= 0:
            break
        with suppress(Unreadable):
            text = project.text(path)
            room -= min(len(text), _LONGEST_PAGE)
            if len(text) <= _LONGEST_PAGE:
                texts[path] = text
    return texts


def _pick_phrases(segments: Sequence[WorkSegment]) -> list[str]:
    """Return a few phrases of the segments, taken at even steps."""
    text = WORDLESS_MARKUP.sub("\n", "\n".join(segment.source for segment in segments))
    phrases = list(dict.fromkeys(characters or word for characters, word in _PHRASE.findall(text)))
    step = 1 + len(phrases) // _MOST_PHRASES
    return phrases[::step]


def _score_pages(texts: dict[str, str], phrases: list[str]) -> dict[str, float]:
    """Score each page by the phrases that it has. One that few pages have counts for more."""
    scores = dict.fromkeys(texts, 0.0)
    for phrase in phrases:
        paths = [path for path, text in texts.items() if phrase in text]
        for path in paths:
            scores[path] += log(len(texts) / len(paths))
    return scores
