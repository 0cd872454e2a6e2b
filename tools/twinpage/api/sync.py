"""Letting the translations follow the base, with nobody at the keyboard."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from functools import partial

from twinpage.api.opening import PathLike, in_languages, opened
from twinpage.api.translate import Segment, Translator, answers_of, public_segment, require_limit
from twinpage.autosync.delivery import describe_usage
from twinpage.autosync.place import SyncPlace, find_place
from twinpage.autosync.run import DEFAULT_LIMIT, Overtaken, SyncOutcome, run_once
from twinpage.engines import EngineFlags
from twinpage.engines.approval import Ask
from twinpage.landing.checkout import engine_home
from twinpage.landing.commit import lock_repository
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.project.selection import select_pairs
from twinpage.translate import run
from twinpage.translate.outcome import Options, Problem, Translation

_ATTEMPTS = 4

_Translate = Callable[[SyncPlace, Project, Sequence[Pair], Options], Translation]


@dataclass(frozen=True)
class SyncReport:
    action: str
    """The branch was `opened`, `updated`, `unchanged` or `closed`. Else `committed`, or `nothing`."""
    commit: str | None
    """The last commit of the branch, or the base's new one."""
    pull_request: str | None
    """Its address."""
    pages: tuple[str, ...]
    """The files that this commit changes on the base, records aside."""
    failures: tuple[Problem, ...]
    warnings: tuple[Problem, ...]
    waiting: tuple[Segment, ...]
    """The blocks that need an engine, when there is none."""
    postponed: int
    """How many blocks `limit` left for the next run."""

    @property
    def ok(self) -> bool:
        return not self.failures


def sync(
    root: PathLike,
    translator: Translator | None = None,
    direct: bool = False,
    *,
    languages: Iterable[str] = (),
    limit: int = DEFAULT_LIMIT,
) -> SyncReport:
    """Translate whatever the base is behind in, and offer it on the branch `twinpage/sync`.

    `translator` is as for `translate`; with none, the base's engine is used. `direct` commits to the base.
    """
    require_limit(limit)

    def by_function(
        place: SyncPlace, project: Project, pairs: Sequence[Pair], options: Options
    ) -> Translation:
        assert translator
        return run.translate_with(project, pairs, partial(answers_of, translator), options)

    tags = [languages] if isinstance(languages, str) else list(languages)
    with opened(root) as project:
        outcome = sync_project(project, by_function if translator else by_engine(), tags, limit, direct)
    made = outcome.offer.translation
    return SyncReport(
        action=outcome.action,
        commit=outcome.commit,
        pull_request=outcome.pull,
        pages=tuple(change.path for change in outcome.pages),
        failures=tuple(made.failures),
        warnings=tuple(made.warnings),
        waiting=tuple(map(public_segment, made.waiting)),
        postponed=made.postponed,
    )


def by_engine(
    flags: EngineFlags | None = None, ask: Ask | None = None, progress_bar: run.ProgressBar = nullcontext
) -> _Translate:
    """Return a way to translate with the base's engine, which runs among the base's own files."""

    def translate(place: SyncPlace, project: Project, pairs: Sequence[Pair], options: Options) -> Translation:
        with ExitStack() as stack:

            def home() -> Project:
                return stack.enter_context(engine_home(place.git, place.base))

            return run.translate(project, pairs, flags or EngineFlags(), options, ask, progress_bar, home)

    return translate


def sync_project(
    project: Project, translate: _Translate, languages: Sequence[str], limit: int, direct: bool
) -> SyncOutcome:
    """Run `sync`, and start again from what has been pushed meanwhile if that overtakes it."""
    git = project.repository

    def translate_at(place: SyncPlace, files: Project, options: Options) -> Translation:
        return translate(place, files, in_languages(select_pairs(files), languages), options)

    paid: list[str] = []
    attempts_left = _ATTEMPTS
    with lock_repository(git):
        while True:
            place = find_place(git, project.config.base, direct)
            try:
                return run_once(place, partial(translate_at, place), limit, direct, paid)
            except Overtaken as overtaken:
                if not (attempts_left := attempts_left - 1):
                    raise
                paid += describe_usage(overtaken.translation)
                limit = max(limit - overtaken.translation.sent, 0)
