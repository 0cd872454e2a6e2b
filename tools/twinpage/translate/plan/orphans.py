"""Decide what becomes of an orphan: a twin whose source is gone."""

from collections.abc import Sequence
from dataclasses import replace

from twinpage.check.rules.orphan import removal_command
from twinpage.markdown.blocks import LOCAL, Block
from twinpage.messages.errors import Unreadable
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.changes import FileChange
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.decision import decide
from twinpage.sync.matching import match_record
from twinpage.sync.migration import read_stored_record
from twinpage.sync.record import Record
from twinpage.sync.recording import record_verdicts
from twinpage.sync.verdicts import fingerprints
from twinpage.translate.outcome import Problem, Update
from twinpage.translate.plan.records import target_fingerprints
from twinpage.translate.plan.safety import find_saved_blocks


def find_last_record(comparer: Comparer, orphan: Pair) -> Record:
    """Return an orphan's record: the stored one, or else what history says of its last whole version."""
    try:
        if stored := comparer.load(orphan).stored:
            return read_stored_record(stored.data, stored.path, orphan.mode)
        last = comparer.history.last_version(orphan)
        if last is None:
            return ()
        past = comparer.history.past(orphan, None, last.source, last.target)
        return record_verdicts(decide(orphan, None, past))
    except Unreadable:
        return ()


def add_orphan_verdicts(comparer: Comparer, comparison: Comparison) -> Comparison:
    """Give an orphan the verdicts of a source that has lost every block, since they may have moved.

    Any other comparison is returned as it is.
    """
    if comparison.state != "orphan" or comparison.target is None:
        return comparison
    record = find_last_record(comparer, comparison.pair)
    verdicts = match_record(record, (), comparison.target.blocks, comparison.pair.languages)
    return replace(comparison, record=record, verdicts=tuple(verdicts), origin="record")


def plan_removal(project: Project, comparison: Comparison) -> Update | Problem:
    """Return the update that removes a generated orphan, or else the warning that says why it stays."""
    pair, page = comparison.pair, comparison.target_page
    assert page is not None
    if reason := _find_reason_to_keep(project, comparison, page.document.blocks):
        message = f"this page has no {pair.source_language.name} source; it was left, since {reason}"
        return Problem(pair.target, 1, message, f"to remove it, run `{removal_command(comparison)}`")
    changes = [FileChange(pair.target, page.data, None)]
    if stored := comparison.stored:
        changes.append(FileChange(stored.path, stored.data, None))
    return Update(pair, tuple(changes))


def _find_reason_to_keep(project: Project, comparison: Comparison, blocks: Sequence[Block]) -> str | None:
    if not comparison.pair.mode.owns_target:
        return "people write it"
    translations = target_fingerprints(entry for entry in comparison.record if entry.source)
    has_own_text = any(block.mark == LOCAL or block.fingerprint not in translations for block in blocks)
    if has_own_text or not comparison.record:
        return "it holds text that was not generated"
    if not project.git or not find_saved_blocks(project, comparison).issuperset(fingerprints(blocks)):
        return "git has no copy of it"
    return None
