"""Choose, without parsing any, the earlier versions of a pair that can change a verdict.

A block needs no history if its source never changed, or if its target has words of its own that it lacked
just before the source last changed. For any other, the version in which the target got its words tells the
rest. Where those words may be another block's, so does the one before the source's last change.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from twinpage.markdown.blocks import Kind
from twinpage.markdown.elements.tables import cells_of
from twinpage.sync.align import Group
from twinpage.sync.content import WORDLESS_MARKUP, letters_in, words_in
from twinpage.sync.earlier_texts import EarlierTexts, SoughtLine, by_words, exactly, loosely
from twinpage.sync.verdicts import Blocks, fingerprints

_TELLING = 8  # fewer letters than this may well be found in another block


def versions_that_matter(
    source: EarlierTexts, target: EarlierTexts, groups: Iterable[Group], is_exact: bool
) -> set[int]:
    """Return the versions that can show that the target of one of these groups is behind its source.

    With `is_exact`, a change of case, spacing or punctuation is looked for too.
    """
    groups = [group for group in groups if fingerprints(group.source) != fingerprints(group.target)]
    kept = target.last_with_other_steps([block for group in groups for block in group.target])
    for group in groups:
        if len(group.target) > len(group.source):
            kept.update(_with_lost_source(group, source, target))
    changes = list(_last_changes(source, groups, exactly if is_exact else loosely))
    latest = max((before for _, before in changes), default=0)
    retyped = []
    for group, before in changes:
        # Words that are newer than the page's last change are newer than the block's, and found sooner.
        if not is_exact and before < latest and _is_reworded_since(group, target, latest):
            continue
        versions = _around_last_change(group, source, target, before)
        if not versions:
            continue
        if is_exact:
            kept |= {before, *versions}
        elif target.has(target.as_written(group.target), before):
            kept |= versions
        else:
            retyped.append(group)  # so it has answered any change that was not to a word, such as a link's
    for group, before in _last_changes(source, retyped, by_words):
        if len(group.source) > len(group.target) or not source.was_inserted(group.source, before):
            kept |= _around_last_change(group, source, target, before)
    return kept


def _is_reworded_since(group: Group, target: EarlierTexts, version: int) -> bool:
    if len(group.source) > len(group.target) or target.has(target.as_written(group.target), version):
        return False
    return not any(target.has(lines, version) for lines in _own_words(group, target, _is_row(group.target)))


def _with_lost_source(group: Group, source: EarlierTexts, target: EarlierTexts) -> Iterator[int]:
    """Yield the version in which each target block was written, when it may still have had a source."""
    for block in group.target:
        since = target.first_with(target.as_written([block]))
        # A setting is copied as it is.
        if not block.setting or source.holds(target.lines_of(block)[0], since):
            yield since


def _last_changes(
    source: EarlierTexts, groups: Sequence[Group], read: Callable[[str], str]
) -> Iterator[tuple[Group, int]]:
    """Yield each group whose source has ever changed, with the last version before that."""
    lacking = source.last_without([block for group in groups for block in group.source], read)
    for group in groups:
        if versions := [lacking[block.start] for block in group.source if block.start in lacking]:
            yield group, max(versions)


def _around_last_change(group: Group, source: EarlierTexts, target: EarlierTexts, before: int) -> set[int]:
    kept = {before} if len(group.source) > len(group.target) else set()
    by_cell = (
        _is_row(group.source) and _is_row(group.target) and not source.was_inserted(group.source, before)
    )
    for lines in _own_words(group, target, by_cell):
        if target.has(lines, before):
            since = target.first_with(lines, before)
            letters = sum(len(phrase) for line in lines for phrase in line.phrases or ())
            is_telling = letters >= _TELLING and not by_cell
            is_this_block = is_telling or target.has(target.as_written(group.target), since)
            kept.update([since] if is_this_block else [since, before])
    return kept


def _own_words(group: Group, target: EarlierTexts, by_cell: bool) -> list[list[SoughtLine]]:
    """Return the target's lines, each with its runs of words that the source does not have.

    They come as one list, or `by_cell` as one list for each cell.
    """
    shared = [word for block in group.source for word in words_in(block.source)]
    written = [line for block in group.target for line in target.lines_of(block)]
    if by_cell:
        parts = [
            [SoughtLine(written[0], _phrases(cell, shared))] for cell in cells_of(group.target[0].source)
        ]
    else:
        parts = [[SoughtLine(line, _phrases(line, shared)) for line in written]]
    if with_words := [lines for lines in parts if any(line.phrases for line in lines)]:
        return with_words
    if shared == [word for block in group.target for word in words_in(block.source)]:
        return [target.as_written(group.target)]  # any edit to it is one that both sides made
    return parts[:1] if group.target else []


def _is_row(blocks: Blocks) -> bool:
    return len(blocks) == 1 and blocks[0].kind is Kind.ROW


def _phrases(markdown: str, shared: Iterable[str]) -> list[str]:
    is_shared = set(shared).__contains__
    phrases = []
    for piece in WORDLESS_MARKUP.split(markdown):
        phrases += [
            letters_in("".join(words))
            for skipped, words in groupby(words_in(piece), is_shared)
            if not skipped
        ]
    return list(filter(None, phrases))
