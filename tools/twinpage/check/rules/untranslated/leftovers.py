"""Find the words of a translated block that are still in the source language.

Where the two languages have different scripts, the letters show it, and what is left to decide is whether the
words are prose or a name. Where they share a script, the text must be a copy of its source, or show more
signs of the source language than of the target's: common words, or characters that only one of them writes.
"""

import re
from math import inf
from typing import NamedTuple

from twinpage.check.passages import syntax_of
from twinpage.check.rules.untranslated.masking import (
    BRACKETED,
    QUOTED,
    extract_own_words,
    find_source_clauses,
    mask_links,
)
from twinpage.language import Language, scripts
from twinpage.language.identify import measure_lead, shares_script
from twinpage.markdown.blocks import Block, Kind
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.align import Group
from twinpage.sync.likeness import VERBATIM

# These were set by the seeded untranslated paragraphs, and by the errors on the published pages.
# In a script other than Latin, text with fewer letters may be a name or a term. They count as Han characters.
_LETTERS_BY_KIND = {
    Kind.HEADING: 2,
    Kind.TITLE: 2,
    Kind.CODE: 2,  # a label of a diagram
    Kind.PARAGRAPH: 4,
    Kind.ROW: 8,
}
_LETTERS_IN_OTHER_KINDS = 5
_LETTERS_IN_CAPTION = 6
LETTERS_IN_SENTENCE = 2  # before a full stop, or around code
# In Latin letters:
LABEL_WORDS = 5  # up to this many words that make no clause are a label
_COPIED_WORDS = 10  # among other prose, a shorter run is likely a message or a title
_LOWER_CASE_SHARE = 0.5  # words are prose, and not a name, if this share of them is in lower case
# In a shared script, by how many signs the source language must lead:
_LEAD_IN_BLOCK = 3
_LEAD_IN_SENTENCE = 2

_MOST_SENTENCES = 100  # that are looked at in one run of prose
_CITATION = lazy_regex(r"\[\d+\] ")


class Leftover(NamedTuple):
    """Words of the source language in a block of the target."""

    group: Group
    block: Block
    words: str


def has_text_to_translate(block: Block) -> bool:
    """Say whether the block has any words for people. A setting has none, nor has a plain listing."""
    return not block.setting and (block.kind not in VERBATIM or bool(block.words))


def find_leftover(group: Group, source: Language, target: Language) -> Leftover | None:
    """Return the first untranslated words in the target's side of a group, unless a mark covers the group."""
    first = group.target[0]
    if first.kind in VERBATIM and source.latin and all(block.words != first.words for block in group.source):
        return None  # Latin labels in a diagram that is otherwise translated are names
    for block in _split_off_captions(group.target):
        if not source.latin and block.text.isascii():
            continue
        words = _find_source_words(block, group.source, source, target)
        if words and not any(member.mark for member in group.source + group.target):
            return Leftover(group, block, words)
    return None


def _split_off_captions(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """Return the blocks of prose, and then a block for each caption in a tag and each label of a diagram."""
    if not syntax_of(blocks):
        return blocks
    prose, captions = [], []
    for block in blocks:
        kind = block.kind
        if kind not in VERBATIM:
            prose.append(block)
            kind = Kind.TITLE
        captions += [block._replace(kind=kind, source=words, text=words) for words in block.words]
    return *prose, *captions


def _find_source_words(block: Block, originals: tuple[Block, ...], source: Language, target: Language) -> str:
    """Return the block's untranslated text, or "". `originals` are the source's blocks that it translates."""
    is_same_script = shares_script(source, target)
    mixes_in_latin = (
        not is_same_script and source.latin and bool(re.search(target.letter_pattern, block.text))
    )
    if mixes_in_latin and block.text.count(" ") < _COPIED_WORDS:
        return ""
    if not re.search(source.letter_pattern, block.text) or _CITATION.match(block.text):
        return ""
    original_texts = [original.text for original in _split_off_captions(originals)]
    if is_same_script:
        return _find_in_same_script(block, original_texts, source, target)

    is_copy = block.text in original_texts
    if is_copy and not source.latin and _is_phrase(block, source):
        return block.text
    text = extract_own_words(block)
    mixes_in_other_script = not (source.latin or is_copy) and bool(re.search(target.letter_pattern, text))
    is_mixed = mixes_in_latin or mixes_in_other_script
    if not is_mixed and _is_prose(block, text, source):
        return block.text
    for clause in find_source_clauses(block, text, source, target):
        if not source.latin or _is_long_copy(clause, original_texts):
            return clause
    return ""


def _find_in_same_script(block: Block, original_texts: list[str], source: Language, target: Language) -> str:
    is_copy = block.text in original_texts
    if not is_copy and source.spaced and source.common_words.isdisjoint(block.text.split()):
        return ""
    text = extract_own_words(block)
    is_in_source_language = measure_lead(text, source, target) >= _required_lead(
        text, source, target, is_copy
    )
    if is_in_source_language and _is_prose(block, text, source):
        return block.text
    for clause in find_source_clauses(block, text, source, target):
        for sentence in re.split(source.sentence_end, clause)[:_MOST_SENTENCES]:
            if source.spaced and not _is_long_copy(sentence, original_texts):
                continue
            if measure_lead(sentence, source, target) >= _LEAD_IN_SENTENCE:
                return sentence
    return ""


def _required_lead(text: str, source: Language, target: Language, is_copy: bool) -> float:
    """Return by how many signs the source language must lead in a whole block."""
    if not is_copy:
        target_shows_signs = target.common_words or not target.spaced
        return _LEAD_IN_BLOCK if target_shows_signs else inf
    source_shows_signs = source.common_words or not source.spaced
    if not source_shows_signs and len(text.split()) > LABEL_WORDS:
        return -_LEAD_IN_SENTENCE  # it may even share a word with the target by chance
    # Related languages may say a short thing in the same words. English has no such relative.
    return 0 if source.tag.language == "en" else 1


def _is_long_copy(text: str, original_texts: list[str]) -> bool:
    return len(text.split()) >= _COPIED_WORDS and any(text in original for original in original_texts)


def _is_phrase(block: Block, language: Language) -> bool:
    """Say whether a paragraph is a caption, or words around code or a link, which no bare name is."""
    if block.kind is not Kind.PARAGRAPH:
        return False
    if block.source.startswith("!["):
        return _count_letters(block.text, language) >= _LETTERS_IN_CAPTION
    if not (block.code or block.links):
        return False
    text = re.sub(f"{QUOTED}|{BRACKETED}", "", mask_links(block))
    return _count_letters(text, language) >= LETTERS_IN_SENTENCE


def _is_prose(block: Block, text: str, language: Language) -> bool:
    """Say whether a block that holds only this language is prose. Among other words, it takes more."""
    is_description = block.kind is Kind.META and block.label.endswith("description")
    is_sentence = is_description or text.rstrip().endswith(tuple(".:!?。：！？"))
    if not language.latin:
        needed = (
            LETTERS_IN_SENTENCE if is_sentence else _LETTERS_BY_KIND.get(block.kind, _LETTERS_IN_OTHER_KINDS)
        )
        latin_names = re.findall(r"[A-Za-z][\w'’./-]*", text, re.ASCII)
        is_name_of_language = text.strip().lower() in language.labels
        return _count_letters(text, language) >= max(needed, len(latin_names)) and not is_name_of_language

    words = re.findall(rf"{language.letter_pattern}(?:{language.letter_pattern}|[0-9_'’./-])*", text)
    if is_description and not language.common_words.isdisjoint(words):
        return True
    if len(words) > 1 and (is_sentence or block.kind in (Kind.PARAGRAPH, Kind.CODE)):
        needed = 1 if is_sentence else 2
        if sum(map(_is_lower_case_word, words)) >= max(needed, len(words) * _LOWER_CASE_SHARE):
            return True
    return any(language.find_clauses(text))


def _is_lower_case_word(word: str) -> bool:
    return word.islower() and word.rstrip(".").replace("-", "").isalpha()


def _count_letters(text: str, language: Language) -> float:
    """Return how many Han characters would say as much as the text's letters of this language."""
    letters = "".join(re.findall(language.letter_pattern, text))
    return round(scripts.size(letters) / scripts.size("字"), 1)
