"""Send segments to a Python function, with the same checks and the same further tries as an engine."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from twinpage.translate.segment import WorkSegment
from twinpage.translate.send.dispatch import TRIES, Delivery, Failure, Judge, Usage
from twinpage.translate.send.replies import flaw_of

Function = Callable[[Sequence[WorkSegment]], Sequence[str]]


def run(function: Function, segments: Sequence[WorkSegment], judge: Judge) -> Delivery:
    """Each call holds the segments of one direction that still lack a good answer."""
    failures, calls = [], 0
    for direction in dict.fromkeys(segment.languages for segment in segments):
        waiting = [segment for segment in segments if segment.languages == direction]
        for _ in range(TRIES):
            calls += 1
            waiting = [
                replace(segment, rejected_translation=answer, problems=tuple(problems))
                for segment, answer in zip(waiting, function(waiting), strict=True)
                if (
                    problems := [flaw]
                    if (flaw := flaw_of(answer, segment.source))
                    else judge(segment, answer)
                )
            ]
            if not waiting:
                break
        failures += [Failure(segment, segment.problems) for segment in waiting]
    return Delivery(tuple(failures), Usage(calls))
