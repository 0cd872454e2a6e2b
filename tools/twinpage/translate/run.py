"""Translate pairs: with an engine, or through the work packet. Nothing here prints."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from twinpage.engines import EngineFlags, open_engine
from twinpage.engines.approval import Ask
from twinpage.messages.errors import TwinpageError
from twinpage.messages.wording import count
from twinpage.project.guards import verify_links
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.translate.assemble.write import settle
from twinpage.translate.outcome import Options, Problem, Translation
from twinpage.translate.packet import exporting as packet
from twinpage.translate.segment import WorkSegment
from twinpage.translate.work import Work

if TYPE_CHECKING:  # these load asyncio, which a run with nothing to send should not wait for
    from twinpage.translate.send.dispatch import Delivery, Judge
    from twinpage.translate.send.function import Function

ProgressBar = Callable[[], AbstractContextManager[Callable[[int, int, str], None] | None]]

_PLAIN = Options()


def translate(
    project: Project,
    pairs: Sequence[Pair],
    flags: EngineFlags,
    options: Options = _PLAIN,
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
    if work.segments and not options.dry_run:
        if engine := open_engine(engine_home() if engine_home else project, flags, ask):
            from twinpage.translate.send import dispatch

            with progress_bar() as progress:
                _send(
                    work, partial(dispatch.run, engine, settings=project.config.translate, progress=progress)
                )
        elif project.git:
            file = project.git.directory / "packet.json"
            packet.write(work, file, packet.open_for_export(file))
        else:
            raise TwinpageError(
                "there is no git directory to keep the work packet in", "name a file with --export FILE"
            )
    return _end(work)


def translate_with(
    project: Project, pairs: Sequence[Pair], function: "Function", options: Options
) -> Translation:
    """The same, with a Python function in the place of an engine."""
    from twinpage.translate.send.function import run

    work = _begin(project, pairs, options)
    if not options.dry_run:
        _send(work, partial(run, function))
    return _end(work)


def export_packet(
    project: Project, pairs: Sequence[Pair], file: Path, options: Options = _PLAIN
) -> Translation:
    """Write the blocks that need a translation to `file`, and change no page."""
    verify_links(project, file)
    old = packet.open_for_export(file)
    work = _begin(project, pairs, options)
    if not options.dry_run:
        packet.write(work, file, old)
    work.outcome.waiting = work.guided(work.segments.values())
    return work.outcome


def import_packet(
    project: Project, pairs: Sequence[Pair], data: bytes, name: str, options: Options = _PLAIN
) -> Translation:
    """Check the answers of a filled packet, and write those of `pairs` that it was exported for."""
    filled = packet.Packet.read(data, name)
    options = replace(options, skip_debt=options.skip_debt or filled.fields.get("skip_debt") is True)
    if isinstance(base := filled.fields.get("base"), str):
        options = replace(options, base=options.base or base)
    pairs = packet.exported_pairs(project, pairs, filled)
    work = _begin(project, pairs, options, packet.afresh_tags(filled.ids))
    mend = f"correct it in {name} and import that again; the good answers are kept"
    placed = work.placed(filled.answers)
    for key, answer in placed.items():
        if (judgement := work.judge(key, answer.text)).errors:
            work.refuse(key, judgement.errors, mend)
            continue
        work.keep(judgement)
        for given in answer.given_as:
            work.note_import(given, filled.answers[given])
    exported = set(filled.ids)
    for key in list(work.segments):
        if filled.fields.get("partial") is True and key not in exported:
            work.outcome.postponed += bool(work.drop(key))
        else:
            help = "fill it in, or export again if it is not there"
            work.refuse(key, [f"{name} holds no answer for it"], help)
    work.outcome.failures += packet.strays(
        work.project, pairs, packet.left_over(filled.answers, placed), name
    )
    return _end(work)


def _begin(project: Project, pairs: Sequence[Pair], options: Options, afresh: set[str] | None = None) -> Work:
    mended = [] if options.dry_run else project.journal.finish()
    work = Work(project.reopened() if mended else project, pairs, options, afresh or ())
    for change in mended:
        work.outcome.warnings.append(Problem(change.path, 1, "written now, for a run that was cut short"))
    return work


def _end(work: Work) -> Translation:
    settle(work)
    work.outcome.waiting = work.guided(work.segments.values())
    work.outcome.failures.sort(key=lambda problem: (problem.path, problem.line))
    return work.outcome


def _send(work: Work, deliver: Callable[[Sequence[WorkSegment], "Judge"], "Delivery"]) -> None:
    def judge(segment: WorkSegment, answer: str) -> Sequence[str]:
        """A warning is worth one more try. If that goes no better, the first answer still stands."""
        judgement, is_first = work.judge(segment.id, answer), segment.id in work.segments
        if not judgement.errors and (is_first or not judgement.doubted):
            work.keep(judgement)
        return (judgement.errors or judgement.warnings) if is_first else ()

    from twinpage.translate.send.dispatch import Usage

    usage = Usage()
    while segments := work.guided(
        work.segments.values()
    ):  # again for repeats that the first answer did not suit
        delivery = deliver(segments, judge)
        _report(work, delivery, segments[0].path)
        usage += delivery.usage
        work.outcome.sent += len(segments)
    work.outcome.usage = str(usage)


def _report(work: Work, delivery: "Delivery", path: str) -> None:
    help = "run the command again, or use --engine packet for what is left; the good answers are kept"
    unanswered: Counter[tuple[str, str]] = Counter()
    for failure in delivery.failures:
        if failure.unanswered:
            unanswered.update((each.path, failure.reasons[0]) for each in work.drop(failure.segment.id))
        elif failure.segment.id in work.segments:
            work.refuse(failure.segment.id, failure.reasons, help)
    for (page, reason), blocks in unanswered.items():
        message = f"no answer for {count(blocks, 'block')}: {reason}"
        work.outcome.failures.append(Problem(page, 1, message, help))
    if delivery.window:
        message = f"the server read only {delivery.window:,} tokens of some requests, so they went in parts"
        widen = "give it a larger context window (OLLAMA_CONTEXT_LENGTH for Ollama), or lower `batch-size`"
        work.outcome.warnings.append(Problem(path, 1, message, widen))
