"""Translate pairs: with an engine, or through the work packet. Nothing here prints."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from twinpage.errors import TwinpageError
from twinpage.project.changes import overwrite
from twinpage.project.pairs import Pair
from twinpage.project.patterns import is_markdown
from twinpage.project.project import Project
from twinpage.translate import journal
from twinpage.translate.engines import Engine, EngineFlags, open_engine
from twinpage.translate.engines.approval import Ask
from twinpage.translate.outcome import Options, Outcome, Problem
from twinpage.translate.plan import AFRESH, page_tag, segment_ids
from twinpage.translate.segment import Segment, read_answers, write_packet
from twinpage.translate.settling import settle
from twinpage.translate.work import Work

ProgressBar = Callable[[], AbstractContextManager[Callable[[int, int, str], None] | None]]

_PLAIN = Options()


def translate(
    project: Project,
    pairs: Sequence[Pair],
    flags: EngineFlags,
    options: Options = _PLAIN,
    ask: Ask | None = None,
    progress_bar: ProgressBar = nullcontext,
) -> Outcome:
    """Bring the pairs up to date with the engine that the flags and the configuration name.

    Each finished pair is written with its record. With no engine, the blocks that need one go to the work
    packet in the git directory: see `Outcome.packet`. Take `project.reopened()` afterwards.
    """
    work = _begin(project, pairs, options)
    if work.segments and not options.dry_run:
        if engine := open_engine(project, flags, ask):
            _send(work, engine, progress_bar)
        elif project.git:
            file = project.git.directory / "packet.json"
            _write_packet(work, file, _answers_in(file))
        else:
            raise TwinpageError(
                "there is no git directory to keep the work packet in", "name a file with --export FILE"
            )
    return _end(work)


def export_packet(project: Project, pairs: Sequence[Pair], file: Path, options: Options = _PLAIN) -> Outcome:
    """Write the blocks that need a translation to `file`, and change no page."""
    is_other = file.suffix != ".json" and file.is_file() and file.stat().st_size
    if is_markdown(file.name) or (is_other and b'"segments"' not in file.read_bytes()):
        raise TwinpageError(
            f"{file} is not a work packet, so it was not overwritten",
            "name the packet's file after --export: twinpage translate [PATH...] --export packet.json",
        )
    work = _begin(project, pairs, options)
    if not options.dry_run:
        _write_packet(work, file, {})
    work.outcome.waiting = list(work.segments.values())
    return work.outcome


def import_packet(
    project: Project, pairs: Sequence[Pair], data: bytes, name: str, options: Options = _PLAIN
) -> Outcome:
    """Check the answers of a filled packet, and write those of `pairs` that it was exported for."""
    answers = read_answers(data, name)
    packet = json.loads(data)
    ids = [entry["id"] for entry in packet["segments"]]
    pairs = _exported(project, pairs, {key.partition("-")[0] for key in ids}, packet.get("pairs"))
    afresh = {key.partition("-")[0] for key in ids if key.endswith(AFRESH)}
    work = _begin(project, pairs, options, afresh)
    mend = f"correct it in {name} and import that again; the good answers are kept"
    for key, answer in answers.items():
        if work.takes(key):
            judgement = work.judge(key, answer)
            if judgement.errors:
                work.refuse(key, judgement.errors, mend)
            else:
                work.keep(judgement)
    for key in list(work.segments):
        work.refuse(key, [f"{name} holds no answer for it"], "fill it in, or export again if it is not there")
    work.outcome.failures += _strays(work, pairs, [key for key in answers if not work.takes(key)], name)
    return _end(work)


def _exported(project: Project, pairs: Sequence[Pair], tags: set[str], listed: object) -> list[Pair]:
    """The pairs that have a segment in the packet, and those that it lists as needing no answer."""
    if not isinstance(listed, list):  # A script may keep only the segments.
        if not tags:
            return list(pairs)
        others = Work(
            project, [pair for pair in pairs if tags.isdisjoint(_tags(pair))], Options(dry_run=True)
        )
        listed = [
            job.comparison.pair.source
            for job in others.jobs()
            if job.is_ready and any(draft.has_work for draft in job.drafts)
        ]
    named = {path for path in listed if isinstance(path, str)}
    return [pair for pair in pairs if pair.source in named or not tags.isdisjoint(_tags(pair))]


def _begin(project: Project, pairs: Sequence[Pair], options: Options, afresh: set[str] | None = None) -> Work:
    mended = [] if options.dry_run else journal.finish(project)
    work = Work(project.reopened() if mended else project, pairs, options, afresh or ())
    for change in mended:
        work.outcome.warnings.append(Problem(change.path, 1, "written now, for a run that was cut short"))
    return work


def _end(work: Work) -> Outcome:
    settle(work)
    work.outcome.waiting = list(work.segments.values())
    work.outcome.failures.sort(key=lambda problem: (problem.path, problem.line))
    return work.outcome


def _send(work: Work, engine: Engine, progress_bar: ProgressBar) -> None:
    from twinpage.translate.engines import dispatch

    tries: Counter[str] = Counter()

    def judge(segment: Segment, answer: str) -> Sequence[str]:
        """A warning is worth one more try. If that goes worse, the first answer still stands."""
        judgement = work.judge(segment.id, answer)
        tries[segment.id] += 1
        if not judgement.errors:
            work.keep(judgement)
        return judgement.errors or (judgement.warnings if tries[segment.id] == 1 else ())

    segments = list(work.segments.values())
    with progress_bar() as progress:
        result = dispatch.run(engine, segments, judge, work.project.config.translate, progress)
    help = "run the command again, or use --engine packet for what is left; the good answers are kept"
    for failure in result.failures:
        if failure.segment.id in work.segments:
            work.refuse(failure.segment.id, failure.reasons, help)
    work.outcome.sent, work.outcome.usage = len(segments), str(result.usage)


def _write_packet(work: Work, file: Path, filled: Mapping[str, str]) -> None:
    """The packet also names its pairs: one that needs no answer is still written by the import."""
    packet = json.loads(write_packet(list(work.segments.values())))
    packet["pairs"] = [job.comparison.pair.source for job in work.jobs() if job.is_due]
    for entry in packet["segments"]:
        entry["translation"] = filled.get(entry["id"])
    overwrite(file, json.dumps(packet, ensure_ascii=False, indent=2).encode() + b"\n")
    work.outcome.packet = file


def _answers_in(file: Path) -> dict[str, str]:
    """What someone has filled in and not imported yet must survive another run."""
    try:
        return read_answers(file.read_bytes(), file.name) if file.is_file() else {}
    except TwinpageError as error:
        raise TwinpageError(
            f"{error.message}; it may hold someone's answers, so it was not overwritten",
            f"mend {file} and run the command again, or delete it",
        ) from None


def _tags(pair: Pair) -> set[str]:
    return {page_tag(pair.source), page_tag(pair.target)}


def _strays(work: Work, pairs: Sequence[Pair], keys: Sequence[str], name: str) -> list[Problem]:
    """Answers that no block waits for. Those imported before, or for pairs left out, are no mistake."""
    if not keys:
        return []
    pages = work.project.pages
    origins = {
        page_tag(written): read
        for pair in work.project.pairs
        for read, written in ((pair.source, pair.target), (pair.target, pair.source))
    }
    chosen = {tag for pair in pairs for tag in _tags(pair)}
    current: set[str] = set()
    for tag in chosen & {key.partition("-")[0] for key in keys}:
        if document := pages.document(origins[tag]):
            current.update(segment_ids(pages.twin(origins[tag]) or "", document).values())
    problems = []
    again = "export again with `twinpage translate --export FILE`"
    for key in keys:
        tag = key.partition("-")[0]
        if tag not in origins:
            problems.append(Problem(name, 1, f"no block has the id {key[:80]!r}", again))
        elif tag in chosen and key.removesuffix(AFRESH) not in current:
            message = f"the answer {key[:80]} was refused: its block has changed since the export, or is gone"
            problems.append(Problem(origins[tag], 1, message, again))
    return problems
