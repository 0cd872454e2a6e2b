"""Turn the finished drafts into changes, and write each pair's together."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache

from twinpage.errors import TwinpageError, Unreadable
from twinpage.findings import command
from twinpage.language import Language
from twinpage.links.anchors import translated_anchors
from twinpage.markdown.encoding import FileFormat, decode, encode
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.changes import Change
from twinpage.store.state import page_tag
from twinpage.sync.comparison import Comparison
from twinpage.sync.record import Record
from twinpage.sync.recording import accepted
from twinpage.translate.assemble.links import Relinker, Twin
from twinpage.translate.assemble.page import Built, Misfit, add_banner, build, relink
from twinpage.translate.outcome import Problem, Update
from twinpage.translate.plan.draft import Fresh, turned
from twinpage.translate.plan.jobs import Job
from twinpage.translate.plan.prose import needs_translation
from twinpage.translate.work import Work


def settle(work: Work) -> None:
    """Write every pair whose blocks all have a good translation, and note the result in `work.outcome`."""
    ready: list[tuple[Job, list[Built]]] = []
    for job in work.jobs():
        if job.is_ready:
            with _noting_failure(work, job):
                ready.append((job, [build(draft) for draft in job.drafts]))
    # Links can be turned only now, when it is known which pages and headings there will be.
    coming = {
        (built.draft.pair.source, built.draft.pair.target_language): built.twin()
        for job, pages in ready
        for built in pages
        if not _only_proposed(work, job) or job.comparison.target
    }
    twins = cache(lambda page, language: coming.get((page, language)) or _existing_twin(work, page, language))
    updates: list[tuple[Job, list[Built], Update]] = []
    for job, pages in ready:
        with _noting_failure(work, job):
            pages = [_finished(work, built, twins) for built in pages]
            if update := _update(work.project, job.comparison, pages):
                work.project.verify_committable([each.path for each in update.changes if each.before is None])
                updates.append((job, pages, update))
            elif not work.options.dry_run:  # The page says this already, and `--all` must ask again.
                _forget_answers(work, job)
    changes = [change for job, _, update in updates if _is_written(work, job) for change in update.changes]
    if changes and work.options.before_writing:
        work.options.before_writing(changes)
    for job, pages, update in updates:
        with _noting_failure(work, job):
            _deliver(work, job, pages, update)


@contextmanager
def _noting_failure(work: Work, job: Job) -> Iterator[None]:
    """One pair's trouble does not hold up the others."""
    try:
        yield
    except Misfit as misfit:
        work.outcome.failures.append(_misfit(job.comparison.pair, misfit))
    except TwinpageError as error:
        work.outcome.failures.append(Problem(job.comparison.pair.target, 1, error.message, error.help))


def _finished(work: Work, built: Built, twins: Callable[[str, Language], Twin | None]) -> Built:
    project, pair = work.project, built.draft.pair

    def twin_in_language(page: str) -> Twin | None:
        if page == pair.source:
            return own
        is_ours = project.pages.language_of(page) is pair.source_language
        return twins(page, pair.target_language) if is_ours else None

    own = built.twin()
    built = relink(built, Relinker(pair, project.pages, twin_in_language))
    return add_banner(built, project.config.translate.banner) if pair.mode.owns_target else built


def _existing_twin(work: Work, page: str, language: Language) -> Twin | None:
    """The version of `page` in `language`, as it is on disk."""
    pair = next((pair for pair in work.project.pages.pairs_of(page) if language in pair.languages), None)
    comparison = pair and work.comparer.compare(pair)
    if not (pair and comparison and comparison.source and comparison.target):
        return None
    groups = [(verdict.source, verdict.target) for verdict in comparison.verdicts]
    if page == pair.source:
        return Twin(pair.target, translated_anchors(groups), comparison.target.anchors)
    return Twin(pair.source, translated_anchors(group[::-1] for group in groups), comparison.source.anchors)


def _update(project: Project, comparison: Comparison, pages: Sequence[Built]) -> Update | None:
    changes = list(_page_changes(project, comparison, pages))
    drafts = [built.draft for built in pages]
    has_work = any(draft.has_work for draft in drafts)
    # A banner or a link is no reason to vouch for a pair that nobody has verified.
    if has_work or (changes and comparison.origin != "none"):
        changes += comparison.record_changes(_record(comparison, pages))
    if not changes:
        return None
    fresh = [needs_translation(s.block, d.pair.source_language) for d in drafts for s in d.fresh]
    moved, removed = sum(draft.moved for draft in drafts), sum(draft.removed for draft in drafts)
    return Update(comparison.pair, tuple(changes), sum(fresh), fresh.count(False), moved, removed)


def _page_changes(project: Project, comparison: Comparison, pages: Sequence[Built]) -> Iterator[Change]:
    for built, old in zip(pages, (comparison.target_page, comparison.source_page), strict=False):
        if old and old.document.text == built.document.text:
            continue
        path = built.draft.pair.target
        if old:
            form = decode(old.data, project.encoding_of(path))[1]
        else:
            form = FileFormat(project.encoding_of(path), newline=_source_newline(project, comparison))
        yield Change(path, old.data if old else None, encode(built.document.text, form))


def _source_newline(project: Project, comparison: Comparison) -> str:
    data = comparison.source_page.data if comparison.source_page else b""
    return decode(data, project.encoding_of(comparison.pair.source))[1].newline


def _record(comparison: Comparison, pages: Sequence[Built]) -> Record:
    forward = pages[0].record()
    if len(pages) == 1:
        return forward
    backward = turned(pages[1].draft.pair, pages[1].record())[1]
    record = accepted(comparison.pair, pages[1].document, pages[0].document, forward + backward)
    unsure = {b.fingerprint for v in comparison.verdicts if v.state == "unrecorded" for b in v.source}
    return tuple(entry for entry in record if unsure.isdisjoint(entry.source))


def _only_proposed(work: Work, job: Job) -> bool:
    return job.comparison.pair.mode.either_leads and not work.options.apply


def _is_written(work: Work, job: Job) -> bool:
    return not (_only_proposed(work, job) or work.options.dry_run)


def _deliver(work: Work, job: Job, pages: Sequence[Built], update: Update) -> None:
    if _is_written(work, job):
        _require_unchanged_source(work, job.comparison)
        work.project.journal.write(update.changes)
        _forget_answers(work, job)
        for built in pages:
            work.receipts.add(page_tag(built.draft.pair.target), _own_texts(built))
    (work.outcome.proposals if _only_proposed(work, job) else work.outcome.updates).append(update)
    work.outcome.warnings += [warning for draft in job.drafts for warning in work.warnings(draft)]


def _own_texts(built: Built) -> Iterator[str]:
    return (block.source for slot, blocks in built.groups() if isinstance(slot, Fresh) for block in blocks)


def _forget_answers(work: Work, job: Job) -> None:
    for draft in job.drafts:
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
