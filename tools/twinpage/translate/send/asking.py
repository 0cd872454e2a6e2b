"""Ask an engine or a Python function for the blocks that wait, and report those that got no good answer."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from twinpage.engines.protocol import Engine
from twinpage.messages.wording import count
from twinpage.project.config.translate import TranslateSettings
from twinpage.translate.outcome import Problem
from twinpage.translate.segment import TranslateFunction, WorkSegment
from twinpage.translate.send.delivery import Delivery, TakeAnswer, Usage
from twinpage.translate.send.dispatch import Progress, send_to_engine
from twinpage.translate.send.function import send_to_function
from twinpage.translate.work import Work

_HELP = "run the command again, or use --engine packet for what is left; the good answers are kept"


def ask_engine(work: Work, engine: Engine, settings: TranslateSettings, progress: Progress | None) -> None:
    """Get answers for the waiting blocks from an engine."""
    _ask(work, partial(send_to_engine, engine, settings=settings, progress=progress))


def ask_function(work: Work, function: TranslateFunction) -> None:
    """Get answers for the waiting blocks from a Python function."""
    _ask(work, partial(send_to_function, function))


def _ask(work: Work, send: Callable[[Sequence[WorkSegment], TakeAnswer], Delivery]) -> None:
    usage = Usage()
    # There is a further round if an answer did not suit a repeat of its block, which then waits by itself.
    while segments := work.list_waiting():
        delivery = send(segments, partial(_take_answer, work))
        _report_failures(work, delivery)
        if delivery.window:
            work.outcome.warnings.append(_warn_of_small_window(segments[0].path, delivery.window))
        usage += delivery.usage
        work.outcome.sent += len(segments)
    work.outcome.usage = str(usage)


def _take_answer(work: Work, segment: WorkSegment, answer: str) -> Sequence[str]:
    """Keep an answer if it is good, and return the problems for which the block should go out again.

    An answer with a warning is kept, and still earns one more try. If that goes no better, the first stands.
    """
    judgement = work.answers.judge(segment.id, answer)
    has_good_answer = segment.id not in work.segments
    if has_good_answer:
        if not (judgement.errors or judgement.is_doubted):
            work.keep(judgement)
        return ()
    if judgement.errors:
        return judgement.errors
    work.keep(judgement)
    return judgement.warnings


def _report_failures(work: Work, delivery: Delivery) -> None:
    """Report each refused block by itself, and those that the engine never answered by page and reason."""
    unanswered: Counter[tuple[str, str]] = Counter()
    for failure in delivery.failures:
        if failure.unanswered:
            for segment in work.drop(failure.segment.id):
                unanswered[segment.path, failure.reasons[0]] += 1
        elif failure.segment.id in work.segments:
            work.refuse(failure.segment.id, failure.reasons, _HELP)
    for (path, reason), blocks in unanswered.items():
        message = f"no answer for {count(blocks, 'block')}: {reason}"
        work.outcome.failures.append(Problem(path, 1, message, _HELP))


def _warn_of_small_window(path: str, tokens: int) -> Problem:
    message = f"the server read only {tokens:,} tokens of some requests, so they went in parts"
    help = "give it a larger context window (OLLAMA_CONTEXT_LENGTH for Ollama), or lower `batch-size`"
    return Problem(path, 1, message, help)
