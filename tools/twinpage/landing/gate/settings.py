"""The settings by which the gate judges a branch.

A branch must not be able to pass by softening the configuration. So its pages are checked under the base's
settings as well as its own, and each step gets the stricter of its two levels.
"""

from collections.abc import Hashable, Sequence
from dataclasses import fields, replace

from twinpage.check.result import PairResult
from twinpage.landing.gate.merge import TrialMerge
from twinpage.landing.steps import GateStep, not_applicable
from twinpage.messages.findings import RuleFinding
from twinpage.project.config.gate import GateSettings, Level
from twinpage.project.discovery import find_pairs
from twinpage.project.pairs import Pair
from twinpage.project.project import Project

_SOFTEST_FIRST: list[Level | None] = ["off", "warning", None, "error"]
"""None is a level that is not set."""


def apply_level(step: GateStep, levels: GateSettings) -> GateStep:
    """Return the step with the status that its level under `[gate]` gives it."""
    level = levels.level(step.name)
    if level == "off":
        return not_applicable(step.name, "turned off under [gate]")
    if level == "warning" and step.status == "blocked":
        return step._replace(status="warning")
    # Only a level that the user has raised turns warnings into blocks. A step that blocks by default has
    # already chosen which of its problems are mere warnings.
    is_raised = level == "error" and GateSettings().level(step.name) != "error"
    if is_raised and step.status == "warning":
        return step._replace(status="blocked")
    return step


def choose_stricter_levels(merge: TrialMerge) -> GateSettings:
    """Return, for each step, the stricter of the levels that the base and the branch give it."""
    branch_levels = merge.after.config.gate
    base = merge.base_as_configured
    if base is None:
        return branch_levels
    levels = {}
    for step in fields(branch_levels):
        branch_level = branch_levels.level(step.name)
        base_level = base.config.gate.level(step.name)
        levels[step.name] = max(branch_level, base_level, key=_SOFTEST_FIRST.index)
    if base.config.file is None:  # `init` may have found that the project keeps no changelog.
        levels["changelog"] = branch_levels.changelog
    return GateSettings(**levels)  # type: ignore[arg-type]


def view_under_base_settings(merge: TrialMerge) -> TrialMerge | None:
    """Return the same merge under the base's settings, or None if they would find nothing else."""
    base = merge.base_as_configured
    if base is None or _has_same_checks(base, merge.after):
        return None
    # The encodings say what the files are, and not how good they must be, so the branch's hold.
    config = replace(base.config, encodings=merge.after.config.encodings)
    after = replace(merge.after, config=config, known_pairs=_find_pairs_as_base_would(base, merge))
    return replace(merge, before=base, after=after)


def combine_results(
    branch_results: Sequence[PairResult], base_results: Sequence[PairResult]
) -> list[PairResult]:
    """Add to the results under the branch's settings what the base's find, or find more serious."""
    by_target = {result.pair.target: result for result in branch_results}
    for base_result in base_results:
        target = base_result.pair.target
        if target in by_target:
            by_target[target] = _combine_findings(by_target[target], base_result)
        else:
            by_target[target] = base_result
    return list(by_target.values())


def _combine_findings(branch_result: PairResult, base_result: PairResult) -> PairResult:
    findings = {_identify(finding): finding for finding in branch_result.findings}
    is_base_stricter = False
    for finding in base_result.findings:
        known = findings.get(_identify(finding))
        if known is None or (finding.severity == "error" and known.severity == "warning"):
            findings[_identify(finding)] = finding
            is_base_stricter = True
    if not is_base_stricter:
        return branch_result
    return base_result._replace(findings=tuple(findings.values()))


def _identify(finding: RuleFinding) -> Hashable:
    """Return what is the same in one finding under any settings."""
    return finding.rule, finding.at, finding.blocks, finding.subject


def _has_same_checks(base: Project, merged: Project) -> bool:
    old, new = base.config, merged.config
    has_same_settings = (
        old.rules == new.rules
        and old.glossary == new.glossary
        and old.gate == new.gate
        and old.meaning == new.meaning
        and old.translate.avoid == new.translate.avoid
    )
    return has_same_settings and (base.pairs is merged.pairs or base.layouts == merged.layouts)


def _find_pairs_as_base_would(base: Project, merge: TrialMerge) -> list[Pair]:
    """Return the base's pairs under the names that their files have now, and then the new pairs."""
    paths = merge.after.tree.paths
    pairs = []
    paired_paths: set[str] = set()
    for pair in base.pairs:
        source = merge.follow_rename(pair.source)
        target = merge.follow_rename(pair.target)
        if source in paths or target in paths:
            pairs.append(replace(pair, source=source, target=target))
            paired_paths.update((source, target))
    # What was detected on the base says nothing of a page that it did not have.
    candidates = find_pairs(base.config.pairs, paths) if base.config.pairs else merge.after.pairs
    return pairs + [pair for pair in candidates if paired_paths.isdisjoint((pair.source, pair.target))]
