"""Which words of a translated block are still in the source language."""

import re
from itertools import islice
from math import inf
from typing import NamedTuple

from twinpage.check.passages import syntax_of
from twinpage.language import Language, scripts
from twinpage.language.identify import measure_lead, shares_script
from twinpage.markdown.blocks import Block, Kind
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.align import Group
from twinpage.sync.likeness import VERBATIM

_HAN_IN_TITLE = 2  # fewer may be a name or a term
_HAN_IN_PARAGRAPH = 4  # fewer may be a name or a term
_HAN_IN_ROW = 8  # fewer may be a name or a term
_HAN_ELSEWHERE = 5  # fewer may be a name or a term
HAN_IN_SENTENCE = 2  # the same before a full stop or around code, and in an image's text
_HAN_IN_CAPTION = 6  # the same before a full stop or around code, and in an image's text
_COPIED_WORDS = 10  # among other prose, a shorter run of Latin words is likely a message or a title
_LOWER_CASE_SHARE = 0.5  # Latin words are prose, not a name, if this share of them is in lower case
_SIGNS_IN_PROSE = 3  # in one script: the source's lead in a block, and in part of one
_SIGNS_IN_SENTENCE = 2  # in one script: the source's lead in a block, and in part of one
LABEL_WORDS = 5  # up to this many Latin words that make no clause are a label
QUOTED = (
    r"“[^“”]*”|\"[^\"]*\"|「[^「」]*」|『[^『』]*』|《[^《》]*》"
    r"|«[^«»]*»|„[^„“”]*[“”]|‘[^‘’]*’|(?<![A-Za-z])'[^']*'"
)
_TEMPLATE = r"\{[{%][^{}]*[%}]\}|(?<!\w):[a-z_]+:"  # and an emoji's name
_BRACKETED = r"[(（][^()（）]*[)）]"
_LINK_TEXT = r"\[([^\[\]]+)\][(\[]|<a [^<>]*>([^<>]+)"
_EMPHASIS = r"\*([^*]+)\*|(?<!\w)_([^_]+)_(?!\w)"
_CITATION = lazy_regex(r"\[\d+\] ")
_LETTERS = {
    Kind.HEADING: _HAN_IN_TITLE,
    Kind.TITLE: _HAN_IN_TITLE,
    Kind.CODE: _HAN_IN_TITLE,  # a label of a diagram
    Kind.PARAGRAPH: _HAN_IN_PARAGRAPH,
    Kind.ROW: _HAN_IN_ROW,
}
_TRIED = 100  # runs of prose, or links and emphases, that are looked at in one block


class Leftover(NamedTuple):
    group: Group
    block: Block
    words: str
    """Empty if the group is translated."""


def leftover(group: Group, source: Language, target: Language) -> Leftover | None:
    """None for a group that holds nothing to translate."""
    first = group.target[0]
    if first.setting or (first.kind in VERBATIM and not first.words):
        return None
    # Latin labels in a diagram that is otherwise translated are names.
    has_names = (
        first.kind in VERBATIM and source.latin and all(each.words != first.words for each in group.source)
    )
    for block in () if has_names else _readable(group.target):
        is_possible = source.latin or not block.text.isascii()
        words = is_possible and _left_in(block, group.source, source, target)
        if words and not any(each.mark for each in group.source + group.target):
            return Leftover(group, block, words)
    return Leftover(group, first, "")


def _readable(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """The blocks of prose, and as a block of its own each caption in a tag and each label of a diagram."""
    if not syntax_of(blocks):
        return blocks
    labels = (
        block._replace(kind=block.kind if block.kind in VERBATIM else Kind.TITLE, source=words, text=words)
        for block in blocks
        for words in block.words
    )
    return *(block for block in blocks if block.kind not in VERBATIM), *labels


def _left_in(block: Block, originals: tuple[Block, ...], source: Language, target: Language) -> str:
    is_other_script = not shares_script(source, target)
    partly = is_other_script and source.latin and re.search(target.script, block.text)
    if partly and block.text.count(" ") < _COPIED_WORDS:
        return ""
    if not re.search(source.script, block.text) or _CITATION.match(block.text):
        return ""
    originals = _readable(originals)
    if not is_other_script:
        return _left_in_same_script(block, originals, source, target)
    copied = any(each.text == block.text for each in originals)
    if copied and not source.latin and _is_phrase(block, source):
        return block.text
    text = _own_words(block)
    is_unmixed = not partly and (source.latin or copied or not re.search(target.script, text))
    if is_unmixed and _is_wholly_in(source, block, text) and not any(target.find_clauses(text)):
        return block.text
    for run in _clauses(block, text, source, target):
        if not source.latin or _is_copied_sentence(run, originals):
            return run
    return ""


def _left_in_same_script(
    block: Block, originals: tuple[Block, ...], source: Language, target: Language
) -> str:
    """The letters prove nothing here, so the text must be a copy, or show signs of the source language."""
    copied = any(each.text == block.text for each in originals)
    if not copied and source.spaced and source.common_words.isdisjoint(block.text.split()):
        return ""
    text = _own_words(block)
    if measure_lead(text, source, target) >= _signs_needed(text, source, target, copied) and _is_wholly_in(
        source, block, text
    ):
        return block.text
    for run in _clauses(block, text, source, target):
        for sentence in re.split(source.sentence_end, run)[:_TRIED]:
            is_long = not source.spaced or _is_copied_sentence(sentence, originals)
            if is_long and measure_lead(sentence, source, target) >= _SIGNS_IN_SENTENCE:
                return sentence
    return ""


def _signs_needed(text: str, source: Language, target: Language, copied: bool) -> float:
    """By how many signs the source language must lead in a whole block."""
    if not copied:
        return _SIGNS_IN_PROSE if target.common_words or not target.spaced else inf
    if source.spaced and not source.common_words and len(text.split()) > LABEL_WORDS:
        return -_SIGNS_IN_SENTENCE  # it shows no signs, and may share a word with the target by chance
    # Related languages may say a short thing in the same words. English has no such relative.
    return 0 if source.tag.language == "en" else 1


def _own_words(block: Block) -> str:
    """The block's text, less what it quotes, brackets or links."""
    text = _without(_LINK_TEXT, block.source, block.text)
    return re.sub(f"{QUOTED}|{_TEMPLATE}|(?<=.){_BRACKETED}", "\0", text)


def _clauses(block: Block, text: str, source: Language, target: Language) -> list[str]:
    """The runs of the source language that are neither emphasised nor brought in as an example."""
    text = _without(_EMPHASIS, block.source, text)
    example = f"(?:{target.example or ': '})$"
    return [
        run
        for run in islice(source.find_clauses(text), _TRIED)
        if not re.search(example, text[: text.find(run)][-20:])
    ]


def _is_copied_sentence(run: str, originals: tuple[Block, ...]) -> bool:
    return len(run.split()) >= _COPIED_WORDS and any(run in each.text for each in originals)


def _is_phrase(block: Block, language: Language) -> bool:
    """A paragraph that is no clause, but no bare name either: a caption, or words around code."""
    if block.kind is not Kind.PARAGRAPH:
        return False
    if block.source.startswith("!["):
        return _letters(block.text, language) >= _HAN_IN_CAPTION
    text = re.sub(f"{QUOTED}|{_BRACKETED}", "", _without(_LINK_TEXT, block.source, block.text))
    return bool(block.code or block.links) and _letters(text, language) >= HAN_IN_SENTENCE


def _is_wholly_in(language: Language, block: Block, text: str) -> bool:
    """A block with nothing else in it needs less to count as prose than a run among other words."""
    is_summary = block.kind is Kind.META and block.label.endswith("description")
    ends_a_sentence = is_summary or text.rstrip().endswith(tuple(".:!?。：！？"))
    if language.latin:
        words = re.findall(rf"{language.script}(?:{language.script}|[0-9_'’./-])*", text)
        if is_summary and not language.common_words.isdisjoint(words):
            return True
        small = sum(word.islower() and word.rstrip(".").replace("-", "").isalpha() for word in words)
        enough = 1 if ends_a_sentence else 2 if block.kind in (Kind.PARAGRAPH, Kind.CODE) else len(words) + 1
        return (len(words) > 1 and small >= max(enough, len(words) * _LOWER_CASE_SHARE)) or any(
            language.find_clauses(text)
        )
    names = re.findall(r"[A-Za-z][\w'’./-]*", text, re.ASCII)
    enough = HAN_IN_SENTENCE if ends_a_sentence else _LETTERS.get(block.kind, _HAN_ELSEWHERE)
    return _letters(text, language) >= max(enough, len(names)) and text.strip().lower() not in language.labels


def _letters(text: str, language: Language) -> float:
    """How many Han characters would say as much as the text's letters of this language."""
    return round(scripts.size("".join(re.findall(language.script, text))) / scripts.size("字"), 1)


def _without(pattern: str, markdown: str, text: str) -> str:
    """The text, less the parts that `pattern` picks out of its Markdown."""
    for match in islice(re.finditer(pattern, markdown), _TRIED):
        text = text.replace(" ".join((match[1] or match[2]).strip("*_").split()) or "\0", "\0", 1)
    return text
