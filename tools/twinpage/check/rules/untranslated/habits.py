"""Text that a project keeps in the source language on purpose, as far as its pages show."""

import re
from bisect import bisect_left
from functools import cached_property

from twinpage.check.case import Case
from twinpage.check.evidence import CONVENTION_PAGES
from twinpage.check.peers import longest_line, peers_of
from twinpage.check.rules.untranslated.kinds import UntranslatedKinds
from twinpage.check.rules.untranslated.leftovers import LABEL_WORDS, Leftover
from twinpage.markdown.blocks import Block, Kind
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.verdicts import TARGET

_LABEL_LETTERS = 16  # the longest line that only brings in an example
_COMMIT_SUBJECT = r"\[[\w -]+\]|[a-z]+(?:\([\w /-]+\))?!?: \w.*|.*\(#\d+\)$"
_ERROR_MESSAGE = r"[\w.]+(?:Error|Exception|Warning): "
_CHANGE = lazy_regex(r"/(?:pull|issues|commit|merge_requests)/\w+|(?<![\w&])#\d+\b")
_SENTENCE_END = lazy_regex(r"[a-z]{2}[.!?](?:\s|$)")
_LONGEST_SAMPLE = 12  # blocks
_LOOK_BACK = 4  # blocks between "Output" and the sample, such as the title of its box


class UntranslatedHabits:
    """What one pair, and the other translations into its language, show of the project's habits."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._source = case.pair.source_language

    def kind_of(self, run: list[Leftover], first: Leftover) -> UntranslatedKinds:
        """`first` opens the stretch of neighbouring leftovers that `run` is part of."""
        if self._source.latin and len(run) <= _LONGEST_SAMPLE and self._follows_example(first.block):
            return UntranslatedKinds.LABEL
        rest = [each for each in run if not self._is_customary(each)]
        if not rest:
            return UntranslatedKinds.LABEL
        rest = [each for each in rest if not self._is_widespread(each)]
        if not rest:
            return UntranslatedKinds.USUAL
        return UntranslatedKinds.PROSE if any(map(self._is_prose, rest)) else UntranslatedKinds.PHRASE

    def _is_prose(self, left: Leftover) -> bool:
        """In Latin letters, anything else may be a title, a message or a name that is known as it stands."""
        block = left.block
        if self._source.latin and block.kind is Kind.ITEM and _CHANGE.search(block.source):
            return False
        if self._source.latin and any(link.image for link in block.links):
            return bool(_SENTENCE_END.search(left.words))
        if not self._source.latin or block.kind in (Kind.PARAGRAPH, Kind.META):
            return True
        return block.kind in (Kind.ITEM, Kind.ROW) and bool(_SENTENCE_END.search(left.words))

    def _is_customary(self, left: Leftover) -> bool:
        """Readers of any language are used to some kinds of text in Latin letters."""
        block = left.block
        if not self._source.latin:
            return False
        if block.kind is Kind.CODE:
            return not self._case.is_answer
        is_subject = block.kind is Kind.ITEM and re.match(_COMMIT_SUBJECT, block.text)
        # A page on Markdown shows the same words as code, and then as they are rendered.
        is_demonstrated = _bare(block.source.partition("\n")[0]) in self._code_lines
        is_message = re.match(_ERROR_MESSAGE, block.text)
        return bool(is_subject or is_message) or is_demonstrated or self._is_label(left)

    def _is_label(self, left: Leftover) -> bool:
        """A few words with no article or preposition: "Queue sink connector"."""
        text = left.words.rstrip(": ") if left.block.kind is Kind.ITEM else left.words.rstrip()
        words = text.split()
        is_short = len(words) <= LABEL_WORDS and not text.endswith(tuple(".:!?"))
        return is_short and self._source.common_words.isdisjoint(words)

    def _follows_example(self, block: Block) -> bool:
        """Whether a bare "Output" or "Example:" stands just before it, in either language."""
        blocks = self._case.target.blocks
        position = bisect_left(blocks, block.start, key=lambda each: each.start)
        for each in reversed(blocks[max(0, position - _LOOK_BACK) : position]):
            if each.kind not in (Kind.TITLE, Kind.HTML, Kind.ROW):
                label = each.text.strip().rstrip(":：") + ": "
                examples = "|".join(
                    filter(None, (language.example for language in self._case.pair.languages))
                )
                is_label = each.kind is Kind.PARAGRAPH and len(label) <= _LABEL_LETTERS
                return is_label and bool(examples and re.search(f"(?:{examples})$", label))
        return False

    def _is_widespread(self, left: Leftover) -> bool:
        """Whether enough translations have the block's longest line. An answer is judged alone."""
        if self._case.is_answer:
            return False
        line = longest_line(self._case.target, left.block)
        return len(peers_of(self._case).find_pairs_with(TARGET, line)) >= CONVENTION_PAGES

    @cached_property
    def _code_lines(self) -> set[str]:
        listings = (block.text for block in self._case.target.blocks if block.kind is Kind.CODE)
        return {_bare(line) for text in listings for line in text.split("\n")}


def _bare(line: str) -> str:
    """The line less the marks of a quotation, list item or heading."""
    return line.lstrip(" >#*-").rstrip()
