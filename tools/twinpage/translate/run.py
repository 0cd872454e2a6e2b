"""Translate pairs: with an engine, or through the work packet. Nothing here prints.

`send/` and `assemble/` are imported only where they are used, since an export needs neither.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from twinpage.engines import EngineFlags, open_engine
from twinpage.engines.approval import Ask
from twinpage.messages.errors import TwinpageError
from twinpage.project.guards import verify_links
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.translate.outcome import Options, Problem, Translation
from twinpage.translate.packet import importing
from twinpage.translate.packet.exporting import open_for_export, write_packet
from twinpage.translate.packet.reading import Packet
from twinpage.translate.plan.segment_ids import find_afresh_tags
from twinpage.translate.segment import TranslateFunction
from twinpage.translate.work import Work, start_work

ProgressBar = Callable[[], AbstractContextManager[Callable[[int, int, str], None] | None]]

_DEFAULT_OPTIONS = Options()


def translate(
    project: Project,
    pairs: Sequence[Pair],
    flags: EngineFlags,
    options: Options = _DEFAULT_OPTIONS,
    ask: Ask | None = None,
    progress_bar: ProgressBar = nullcontext,
    engine_home: Callable[[], Project] | None = None,
) -> Translation:
    """Bring the pairs up to date with the engine that the flags and the configuration name.

    Each finished pair is written with its record. With no engine, the blocks that need one go to the work
    packet in the git directory: see `Translation.packet`. Take `project.reopened()` afterwards.
    `engine_home` gives the project in which the engine is configured, approved and run, if that is another.
    """
    work = _begin(project, pairs, options)
    if options.dry_run or not work.segments:
        return _finish(work)

    engine = open_engine(engine_home() if engine_home else project, flags, ask)
    if engine:
        from twinpage.translate.send.asking import ask_engine

        with progress_bar() as progress:
            ask_engine(work, engine, project.config.translate, progress)
    elif project.git:
        file = project.git.directory / "packet.json"
        write_packet(work, file, open_for_export(file))
    else:
        raise TwinpageError(
            "there is no git directory to keep the work packet in", "name a file with --export FILE"
        )
    return _finish(work)


def translate_with(
    project: Project, pairs: Sequence[Pair], function: TranslateFunction, options: Options
) -> Translation:
    """Bring the pairs up to date as `translate` does, with a Python function in the place of an engine."""
    from twinpage.translate.send.asking import ask_function

    work = _begin(project, pairs, options)
    if not options.dry_run:
        ask_function(work, function)
    return _finish(work)


def export_packet(
    project: Project, pairs: Sequence[Pair], file: Path, options: Options = _DEFAULT_OPTIONS
) -> Translation:
    """Write the blocks that need a translation to `file`, and change no page."""
    verify_links(project, file)
    old_packet = open_for_export(file)
    work = _begin(project, pairs, options)
    if not options.dry_run:
        write_packet(work, file, old_packet)
    work.outcome.waiting = work.list_waiting()
    return work.outcome


def import_packet(
    project: Project, pairs: Sequence[Pair], data: bytes, name: str, options: Options = _DEFAULT_OPTIONS
) -> Translation:
    """Check the answers of a filled packet, and write those of `pairs` that it was exported for."""
    packet = Packet.parse(data, name)
    options = importing.add_export_options(options, packet)
    pairs = importing.find_exported_pairs(project, pairs, packet)
    work = _begin(project, pairs, options, find_afresh_tags(packet.ids))
    importing.import_answers(work, pairs, packet, name)
    return _finish(work)


def _begin(
    project: Project, pairs: Sequence[Pair], options: Options, afresh_tags: Iterable[str] = ()
) -> Work:
    """Complete the writes of a run that was cut short, and then start the work."""
    recovered = [] if options.dry_run else project.journal.finish()
    if recovered:
        project = project.reopened()
    work = start_work(project, pairs, options, afresh_tags)
    for change in recovered:
        work.outcome.warnings.append(Problem(change.path, 1, "written now, for a run that was cut short"))
    return work


def _finish(work: Work) -> Translation:
    """Write the pairs that are ready, and return the outcome of the run."""
    from twinpage.translate.assemble.write import write_finished_pairs

    write_finished_pairs(work)
    work.outcome.waiting = work.list_waiting()
    work.outcome.failures.sort(key=lambda problem: (problem.path, problem.line))
    return work.outcome
