"""Tell untranslated prose from text that a project keeps in the source language on purpose."""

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

_COMMIT_SUBJECT = lazy_regex(
    r"""
      \[[\w -]+\]                          # [Bug] …
    | [a-z]+ (?:\([\w /-]+\))? !?:\ \w.*   # fix(cli): …
    | .*\(\#\d+\)$                         # … (#123)
    """,
    re.VERBOSE,
)
_ERROR_MESSAGE = lazy_regex(r"[\w.]+(?:Error|Exception|Warning): ")
_CHANGE_REFERENCE = lazy_regex(r"/(?:pull|issues|commit|merge_requests)/\w+|(?<![\w&])#\d+\b")
_SENTENCE_END = lazy_regex(r"[a-z]{2}[.!?](?:\s|$)")
_LONGEST_SAMPLE = 12  # blocks of sample output
_LONGEST_LEAD_IN = 16  # characters of a line that only brings in a sample, such as "Output: "
_LOOK_BACK = 4  # blocks between that line and the sample, such as the title of its box


class UntranslatedHabits:
    """What one pair, and the other translations into its language, show of the project's habits."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._language = case.pair.source_language

    def classify(self, leftovers: list[Leftover], run_start: Leftover) -> UntranslatedKinds:
        """Return the kind of a finding. `run_start` is the first of the untranslated blocks in a row."""
        # Readers of any language are used to some kinds of text in Latin letters.
        if self._language.latin:
            if len(leftovers) <= _LONGEST_SAMPLE and self._follows_lead_in(run_start.block):
                return UntranslatedKinds.LABEL
            leftovers = [leftover for leftover in leftovers if not self._is_customary(leftover)]
            if not leftovers:
                return UntranslatedKinds.LABEL
        leftovers = [leftover for leftover in leftovers if not self._is_widespread(leftover)]
        if not leftovers:
            return UntranslatedKinds.USUAL
        if not self._language.latin or any(map(_is_latin_prose, leftovers)):
            return UntranslatedKinds.PROSE
        return UntranslatedKinds.PHRASE

    def _follows_lead_in(self, block: Block) -> bool:
        """Say whether a bare "Output" or "Example:" stands just before the block, in either language."""
        blocks = self._case.target.blocks
        position = bisect_left(blocks, block.start, key=lambda block: block.start)
        for previous in reversed(blocks[max(0, position - _LOOK_BACK) : position]):
            if previous.kind not in (Kind.TITLE, Kind.HTML, Kind.ROW):
                return self._is_lead_in(previous)
        return False

    def _is_lead_in(self, block: Block) -> bool:
        text = block.text.strip().rstrip(":：") + ": "
        if block.kind is not Kind.PARAGRAPH or len(text) > _LONGEST_LEAD_IN:
            return False
        patterns = [language.example for language in self._case.pair.languages if language.example]
        return any(re.search(f"(?:{pattern})$", text) for pattern in patterns)

    def _is_customary(self, leftover: Leftover) -> bool:
        """Say whether the text is a diagram's label, a commit's subject, an error message or a label."""
        block = leftover.block
        if block.kind is Kind.CODE:
            return not self._case.is_answer
        if block.kind is Kind.ITEM and _COMMIT_SUBJECT.match(block.text):
            return True
        if _ERROR_MESSAGE.match(block.text) or self._is_label(leftover):
            return True
        # A page about Markdown shows the same words as code, and then as they are rendered.
        return _strip_markers(block.source.partition("\n")[0]) in self._code_lines

    def _is_label(self, leftover: Leftover) -> bool:
        """Say whether the text is a few words with no article or preposition: "Queue sink connector"."""
        text = leftover.words.rstrip(": ") if leftover.block.kind is Kind.ITEM else leftover.words.rstrip()
        words = text.split()
        if len(words) > LABEL_WORDS or text.endswith((".", ":", "!", "?")):
            return False
        return self._language.common_words.isdisjoint(words)

    def _is_widespread(self, leftover: Leftover) -> bool:
        """Say whether several translations have the block's longest line. An answer is judged alone."""
        if self._case.is_answer:
            return False
        line = longest_line(self._case.target, leftover.block)
        return len(peers_of(self._case).find_pairs_with(TARGET, line)) >= CONVENTION_PAGES

    @cached_property
    def _code_lines(self) -> set[str]:
        lines: set[str] = set()
        for block in self._case.target.blocks:
            if block.kind is Kind.CODE:
                lines.update(map(_strip_markers, block.text.split("\n")))
        return lines


def _is_latin_prose(leftover: Leftover) -> bool:
    """Say whether text in Latin letters is prose, and not a title, a message or a name."""
    block = leftover.block
    if block.kind is Kind.ITEM and _CHANGE_REFERENCE.search(block.source):
        return False  # an entry of a changelog
    has_sentence = bool(_SENTENCE_END.search(leftover.words))
    if block.kind in (Kind.ITEM, Kind.ROW) or any(link.image for link in block.links):
        return has_sentence
    return block.kind in (Kind.PARAGRAPH, Kind.META)


def _strip_markers(line: str) -> str:
    """Strip the markers of a quotation, a list item or a heading."""
    return line.lstrip(" >#*-").rstrip()
