"""The second pass of a check: rules that are slow to start see all the pairs at once, after the others."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from twinpage.check.batch_options import BatchOptions
from twinpage.check.case import Case
from twinpage.check.inspection import apply_waivers_and_debt, build_case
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


def add_batch_findings(
    project: Project, results: Sequence[PairResult], options: BatchOptions, compare: Compare | None = None
) -> tuple[list[PairResult], bool]:
    """Return the results with what the batch rules add, and whether all those that are on could run."""
    rules = _enabled_batch_rules(project)
    if not rules:
        return list(results), True
    by_pair = {result.pair: result for result in results}
    cases = []
    comparisons = {}
    for case, comparison in _build_cases(project, list(by_pair), options, compare):
        cases.append(case)
        comparisons[case.pair] = comparison
    all_ran = True
    for rule in rules:
        earlier_findings = [by_pair[case.pair].findings for case in cases]
        batch = Batch(project, cases, earlier_findings, options.access)
        outcomes, ran = _run_rule(rule, batch, options.required)
        all_ran &= ran
        for case, outcome in zip(cases, outcomes, strict=True):
            result = by_pair[case.pair]
            findings = [outcome.amended.get(finding, finding) for finding in result.findings]
            findings += rule.report(outcome.violations, case, project.config)
            by_pair[case.pair] = result._replace(
                findings=apply_waivers_and_debt(findings, comparisons[case.pair]),
                notes=(*result.notes, *outcome.notes),
            )
    return list(by_pair.values()), all_ran


def run_batch_rules_on_pair(
    project: Project, comparison: Comparison, others: Sequence[RuleFinding], *, required: bool = False
) -> tuple[tuple[RuleFinding, ...], list[str]]:
    """Return the batch rules' findings and notes on one pair. `others` are the other rules' findings."""
    case = build_case(project, comparison)
    if case is None:
        return (), []
    findings, notes = run_batch_rules_on_case(project, case, others, required=required)
    return apply_waivers_and_debt(findings, comparison), notes


def run_batch_rules_on_case(
    project: Project, case: Case, others: Sequence[RuleFinding] = (), *, required: bool = False
) -> tuple[list[RuleFinding], list[str]]:
    """Return the batch rules' findings and notes on one case, such as an answer to `translate`.

    Waivers are the caller's to apply.
    """
    findings: list[RuleFinding] = []
    notes: list[str] = []
    for rule in _enabled_batch_rules(project):
        if rule.judges_answers or not case.is_answer:
            [outcome], _ = _run_rule(rule, Batch(project, [case], [others], ModelAccess()), required)
            findings += rule.report(outcome.violations, case, project.config)
            notes += outcome.notes
    return findings, notes


def _enabled_batch_rules(project: Project) -> list[Rule]:
    return [rule for rule in all_rules().values() if rule.batch and rule.is_on(project.config)]


def _run_rule(rule: Rule, batch: Batch, required: bool) -> tuple[Iterable[BatchOutcome], bool]:
    """Return an outcome for each case, and whether the rule could run. If not, a note says why."""
    try:
        return list(rule.check(batch)), True
    except TwinpageError as error:
        if required:
            raise
        note = f"the `{rule.name}` rule did not run: {error.message}; {error.help}"
        return [BatchOutcome(notes=[note])] * len(batch.cases), False


def _build_cases(
    project: Project, pairs: Sequence[Pair], options: BatchOptions, compare: Compare | None
) -> Iterator[tuple[Case, Comparison]]:
    """Yield each pair's case, with only the blocks that are to be judged."""
    compare = compare or Comparer(project).compare
    before = options.before or project
    former = former_pairs(before, pairs, options.changes) if options.before else {}
    compare_before = Comparer(before).compare
    for pair in pairs:
        if pair in former and _has_same_files(project, pair, before, former[pair]):
            continue
        comparison = compare(pair)
        if case := build_case(project, comparison):
            earlier = build_case(before, compare_before(former[pair])) if pair in former else None
            yield _keep_new_groups(case, earlier), comparison


def _has_same_files(project: Project, pair: Pair, before: Project, former: Pair) -> bool:
    try:
        return _read_files(project, pair) == _read_files(before, former)
    except Unreadable:
        return False


def _read_files(project: Project, pair: Pair) -> list[bytes | None]:
    return [project.tree.read(path) for path in (pair.source, pair.target, record_path(pair.target))]


def _keep_new_groups(case: Case, earlier: Case | None) -> Case:
    """Return the case without what it held `earlier` too, and without what the gate's branch left alone."""
    old: set[object] = set()
    if earlier:
        old.update(map(_identity, earlier.groups), map(_identity, earlier.verdicts))

    def is_new(group: Group | Verdict) -> bool:
        return _identity(group) not in old and case.touches(Group(group.source, group.target))

    groups = [group for group in case.groups if is_new(group)]
    verdicts = [verdict for verdict in case.verdicts if is_new(verdict)]
    return replace(case, groups=groups, verdicts=verdicts)


def _identity(group: Group | Verdict) -> object:
    state = group.state if isinstance(group, Verdict) else None
    return state, fingerprints(group.source), fingerprints(group.target)
