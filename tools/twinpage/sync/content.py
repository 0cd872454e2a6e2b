"""Reduce a block to what it says, so that a rewording can be told from a mere retyping.

"Wait **5 s**." and "wait 5 s" have the same words and the same literal, 5. So a change from one to the other
needs no new translation.
"""

import html
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.elements.anchors import github_slug
from twinpage.markdown.elements.tables import cells_of
from twinpage.markdown.fingerprint import KANA, WIDE, normalise_literal
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.likeness import VERBATIM, find_formulas

_KEPT_CONTENTS = 2048
WORDLESS_MARKUP = lazy_regex(
    r"""
    \]\((?:[^()]|\([^()]*+\))*+\)             # ](guide.md)
    | \]\[[^\]]*+\]                           # ][guide]
    | <!--.{0,1000}?-->                       # <!-- a remark -->
    | </?(?:br|b|i|u|em|strong|mark)\ ?/?>    # <br> or </strong>
    | &\#?\w{2,8};                            # &nbsp;
    """,
    re.VERBOSE | re.DOTALL,
)
_NUMBER = lazy_regex(
    r"""
    (?: (?<![A-Za-z\d-]) - )?    # a minus sign, but not the hyphen of UTF-8
    \d+ (?:[.:]\d+)*             # 8, 3.11.7 or 12:30
    """,
    re.VERBOSE,
)
_NO_LETTERS = lazy_regex(r"[\W_]+")
_THOUSANDS_COMMA = lazy_regex(r"(?<=\d),(?=\d{3}\b)")
_ITEM_NUMBER = lazy_regex(rb"\d[.)]\s")
_UNSPACED = lazy_regex(f"[{WIDE}{KANA}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
"""The scripts that put no space between words: Chinese, Japanese, Thai, Lao, Burmese and Khmer."""


class BlockContent(NamedTuple):
    """What some blocks say. A change of case, spacing, punctuation or emphasis leaves it as it is."""

    words: tuple[str, ...]
    """In lower case. Numbers and symbols count, and so does each character of a script without spaces."""
    literals: tuple[str, ...]
    """Numbers, code and addresses as they are written, and the kind of block."""

    @property
    def letters(self) -> str:
        """The words without the spaces between them, so that "log in" reads as "login"."""
        return "".join(self.words)

    def reads_as(self, other: "BlockContent") -> bool:
        """Say whether the two have the same words and literals."""
        return self.literals == other.literals and self.letters == other.letters


class _WordSeparators(dict[int, str]):
    """A table for `str.translate` that fills itself as it is used.

    Punctuation becomes a space. A symbol, or a character of a script without spaces, becomes a word.
    """

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        is_invisible = category == "Cf" or "\ufe00" <= character <= "\ufe0f"  # a joiner, an emoji's variant
        is_markup = character in "`|~"
        is_punctuation_or_space = category[0] in "PZC" and character not in "#%&@"
        is_symbol = category[0] in "PS"
        if is_invisible:
            replacement = ""
        elif is_markup or is_punctuation_or_space:
            replacement = " "
        elif is_symbol or _UNSPACED.match(character):
            replacement = f" {character} "
        else:
            replacement = character
        self[code] = replacement
        return replacement


_WORD_SEPARATORS = _WordSeparators()


@lru_cache(_KEPT_CONTENTS)
def words_in(text: str) -> tuple[str, ...]:
    """Split a text into words, without regard to case, width, punctuation, emphasis or spacing."""
    return tuple(unicodedata.normalize("NFKC", text).casefold().translate(_WORD_SEPARATORS).split())


def letters_in(text: str) -> str:
    """Return only the letters and digits of a text. It is much quicker than `words_in`."""
    return unicodedata.normalize("NFKC", _NO_LETTERS.sub("", text)).casefold()


def content_of(blocks: Sequence[Block]) -> BlockContent:
    """Return what these blocks say together. Where one ends and the next begins does not count."""
    words: tuple[str, ...] = ()
    literals = tuple(sorted({_shape(block) for block in blocks}))
    for content in map(_content_of_one, blocks):
        words += content.words
        literals += content.literals
    return BlockContent(words, literals)


@lru_cache(_KEPT_CONTENTS)
def _content_of_one(block: Block) -> BlockContent:
    if block.kind in VERBATIM or block.setting or block.label == "comment":
        return BlockContent(words_in(block.source), (block.fingerprint,))
    prose = _strip_markup(block.source)
    return BlockContent(words_in(prose), tuple(_find_literals(block, prose)))


def cell_contents(row: Block) -> list[BlockContent]:
    """Return what each cell of a table row says."""
    contents = []
    for cell in cells_of(row.source):
        code = tuple(span for span in row.code if span in cell.replace("\\|", "|"))
        links = tuple(link for link in row.links if link.url in cell)
        contents.append(content_of([row._replace(source=cell, code=code, links=links)]))
    return contents


def is_numbered(document: Document, block: Block) -> bool:
    """Say whether the block is an item of a numbered list, whose order is part of what it says."""
    if block.kind is not Kind.ITEM:
        return False
    data = document.text.encode()
    line_start = data.rfind(b"\n", 0, block.start) + 1
    return bool(_ITEM_NUMBER.search(data, line_start, block.start))


def _strip_markup(markdown: str) -> str:
    def replace(markup: re.Match[str]) -> str:
        return html.unescape(markup[0]) if markup[0].startswith("&") else " "

    return WORDLESS_MARKUP.sub(replace, markdown)


def _shape(block: Block) -> str:
    return f"{block.kind} {block.level} {block.label}"


def _find_literals(block: Block, prose: str) -> list[str]:
    literals = _NUMBER.findall(_THOUSANDS_COMMA.sub("", unicodedata.normalize("NFKC", prose)))
    literals += [normalise_literal(code) for code in (*block.code, *find_formulas(block))]
    literals += [link.url for link in block.links]
    for piece in block.syntax:
        literals += [value.text for value in piece.values if value.role == "exact"]
    literals += ["struck out"] * prose.count("~~")
    if block.kind is Kind.HEADING and _has_own_id(block, prose):
        literals.append(block.anchor)
    return literals


def _has_own_id(heading: Block, prose: str) -> bool:
    """Say whether a heading's id was written out, and does not just follow from its words."""
    derived = "".join(words_in(github_slug(prose)))
    return not "".join(words_in(heading.anchor)).startswith(derived)
