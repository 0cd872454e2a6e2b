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
_LONGEST_QUOTE = 160  # characters of a clause that an engine is shown


class _Question(NamedTuple):
    """One group for the model to read."""

    group: Group
    key: str
    text: GroupText
    stale_finding: RuleFinding | None
    """The finding that the opinion is for, if the group is stale."""


@Rule("off", settings=("meaning",), waivable=True, judges_answers=True, batch=True)
def check(batch: Batch) -> Iterator[BatchOutcome]:
    """Ask the model about all pairs at once, and yield an outcome for each.

    Blocks that another rule reports are skipped. Of each stale block, the outcome says whether its
    translation still seems to hold.
    """
    questions_by_case = []
    texts = {}
    for case, findings in zip(batch.cases, batch.findings, strict=True):
        questions = [] if _describe_unknown_languages(case) else _build_questions(case, findings)
        questions_by_case.append(questions)
        texts.update({question.key: question.text for question in questions})
    opinions = collect_opinions(batch.project, texts, batch.access)
    for case, findings, questions in zip(batch.cases, batch.findings, questions_by_case, strict=True):
        yield _build_outcome(case, findings, questions, opinions)


def _describe_unknown_languages(case: Case) -> list[str]:
    notes = []
    for language in case.pair.languages:
        if not is_known_language(language, case.config.meaning):
            notes.append(
                f"the `meaning` rule skipped {language.name}, which its model was not trained on; "
                "to try it all the same, list your languages as `languages` under [meaning]"
            )
    return notes


def _build_questions(case: Case, findings: Sequence[RuleFinding]) -> list[_Question]:
    reported: set[str] = set()
    for finding in findings:
        reported.update(finding.blocks)
    groups: list[tuple[Group, RuleFinding | None]] = []
    groups += [(group, None) for group in case.matched if reported.isdisjoint(_fingerprints_of(group))]
    groups += _find_stale_groups(case, findings)

    languages = case.pair.languages
    questions = []
    for group, stale_finding in groups:
        if (
            group.source
            and group.target
            and (passages := extract_passages(group.source, group.target, languages))
        ):
            key = opinion_key(group.source, group.target, languages)
            questions.append(_Question(group, key, GroupText(tuple(passages), languages), stale_finding))
    return questions


def _find_stale_groups(case: Case, findings: Sequence[RuleFinding]) -> Iterator[tuple[Group, RuleFinding]]:
    """Yield each `stale` finding with its blocks. One that only moved says what it said before."""
    groups_by_fingerprints = {}
    for verdict in case.verdicts:
        if verdict.state != "moved":
            group = Group(verdict.source, verdict.target)
            groups_by_fingerprints[_fingerprints_of(group)] = group
    for finding in findings:
        if finding.rule == "stale" and finding.blocks in groups_by_fingerprints:
            yield groups_by_fingerprints[finding.blocks], finding


def _fingerprints_of(group: Group) -> tuple[str, ...]:
    return fingerprints((*group.source, *group.target))


def _build_outcome(
    case: Case, findings: Sequence[RuleFinding], questions: list[_Question], opinions: Mapping[str, Opinion]
) -> BatchOutcome:
    if notes := _describe_unknown_languages(case):
        return BatchOutcome([], notes, {})
    violations = []
    stale_opinions = {}
    for question in questions:
        opinion = opinions[question.key]
        if question.stale_finding:
            stale_opinions[question.stale_finding] = opinion
        elif opinion.kind in DOUBTS:
            violations.append(_report(case, question.group, opinion))
    amended = {}
    for group, finding in _find_stale_groups(case, findings):
        if amendment := _amend_stale_finding(case, group, finding, stale_opinions.get(finding)):
            amended[finding] = amendment
    return BatchOutcome(violations, [], amended)


def _amend_stale_finding(
    case: Case, group: Group, finding: RuleFinding, opinion: Opinion | None
) -> RuleFinding | None:
    """Add to a `stale` finding whether the translation still seems to hold. None if that cannot be told."""
    if not (group.source and group.target):
        return replace(finding, holds=False)  # its message says so already
    if _breaks_other_rule(case, group) or (opinion is not None and opinion.kind != "same"):
        return replace(
            finding, message=f"{finding.message}; the two no longer seem to say the same", holds=False
        )
    if opinion is None:
        return None
    return replace(finding, message=f"{finding.message}; the translation still seems to hold", holds=True)


def _breaks_other_rule(case: Case, group: Group) -> bool:
    """Judge a group as an answer. The model misses a changed number, link or span, which other rules see."""
    as_answer = replace(
        case,
        source=replace(case.source, blocks=group.source),
        target=replace(case.target, blocks=group.target),
        groups=[group],
        verdicts=(),
        is_answer=True,
    )
    rules = [rule for rule in all_rules().values() if rule.judges_answers and rule.is_on(case.config)]
    return any(rule.findings(as_answer, case.config) for rule in rules)


def _report(case: Case, group: Group, opinion: Opinion) -> Violation:
    source, target = sides_of(case, group)
    source_name = f"the {source.language.name}"
    target_name = f"the {target.language.name}"
    if case.is_answer:  # an engine is told the message alone
        source_name += f' "{shorten(opinion.source, _LONGEST_QUOTE)}"'
        target_name += f' "{shorten(opinion.target, _LONGEST_QUOTE)}"'
    return Violation(
        f"{target_name} {_VERBS[opinion.kind]} {source_name}",
        at=_locate(opinion.target, target),
        related=_locate(opinion.source, source),
        blocks=(*group.source, *group.target),
        # The rule may be on by a flag alone, and then `translate` needs that flag too.
        help=check.remedy(case.pair).replace("translate --force", "translate --force --meaning", 1),
    )


def _locate(clause: str, side: Side) -> Place:
    """Return the place of a clause. Of one that wraps, the longest line is marked."""
    lines = find_in_markdown(clause, side.markdown).split("\n")
    return side.find(max(map(str.strip, lines), key=len))
