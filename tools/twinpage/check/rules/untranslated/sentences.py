"""A sentence that was copied from the source. Links and code may leave it too few words to be a clause."""

import re

from twinpage.check.rules.untranslated.leftovers import HAN_IN_SENTENCE, QUOTED
from twinpage.language import Language
from twinpage.language.identify import measure_lead, shares_script
from twinpage.markdown.blocks import Block, Kind
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.likeness import PROSE, Languages

_LINK = lazy_regex(
    r"""
    !?\[ (?:[^\[\]]|\[[^\[\]]*+\])*+ \]                  # [the guide]
    (?: \((?:[^()]|\([^()]*+\))*+\) | \[[^\[\]]*+\] )?   # and then (guide.md) or [guide]
    | <a\ [^<>]*+>[^<>]*+</a> | https?://[!-~]*[\w/]
    """,
    re.VERBOSE | re.ASCII,
)
_CODE = lazy_regex(r"`[^`]*+`")
_NOT_OWN = lazy_regex(rf"<[^<>]*+>|\{{[^{{}}]*+\}}|{QUOTED}|[(（][^()（）]*+[)）]")
_GAP = lazy_regex("[\0\1]")
_SENTENCE = lazy_regex(r"(?:[^.!?。！？|：]|[.!?](?=[!-~]))++[.!?。！？：]?")  # the dot of a.md ends none
_SMALL_WORDS = lazy_regex(r"[a-z],? ++[a-z]")
_PLAIN_WORD = lazy_regex(r"(?<![^\s\0\1])[^\W\d_]{2,}+(?=[,.:;!?。]?(?:[\s\0\1]|$))")
_TRIED = 100  # sentences of one block


def left_sentence(source: Block, target: Block, languages: Languages) -> str:
    """The first such sentence of the target, or an empty string."""
    ours, theirs = languages
    if not re.search(ours.script, target.text) or target.kind not in (*PROSE, Kind.ROW):
        return ""
    if ours.latin and "[" not in target.source and not target.links and not _SMALL_WORDS.search(target.text):
        return ""
    original = ""
    for sentence in _SENTENCE.findall(_masked(target))[:_TRIED]:
        is_cell = target.kind is Kind.ROW and not sentence.endswith((".", "。"))
        if is_cell or not _is_in(ours, sentence, theirs):
            continue
        original = original or _masked(source)
        if all(run.strip(" .:!?,。：") in original for run in _GAP.split(sentence)):
            return " ".join(_GAP.sub(" … ", sentence).split())
    return ""


def _masked(block: Block) -> str:
    """Its Markdown, with a NUL for each link, and U+0001 for whatever else is not its own words."""
    text = _LINK.sub("\0", _CODE.sub("\1", block.source))
    return " ".join(_NOT_OWN.sub("\1", text).replace("*", "").split())


def _is_in(language: Language, sentence: str, other: Language) -> bool:
    """Whether the words are prose of the language, and not a name or a term that the other writes so too."""
    is_shared = shares_script(language, other)
    if not language.latin:
        is_long = len(re.findall(language.script, sentence)) >= HAN_IN_SENTENCE - ("\0" in sentence)
        return is_long and (not is_shared or measure_lead(sentence, language, other) > 0)
    if not is_shared and re.search(other.script, sentence):
        return False
    words = _PLAIN_WORD.findall(sentence)
    small = [word for word in words if word.islower()]
    is_clause = len(small) >= 2 and not language.common_words.isdisjoint(map(str.lower, words))
    # "See [the guide](guide.md)." has one word.
    points = "\0" in sentence and sentence.endswith(".") and bool(small or (words and words[0].istitle()))
    return (is_clause or points) and (not is_shared or measure_lead(sentence, language, other) >= 0)
