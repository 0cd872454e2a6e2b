"""Finds prose of the source language that is left in the target.

Names, quotations, examples and blocks under `<!-- twinpage: keep -->` are left alone. The rule does not run
between regional forms of one language, such as `pt` and `pt-BR`.

## Why it is bad

The page looks translated, and its reader cannot read part of it.

## Example

```markdown
Restart the server. 重启之前请先保存配置。
```
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from twinpage.check.case import Case
from twinpage.check.passages import format_mark, report_fault, shorten, sides_of
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.untranslated.habits import UntranslatedHabits
from twinpage.check.rules.untranslated.kinds import UntranslatedKinds
from twinpage.check.rules.untranslated.leftovers import Leftover, find_leftover, has_text_to_translate
from twinpage.check.rules.untranslated.sentences import find_copied_sentence
from twinpage.markdown.blocks import KEEP, Block
from twinpage.messages.findings import command

_LONGEST_SEPARATE_RUN = 2  # up to this many untranslated blocks in a row are reported one by one
_MANY_BLOCKS = 5  # with this many, a page that is mostly untranslated is one finding
_LONGEST_QUOTE = 40  # characters
_OPENING = 6  # characters by which a quote is found, if markup interrupts it


class _UntranslatedStretch(NamedTuple):
    """The untranslated blocks that make one finding."""

    leftovers: list[Leftover]
    run_start: Leftover
    """The first of the untranslated blocks in a row that these are among."""
    extent: str = ""
    """How far they reach, for the message."""


@Rule("error", kinds=UntranslatedKinds, waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    """Report untranslated blocks and, in a machine's work, each sentence that was copied however short."""
    source, target = case.pair.languages
    if source.tag.language == target.tag.language and source.script_code == target.script_code:
        return
    habits = UntranslatedHabits(case)
    reported: set[Block] = set()
    for stretch in _find_stretches(case):
        for leftover in stretch.leftovers:
            reported.update(leftover.group.target)
        yield _report_stretch(case, stretch, habits.classify(stretch.leftovers, stretch.run_start))
    if case.is_by_machine:
        yield from _check_sentences(case, skipped=reported)


def _find_stretches(case: Case) -> Iterator[_UntranslatedStretch]:
    results: list[Leftover | None] = []
    for group in case.groups:
        if group.sure and group.target and has_text_to_translate(group.target[0]):
            results.append(find_leftover(group, *case.pair.languages))
    leftovers = list(filter(None, results))
    is_mostly_untranslated = len(leftovers) >= _MANY_BLOCKS and len(leftovers) > len(results) / 2
    if is_mostly_untranslated and not case.is_by_machine:
        yield _UntranslatedStretch(
            leftovers, leftovers[0], f", in {len(leftovers)} of this page's {len(results)} blocks"
        )
        return
    for _, neighbours in groupby(results, key=bool):
        run = list(filter(None, neighbours))
        if len(run) > _LONGEST_SEPARATE_RUN:
            yield _UntranslatedStretch(run, run[0], f", in this block and the next {len(run) - 1}")
        else:
            yield from (_UntranslatedStretch([leftover], run[0]) for leftover in run)


def _report_stretch(case: Case, stretch: _UntranslatedStretch, kind: UntranslatedKinds) -> Violation:
    first = stretch.leftovers[0]
    source, target = sides_of(case, first.group)
    mark = first.words[:_LONGEST_QUOTE]
    pattern = "" if mark in target.markdown else re.escape(mark[:_OPENING])
    blocks: list[Block] = []
    for leftover in stretch.leftovers:
        blocks += leftover.group.source + leftover.group.target
    return Violation(
        f"the {target.language.name} still has {source.language.name} text{stretch.extent}: "
        f"“{shorten(first.words, _LONGEST_QUOTE)}”",
        at=target.find(mark, pattern),
        related=source.find(mark) if first.group.source else None,
        blocks=blocks,
        subject=first.words,
        help=_build_help(case),
        kind=kind,
    )


def _check_sentences(case: Case, skipped: set[Block]) -> Iterator[Violation]:
    for source, target in case.prose:
        if target not in skipped and (sentence := find_copied_sentence(source, target, case.pair.languages)):
            violation = report_fault(case, source, target, "still has a sentence of the {source}", sentence)
            yield violation._replace(help=_build_help(case), kind=UntranslatedKinds.PROSE)


def _build_help(case: Case) -> str:
    pair = case.pair
    mark = format_mark(KEEP, pair.target)
    if pair.mode.owns_target:
        redo = command("translate --force", pair.name)
        return f"run `{redo}`; if it is meant to stay, first put `{mark}` above it in the source"
    waive = f"{command('accept', pair.name)} --waive untranslated"
    return f"translate it; if it is meant to stay, put `{mark}` above it, or run `{waive}`"
