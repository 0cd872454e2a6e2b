"""Find the lines where two listings differ, apart from what a translator is meant to change."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from twinpage.check.rules.code.comments import (
    FREE_TEXT,
    STRING,
    extract_human_text,
    remove_comments,
    remove_translated_comments,
)
from twinpage.check.rules.code.matching import CodeLine, join_lines, lines_match, normalize_signs, split_lines
from twinpage.check.rules.code.wording import Wording
from twinpage.links.addresses import normalize_code
from twinpage.project.pairs import Pair

_MOST_LINE_PAIRS = 250_000  # past this, all between the common start and end counts as one difference


class Difference(NamedTuple):
    """One place where two listings differ."""

    source_lines: range
    target_lines: range
    """Indexes into each listing's lines. An empty range starts where the lines would stand."""
    source_code: str
    target_code: str
    """Those lines as they were compared, without their comments."""


def diff_listings(source: str, target: str, label: str, wording: Wording, pair: Pair) -> list[Difference]:
    """Return the differences that comments, translated text and language folders do not explain."""
    label = label.lower()
    translated = wording.build_pattern((source, target))
    # Translated text explains most listings that differ, and those never wait for a lexer.
    if not any(_diff(source, target, label, translated, pair)):
        return []
    if wording.needs_words:
        human_text = extract_human_text(source, label), extract_human_text(target, label)
        translated = wording.build_pattern((source, target), human_text)
    source = remove_comments(source, label)
    target = remove_comments(target, label)
    differences = list(_diff(source, target, label, translated, pair))
    # A closing bracket differs because of what opened it, so it is reported only if nothing else is.
    causes = [difference for difference in differences if not _only_closes_brackets(difference)]
    return causes or differences


def _only_closes_brackets(difference: Difference) -> bool:
    return not (difference.source_code + difference.target_code).strip(")]};,\n")


def _diff(source: str, target: str, label: str, translated: str, pair: Pair) -> Iterator[Difference]:
    source, target = remove_translated_comments(source, target, translated)
    source = _normalize_signs_in_text(source, label, translated)
    target = _normalize_signs_in_text(target, label, translated)
    if source.split() == target.split():
        return
    source_lines = split_lines(normalize_code(source, pair))
    target_lines = split_lines(normalize_code(target, pair))
    for source_slice, target_slice in _find_changed_runs(source_lines, target_lines):
        source_run, target_run = source_lines[source_slice], target_lines[target_slice]
        if lines_match(source_run, target_run, label, translated):
            continue
        if len(source_run) == len(target_run) > 1:
            source_run, target_run = _drop_matching_lines(source_run, target_run, label, translated)
        yield Difference(
            source_lines=_find_range(source_run, preceding=source_lines[: source_slice.start]),
            target_lines=_find_range(target_run, preceding=target_lines[: target_slice.start]),
            source_code=join_lines(source_run),
            target_code=join_lines(target_run),
        )


def _normalize_signs_in_text(code: str, label: str, translated: str) -> str:
    """Put plain signs in strings and free text. Elsewhere a curly quote or a wide comma is a fault."""

    def normalize_string(string: re.Match[str]) -> str:
        return string[0] if re.search(translated, string[0]) else normalize_signs(string[0])

    if label in FREE_TEXT:
        # A drawn line is as wide as its table, which changes with the language.
        return re.sub(r"([-=─])\1{2,}", r"\1\1\1", normalize_signs(code))
    return re.sub(STRING, normalize_string, code)


def _find_changed_runs(source: list[CodeLine], target: list[CodeLine]) -> Iterator[tuple[slice, slice]]:
    """Yield each run of the source's lines whose tokens differ, with the target's run that replaces it."""
    start = _count_equal_lines(source, target)
    equal_at_end = _count_equal_lines(source[start:][::-1], target[start:][::-1])
    source_middle = [line.tokens for line in source[start : len(source) - equal_at_end]]
    target_middle = [line.tokens for line in target[start : len(target) - equal_at_end]]
    if len(source_middle) * len(target_middle) > _MOST_LINE_PAIRS:
        yield slice(start, start + len(source_middle)), slice(start, start + len(target_middle))
        return
    matcher = SequenceMatcher(None, source_middle, target_middle)
    for tag, source_from, source_to, target_from, target_to in matcher.get_opcodes():
        if tag != "equal":
            yield slice(start + source_from, start + source_to), slice(start + target_from, start + target_to)


def _count_equal_lines(source: list[CodeLine], target: list[CodeLine]) -> int:
    """Count the lines at the start that have the same tokens."""
    count = 0
    for source_line, target_line in zip(source, target, strict=False):
        if source_line.tokens != target_line.tokens:
            break
        count += 1
    return count


def _drop_matching_lines(
    source: list[CodeLine], target: list[CodeLine], label: str, translated: str
) -> tuple[list[CodeLine], list[CodeLine]]:
    """Compare two runs of the same length line by line, and keep the lines that differ."""
    source_kept, target_kept = [], []
    for source_line, target_line in zip(source, target, strict=True):
        if not lines_match([source_line], [target_line], label, translated):
            source_kept.append(source_line)
            target_kept.append(target_line)
    return source_kept, target_kept


def _find_range(run: Sequence[CodeLine], preceding: Sequence[CodeLine]) -> range:
    if run:
        return range(run[0].number, run[-1].number + 1)
    start = preceding[-1].number + 1 if preceding else 0
    return range(start, start)
