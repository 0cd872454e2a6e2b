"""Turn the finished drafts into changes, and write each pair's together."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import NamedTuple

from twinpage.language import Language
from twinpage.markdown.encoding import FileFormat, decode, encode
from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.messages.findings import command
from twinpage.project.guards import verify_committable
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.changes import FileChange
from twinpage.store.state import page_tag
from twinpage.sync.comparison import Comparison
from twinpage.sync.record import Record
from twinpage.sync.recording import record_as_accepted
from twinpage.translate.assemble.links import Relinker, Twin
from twinpage.translate.assemble.page import Built, Misfit, add_banner, build, pad_tables, relink
from twinpage.translate.outcome import Problem, Update
from twinpage.translate.plan.draft import FreshSlot, turned
from twinpage.translate.plan.jobs import PairJob
from twinpage.translate.work import Work


class _Finished(NamedTuple):
    """An update, with the job and the pages that it comes from. A move or a removal alone has neither."""

    update: Update
    job: PairJob | None = None
    pages: Sequence[Built] = ()


def settle(work: Work) -> None:
    """Write every pair whose blocks all have a good translation, and note the result in `work.outcome`."""
    done = _finished_jobs(work)
    done |= {update.pair: _Finished(update) for update in work.survey.removals}
    done = _without_early_departures(work, done)
    finished = {}
    for move in work.survey.moves:
        later = done.pop(move.pair, None)
        finished[move.pair] = later._replace(update=move.then(later.update)) if later else _Finished(move)
    finished |= done
    changes = [
        change for each in finished.values() if _is_written(work, each) for change in each.update.changes
    ]
    if changes and work.options.before_writing:
        work.options.before_writing(changes)
    departures = work.survey.sections.departures
    unwritten: set[Pair] = set()
    for pair in sorted(finished, key=lambda pair: pair in departures):
        is_safe = unwritten.isdisjoint(departures.get(pair, {}).values())
        unwritten.add(pair)
        with _noting_failure(work, pair):
            if is_safe:
                _deliver(work, finished[pair])
                unwritten.remove(pair)


def _finished_jobs(work: Work) -> dict[Pair, _Finished]:
    ready: list[tuple[PairJob, list[Built]]] = []
    for job in work.jobs():
        if job.is_ready:
            with _noting_failure(work, job.comparison.pair):
                ready.append((job, [build(draft) for draft in job.drafts]))
    # Links can be turned only now, when it is known which pages and headings there will be.
    coming, texts = {}, {}
    for job, pages in ready:
        for built in pages if job.comparison.target or not _only_proposed(work, job.comparison.pair) else ():
            pair = built.draft.pair
            coming[pair.source, pair.target_language] = built.twin(work.project.pages)
            texts[pair.target] = built.document.text.encode("utf-8-sig")
    index = work.project.pages.with_files(texts)
    twins = cache(lambda page, language: coming.get((page, language)) or _existing_twin(work, page, language))
    finished = {}
    for job, pages in ready:
        with _noting_failure(work, job.comparison.pair):
            pages = [_completed(work, built, index, twins) for built in pages]
            if update := _update(work.project, job.comparison, pages):
                verify_committable(
                    work.project, [each.path for each in update.changes if each.before is None]
                )
                finished[update.pair] = _Finished(update, job, pages)
            elif not work.options.dry_run:  # The page says this already, and `--all` must ask again.
                _forget_answers(work, job)
    return finished


def _without_early_departures(work: Work, finished: dict[Pair, _Finished]) -> dict[Pair, _Finished]:
    """Hold back each page that gives a section to one that is not ready, or the section would be lost."""
    departures = work.survey.sections.departures
    while early := [
        pair for pair in finished if not finished.keys() >= set(departures.get(pair, {}).values())
    ]:
        finished = {pair: each for pair, each in finished.items() if pair not in early}
    return finished


@contextmanager
def _noting_failure(work: Work, pair: Pair) -> Iterator[None]:
    """One pair's trouble does not hold up the others."""
    try:
        yield
    except Misfit as misfit:
        work.outcome.failures.append(_misfit(pair, misfit))
    except TwinpageError as error:
        work.outcome.failures.append(Problem(pair.target, 1, error.message, error.help))


def _completed(
    work: Work, built: Built, coming: PageIndex, twins: Callable[[str, Language], Twin | None]
) -> Built:
    project, pair = work.project, built.draft.pair

    def twin_in_language(page: str) -> Twin | None:
        if page == pair.source:
            return own
        is_ours = project.pages.language_of(page) is pair.source_language
        return twins(page, pair.target_language) if is_ours else None

    own = built.twin(project.pages)
    built = pad_tables(relink(built, Relinker(pair, project.pages, coming, twin_in_language)))
    return add_banner(built, project.config.translate.banner) if pair.mode.owns_target else built


def _existing_twin(work: Work, page: str, language: Language) -> Twin | None:
    """The version of `page` in `language`, as it is on disk."""
    pair = next((pair for pair in work.project.pages.pairs_of(page) if language in pair.languages), None)
    comparison = pair and work.survey.comparer.compare(pair)
    if not (pair and comparison and comparison.source and comparison.target):
        return None
    groups = [(verdict.source, verdict.target) for verdict in comparison.verdicts]
    if page == pair.source:
        return Twin.of(work.project.pages, pair, comparison.source, comparison.target, groups)
    back, groups = turned(pair, ())[0], [(target, source) for source, target in groups]
    return Twin.of(work.project.pages, back, comparison.target, comparison.source, groups)


def _update(project: Project, comparison: Comparison, pages: Sequence[Built]) -> Update | None:
    changes = list(_page_changes(project, comparison, pages))
    drafts = [built.draft for built in pages]
    has_work = any(draft.has_work for draft in drafts)
    # A banner or a link is no reason to vouch for a pair that nobody has verified.
    if has_work or (changes and comparison.origin != "none"):
        changes += comparison.record_changes(_record(comparison, pages))
    if not changes:
        return None
    fresh = [slot.is_answered for draft in drafts for slot in draft.fresh]
    moved, removed = sum(draft.moved for draft in drafts), sum(draft.removed for draft in drafts)
    return Update(comparison.pair, tuple(changes), sum(fresh), fresh.count(False), moved, removed)


def _page_changes(project: Project, comparison: Comparison, pages: Sequence[Built]) -> Iterator[FileChange]:
    for built, old in zip(pages, (comparison.target_page, comparison.source_page), strict=False):
        if old and old.document.text == built.document.text:
            continue
        path = built.draft.pair.target
        if old:
            form = decode(old.data, project.encoding_of(path))[1]
        else:
            form = FileFormat(project.encoding_of(path), newline=_source_newline(project, comparison))
        yield FileChange(path, old.data if old else None, encode(built.document.text, form))


def _source_newline(project: Project, comparison: Comparison) -> str:
    data = comparison.source_page.data if comparison.source_page else b""
    return decode(data, project.encoding_of(comparison.pair.source))[1].newline


def _record(comparison: Comparison, pages: Sequence[Built]) -> Record:
    forward = pages[0].record()
    if len(pages) == 1:
        return forward
    backward = turned(pages[1].draft.pair, pages[1].record())[1]
    record = record_as_accepted(comparison.pair, pages[1].document, pages[0].document, forward + backward)
    unsure = {b.fingerprint for v in comparison.verdicts if v.state == "unrecorded" for b in v.source}
    unreviewed = {name for entry in forward if entry.unreviewed for name in entry.target}
    entries = []
    for entry in record:
        if unsure.isdisjoint(entry.source):
            entries.append(entry._replace(unreviewed=not unreviewed.isdisjoint(entry.target)))
    return tuple(entries)


def _only_proposed(work: Work, pair: Pair) -> bool:
    return pair.mode.either_leads and not work.options.apply


def _is_written(work: Work, finished: _Finished) -> bool:
    return not (_only_proposed(work, finished.update.pair) or work.options.dry_run)


def _deliver(work: Work, finished: _Finished) -> None:
    update, job, pages = finished
    if _is_written(work, finished):
        if job:
            _require_unchanged_source(work, job.comparison)
        work.project.journal.write(update.changes)
        if job:
            _forget_answers(work, job)
        for built in pages:
            work.receipts.add(page_tag(built.draft.pair.target), _own_texts(built))
    (work.outcome.proposals if _only_proposed(work, update.pair) else work.outcome.updates).append(update)
    for built in pages:
        work.outcome.warnings += work.warnings(built.draft)


def _own_texts(built: Built) -> Iterator[str]:
    return (
        block.source for slot, blocks in built.groups() if isinstance(slot, FreshSlot) for block in blocks
    )


def _forget_answers(work: Work, job: PairJob) -> None:
    for draft in () if work.options.keeps_answers else job.drafts:
        work.store.forget(draft.pair.target)


def _require_unchanged_source(work: Work, comparison: Comparison) -> None:
    """An engine may take minutes, and the author may have kept writing."""
    path, page = comparison.pair.source, comparison.source_page
    with suppress(Unreadable):
        if page and work.project.tree.read(path) == page.data:
            return
    raise TwinpageError(
        f"{path} changed while it was being translated; nothing was written",
        f"run `{command('translate', comparison.pair.name)}` again: the answers that still fit are kept",
    )


def _misfit(pair: Pair, misfit: Misfit) -> Problem:
    return Problem(
        pair.source,
        misfit.line,
        f"the translated blocks do not fit together here in {pair.target}, so it was not written",
        f"bring that page up to date by hand and run `{command('accept', pair.name)}`, "
        "or delete it to have it written anew",
    )
