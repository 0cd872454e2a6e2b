"""Write the finished pairs, each with all of its files together."""

from collections.abc import Iterator
from contextlib import suppress

from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.messages.findings import command
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.changes import FileChange
from twinpage.store.state import page_tag
from twinpage.sync.comparison import Comparison
from twinpage.translate.assemble.built import BuiltPage
from twinpage.translate.assemble.updates import FinishedPair, finish_jobs, forget_answers, report_failure
from twinpage.translate.outcome import Options, Update
from twinpage.translate.plan.draft import FreshSlot
from twinpage.translate.plan.sections import MovedSections
from twinpage.translate.work import Work


def write_finished_pairs(work: Work) -> None:
    """Write every pair whose blocks all have a good translation, and note the result in `work.outcome`."""
    sections = work.plan.sections
    finished = finish_jobs(work)
    finished |= {removal.pair: FinishedPair(removal) for removal in work.plan.removals}
    finished = _hold_back_early_departures(finished, sections)
    finished = _add_moves(finished, work.plan.moves)
    _announce_changes(finished, work.options)

    # A page that gives a section away is written last, and only if the page that takes it was written.
    not_written: set[Pair] = set()
    for pair in sorted(finished, key=lambda pair: pair in sections.departures):
        is_safe = not_written.isdisjoint(sections.destinations_of(pair))
        if not (is_safe and _deliver(work, finished[pair])):
            not_written.add(pair)


def _hold_back_early_departures(
    finished: dict[Pair, FinishedPair], sections: MovedSections
) -> dict[Pair, FinishedPair]:
    """Leave out each page that gives a section to one that is not ready, or the section would be lost."""
    while True:  # Holding one page back may hold back another, which gives a section to it.
        early = {pair for pair in finished if not sections.destinations_of(pair) <= finished.keys()}
        if not early:
            return finished
        finished = {pair: finished[pair] for pair in finished if pair not in early}


def _add_moves(finished: dict[Pair, FinishedPair], moves: list[Update]) -> dict[Pair, FinishedPair]:
    """Put the moves first. A pair that both moves and changes gets one update that does both."""
    with_moves = {}
    for move in moves:
        if later := finished.get(move.pair):
            with_moves[move.pair] = later._replace(update=move.combine_with(later.update))
        else:
            with_moves[move.pair] = FinishedPair(move)
    for pair, finished_pair in finished.items():
        with_moves.setdefault(pair, finished_pair)
    return with_moves


def _announce_changes(finished: dict[Pair, FinishedPair], options: Options) -> None:
    changes: list[FileChange] = []
    for pair, finished_pair in finished.items():
        if _may_write(options, pair):
            changes += finished_pair.update.changes
    if changes and options.before_writing:
        options.before_writing(changes)


def _may_write(options: Options, pair: Pair) -> bool:
    return not (options.dry_run or options.only_proposes(pair))


def _deliver(work: Work, finished: FinishedPair) -> bool:
    """Write a pair if the options allow it, and add it to the outcome. Return whether that went well."""
    update, outcome = finished.update, work.outcome
    with report_failure(outcome, update.pair):
        if _may_write(work.options, update.pair):
            _write_pair(work, finished)
        if work.options.only_proposes(update.pair):
            outcome.proposals.append(update)
        else:
            outcome.updates.append(update)
        for page in finished.pages:
            outcome.warnings += work.answers.list_warnings(page.draft)
        return True
    return False


def _write_pair(work: Work, finished: FinishedPair) -> None:
    update, job, pages = finished
    if job:
        _require_unchanged_source(work.project, job.comparison)
    work.project.journal.write(update.changes)
    if job:
        forget_answers(work, job)
    for page in pages:
        work.receipts.add(page_tag(page.draft.pair.target), _list_fresh_texts(page))


def _list_fresh_texts(page: BuiltPage) -> Iterator[str]:
    for slot, blocks in page.slots_with_blocks():
        if isinstance(slot, FreshSlot):
            yield from (block.source for block in blocks)


def _require_unchanged_source(project: Project, comparison: Comparison) -> None:
    """Raise if the source has changed since it was read. An engine may take minutes."""
    path, page = comparison.pair.source, comparison.source_page
    with suppress(Unreadable):
        if page and project.tree.read(path) == page.data:
            return
    raise TwinpageError(
        f"{path} changed while it was being translated; nothing was written",
        f"run `{command('translate', comparison.pair.name)}` again: the answers that still fit are kept",
    )
