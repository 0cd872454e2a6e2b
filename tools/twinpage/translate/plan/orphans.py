"""What becomes of a twin whose source is gone."""

from twinpage.check.rules.orphan import removal_command
from twinpage.markdown.blocks import LOCAL
from twinpage.messages.errors import Unreadable
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.changes import FileChange
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.decision import decide
from twinpage.sync.migration import read_stored_record
from twinpage.sync.record import Record
from twinpage.sync.recording import record_verdicts
from twinpage.translate.outcome import Problem, Update
from twinpage.translate.plan.safety import saved_blocks


def last_record(comparer: Comparer, orphan: Pair) -> Record:
    """Return an orphan's record: the stored one, or else what history says of its last whole version."""
    try:
        if stored := comparer.load(orphan).stored:
            return read_stored_record(stored.data, stored.path, orphan.mode)
        last = comparer.history.last_version(orphan)
        if last is None:
            return ()
        return record_verdicts(
            decide(orphan, None, comparer.history.past(orphan, None, last.source, last.target))
        )
    except Unreadable:
        return ()


def removal(project: Project, comparison: Comparison) -> Update | Problem:
    """Return the update that removes a generated twin, or else the warning that says why it stays."""
    pair, page, stored = comparison.pair, comparison.target_page, comparison.stored
    assert page is not None
    record = comparison.record
    translations = {name for entry in record if entry.source for name in entry.target}
    blocks = page.document.blocks
    if not pair.mode.owns_target:
        reason = "people write it"
    elif not record or any(each.mark == LOCAL or each.fingerprint not in translations for each in blocks):
        reason = "it holds text that was not generated"
    elif not (
        project.git and set(saved_blocks(project, comparison)) >= {each.fingerprint for each in blocks}
    ):
        reason = "git has no copy of it"
    else:
        changes = [FileChange(pair.target, page.data, None)]
        changes += [FileChange(stored.path, stored.data, None)] if stored else []
        return Update(pair, tuple(changes))
    message = f"this page has no {pair.source_language.name} source; it was left, since {reason}"
    return Problem(pair.target, 1, message, f"to remove it, run `{removal_command(comparison)}`")
