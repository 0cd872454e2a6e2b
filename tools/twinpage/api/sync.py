"""Letting the translations follow the base, with nobody at the keyboard."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from functools import partial

from twinpage.api.opening import PathLike, filter_by_language, to_tuple, use_project
from twinpage.api.translate import Segment, Translator, call_translator, to_public_segment, validate_limit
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

_TranslatePairs = Callable[[SyncPlace, Project, Sequence[Pair], Options], Translation]


@dataclass(frozen=True)
class SyncReport:
    """The result of `sync`."""

    action: str
    """The branch was `opened`, `updated`, `unchanged` or `closed`. Else `committed`, or `nothing`."""
    commit: str | None
    """The last commit of the branch, or the base's new one."""
    pull_request: str | None
    """The address of the pull request."""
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
    validate_limit(limit)
    translate = _use_function(translator) if translator else use_engine(EngineFlags())
    with use_project(root) as project:
        outcome = sync_project(project, translate, to_tuple(languages), limit=limit, direct=direct)
    translation = outcome.offer.translation
    return SyncReport(
        action=outcome.action,
        commit=outcome.commit,
        pull_request=outcome.pull,
        pages=tuple(change.path for change in outcome.pages),
        failures=tuple(translation.failures),
        warnings=tuple(translation.warnings),
        waiting=tuple(map(to_public_segment, translation.waiting)),
        postponed=translation.postponed,
    )


def sync_project(
    project: Project, translate: _TranslatePairs, languages: Sequence[str], *, limit: int, direct: bool
) -> SyncOutcome:
    """Run `sync`, and start again from what has been pushed meanwhile if that overtakes it."""
    git = project.repository

    def translate_languages(place: SyncPlace, base_project: Project, options: Options) -> Translation:
        pairs = filter_by_language(select_pairs(base_project), languages)
        return translate(place, base_project, pairs, options)

    earlier_usage: list[str] = []  # what the overtaken attempts have cost
    attempts_left = _ATTEMPTS
    with lock_repository(git):
        while True:
            place = find_place(git, project.config.base, direct)
            try:
                return run_once(place, partial(translate_languages, place), limit, direct, earlier_usage)
            except Overtaken as overtaken:
                attempts_left -= 1
                if not attempts_left:
                    raise
                earlier_usage += describe_usage(overtaken.translation)
                limit = max(limit - overtaken.translation.sent, 0)


def use_engine(
    flags: EngineFlags, ask: Ask | None = None, progress_bar: run.ProgressBar = nullcontext
) -> _TranslatePairs:
    """Return a function that translates with the base's engine, which runs among the base's own files."""

    def translate(place: SyncPlace, project: Project, pairs: Sequence[Pair], options: Options) -> Translation:
        with ExitStack() as stack:

            def open_home() -> Project:
                return stack.enter_context(engine_home(place.git, place.base))

            return run.translate(
                project, pairs, flags, options, ask=ask, progress_bar=progress_bar, engine_home=open_home
            )

    return translate


def _use_function(translator: Translator) -> _TranslatePairs:
    def translate(_: SyncPlace, project: Project, pairs: Sequence[Pair], options: Options) -> Translation:
        return run.translate_with(project, pairs, partial(call_translator, translator), options)

    return translate
