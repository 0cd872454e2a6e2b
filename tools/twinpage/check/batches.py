"""The second pass of a check: rules that are slow to start see all the pairs at once, after the others."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from twinpage.check.batch_options import BatchOptions
from twinpage.check.case import Case
from twinpage.check.inspection import case_of, reported
from twinpage.check.result import PairResult
from twinpage.check.rule import Batch, BatchOutcome, Rule
from twinpage.check.rules import all_rules
from twinpage.meaning.access import ModelAccess
from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.messages.findings import RuleFinding
from twinpage.project.branch_work import former_pairs
from twinpage.project.pairs import Pair, record_path
from twinpage.project.project import Project
from twinpage.sync.align import Group
from twinpage.sync.comparison import Compare, Comparer, Comparison
from twinpage.sync.verdicts import Verdict, fingerprints


def with_batches(
    project: Project, results: Sequence[PairResult], options: BatchOptions, compare: Compare | None = None
) -> tuple[list[PairResult], bool]:
    """The results with what the batch rules add, and whether all those that are on could run."""
    by_pair = {result.pair: result for result in results}
    read = list(_cases(project, list(by_pair), options, compare)) if _rules_on(project) else []
    cases, comparisons = [case for case, _ in read], {case.pair: each for case, each in read}
    all_ran = True
    for rule in _rules_on(project):
        batch = Batch(project, cases, [by_pair[case.pair].findings for case in cases], options.access)
        outcomes, ran = _run(rule, batch, options.required)
        all_ran &= ran
        for case, outcome in zip(cases, outcomes, strict=True):
            result = by_pair[case.pair]
            findings = [outcome.amended.get(finding, finding) for finding in result.findings]
            findings += rule.report(outcome.violations, case, project.config)
            by_pair[case.pair] = result._replace(
                findings=reported(findings, comparisons[case.pair]), notes=(*result.notes, *outcome.notes)
            )
    return list(by_pair.values()), all_ran


def run_batch_rules_on_pair(
    project: Project, comparison: Comparison, others: Sequence[RuleFinding], *, required: bool = False
) -> tuple[tuple[RuleFinding, ...], list[str]]:
    """The batch rules' findings and notes on one pair, given what the `others` rules found in it."""
    case = case_of(project, comparison)
    findings, notes = run_batch_rules_on_case(project, case, others, required=required) if case else ([], [])
    return reported(findings, comparison), notes


def run_batch_rules_on_case(
    project: Project, case: Case, others: Sequence[RuleFinding] = (), *, required: bool = False
) -> tuple[list[RuleFinding], list[str]]:
    """The same for a case, such as one answer to `translate`. Waivers are the caller's to apply."""
    findings: list[RuleFinding] = []
    notes: list[str] = []
    for rule in _rules_on(project):
        if rule.judges_answers or not case.is_answer:
            [outcome], _ = _run(rule, Batch(project, [case], [others], ModelAccess()), required)
            findings += rule.report(outcome.violations, case, project.config)
            notes += outcome.notes
    return findings, notes


def _rules_on(project: Project) -> list[Rule]:
    return [rule for rule in all_rules().values() if rule.batch and rule.is_on(project.config)]


def _run(rule: Rule, batch: Batch, required: bool) -> tuple[Iterable[BatchOutcome], bool]:
    try:
        return list(rule.check(batch)), True
    except TwinpageError as error:
        if required:
            raise
        note = f"the `{rule.name}` rule did not run: {error.message}; {error.help}"
        return [BatchOutcome(notes=[note])] * len(batch.cases), False


def _cases(
    project: Project, pairs: Sequence[Pair], options: BatchOptions, compare: Compare | None
) -> Iterator[tuple[Case, Comparison]]:
    """Each pair's case, with only the blocks that are to be judged."""
    compare, before = compare or Comparer(project).compare, options.before
    former = former_pairs(before, pairs, options.changes) if before else {}
    compare_before = Comparer(before or project).compare
    for pair in pairs:
        if before and pair in former and _is_same(project, pair, before, former[pair]):
            continue
        comparison = compare(pair)
        if case := case_of(project, comparison):
            earlier = case_of(before, compare_before(former[pair])) if before and pair in former else None
            yield _narrowed(case, earlier), comparison


def _is_same(project: Project, pair: Pair, before: Project, former: Pair) -> bool:
    def contents(view: Project, of: Pair) -> list[bytes | None]:
        return [view.tree.read(path) for path in (of.source, of.target, record_path(of.target))]

    try:
        return contents(project, pair) == contents(before, former)
    except Unreadable:
        return False


def _narrowed(case: Case, earlier: Case | None) -> Case:
    """The case without what it held `earlier` too, and without what the gate's branch left alone."""

    def identity(each: Group | Verdict) -> object:
        state = each.state if isinstance(each, Verdict) else None
        return state, fingerprints(each.source), fingerprints(each.target)

    old = {*map(identity, earlier.groups), *map(identity, earlier.verdicts)} if earlier else set()

    def is_new(each: Group | Verdict) -> bool:
        return identity(each) not in old and case.touches(Group(each.source, each.target))

    return replace(
        case, groups=list(filter(is_new, case.groups)), verdicts=list(filter(is_new, case.verdicts))
    )
