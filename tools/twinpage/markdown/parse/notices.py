"""Tell the notices near the top of a page from its content.

A notice speaks of the page itself, and so has no counterpart to be compared with. It is a banner ("Generated
from the Chinese; do not edit") or a language switch ("English | 简体中文").
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from twinpage.language import CHINESE, ENGLISH, LANGUAGES, Language, load_language_classes
from twinpage.language.tags import common_languages
from twinpage.markdown.blocks import Block, Kind, Notice
from twinpage.runtime.regex import lazy_regex

GENERATED_MARK = "<!-- twinpage: generated -->"
"""Makes a banner of any wording known as one."""

_BANNER_REACH = 4
_SWITCH_REACH = 12
"""How many blocks of content may stand above a banner, and above a switch."""
_LONGEST_NOTICE = 600
_LONGEST_VERSION_1_SWITCH = 200
_LONGEST_NAME = 24
_MOST_WORDS_IN_A_NAME = 3
"""What may still be the name of a language that twinpage does not know."""

_SEPARATOR = lazy_regex(r"[|｜/·•]| - ")
_LEADING_SYMBOLS = lazy_regex(r"^[\W_]+")
_WORDS_FOR_THE_OTHER_PAGE = ("中文", "英文", "chinese", "english", "source of truth", ".md", ".markdown")
_SENTENCE_END = lazy_regex(r"[。！？]|[.!?](?:\s|$)")
_REGION = lazy_regex(r" ?[(（][^()（）]{1,20}[)）]")  # in "Português (Brasil)"


def split_notices(
    blocks: Sequence[Block], version_1: bool = False
) -> tuple[tuple[Block, ...], tuple[tuple[Notice, Block], ...], bool]:
    """Return the blocks of content, the notices, and whether the page says that it is generated.

    With `version_1`, only Chinese and English notices count, as when records of that version were written.
    """
    wording = _load_wording(version_1)
    content: list[Block] = []
    notices: list[tuple[Notice, Block]] = []
    is_generated = False
    position = 0  # counts the blocks of content, less the front matter
    for block in blocks:
        if position >= _SWITCH_REACH:
            break
        kind = block.kind
        if kind in (Kind.PARAGRAPH, Kind.HTML):
            if _is_switch(block, wording, version_1):
                notices.append((Notice.SWITCH, block))
                continue
            if position < _BANNER_REACH and (banner := _read_banner(block, wording)):
                is_generated = is_generated or banner is Notice.GENERATED
                if _is_only_a_banner(block, version_1):
                    notices.append((banner, block))
                    continue
        content.append(block)
        if kind is not Kind.META:
            position += 1
    content += blocks[len(content) + len(notices) :]
    return tuple(content), tuple(notices), is_generated


def speaks_of_upkeep(text: str, version_1: bool = False) -> bool:
    """Tell whether the text has a word such as "edit" or "generated". One without it holds no banner."""
    text = text.lower()
    return any(word in text for word in _load_wording(version_1).upkeep_words)


class _NoticeWording(NamedTuple):
    """How notices read in the languages that count."""

    generated_banners: list[re.Pattern[str]]
    source_banners: list[re.Pattern[str]]
    upkeep_words: frozenset[str]
    caption: re.Pattern[str]
    """What may stand before the names in a switch: "Language:"."""
    names: tuple[str, ...]
    any_name: re.Pattern[str]


@cache
def _load_wording(version_1: bool) -> _NoticeWording:
    if version_1:
        return _collect_wording(LANGUAGES, [*CHINESE.labels, *ENGLISH.labels, "繁體中文"])
    languages = list(load_language_classes().values())
    names = []
    for facts in common_languages().values():
        names += [facts.name.lower(), facts.own_name.lower()]
    for language in languages:
        names += language.other_labels
    return _collect_wording(languages, names)


def _collect_wording(languages: Sequence[Language | type[Language]], names: Iterable[str]) -> _NoticeWording:
    def patterns_of(field: str) -> list[str]:
        return [getattr(language, field) for language in languages if getattr(language, field)]

    longest_first = sorted(set(names), key=len, reverse=True)
    captions = "|".join(patterns_of("switch_caption"))
    return _NoticeWording(
        generated_banners=[lazy_regex(pattern) for pattern in patterns_of("generated_banner")],
        source_banners=[lazy_regex(pattern) for pattern in patterns_of("source_banner")],
        upkeep_words=frozenset(" ".join(patterns_of("upkeep")).split()),
        caption=lazy_regex(rf"^[^:：]{{0,20}}(?:{captions})\s?[:：]"),
        names=tuple(longest_first),
        any_name=lazy_regex("|".join(map(re.escape, longest_first))),
    )


def _read_banner(block: Block, wording: _NoticeWording) -> Notice | None:
    """Return what the block says of the page: that it is generated, that it is the source, or nothing."""
    if block.source.endswith(GENERATED_MARK):
        return Notice.GENERATED
    is_comment = block.label == "comment"
    text = " ".join(block.source[len("<!--") : -len("-->")].split()) if is_comment else block.text
    if len(text) > _LONGEST_NOTICE:
        return None
    # "The schema is generated from the models; do not edit it" is about something else.
    names_the_other_page = any(map(block.source.lower().__contains__, _WORDS_FOR_THE_OTHER_PAGE))
    if not (is_comment or names_the_other_page):
        return None
    if any(pattern.search(text) for pattern in wording.generated_banners):
        return Notice.GENERATED
    if any(pattern.search(text) for pattern in wording.source_banners):
        return Notice.SOURCE
    return None


def _is_only_a_banner(block: Block, version_1: bool) -> bool:
    """Tell whether a block that holds a banner says nothing else."""
    if block.source.endswith(GENERATED_MARK) or block.label == "comment":
        return True
    sentences = [sentence for sentence in _SENTENCE_END.split(block.text) if sentence.strip()]
    return all(speaks_of_upkeep(sentence, version_1) for sentence in sentences)


def _is_switch(block: Block, wording: _NoticeWording, version_1: bool) -> bool:
    """Tell whether a block is names of languages, with at least one link and at most a caption."""
    if not block.links or block.code or any(link.image for link in block.links):
        return False
    if len(block.text) > (_LONGEST_VERSION_1_SWITCH if version_1 else _LONGEST_NOTICE):
        return False
    text = wording.caption.sub("", block.text.lower())
    parts = _SEPARATOR.split(text)
    # Most blocks end here, which is far quicker than a search with `any_name`.
    if not any(_LEADING_SYMBOLS.sub("", part).startswith(wording.names) for part in parts):
        return False
    if not version_1 and len(parts) > 1:
        parts = [_REGION.sub("", part) for part in parts]
    leftovers = [wording.any_name.sub("", part) for part in parts]
    unknown = [leftover for leftover in leftovers if any(map(str.isalnum, leftover))]
    if not unknown:
        return True
    # Languages that twinpage does not know may stand beside two that it does.
    known_count = sum(part.strip() in wording.names for part in parts)
    return known_count >= 2 and all(map(_may_be_a_name, unknown))


def _may_be_a_name(text: str) -> bool:
    return len(text.split()) <= _MOST_WORDS_IN_A_NAME and len(text) <= _LONGEST_NAME
