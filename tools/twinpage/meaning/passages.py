"""Take from blocks the plain text that a model reads, and find a clause of it again in the Markdown."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from twinpage.language import Language
from twinpage.markdown import fingerprint as marks
from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.elements.urls import BARE_URL
from twinpage.markdown.parse.inline import read_inline
from twinpage.runtime.regex import lazy_regex

Languages = tuple[Language, Language]

SHORTEST_STATEMENT = 16
"""In characters of English. Anything shorter states nothing."""
CODE_SPAN = lazy_regex("`[^`]*`")

_PROSE = (Kind.PARAGRAPH, Kind.ITEM, Kind.ROW, Kind.HEADING, Kind.TITLE, Kind.META)
_LONGEST_LABEL = 40
"""In characters of English."""
_LONGEST_MARKUP = 200
"""The most characters between two letters of a clause, such as a link's address."""

_CODE_MARK = lazy_regex(f"[{marks.OPEN_LITERAL}{marks.CLOSE_LITERAL}]")
_MARKUP = lazy_regex(
    rf"""
      {marks.IMAGE}[^{marks.CLOSE}]*    # an image, with its description
    | [\x02-\x08]                       # the other marks that `read_inline` leaves for markup
    | \*\* | ``                         # emphasis that did not close, and empty code
    | \{{:?\ ?[\#.][^{{}}]*\}}          # attributes: {{.class}}
    """,
    re.VERBOSE,
)
_LINE_BREAK_IN_WIDE_TEXT = lazy_regex(f"(?<=[{marks.WIDE}])\\s*\n\\s*(?=[{marks.WIDE}])")
_CELL_END = lazy_regex(r"(?<!\\)\|")
_LETTERS = lazy_regex(r"[^\W\d_]+")


class Passage(NamedTuple):
    """A stretch of the source and its translation. Inline code stands in backticks, and no other markup."""

    source: str
    target: str


def extract_passages(source: Sequence[Block], target: Sequence[Block], languages: Languages) -> list[Passage]:
    """Return what there is to judge in a group of blocks: its text, or each cell of a table row."""
    if not all(block.kind in _PROSE and not block.setting for block in (*source, *target)):
        return []
    source_texts = _list_plain_texts(source)
    target_texts = _list_plain_texts(target)
    if len(source_texts) == len(target_texts) and source[0].kind is Kind.ROW:
        passages = list(map(Passage, source_texts, target_texts))
    else:
        passages = [Passage(" ".join(source_texts), " ".join(target_texts))]
    return [passage for passage in passages if states_something(passage, languages)]


def states_something(passage: Passage, languages: Languages) -> bool:
    """Return whether a passage is worth judging. Code, a word or two, and untranslated text are not."""
    source_words = _keep_words(passage.source)
    target_words = _keep_words(passage.target)
    if not (source_words and target_words) or source_words == target_words:
        return False
    source_language, target_language = languages
    return max(source_language.size(source_words), target_language.size(target_words)) >= SHORTEST_STATEMENT


def is_label(passage: Passage, languages: Languages) -> bool:
    """Return whether both sides are a few words with no full stop, as in a heading or a table's cell."""
    for text, language in zip(passage, languages, strict=True):
        # `sentence_end` matches only before another sentence, so the start of one is added.
        if language.size(text) >= _LONGEST_LABEL or re.search(language.sentence_end, f"{text} A"):
            return False
    return True


def find_in_markdown(clause: str, markdown: str) -> str:
    """Return the stretch of Markdown that a clause was read from, with the markup and line breaks inside it.

    The longest stretch that the two share is widened, both ways, until it holds the clause's other letters.
    """
    matcher = SequenceMatcher(None, markdown, clause, autojunk=False)
    markdown_start, clause_start, size = matcher.find_longest_match()
    before = _measure_reach(clause[:clause_start][::-1], markdown[:markdown_start][::-1])
    after = _measure_reach(clause[clause_start + size :], markdown[markdown_start + size :])
    return markdown[markdown_start - before : markdown_start + size + after]


def _measure_reach(letters: str, markdown: str) -> int:
    """Return how much of the Markdown it takes to hold these letters in order. Absent ones are skipped."""
    end = 0
    for letter in letters.replace(" ", ""):
        position = markdown.find(letter, end, end + _LONGEST_MARKUP)
        if position >= 0:
            end = position + 1
    return end


def _keep_words(text: str) -> str:
    return " ".join(_LETTERS.findall(CODE_SPAN.sub("", text)))


def _list_plain_texts(blocks: Sequence[Block]) -> list[str]:
    """Return the plain text of each block, or for a table row that of each cell."""
    texts = []
    for block in blocks:
        markdown = block.text if block.kind is Kind.META else block.source
        for piece in block.syntax:  # shortcodes and the like
            markdown = markdown.replace(piece.written, "")
        markdown = _LINE_BREAK_IN_WIDE_TEXT.sub("", markdown).replace("\n", " ")
        parts = _CELL_END.split(markdown.strip().strip("|")) if block.kind is Kind.ROW else [markdown]
        texts += [_strip_markup(part, block.line) for part in parts]
    return texts


def _strip_markup(markdown: str, line: int) -> str:
    if not markdown.strip(" \t#"):
        return ""
    text = read_inline(markdown, line).marked
    text = _CODE_MARK.sub("`", text.replace("`", "'"))  # From here on, a backtick always marks code.
    text = BARE_URL.sub("URL", _MARKUP.sub("", text))
    return " ".join(text.replace(marks.BREAK, " ").split())
