"""Send segments to a Python function, with the same checks and the same further tries as an engine."""

from collections.abc import Sequence
from dataclasses import replace

from twinpage.translate.segment import TranslateFunction, WorkSegment, group_by_direction
from twinpage.translate.send.delivery import TRIES, Delivery, Failure, TakeAnswer, Usage
from twinpage.translate.send.replies import find_flaw


def send_to_function(
    function: TranslateFunction, segments: Sequence[WorkSegment], take_answer: TakeAnswer
) -> Delivery:
    """Have the function translate the segments, and pass each answer to `take_answer`.

    Each call holds the segments of one direction that still lack a good answer.
    """
    failures = []
    calls = 0
    for waiting in group_by_direction(segments).values():
        for _ in range(TRIES):
            calls += 1
            waiting = _call_once(function, waiting, take_answer)
            if not waiting:
                break
        failures += [Failure(segment, segment.problems) for segment in waiting]
    return Delivery(tuple(failures), Usage(requests=calls))


def _call_once(
    function: TranslateFunction, segments: Sequence[WorkSegment], take_answer: TakeAnswer
) -> list[WorkSegment]:
    """Call the function, and return the segments to send again, each with the problems of its answer."""
    refused = []
    for segment, answer in zip(segments, function(segments), strict=True):
        flaw = find_flaw(answer, segment.source)
        problems = [flaw] if flaw else take_answer(segment, answer)
        if problems:
            refused.append(replace(segment, rejected_translation=answer, problems=tuple(problems)))
    return refused
