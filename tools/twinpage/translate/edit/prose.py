"""Tell whether a block holds anything to translate."""

import re

from twinpage.language import Language
from twinpage.markdown.blocks import KEEP, Block, Kind, Role
from twinpage.markdown.extensions.syntax import role_of
from twinpage.markdown.fingerprint import has_wide
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.likeness import VERBATIM

_WIDE_PUNCTUATION = lazy_regex("[“”‘]|——|……")
_WORD = lazy_regex(
    r"""
    (?<![\w./\\@-])         # not the end of a name or path: a.word, --word
    [^\W\d_]{2,}
    (?![\w/\\@(]|\.\w)      # nor its start: word/a, word(), word.py
    """,
    re.VERBOSE,
)
_COMMENT_WITH_WORDS = lazy_regex(
    r"""
      (?: (?<!\S)(?:\#|//|--|/?\*++|<!--)\s(?:@\w++\ )? | "{3}\s* )
      [^\W\d_][\w'’-]*+[,:]?\ [^\W\d_]                              # two words: // load the file
    | (?<!\S)(?:\#|//)\ [^\W\d_]{3,}[.:]?$                          # one word: // Usage:
    | ^[ \t]*+(?:\#|//|/?\*++)\ [^\n]*?\ [^\W\d_]{2,}+\.(?:\ \*/)?$ # code in a sentence: // `x` is set.
    """,
    re.VERBOSE | re.MULTILINE,
)
_COMMENT_MARKER = lazy_regex(r"(?<!\S)(?:#|//|--|/?\*++|<!--|;|%)\s")
_TITLE_ON_FENCE = lazy_regex(r"""[`~]{3}[^\n]*?\btitle=["'][^"'\n]*?[^\W\d_] [^\W\d_]""")
"""A fence with a title of at least two words, such as `title="First steps"`."""
_WORDS_IN_MATH = lazy_regex(r"\\text\{[^{}]*[^\W\d_]{3}")
_KEY_FOR_READERS = lazy_regex(r"(?i)title|description|summary|label|caption|subtitle|tagline")
_LONGEST_ACRONYM = 5
_MOST_WORDS_IN_A_SETTING = 2
_MOST_LINKS_REMOVED = 100
"""Taking out an address costs a pass over the text, so their number is bounded."""


def needs_translation(block: Block, language: Language) -> bool:
    """Return whether a block has words of this language in it.

    One that has none is copied: most code, settings, bare names, figures, and what is marked `keep`.
    """
    if block.setting or block.mark == KEEP:
        return False
    if language.latin:
        return _has_latin_words(block)
    return _has_own_script(block, language)


def extract_part(block: Block, written: str, prose: str) -> Block:
    """Return some lines or a cell of a block as a block of its own, to ask whether that needs translation."""
    syntax = []
    for piece in block.syntax:
        values = tuple(value for value in piece.values if value.text in written)
        syntax.append(piece._replace(values=values))
    part = block._replace(source=written, syntax=tuple(syntax))
    return part._replace(text=" ".join([prose, *part.words]))


def has_comment(code: str) -> bool:
    """Return whether some code holds a comment, in any of the usual programming languages."""
    return bool(_COMMENT_MARKER.search(code))


def _has_own_script(block: Block, language: Language) -> bool:
    """Look for the language's letters or punctuation. Beside them, Latin letters spell names and code."""
    text = block.source
    for link in block.links[:_MOST_LINKS_REMOVED]:
        if link.url not in block.text:
            text = text.replace(link.url, "")
    if re.search(language.letter_pattern, text):
        return True
    if language.spaced:
        return False
    has_wide_punctuation = block.kind not in VERBATIM and _WIDE_PUNCTUATION.search(block.text)
    return bool(has_wide(text) or has_wide_punctuation)


def _has_latin_words(block: Block) -> bool:
    if block.kind is Kind.CODE:
        if _TITLE_ON_FENCE.match(block.source) or _COMMENT_WITH_WORDS.search(block.text):
            return True
        return _count_words(" ".join(block.words)) > 0
    if block.kind is Kind.MATH:
        return bool(_WORDS_IN_MATH.search(block.text))
    if block.kind is Kind.META and not _is_for_readers(block.label):
        return _count_words(block.text) > _MOST_WORDS_IN_A_SETTING  # `layout: home` must stay as it is.
    if block.kind is Kind.TITLE:  # A box's title such as `TIP` is a word, and no acronym.
        return _count_words(block.text.capitalize()) > 0
    return _count_words(block.text) > 0


def _is_for_readers(key: str) -> bool:
    return bool(_KEY_FOR_READERS.search(key)) or role_of(key, "") is Role.WORDS


def _count_words(text: str) -> int:
    """Count the ordinary words. `JSON` and `iOS` are none, and `WARNING` is one."""
    count = 0
    for word in _WORD.findall(text):
        is_shouted = word.isupper() and len(word) > _LONGEST_ACRONYM
        if word[1:].islower() or is_shouted:
            count += 1
    return count
