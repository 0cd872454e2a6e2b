"""No branch is its own judge: its pages must pass under the base's settings as well as its own."""

from collections.abc import Sequence
from dataclasses import fields, replace

from twinpage.check.result import PairResult
from twinpage.landing.gate.merge import TrialMerge
from twinpage.project.config.gate import GateSettings, Level
from twinpage.project.discovery import find_pairs
from twinpage.project.pairs import Pair
from twinpage.project.project import Project

_STRICTNESS: list[Level | None] = ["off", "warning", None, "error"]


def stricter_levels(merge: TrialMerge) -> GateSettings:
    """Return, for each step, the stricter of the levels that the base and the branch give it."""
    own, base = merge.after.config.gate, merge.as_configured
    if base is None:
        return own
    levels = {}
    for step in fields(own):
        both = own.level(step.name), base.config.gate.level(step.name)
        levels[step.name] = max(both, key=_STRICTNESS.index)
    if base.config.file is None:  # `init` may have found that the project keeps no changelog
        levels["changelog"] = own.changelog
    return GateSettings(**levels)  # type: ignore[arg-type]


def under_base_settings(merge: TrialMerge) -> TrialMerge | None:
    """Return the same merge as the base's settings see it, or None if they see what the branch's do."""
    base, own = merge.as_configured, merge.after
    if base is None or _judges_alike(base, merge):
        return None
    config = replace(base.config, encodings=own.config.encodings)  # they say what the files are, not how good
    return replace(merge, before=base, after=replace(own, config=config, known_pairs=_pairs(base, merge)))


def stricter_results(own: Sequence[PairResult], under_base: Sequence[PairResult]) -> list[PairResult]:
    """Add to the branch's own results what the base's settings find, or find more serious."""
    by_target = {result.pair.target: result for result in own}
    for result in under_base:
        mine = by_target.get(result.pair.target)
        if mine is None:
            by_target[result.pair.target] = result
            continue
        findings = {(each.rule, each.at, each.blocks, each.subject): each for each in mine.findings}
        for finding in result.findings:
            key = finding.rule, finding.at, finding.blocks, finding.subject
            if key not in findings or (finding.severity, findings[key].severity) == ("error", "warning"):
                findings[key] = finding
                by_target[result.pair.target] = result._replace(findings=tuple(findings.values()))
    return list(by_target.values())


def _judges_alike(base: Project, merge: TrialMerge) -> bool:
    old, new = base.config, merge.after.config
    if (old.rules, old.glossary, old.gate, old.meaning) != (new.rules, new.glossary, new.gate, new.meaning):
        return False
    if old.translate.avoid != new.translate.avoid:
        return False
    return base.pairs is merge.after.pairs or base.layouts == merge.after.layouts


def _pairs(base: Project, merge: TrialMerge) -> list[Pair]:
    """The base's pairs under the names that their files have now, and then the new ones."""
    paths = merge.after.tree.paths
    pairs = []
    for pair in base.pairs:
        source, target = (merge.renamed.get(path, path) for path in (pair.source, pair.target))
        if source in paths or target in paths:
            pairs.append(replace(pair, source=source, target=target))
    known = {path for pair in pairs for path in (pair.source, pair.target)}
    # What was detected on the base says nothing of a page that it did not have.
    candidates = find_pairs(base.config.pairs, paths) if base.config.pairs else merge.after.pairs
    return pairs + [pair for pair in candidates if known.isdisjoint((pair.source, pair.target))]
