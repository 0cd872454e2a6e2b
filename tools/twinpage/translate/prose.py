"""Whether a block holds anything to translate."""

import re

from twinpage.language import Language
from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.fingerprint import has_wide

_WIDE_PUNCTUATION = re.compile("[“”‘]|——|……")
_WORD = re.compile(r"(?<![\w./\\@-])[A-Za-z][a-z]+(?![\w/\\@(]|\.\w)")
_REMARK = re.compile(r"""(?:(?<!\S)(?:#|//|--|/?\*|<!--)\s|\"\"\"\s*)[A-Za-z][a-z]*,? [A-Za-z]+""")
_WORDS_IN_MATH = re.compile(r"\\text\{[^{}]*[a-z]{3}")
_SHOWN_KEYS = re.compile(r"(?i)title|description|summary|label|caption|subtitle|tagline")


def needs_translation(block: Block, language: Language) -> bool:
    """If not, the block is copied: most code, bare names and figures."""
    if language.latin:
        return _has_words(block)
    text = block.source
    for link in block.links[:100]:
        if link.url not in block.text:
            text = text.replace(link.url, "")
    if has_wide(text) or re.search(language.script, text):
        return True
    return block.kind not in (Kind.CODE, Kind.MATH) and bool(_WIDE_PUNCTUATION.search(block.text))


def _has_words(block: Block) -> bool:
    if block.kind is Kind.CODE:
        return bool(_REMARK.search(block.text))
    if block.kind is Kind.MATH:
        return bool(_WORDS_IN_MATH.search(block.text))
    words = len(_WORD.findall(block.text))
    if block.kind is Kind.META and not _SHOWN_KEYS.search(block.label):
        return words > 2  # a setting such as `layout: home` must stay as it is
    return words > 0
