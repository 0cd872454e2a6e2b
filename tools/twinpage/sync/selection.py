"""Choose, without parsing any, the earlier versions of a pair that can change a verdict.

A block needs no history if its source never changed, or if its target has words of its own that it lacked
just before the source last changed. For any other, the version in which the target got its words tells the
rest. Where those words may be another block's, so does the one before the source's last change.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from twinpage.markdown.blocks import Kind
from twinpage.markdown.elements.tables import cells_of
from twinpage.sync import weights
from twinpage.sync.align import Group
from twinpage.sync.content import WORDLESS_MARKUP, letters_in, words_in
from twinpage.sync.earlier_texts import (
    EarlierTexts,
    Normalizer,
    SoughtLine,
    drop_case_and_spaces,
    keep_everything,
    keep_only_letters,
)
from twinpage.sync.verdicts import Blocks, fingerprints


class _LastChange(NamedTuple):
    group: Group
    before: int
    """The last version before the group's source last changed."""


def select_versions(
    source: EarlierTexts, target: EarlierTexts, groups: Iterable[Group], is_exact: bool
) -> set[int]:
    """Return the versions that can show that the target of one of these groups is behind its source.

    With `is_exact`, a change of case, spacing or punctuation is looked for too.
    """
    groups = [group for group in groups if fingerprints(group.source) != fingerprints(group.target)]
    selected = set()
    target_blocks = list(chain.from_iterable(group.target for group in groups))
    if (version := target.find_last_with_swapped_steps(target_blocks)) is not None:
        selected.add(version)
    for group in groups:
        if len(group.target) > len(group.source):
            selected.update(_select_for_lost_source(group, source, target))
    if is_exact:
        return selected | _select_for_any_change(groups, source, target)
    return selected | _select_for_rewordings(groups, source, target)


def _select_for_lost_source(group: Group, source: EarlierTexts, target: EarlierTexts) -> Iterator[int]:
    """Yield the version in which each target block was written, when it may still have had a source."""
    for block in group.target:
        since = target.find_first_with(target.as_written([block]))
        # A setting is copied as it is, so one that the source lacked then was always the target's own.
        if not block.setting or source.has_text(target.lines_of(block)[0], since):
            yield since


def _select_for_any_change(groups: Sequence[Group], source: EarlierTexts, target: EarlierTexts) -> set[int]:
    selected = set()
    for change in _find_last_changes(source, groups, keep_everything):
        if versions := _select_around(change, source, target):
            selected |= {change.before, *versions}
    return selected


def _select_for_rewordings(groups: Sequence[Group], source: EarlierTexts, target: EarlierTexts) -> set[int]:
    selected = set()
    changes = _find_last_changes(source, groups, drop_case_and_spaces)
    latest = max((change.before for change in changes), default=0)
    retyped = []
    for change in changes:
        # Words that are newer than the page's last change are newer than the block's, and found sooner.
        if change.before < latest and _is_reworded_since(change.group, target, latest):
            continue
        versions = _select_around(change, source, target)
        if not versions:
            continue
        if target.has_blocks(change.group.target, change.before):
            selected |= versions
        else:
            retyped.append(change.group)
    # A target that was retyped since has answered any change that was not to a word, such as a link's.
    for change in _find_last_changes(source, retyped, keep_only_letters):
        if _is_target_shorter(change.group) or not source.was_inserted(change.group.source, change.before):
            selected |= _select_around(change, source, target)
    return selected


def _find_last_changes(
    source: EarlierTexts, groups: Sequence[Group], normalize: Normalizer
) -> list[_LastChange]:
    """Return the last change of each group whose source has ever changed."""
    blocks = list(chain.from_iterable(group.source for group in groups))
    last_without = source.find_last_without(blocks, normalize)
    changes = []
    for group in groups:
        if versions := [last_without[block.start] for block in group.source if block.start in last_without]:
            changes.append(_LastChange(group, max(versions)))
    return changes


def _select_around(change: _LastChange, source: EarlierTexts, target: EarlierTexts) -> set[int]:
    """Return the versions that tell whether the target answered a change. None do if its words are newer."""
    group, before = change
    selected = {before} if _is_target_shorter(group) else set()
    by_cell = (
        _is_row(group.source) and _is_row(group.target) and not source.was_inserted(group.source, before)
    )
    for lines in _find_own_words(group, target, by_cell):
        if not target.has_lines(lines, before):
            continue
        since = target.find_first_with(lines, before)
        selected.add(since)
        is_telling = not by_cell and _count_letters(lines) >= weights.TELLING_LETTERS
        if not (is_telling or target.has_blocks(group.target, since)):  # the words may be another block's
            selected.add(before)
    return selected


def _is_reworded_since(group: Group, target: EarlierTexts, version: int) -> bool:
    if _is_target_shorter(group) or target.has_blocks(group.target, version):
        return False
    own_words = _find_own_words(group, target, by_cell=_is_row(group.target))
    return not any(target.has_lines(lines, version) for lines in own_words)


def _find_own_words(group: Group, target: EarlierTexts, by_cell: bool) -> list[list[SoughtLine]]:
    """Return the target's lines, each with its runs of words that the source does not have.

    They come as one list, or `by_cell` as one list for each cell.
    """
    source_words = _list_words(group.source)
    as_written = target.as_written(group.target)
    parts = []
    if by_cell:
        for cell in cells_of(group.target[0].source):
            parts.append([SoughtLine(as_written[0].written, _find_phrases(cell, source_words))])
    else:
        parts.append([SoughtLine(line, _find_phrases(line, source_words)) for line, _ in as_written])
    if with_own_words := [lines for lines in parts if _count_letters(lines)]:
        return with_own_words
    if source_words == _list_words(group.target):
        return [as_written]  # any edit to it is one that both sides made
    return parts[:1] if group.target else []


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


def _count_letters(lines: Sequence[SoughtLine]) -> int:
    return sum(len("".join(line.phrases or ())) for line in lines)


def _is_target_shorter(group: Group) -> bool:
    """Say whether the target has fewer blocks, so that a source block may have no translation at all."""
    return len(group.target) < len(group.source)


def _is_row(blocks: Blocks) -> bool:
    return len(blocks) == 1 and blocks[0].kind is Kind.ROW
