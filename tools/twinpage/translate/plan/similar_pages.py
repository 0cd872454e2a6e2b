"""Choose, without parsing any, the pairs that are likeliest to hold blocks like some segments."""

import posixpath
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
from twinpage.translate.segment import WorkSegment

_PAGES, _SEGMENTS_A_PAGE = 4, 20
"""So many other pages are chosen, and one more for every so many segments."""
_SEARCHED_A_PAGE = 250_000
"""For each of them, so many characters of the project are searched, from the nearest folder outwards."""
_LONGEST_PAGE = 60_000
"""A page with more characters takes too long to parse, and holds some of any phrases."""
_PHRASES = 32
_PHRASE = lazy_regex(rf"(?=([{HAN}{KANA}]{{2}}))|([^\W{HAN}{KANA}]{{4,}})")
"""Each two Chinese or Japanese characters in a row, or else a long word."""


def similar_pairs(project: Project, segments: Sequence[WorkSegment]) -> list[Pair]:
    """Return the segments' own pairs, and a few others of their direction, whatever the project's size."""
    languages, paths = segments[0].languages, project.tree.paths
    pairs: dict[str, Pair] = {}  # by the page that is in the segments' language
    for pair in project.pairs:
        if pair.source in paths and pair.target in paths:
            if pair.languages == languages:
                pairs[pair.source] = pair
            elif pair.mode.either_leads and pair.languages == languages[::-1]:
                pairs[pair.target] = pair
    own = {segment.path for segment in segments}
    most = _PAGES + len(segments) // _SEGMENTS_A_PAGE
    others = [path for path in pairs if path not in own]
    if len(others) > most:
        texts = _texts(project, _nearest_first(others, own), most * _SEARCHED_A_PAGE)
        scores = _scores(texts, _phrases(segments))
        for path in texts:
            if not pairs[path].mode.owns_target:
                scores[path] *= 2  # people's pages first
        others = sorted(texts, key=lambda path: -scores[path])[:most]
    return [pairs[path] for path in [*sorted(own & pairs.keys()), *others]]


def _nearest_first(paths: list[str], own: set[str]) -> list[str]:
    own_folders = folders_of(own)
    folders = set(map(posixpath.dirname, paths))
    shared = {folder: len(folders_of([f"{folder}/page"]) & own_folders) for folder in folders}
    return sorted(paths, key=lambda path: -shared[posixpath.dirname(path)])


def _texts(project: Project, paths: list[str], room: int) -> dict[str, str]:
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


def _phrases(segments: Sequence[WorkSegment]) -> list[str]:
    """Return a few phrases of the segments, taken at even steps."""
    text = WORDLESS_MARKUP.sub("\n", "\n".join(segment.source for segment in segments))
    phrases = list(dict.fromkeys(pair or word for pair, word in _PHRASE.findall(text)))
    return phrases[:: 1 + len(phrases) // _PHRASES]


def _scores(texts: dict[str, str], phrases: list[str]) -> dict[str, float]:
    """Score each page by the phrases that it has. One that few pages have counts for more."""
    scores = dict.fromkeys(texts, 0.0)
    for phrase in phrases:
        holders = [path for path, text in texts.items() if phrase in text]
        for path in holders:
            scores[path] += log(len(texts) / len(holders))
    return scores
