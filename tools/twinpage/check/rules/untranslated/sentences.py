"""Find a sentence that a machine copied from the source, however short.

Links and code may leave a sentence too few words to be a clause, as in `See [the guide](guide.md).`
"""

import re

from twinpage.check.rules.untranslated.leftovers import LETTERS_IN_SENTENCE
from twinpage.check.rules.untranslated.masking import BRACKETED, QUOTED
from twinpage.language import Language
from twinpage.language.identify import measure_lead, shares_script
from twinpage.markdown.blocks import Block, Kind
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.likeness import PROSE, Languages

_LINK_MASK = "\0"
_OTHER_MASK = "\1"
_MASK = lazy_regex("[\0\1]")
_LINK = lazy_regex(
    r"""
    !?\[ (?:[^\[\]]|\[[^\[\]]*+\])*+ \]                  # [the guide]
    (?: \((?:[^()]|\([^()]*+\))*+\) | \[[^\[\]]*+\] )?   # and then (guide.md) or [guide]
    | <a\ [^<>]*+>[^<>]*+</a>                            # <a href="guide.md">the guide</a>
    | https?://[!-~]*[\w/]                               # a bare address
    """,
    re.VERBOSE | re.ASCII,
)
_CODE = lazy_regex(r"`[^`]*+`")
_NOT_OWN_WORDS = lazy_regex(rf"<[^<>]*+>|\{{[^{{}}]*+\}}|{QUOTED}|{BRACKETED}")
_SENTENCE = lazy_regex(r"(?:[^.!?。！？|：]|[.!?](?=[!-~]))++[.!?。！？：]?")  # the dot of a.md ends none
_TWO_LOWER_CASE_WORDS = lazy_regex(r"[a-z],? ++[a-z]")
_PLAIN_WORD = lazy_regex(r"(?<![^\s\0\1])[^\W\d_]{2,}+(?=[,.:;!?。]?(?:[\s\0\1]|$))")
_MOST_SENTENCES = 100  # that are looked at in one block


def find_copied_sentence(source: Block, target: Block, languages: Languages) -> str:
    """Return the target's first sentence that is in the source language and in the source, or ""."""
    source_language, target_language = languages
    if not _may_hold_sentence(target, source_language):
        return ""
    for sentence in _SENTENCE.findall(_mask(target))[:_MOST_SENTENCES]:
        is_bare_cell = target.kind is Kind.ROW and not sentence.endswith((".", "。"))
        if is_bare_cell or not _is_prose_in(sentence, source_language, target_language):
            continue
        original = _mask(source)
        if all(words.strip(" .:!?,。：") in original for words in _MASK.split(sentence)):
            return " ".join(_MASK.sub(" … ", sentence).split())
    return ""


def _may_hold_sentence(block: Block, language: Language) -> bool:
    """Say whether the block is worth masking. This quick test spares most."""
    if block.kind not in (*PROSE, Kind.ROW) or not re.search(language.letter_pattern, block.text):
        return False
    if not language.latin:
        return True
    return "[" in block.source or bool(block.links) or bool(_TWO_LOWER_CASE_WORDS.search(block.text))


def _mask(block: Block) -> str:
    """Return the block's Markdown on one line, with masks for links and all else but its own words."""
    text = _CODE.sub(_OTHER_MASK, block.source)
    text = _LINK.sub(_LINK_MASK, text)
    text = _NOT_OWN_WORDS.sub(_OTHER_MASK, text)
    return " ".join(text.replace("*", "").split())


def _is_prose_in(sentence: str, language: Language, other_language: Language) -> bool:
    """Say whether the words are prose of `language`, and not a name or a term that both would use."""
    is_same_script = shares_script(language, other_language)
    if not language.latin:
        needed = LETTERS_IN_SENTENCE - 1 if _LINK_MASK in sentence else LETTERS_IN_SENTENCE
        if len(re.findall(language.letter_pattern, sentence)) < needed:
            return False
        return not is_same_script or measure_lead(sentence, language, other_language) > 0
    if is_same_script:
        return (
            _is_latin_sentence(sentence, language) and measure_lead(sentence, language, other_language) >= 0
        )
    return not re.search(other_language.letter_pattern, sentence) and _is_latin_sentence(sentence, language)


def _is_latin_sentence(sentence: str, language: Language) -> bool:
    """Say whether the words make a clause, or point to a link, which takes one word: "See <link>."."""
    words = _PLAIN_WORD.findall(sentence)
    lower_case_words = [word for word in words if word.islower()]
    if len(lower_case_words) >= 2 and not language.common_words.isdisjoint(map(str.lower, words)):
        return True
    if not (words and _LINK_MASK in sentence and sentence.endswith(".")):
        return False
    return bool(lower_case_words) or words[0].istitle()
