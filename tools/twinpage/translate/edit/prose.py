"""Whether a block holds anything to translate."""

import re

from twinpage.language import Language
from twinpage.markdown.blocks import KEEP, Block, Kind, Role
from twinpage.markdown.extensions.syntax import role_of
from twinpage.markdown.fingerprint import has_wide
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.likeness import VERBATIM

_WIDE_PUNCTUATION = lazy_regex("[“”‘]|——|……")
_WORD = lazy_regex(r"(?<![\w./\\@-])[^\W\d_]{2,}(?![\w/\\@(]|\.\w)")
_REMARK = lazy_regex(
    r"""(?:(?<!\S)(?:\#|//|--|/?\*++|<!--)\s(?:@\w++\ )?|"{3}\s*)[^\W\d_][\w'’-]*+[,:]?\ [^\W\d_]  # two words
    |(?<!\S)(?:\#|//)\ [^\W\d_]{3,}[.:]?$  # one word
    |^[ \t]*+(?:\#|//|/?\*++)\ [^\n]*?\ [^\W\d_]{2,}+\.(?:\ \*/)?$  # a sentence with code in it""",
    re.VERBOSE | re.MULTILINE,
)
_COMMENT = lazy_regex(r"(?<!\S)(?:#|//|--|/?\*++|<!--|;|%)\s")
_TITLE_ON_FENCE = lazy_regex(r"""[`~]{3}[^\n]*?\btitle=["'][^"'\n]*?[^\W\d_] [^\W\d_]""")
_WORDS_IN_MATH = lazy_regex(r"\\text\{[^{}]*[^\W\d_]{3}")
_SHOWN_KEYS = lazy_regex(r"(?i)title|description|summary|label|caption|subtitle|tagline")
_LONGEST_ACRONYM = 5


def needs_translation(block: Block, language: Language) -> bool:
    """If not, the block is copied: most code, settings, bare names, figures, and what is marked `keep`."""
    if block.setting or block.mark == KEEP:
        return False
    if language.latin:
        return _has_words(block)
    # Beside another script, Latin letters spell names and code.
    text = block.source
    for link in block.links[:100]:
        if link.url not in block.text:
            text = text.replace(link.url, "")
    if re.search(language.script, text):
        return True
    is_punctuated = has_wide(text) or (block.kind not in VERBATIM and _WIDE_PUNCTUATION.search(block.text))
    return bool(is_punctuated) and not language.spaced


def part_of(block: Block, written: str, prose: str) -> Block:
    """Return some lines or a cell of a block as a block of its own, to ask whether that needs translation."""
    syntax = []
    for piece in block.syntax:
        syntax.append(piece._replace(values=tuple(value for value in piece.values if value.text in written)))
    part = block._replace(source=written, syntax=tuple(syntax))
    return part._replace(text=" ".join([prose, *part.words]))


def has_remark(code: str) -> bool:
    return bool(_COMMENT.search(code))


def _has_words(block: Block) -> bool:
    if block.kind is Kind.CODE:
        has_title = _TITLE_ON_FENCE.match(block.source)
        return bool(has_title or _REMARK.search(block.text) or _words(" ".join(block.words)))
    if block.kind is Kind.MATH:
        return bool(_WORDS_IN_MATH.search(block.text))
    if block.kind is Kind.META and not _is_shown(block.label):
        return _words(block.text) > 2  # a setting such as `layout: home` must stay as it is
    return _words(block.text.capitalize() if block.kind is Kind.TITLE else block.text) > 0


def _is_shown(key: str) -> bool:
    return bool(_SHOWN_KEYS.search(key)) or role_of(key, "") is Role.WORDS


def _words(text: str) -> int:
    """How many ordinary words it has. `JSON` and `iOS` are none, and `WARNING` is one."""
    return sum(w[1:].islower() or (w.isupper() and len(w) > _LONGEST_ACRONYM) for w in _WORD.findall(text))
