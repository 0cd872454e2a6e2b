"""Find the words of `[translate.avoid]` in a block, for the rule `avoid` and for the choice of examples."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from twinpage.language import scripts
from twinpage.markdown.blocks import KEEP, Block, Kind
from twinpage.runtime.regex import lazy_regex

_ADDRESS = lazy_regex(
    r"""
    (?<![\w./@-]) [\w./@-]*?
    \w\.[a-z]{2} [\w./#?=&%-]*    # www.example.org/a, team@example.org or docs/setup.md
    (?<=\w)
    """,
    re.VERBOSE | re.ASCII,
)
_NO_WORD_END = scripts.UNSPACED | {"Kore"}
"""Scripts in which nothing shows where a word ends. Korean has spaces, but joins its particles on."""


def avoided_words(block: Block, words: Sequence[str]) -> list[str]:
    """Return those of the words that a block's prose uses, each as it is first written there."""
    if block.setting or block.mark == KEEP:
        return []
    text = " ".join(block.words) if block.kind in (Kind.CODE, Kind.MATH) else block.text
    used = []
    for word in words:
        for match in _compile_word(word).finditer(text):
            if _is_whole_word(match) and not _is_in_address(match):
                used.append(match[0])
                break
    return used


@cache
def _compile_word(word: str) -> re.Pattern[str]:
    """Return a pattern for a word. One with a capital keeps its case, so "Sie" leaves "sie" alone."""
    pattern = r"\s+".join(map(re.escape, word.split()))
    return re.compile(re.sub("['’]", "['’]", pattern), re.IGNORECASE if word.islower() else 0)


def _is_whole_word(match: re.Match[str]) -> bool:
    word = match[0]
    before = match.string[match.start() - 1 : match.start()]
    after = match.string[match.end() : match.end() + 1]
    starts_inside = _are_joined(before, word[0]) and scripts.script_of(word[0]) not in scripts.UNSPACED
    ends_inside = _are_joined(word[-1], after) and scripts.script_of(word[-1]) not in _NO_WORD_END
    return not (starts_inside or ends_inside)


def _are_joined(first: str, second: str) -> bool:
    """Tell whether two neighbouring characters can be in one word. In 用master的, "master" stands alone."""
    if not (_is_word_character(first) and _is_word_character(second)):
        return False
    return (scripts.script_of(first) in _NO_WORD_END) == (scripts.script_of(second) in _NO_WORD_END)


def _is_word_character(character: str) -> bool:
    """Tell whether it is a letter, a combining mark, a digit or `_`. It is "" at the edge of the text."""
    if not character:
        return False
    return character == "_" or unicodedata.category(character).startswith(("L", "M", "N"))


def _is_in_address(match: re.Match[str]) -> bool:
    """Tell whether a match is part of a longer address. A listed word may look like one: "node.js"."""
    for address in _ADDRESS.finditer(match.string):
        if address.start() <= match.start() and match.end() <= address.end():
            return address[0] != match[0]
    return False
