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

from twinpage.check.case import Case
from twinpage.check.passages import format_mark, report_fault, shorten, sides_of
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.untranslated.habits import UntranslatedHabits
from twinpage.check.rules.untranslated.kinds import UntranslatedKinds
from twinpage.check.rules.untranslated.leftovers import Leftover, leftover
from twinpage.check.rules.untranslated.sentences import left_sentence
from twinpage.markdown.blocks import KEEP, Block
from twinpage.messages.findings import command

_FEW = 2  # so few blocks are reported one by one


@Rule("error", kinds=UntranslatedKinds, waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    source, target = case.pair.languages
    if source.tag.language == target.tag.language and source.writing == target.writing:
        return
    habits = UntranslatedHabits(case)
    reported: set[Block] = set()
    judged = [leftover(group, source, target) for group in case.groups if group.target and group.sure]
    for part, first, extent in _parts(case, [each for each in judged if each]):
        reported.update(block for each in part for block in each.group.target)
        yield _finding(case, part, extent, habits.kind_of(part, first))
    for original, block in case.prose if case.is_by_machine else ():
        if block not in reported and (sentence := left_sentence(original, block, case.pair.languages)):
            fault = report_fault(case, original, block, "still has a sentence of the {source}", sentence)
            yield fault._replace(help=_help(case), kind=UntranslatedKinds.PROSE)


def _parts(case: Case, judged: list[Leftover]) -> Iterator[tuple[list[Leftover], Leftover, str]]:
    """The leftovers of each finding, the first of their stretch, and how far they reach."""
    left = [each for each in judged if each.words]
    if len(left) > _FEW * 2 and len(left) * 2 > len(judged) and not case.is_by_machine:
        yield left, left[0], f", in {len(left)} of this page's {len(judged)} blocks"
        return
    for is_left, stretch in groupby(judged, key=lambda each: bool(each.words)):
        run = list(stretch) if is_left else []
        for part in [run] if len(run) > _FEW else [[each] for each in run]:
            yield part, run[0], f", in this block and the next {len(part) - 1}" if len(part) > 1 else ""


def _finding(case: Case, run: list[Leftover], extent: str, kind: UntranslatedKinds) -> Violation:
    first, _, words = run[0]
    source, target = sides_of(case, first)
    return Violation(
        f"the {target.language.name} still has {source.language.name} text{extent}: “{shorten(words, 40)}”",
        target.find(words[:40], "" if words[:40] in target.markdown else re.escape(words[:6])),
        source.find(words[:40]) if first.source else None,
        [block for each in run for block in (*each.group.source, *each.group.target)],
        words,
        _help(case),
        kind,
    )


def _help(case: Case) -> str:
    pair = case.pair
    mark = format_mark(KEEP, pair.target)
    if pair.mode.owns_target:
        redo = command("translate --force", pair.name)
        return f"run `{redo}`; if it is meant to stay, first put `{mark}` above it in the source"
    waive = f"{command('accept', pair.name)} --waive untranslated"
    return f"translate it; if it is meant to stay, put `{mark}` above it, or run `{waive}`"
