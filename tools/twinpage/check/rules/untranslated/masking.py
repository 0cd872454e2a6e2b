"""Blank out the parts of a block where the source language may stay: quotations, brackets, links, examples.

Each such part becomes a NUL, which ends a run of prose.
"""

import re
from itertools import islice

from twinpage.language import Language
from twinpage.markdown.blocks import Block
from twinpage.runtime.regex import lazy_regex

QUOTED = (
    r"“[^“”]*”|\"[^\"]*\"|「[^「」]*」|『[^『』]*』|《[^《》]*》"
    r"|«[^«»]*»|„[^„“”]*[“”]|‘[^‘’]*’|(?<![A-Za-z])'[^']*'"
)
BRACKETED = r"[(（][^()（）]*[)）]"
_NOT_OWN_WORDS = lazy_regex(
    rf"""
      {QUOTED}
    | \{{[{{%] [^{{}}]* [%}}]\}}     # a template's tag
    | (?<!\w):[a-z_]+:               # an emoji, such as :tada:
    | (?<=.){BRACKETED}              # a gloss, which never opens a block
    """,
    re.VERBOSE,
)
_LINK_TEXT = lazy_regex(r"\[([^\[\]]+)\][(\[]|<a [^<>]*>([^<>]+)")
_EMPHASIS = lazy_regex(r"\*([^*]+)\*|(?<!\w)_([^_]+)_(?!\w)")
_MOST_PARTS = 100  # runs of prose, links or emphases that are looked at in one block
_LONGEST_LEAD_IN = 20  # characters before a run in which "for example" is looked for


def mask_links(block: Block) -> str:
    """Return the block's text without the text of its links."""
    return _mask_markup(_LINK_TEXT, block, block.text)


def extract_own_words(block: Block) -> str:
    """Return the block's text without what it quotes, brackets or links."""
    return _NOT_OWN_WORDS.sub("\0", mask_links(block))


def find_source_clauses(block: Block, own_words: str, source: Language, target: Language) -> list[str]:
    """Return the runs of the source language that are neither emphasised nor brought in as an example."""
    text = _mask_markup(_EMPHASIS, block, own_words)
    lead_in = f"(?:{target.example or ': '})$"
    clauses = []
    for clause in islice(source.find_clauses(text), _MOST_PARTS):
        before = text[: text.find(clause)]
        if not re.search(lead_in, before[-_LONGEST_LEAD_IN:]):
            clauses.append(clause)
    return clauses


def _mask_markup(markup: re.Pattern[str], block: Block, text: str) -> str:
    """Mask in `text` the words that either group of the pattern captures in the block's Markdown."""
    for match in islice(markup.finditer(block.source), _MOST_PARTS):
        words = (match[1] or match[2]).strip("*_").split()
        if words:
            text = text.replace(" ".join(words), "\0", 1)
    return text
