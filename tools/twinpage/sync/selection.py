"""Choose the few earlier versions of a pair that are worth parsing and replaying.

A page may have hundreds of versions, so they are searched as plain text. Each group is asked two questions:
when did its source last change, and since when has its target had today's words?

    version    0     1     2     3     today
    source     A     A     A     B     B
    target     a     b     b     b     b

Here the target's words date from version 1, and the source changed later. Replaying version 1 and then
today's files shows a source that changed alone, so version 1 is chosen. If b had come in version 3 or later,
the target would have followed, and the group would need no version. Nor does a group whose source never
changed.

A change to a source is *answered* once its target has new words of its own (see `own_words.py`).
An extra version only costs time, but a missing one hides a stale block.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from twinpage.markdown.blocks import Kind
from twinpage.sync import weights
from twinpage.sync.align import Group
from twinpage.sync.earlier_texts import (
    EarlierTexts,
    Normalizer,
    drop_case_and_spaces,
    keep_everything,
    keep_only_letters,
)
from twinpage.sync.own_words import count_letters, find_own_words
from twinpage.sync.verdicts import Blocks, fingerprints


class _LastChange(NamedTuple):
    """When a group's source last changed."""

    group: Group
    version_before: int
    """The last version that had an older source."""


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
    """Return the versions to replay where every change to a source counts, however slight."""
    selected = set()
    for change in _find_last_changes(source, groups, keep_everything):
        if versions := _select_if_unanswered(change, source, target):
            selected |= {change.version_before, *versions}
    return selected


def _select_for_rewordings(groups: Sequence[Group], source: EarlierTexts, target: EarlierTexts) -> set[int]:
    """Return the versions to replay where a change of case or spacing does not count.

    Since its source last changed, a target has had one of three fates. With new words, it has answered the
    change. Untouched, it may be behind. Edited but without new words, it needs a second look.
    """
    selected = set()
    need_second_look = []
    changes = _find_last_changes(source, groups, drop_case_and_spaces)
    before_newest_change = max((change.version_before for change in changes), default=0)
    for change in changes:
        group, version_before = change
        # A short cut: words that are newer than the page's newest change are newer than the group's too.
        if version_before < before_newest_change and _is_reworded_since(group, target, before_newest_change):
            continue
        versions = _select_if_unanswered(change, source, target)
        if not versions:
            continue
        is_untouched = target.has_blocks(group.target, version_before)
        if is_untouched:
            selected |= versions
        else:
            need_second_look.append(group)
    return selected | _select_for_changed_words(need_second_look, source, target)


def _select_for_changed_words(
    groups: Sequence[Group], source: EarlierTexts, target: EarlierTexts
) -> set[int]:
    """Return the versions to replay where only a change to the source's words counts.

        version    0                 1                  today
        source     Use [it](a.md)    Shun [it](a.md)    Shun [it](b.md)
        target     请用[它](a.md)    请用[它](a.md)     请用[它](b.md)

    The last change was to the link, and the target followed it without needing a new word. But it never
    answered the rewording in version 1, so version 0 is chosen. Without that rewording, none would be.
    """
    selected = set()
    for change in _find_last_changes(source, groups, keep_only_letters):
        group, version_before = change
        # A source that was inserted has no earlier wording for its target to be stuck at.
        if _is_target_shorter(group) or not source.was_inserted(group.source, version_before):
            selected |= _select_if_unanswered(change, source, target)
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


def _select_if_unanswered(change: _LastChange, source: EarlierTexts, target: EarlierTexts) -> set[int]:
    """Return the versions that show the target to be older than a change, or none if it is surely newer."""
    group, version_before = change
    selected = {version_before} if _is_target_shorter(group) else set()
    are_rows = _is_row(group.source) and _is_row(group.target)
    by_cell = are_rows and not source.was_inserted(group.source, version_before)
    for passage in find_own_words(group, target, by_cell):
        if not target.has_lines(passage, version_before):
            continue
        first_version = target.find_first_with(passage, version_before)
        selected.add(first_version)
        # A cell, or only a few letters, may have been found in another block.
        is_distinctive = not by_cell and count_letters(passage) >= weights.TELLING_LETTERS
        if not (is_distinctive or target.has_blocks(group.target, first_version)):
            selected.add(version_before)
    return selected


def _is_reworded_since(group: Group, target: EarlierTexts, version: int) -> bool:
    """Say whether every passage of the target has words of its own that this version lacked."""
    if _is_target_shorter(group) or target.has_blocks(group.target, version):
        return False
    passages = find_own_words(group, target, by_cell=_is_row(group.target))
    return not any(target.has_lines(passage, version) for passage in passages)


def _is_target_shorter(group: Group) -> bool:
    """Say whether the target has fewer blocks, so that a source block may have no translation at all."""
    return len(group.target) < len(group.source)


def _is_row(blocks: Blocks) -> bool:
    return len(blocks) == 1 and blocks[0].kind is Kind.ROW
