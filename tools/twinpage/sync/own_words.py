"""Find a translation's *own words*: those that its source does not have too.

In "Set `port` to 8080" for "设置 `port` 为 8080", they are "set" and "to". Names and numbers can be copied
without translating anything, so only new words of its own show that a translation has followed its source.
"""

from collections.abc import Iterable
from itertools import groupby

from twinpage.markdown.elements.tables import cells_of
from twinpage.sync.align import Group
from twinpage.sync.content import WORDLESS_MARKUP, letters_in, words_in
from twinpage.sync.earlier_texts import EarlierTexts, SoughtLine
from twinpage.sync.verdicts import Blocks

Passage = list[SoughtLine]
"""What is translated as a unit, and so is looked for as one: a group's whole target, or one cell of a row."""


def find_own_words(group: Group, target: EarlierTexts, by_cell: bool) -> list[Passage]:
    """Return the passages of a group's target, in the form that `target` can search its past for."""
    source_words = _list_words(group.source)
    as_written = target.as_written(group.target)
    passages = []
    if by_cell:
        for cell in cells_of(group.target[0].source):
            passages.append([SoughtLine(as_written[0].written, _find_phrases(cell, source_words))])
    else:
        passages.append([SoughtLine(line, _find_phrases(line, source_words)) for line, _ in as_written])
    if with_own_words := [passage for passage in passages if count_letters(passage)]:
        return with_own_words
    if source_words == _list_words(group.target):
        return [as_written]  # it is a copy, so any edit to it is one that both sides made
    return passages[:1] if group.target else []  # with no words to look for, it is found in every version


def count_letters(passage: Passage) -> int:
    """Count the letters of a passage's own words."""
    return sum(len("".join(line.phrases or ())) for line in passage)


def _find_phrases(markdown: str, source_words: Iterable[str]) -> list[str]:
    """Return the letters of each run of words that are not the source's."""
    is_in_source = set(source_words).__contains__
    phrases = []
    for piece in WORDLESS_MARKUP.split(markdown):
        for are_in_source, words in groupby(words_in(piece), is_in_source):
            if not are_in_source and (letters := letters_in("".join(words))):
                phrases.append(letters)
    return phrases


def _list_words(blocks: Blocks) -> list[str]:
    words: list[str] = []
    for block in blocks:
        words += words_in(block.source)
    return words
