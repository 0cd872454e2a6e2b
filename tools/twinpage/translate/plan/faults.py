"""Find the blocks that are in sync, and must be translated again because a rule finds fault with them."""

from twinpage.check.batches import run_batch_rules_on_pair
from twinpage.check.inspection import inspect
from twinpage.check.rules import all_rules
from twinpage.markdown.blocks import LOCAL
from twinpage.messages.findings import command
from twinpage.project.project import Project
from twinpage.sync.comparison import Comparison
from twinpage.sync.verdicts import fingerprints
from twinpage.translate.outcome import Problem, Translation


def find_blocks_to_redo(
    project: Project, comparison: Comparison, outcome: Translation, *, force: bool
) -> set[str]:
    """Return the fingerprints of the blocks to translate again.

    In a generated page, `--force` redoes every block that has a finding. Without it, only those are redone
    whose translation is absent, and `outcome` gets a warning for each other error. What people wrote is
    redone only with `--force` and only for the glossary, and then as an edit of their words.
    """
    is_generated = comparison.pair.mode.owns_target
    if is_generated and force:
        return _find_faulty_blocks(project, comparison, outcome)
    if is_generated:
        return _find_absent_translations(project, comparison, outcome)
    if force:
        return _find_glossary_faults(project, comparison)
    return set()


def _find_faulty_blocks(project: Project, comparison: Comparison, outcome: Translation) -> set[str]:
    findings = inspect(project, comparison).findings
    doubts, notes = run_batch_rules_on_pair(project, comparison, findings)
    outcome.add_notes(comparison.pair, notes)
    faulty: set[str] = set()
    for finding in (*findings, *doubts):
        if all_rules()[finding.rule].judges_answers:
            faulty.update(finding.blocks)
    return faulty


def _find_absent_translations(project: Project, comparison: Comparison, outcome: Translation) -> set[str]:
    without_target: set[str] = set()
    for verdict in comparison.verdicts:
        is_local = any(block.mark == LOCAL for block in verdict.source)
        if verdict.state == "synced" and not verdict.target and not is_local:
            without_target.update(fingerprints(verdict.source))

    absent: set[str] = set()
    for finding in inspect(project, comparison).findings:
        if finding.severity != "error" or not all_rules()[finding.rule].judges_answers:
            continue
        if lacking := without_target.intersection(finding.blocks):
            absent |= lacking
        else:
            message = f"{finding.rule}: {finding.message}"
            help = f"`{command('translate --force', comparison.pair.name)}` translates the block again"
            outcome.warnings.append(Problem(finding.at.path, finding.at.line, message, help))
    return absent


def _find_glossary_faults(project: Project, comparison: Comparison) -> set[str]:
    faulty: set[str] = set()
    for finding in inspect(project, comparison).findings:
        if finding.rule == "glossary":
            faulty.update(finding.blocks)
    return faulty
