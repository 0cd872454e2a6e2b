"""Turn the jobs whose blocks all have their text into changes to files. Nothing here writes a page."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from twinpage.language import Language
from twinpage.markdown.encoding import FileFormat, decode, encode
from twinpage.messages.errors import TwinpageError
from twinpage.messages.findings import command
from twinpage.project.guards import verify_committable
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.changes import FileChange
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.record import Record
from twinpage.sync.recording import record_as_accepted
from twinpage.sync.verdicts import fingerprints
from twinpage.translate.assemble.built import BuiltPage
from twinpage.translate.assemble.links import Relinker
from twinpage.translate.assemble.localising import Localiser
from twinpage.translate.assemble.page import add_banner, build_page, pad_tables, relink
from twinpage.translate.assemble.twins import Twin
from twinpage.translate.assemble.verification import MisfitError
from twinpage.translate.outcome import Problem, Translation, Update
from twinpage.translate.plan.jobs import PairJob
from twinpage.translate.plan.records import reverse_pair, reverse_record, target_fingerprints
from twinpage.translate.work import Work


class FinishedPair(NamedTuple):
    """An update, with the job and the pages that it comes from. A move or a removal alone has neither."""

    update: Update
    job: PairJob | None = None
    pages: Sequence[BuiltPage] = ()


def finish_jobs(work: Work) -> dict[Pair, FinishedPair]:
    """Build the pages of each job that is ready, and return the pairs whose files would change."""
    built_jobs: list[tuple[PairJob, list[BuiltPage]]] = []
    for job in work.list_jobs():
        if job.is_ready:
            with report_failure(work.outcome, job.comparison.pair):
                built_jobs.append((job, [build_page(draft) for draft in job.drafts]))

    # Links can be turned only now, when it is known which pages and headings there will be.
    linkable: list[BuiltPage] = []
    for job, pages in built_jobs:
        if job.comparison.target or not work.options.only_proposes(job.comparison.pair):
            linkable += pages
    site = _FutureSite.build(work.project.pages, work.plan.comparer, linkable)

    finished = {}
    for job, pages in built_jobs:
        with report_failure(work.outcome, job.comparison.pair):
            pages = [_finish_page(work.project, page, site) for page in pages]
            if update := _build_update(work.project, job.comparison, pages):
                verify_committable(work.project, update.new_files)
                finished[update.pair] = FinishedPair(update, job, pages)
            elif not work.options.dry_run:  # The page says this already, and `--all` must ask again.
                forget_answers(work, job)
    return finished


def forget_answers(work: Work, job: PairJob) -> None:
    """Delete the stored answers of a job whose pages hold them now, unless the caller wants them kept."""
    if not work.options.keeps_answers:
        for draft in job.drafts:
            work.answers.store.forget(draft.pair.target)


@contextmanager
def report_failure(outcome: Translation, pair: Pair) -> Iterator[None]:
    """Report an error as this pair's failure and go on, so that it does not hold up the other pairs."""
    try:
        yield
    except MisfitError as misfit:
        message = f"the translated blocks do not fit together here in {pair.target}, so it was not written"
        help = (
            f"bring that page up to date by hand and run `{command('accept', pair.name)}`, "
            "or delete it to have it written anew"
        )
        outcome.failures.append(Problem(pair.source, misfit.line, message, help))
    except TwinpageError as error:
        outcome.failures.append(Problem(pair.target, 1, error.message, error.help))


class _FutureSite:
    """The project's pages and their translations, as they will be once this run's pages are written."""

    def __init__(
        self,
        pages: PageIndex,
        future_pages: PageIndex,
        comparer: Comparer,
        twins: Mapping[tuple[str, Language], Twin],
    ) -> None:
        self.future_pages = future_pages
        self._pages = pages
        self._comparer = comparer
        self._twins: dict[tuple[str, Language], Twin | None] = dict(twins)

    @classmethod
    def build(cls, pages: PageIndex, comparer: Comparer, new_pages: Sequence[BuiltPage]) -> "_FutureSite":
        twins = {}
        files = {}
        for page in new_pages:
            pair = page.draft.pair
            twins[pair.source, pair.target_language] = page.as_twin(pages)
            # A byte order mark overrules any encoding that the project names for this path.
            files[pair.target] = page.document.text.encode("utf-8-sig")
        return cls(pages, pages.with_files(files), comparer, twins)

    def find_twin(self, page: str, language: Language) -> Twin | None:
        """Return the version of a page in this language, if there will be one."""
        if (page, language) not in self._twins:
            self._twins[page, language] = self._read_twin(page, language)
        return self._twins[page, language]

    def _read_twin(self, page: str, language: Language) -> Twin | None:
        pair = next((pair for pair in self._pages.pairs_of(page) if language in pair.languages), None)
        if pair is None:
            return None
        comparison = self._comparer.compare(pair)
        if not (comparison.source and comparison.target):
            return None
        if page == pair.source:
            groups = [(verdict.source, verdict.target) for verdict in comparison.verdicts]
            return Twin.build(self._pages, pair, comparison.source, comparison.target, groups)
        groups = [(verdict.target, verdict.source) for verdict in comparison.verdicts]
        return Twin.build(self._pages, reverse_pair(pair), comparison.target, comparison.source, groups)


def _finish_page(project: Project, page: BuiltPage, site: _FutureSite) -> BuiltPage:
    """Turn a page's links, pad its tables, and give it a banner if it is generated."""
    pair = page.draft.pair
    own_twin = page.as_twin(project.pages)

    def twin_of(path: str) -> Twin | None:
        if path == pair.source:
            return own_twin
        if project.pages.language_of(path) is not pair.source_language:
            return None
        return site.find_twin(path, pair.target_language)

    page = relink(page, Relinker(Localiser(pair, project.pages, site.future_pages, twin_of)))
    page = pad_tables(page)
    if pair.mode.owns_target:
        page = add_banner(page, project.config.translate.banner)
    return page


def _build_update(project: Project, comparison: Comparison, pages: Sequence[BuiltPage]) -> Update | None:
    """Return the update that writes a pair's pages and its record, or None if no file would change."""
    changes = list(_list_page_changes(project, comparison, pages))
    drafts = [page.draft for page in pages]
    has_work = any(draft.has_work for draft in drafts)
    # A banner or a link is no reason to vouch for a pair that nobody has verified.
    if has_work or (changes and comparison.origin != "none"):
        record = pages[0].build_record() if len(pages) == 1 else _build_mirrored_record(comparison, *pages)
        changes += comparison.record_changes(record)
    if not changes:
        return None
    fresh = []
    for draft in drafts:
        fresh += draft.fresh
    translated = sum(slot.is_answered for slot in fresh)
    return Update(
        comparison.pair,
        tuple(changes),
        translated=translated,
        copied=len(fresh) - translated,
        moved=sum(draft.moved for draft in drafts),
        removed=sum(draft.removed for draft in drafts),
    )


def _list_page_changes(
    project: Project, comparison: Comparison, pages: Sequence[BuiltPage]
) -> Iterator[FileChange]:
    """Yield a change for each page whose text differs. A file keeps its encoding and its line ends."""
    old_pages = (comparison.target_page, comparison.source_page)  # in the order of `PairJob.drafts`
    for page, old in zip(pages, old_pages, strict=False):
        path, text = page.draft.pair.target, page.document.text
        if old is None:
            file_format = FileFormat(project.encoding_of(path), newline=_source_newline(project, comparison))
            yield FileChange(path, None, encode(text, file_format))
        elif old.document.text != text:
            _, file_format = decode(old.data, project.encoding_of(path))
            yield FileChange(path, old.data, encode(text, file_format))


def _source_newline(project: Project, comparison: Comparison) -> str:
    data = comparison.source_page.data if comparison.source_page else b""
    _, file_format = decode(data, project.encoding_of(comparison.pair.source))
    return file_format.newline


def _build_mirrored_record(comparison: Comparison, target: BuiltPage, source: BuiltPage) -> Record:
    """Return the one record of a mirrored pair of which both pages were written."""
    forward = target.build_record()
    backward = reverse_record(source.build_record())
    record = record_as_accepted(comparison.pair, source.document, target.document, forward + backward)

    unverified: set[str] = set()
    for verdict in comparison.verdicts:
        if verdict.state == "unrecorded":
            unverified.update(fingerprints(verdict.source))
    unreviewed = target_fingerprints(entry for entry in forward if entry.unreviewed)
    entries = []
    for entry in record:
        if unverified.isdisjoint(entry.source):
            entries.append(entry._replace(unreviewed=not unreviewed.isdisjoint(entry.target)))
    return tuple(entries)
