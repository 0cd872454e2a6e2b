"""Finds prose of the source language that is left in the target.

## Why it is bad

The page looks translated, and its reader cannot read part of it.

Names, terms and examples are left alone: text in quotation marks, brackets, emphasis, code or a link, text
after "for example", and runs too short to be a clause. So is a block under `<!-- twinpage: keep -->`.
Neighbouring blocks that were all left as they are make one finding. In an answer to `translate` and in a
generated page, a copied sentence counts however short it is, such as "See [the guide](guide.md)."

Two languages with one script are told apart by their common words or by characters that only one of them
writes. Between two regional forms of a language, such as `pt` and `pt-BR`, the rule keeps quiet.

## Example

```markdown
Restart the server. 重启之前请先保存配置。
```
"""

import re
from collections.abc import Iterator
from itertools import groupby

from twinpage.check.case import Case
from twinpage.check.passages import fault_in, shortened, sides, written_mark
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.untranslated.habits import Habits
from twinpage.check.rules.untranslated.kinds import Kinds
from twinpage.check.rules.untranslated.leftovers import Leftover, leftover
from twinpage.check.rules.untranslated.sentences import left_sentence
from twinpage.findings import command
from twinpage.markdown.blocks import KEEP, Block


@Rule("error", kinds=Kinds, waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    source, target = case.pair.languages
    if source.tag.language == target.tag.language and source.writing == target.writing:
        return
    habits = Habits(case)
    reported: set[Block] = set()
    judged = (leftover(group, source, target) for group in case.groups if group.target and group.sure)
    for left, stretch in groupby((each for each in judged if each), key=lambda each: bool(each.words)):
        if left:
            run = list(stretch)
            reported.update(block for each in run for block in each.group.target)
            for part in [run] if len(run) > 2 else [[each] for each in run]:
                yield _finding(case, part, habits.kind_of(part, run[0]))
    for original, block in case.prose if case.is_by_machine else ():
        if block not in reported and (sentence := left_sentence(original, block, case.pair.languages)):
            fault = fault_in(case, original, block, "still has a sentence of the {source}", sentence)
            yield fault._replace(help=_help(case), kind=Kinds.PROSE)


def _finding(case: Case, run: list[Leftover], kind: Kinds) -> Violation:
    first, _, words = run[0]
    source, target = sides(case, first)
    where = f", in this block and the next {len(run) - 1}" if len(run) > 1 else ""
    return Violation(
        f"the {target.language.name} still has {source.language.name} text{where}: “{shortened(words, 40)}”",
        target.find(words[:40], "" if words[:40] in target.markdown else re.escape(words[:6])),
        source.find(words[:40]) if first.source else None,
        [block for each in run for block in (*each.group.source, *each.group.target)],
        words,
        _help(case),
        kind,
    )


def _help(case: Case) -> str:
    pair = case.pair
    mark = written_mark(KEEP, pair.target)
    if pair.mode.owns_target:
        redo = command("translate --force", pair.name)
        return f"run `{redo}`; if it is meant to stay, first put `{mark}` above it in the source"
    waive = f"{command('accept', pair.name)} --waive untranslated"
    return f"translate it; if it is meant to stay, put `{mark}` above it, or run `{waive}`"
