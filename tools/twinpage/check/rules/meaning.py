"""Finds a sentence that contradicts its source, has nothing to do with it, or says more or less.

It needs a [local model](meaning.md), so it is off until `check --meaning` or `[rules]` turns it on.

## Why it is bad

A lost "not" or a paragraph pasted in the wrong place reads well, keeps every number and link, and sends
the reader the wrong way.

## Example

```markdown
缓存默认关闭。
```

```markdown
The cache is on by default.
```
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from twinpage.check.case import Case
from twinpage.check.passages import Side, shorten, sides_of
from twinpage.check.rule import Batch, BatchOutcome, Rule, Violation
from twinpage.check.rules import all_rules
from twinpage.meaning.judging import DOUBTS, GroupText, Opinion
from twinpage.meaning.opinions import collect_opinions, is_known_language, opinion_key
from twinpage.meaning.passages import extract_passages, find_in_markdown
from twinpage.messages.findings import Place, RuleFinding
from twinpage.sync.align import Group
from twinpage.sync.verdicts import fingerprints

_VERBS = {
    "contradicts": "contradicts",
    "unrelated": "seems unrelated to",
    "adds": "seems to say more than",
    "omits": "seems to leave out part of",
}
_QUOTED = 160  # characters of a clause that an engine is shown


class Task(NamedTuple):
    """One group for the model to read."""

    group: Group
    key: str
    text: GroupText
    stale: RuleFinding | None
    """The finding that the opinion is for, if the group is stale."""


@Rule("off", settings=("meaning",), waivable=True, judges_answers=True, batch=True)
def check(batch: Batch) -> Iterator[BatchOutcome]:
    skipped = [_skipped_languages(case) for case in batch.cases]
    tasks = [
        [] if notes else list(_tasks(case, findings))
        for case, findings, notes in zip(batch.cases, batch.findings, skipped, strict=True)
    ]
    found = collect_opinions(
        batch.project, {task.key: task.text for each in tasks for task in each}, batch.access
    )
    for case, findings, notes, own in zip(batch.cases, batch.findings, skipped, tasks, strict=True):
        doubted = [task for task in own if not task.stale and found[task.key].kind in DOUBTS]
        violations = [_violation(case, task.group, found[task.key]) for task in doubted]
        yield BatchOutcome(violations, notes, {} if notes else _sorted_debt(case, findings, own, found))


def _skipped_languages(case: Case) -> list[str]:
    return [
        f"the `meaning` rule skipped {language.name}, which its model was not trained on; "
        "to try it all the same, list your languages as `languages` under [meaning]"
        for language in case.pair.languages
        if not is_known_language(language, case.config.meaning)
    ]


def _tasks(case: Case, findings: Sequence[RuleFinding]) -> Iterator[Task]:
    spoken_for = {name for finding in findings for name in finding.blocks}
    free = [group for group in case.matched if spoken_for.isdisjoint(_names(group))]
    stale = [(group, each) for group, each in _stale(case, findings) if group.source and group.target]
    languages = case.pair.languages
    for group, finding in (*((group, None) for group in free), *stale):
        if found := extract_passages(group.source, group.target, languages):
            key = opinion_key(group.source, group.target, languages)
            yield Task(group, key, GroupText(tuple(found), languages), finding)


def _names(group: Group) -> tuple[str, ...]:
    return fingerprints((*group.source, *group.target))


def _stale(case: Case, findings: Sequence[RuleFinding]) -> Iterator[tuple[Group, RuleFinding]]:
    """The `stale` findings, each with its blocks. One that only moved says what it said before."""
    groups = (Group(each.source, each.target) for each in case.verdicts if each.state != "moved")
    by_names = {_names(group): group for group in groups}
    for finding in findings:
        if finding.rule == "stale" and finding.blocks in by_names:
            yield by_names[finding.blocks], finding


def _sorted_debt(
    case: Case, findings: Sequence[RuleFinding], tasks: Sequence[Task], found: Mapping[str, Opinion]
) -> dict[RuleFinding, RuleFinding]:
    """Each `stale` finding, with whether the translation still seems to hold, where that can be told."""
    read = {task.stale: found[task.key] for task in tasks}
    amended = {}
    for group, finding in _stale(case, findings):
        if not (group.source and group.target):
            amended[finding] = replace(finding, holds=False)  # its message says so already
        elif _breaks_a_rule(case, group) or (finding in read and read[finding].kind != "same"):
            message = f"{finding.message}; the two no longer seem to say the same"
            amended[finding] = replace(finding, message=message, holds=False)
        elif finding in read:
            message = f"{finding.message}; the translation still seems to hold"
            amended[finding] = replace(finding, message=message, holds=True)
    return amended


def _breaks_a_rule(case: Case, group: Group) -> bool:
    """A changed number, link or piece of code is beneath the model's notice, but not the other rules'."""
    source, target = replace(case.source, blocks=group.source), replace(case.target, blocks=group.target)
    alone = replace(case, source=source, target=target, groups=[group], verdicts=(), is_answer=True)
    rules = (rule for rule in all_rules().values() if rule.judges_answers and rule.is_on(case.config))
    return any(rule.findings(alone, case.config) for rule in rules)


def _violation(case: Case, group: Group, opinion: Opinion) -> Violation:
    source, target = sides_of(case, group)
    here, there = f"the {source.language.name}", f"the {target.language.name}"
    if case.is_answer:  # an engine is told the message alone
        here += f' "{shorten(opinion.source, _QUOTED)}"'
        there += f' "{shorten(opinion.target, _QUOTED)}"'
    places = _place(target, opinion.target), _place(source, opinion.source)
    message, blocks = f"{there} {_VERBS[opinion.kind]} {here}", (*group.source, *group.target)
    # The rule may be on by a flag alone, and then `translate` needs that flag too.
    remedy = check.remedy(case.pair).replace("translate --force", "translate --force --meaning", 1)
    return Violation(message, *places, blocks, help=remedy)


def _place(side: Side, clause: str) -> Place:
    """Where a clause stands. Of one that wraps, the longest line is marked."""
    return side.find(max(map(str.strip, find_in_markdown(clause, side.markdown).split("\n")), key=len))
