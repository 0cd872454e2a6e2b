"""Send segments through an engine until each has a good answer, or a reason why not."""

import asyncio
import random
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from twinpage.engines.protocol import Engine, EngineError, Remedy, Reply
from twinpage.messages.errors import TwinpageError
from twinpage.messages.wording import count
from twinpage.project.config.translate import TranslateSettings
from twinpage.translate.segment import WorkSegment
from twinpage.translate.send.batches import Batch, BatchRequest, halves, plan_batches
from twinpage.translate.send.replies import read_reply
from twinpage.translate.send.window import fills_a_window, is_too_few

TRIES = 3
"""Answers asked for one block: the first, and two more with the findings."""
LONGEST_WAIT = 120.0
"""A server that asks for a longer pause, in seconds, ends the run."""
FIRST_BACKOFF = 0.5
LONGEST_BACKOFF = 30.0
THROTTLE_RETRIES = 8
"""The pauses before so many retries add up to more than a minute, the usual window of a rate limit."""
PATIENCE = 3
"""After so many batches in a row are lost, the engine is taken to be down."""

Judge = Callable[[WorkSegment, str], Sequence[str]]
Progress = Callable[[int, int, str], object]
"""Told how many blocks are settled, of how many, and what is being waited for, if anything."""


@dataclass(frozen=True, slots=True)
class Failure:
    segment: WorkSegment
    reasons: tuple[str, ...]
    unanswered: bool = False
    """Whether the engine failed before it gave any answer, so that the block is not to blame."""


@dataclass(frozen=True, slots=True)
class Usage:
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.requests + other.requests,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
        )

    def __str__(self) -> str:
        requests = count(self.requests, "request")
        if not (self.input_tokens or self.output_tokens):
            return f"{requests}, no tokens reported"
        return f"{requests}, {self.input_tokens:,} tokens in, {self.output_tokens:,} tokens out"


@dataclass(frozen=True, slots=True)
class Delivery:
    failures: tuple[Failure, ...]
    """In the order of the segments. Every other segment was kept."""
    usage: Usage
    window: int = 0
    """If the server cut prompts short, the most tokens that it read of one."""


def run(
    engine: Engine,
    segments: Sequence[WorkSegment],
    judge: Judge,
    settings: TranslateSettings,
    progress: Progress | None = None,
) -> Delivery:
    """Translate the segments. `judge` gets each answer at once: it lists its problems, or keeps it.

    All callbacks run in the calling thread. Ctrl-C, and a TwinpageError for an engine that cannot work at
    all, pass through; what was kept by then stays good.
    """
    dispatch = _Dispatch(engine, segments, judge, settings, progress)
    asyncio.run(dispatch.drain())
    failures = (dispatch.failed[s.id] for s in segments if s.id in dispatch.failed)
    return Delivery(tuple(failures), dispatch.usage, dispatch.window)


class _Dispatch:
    """The state of one run, which its concurrent requests share."""

    def __init__(
        self,
        engine: Engine,
        segments: Sequence[WorkSegment],
        judge: Judge,
        settings: TranslateSettings,
        progress: Progress | None,
    ) -> None:
        self.engine = engine
        self.judge = judge
        self.settings = settings
        self.progress = progress
        self.segments = {segment.id: segment for segment in segments}
        self.queue = deque(plan_batches(self.segments.values(), settings.batch_size))
        self.refusals: Counter[str] = Counter()
        self.failed: dict[str, Failure] = {}
        self.window = 0
        self.kept = 0
        self.usage = Usage()
        self.resume_at = 0.0
        self.lost_in_a_row = 0
        self.stopped: str | None = None

    async def drain(self) -> None:
        running: set[asyncio.Task[None]] = set()
        self._report()
        try:
            while self.queue or running:
                while self.queue and len(running) < self.settings.concurrency:
                    running.add(asyncio.create_task(self._settle(self.queue.popleft())))
                done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for task in done:
                    task.result()
                running -= done
                self._report()
        except TwinpageError as error:
            # The requests under way are paid for, so their answers are awaited and kept.
            self.stopped = error.message
            await asyncio.wait(running)
            raise
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def _settle(self, batch: Batch) -> None:
        try:
            reply = await self._ask(batch)
        except EngineError as error:
            if error.remedy in (Remedy.SPLIT, Remedy.ISOLATE) and len(batch) > 1:
                self._send_next(halves(batch))
            else:
                self._lose(batch, error)
            return
        self.lost_in_a_row = 0
        reading = read_reply(reply.text, batch, self.engine.secrets)
        if self._was_cut(batch, reply.input_tokens, answered=not reading.problems):
            self._resend_cut(batch, reply.input_tokens)
            return
        if reply.truncated or reading.truncated:
            self._shorten(batch)
            return
        again: list[WorkSegment] = []
        for segment in batch:
            answer = reading.answers.get(segment.id)
            original = self.segments[segment.id]
            problems = [reading.problems[segment.id]] if answer is None else self.judge(original, answer)
            if problems:
                again += self._refuse(segment, answer, problems)
            else:
                self.kept += 1
        self._send_next(plan_batches(again, self.settings.batch_size))

    async def _ask(self, batch: Batch) -> Reply:
        """One reply, after as many retries as the settings allow."""
        retries = 0
        while True:
            # A rate limit is the account's, so one Retry-After holds back every request.
            while not self.stopped and (pause := self.resume_at - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            if self.stopped:
                raise EngineError(f"the run was stopped: {self.stopped}", Remedy.NONE)
            try:
                return await self._request(batch)
            except EngineError as error:
                if error.remedy not in (Remedy.RETRY, Remedy.OUTWAIT):
                    raise
                if (wait := error.retry_after or 0) > LONGEST_WAIT:
                    self.stopped = f"{error.reason}; it asks for a pause of {wait:.0f} s, so try again later"
                    raise EngineError(self.stopped, Remedy.NONE) from None
                self.resume_at = max(self.resume_at, time.monotonic() + wait)
                if retries >= self._retries_for(error):
                    raise
                wait = wait or min(FIRST_BACKOFF * 2**retries, LONGEST_BACKOFF) * random.uniform(0.75, 1)
                self._report(f"retrying in {wait:.0f} s: {error.reason}")
            await asyncio.sleep(wait)
            retries += 1

    def _retries_for(self, error: EngineError) -> int:
        """The usual few retries are over in seconds, long before a throttle is. Zero still means none."""
        if error.remedy is Remedy.OUTWAIT and self.settings.retries:
            return max(self.settings.retries, THROTTLE_RETRIES)
        return self.settings.retries

    async def _request(self, batch: Batch) -> Reply:
        self.usage += Usage(requests=1)
        try:
            # One deadline for the whole request: an SDK's own starts again with every byte that arrives.
            async with asyncio.timeout(self.settings.timeout):
                reply = await self.engine.ask(BatchRequest(batch))
        except TimeoutError:
            reason = f"the engine timed out after {self.settings.timeout:g} s (`timeout` under [translate])"
            raise EngineError(reason, Remedy.RETRY) from None
        self.usage += Usage(input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
        return reply

    def _was_cut(self, batch: Batch, tokens: int, answered: bool) -> bool:
        """A count can mislead, so it never costs a block the answer that it got when it went alone."""
        if answered:
            return len(batch) > 1 and fills_a_window(tokens)
        return fills_a_window(tokens) or is_too_few(tokens, "\n".join(BatchRequest(batch).messages()))

    def _resend_cut(self, batch: Batch, tokens: int) -> None:
        self.window = max(self.window, tokens)
        if len(batch) > 1:
            self._send_next(halves(batch))
        else:
            reason = f"the block does not fit the server's context window: it read only {tokens:,} tokens"
            self.failed[batch[0].id] = Failure(self.segments[batch[0].id], (reason,))

    def _shorten(self, batch: Batch) -> None:
        """No part of a truncated reply is used: a server may have closed the JSON around half a sentence."""
        if len(batch) > 1:
            self._send_next(halves(batch))
        elif again := self._refuse(
            batch[0], None, ["the reply was truncated before this block was complete"]
        ):
            self._send_next([again])

    def _refuse(self, segment: WorkSegment, answer: str | None, problems: Sequence[str]) -> Batch:
        """The segment with its findings, or nothing when it has had its tries."""
        if answer is None:  # the findings about an earlier answer still stand
            answer, problems = segment.rejected_translation, [*dict.fromkeys([*segment.problems, *problems])]
        self.refusals[segment.id] += 1
        if self.refusals[segment.id] == TRIES:
            self.failed[segment.id] = Failure(self.segments[segment.id], tuple(problems))
            return ()
        return (replace(segment, rejected_translation=answer, problems=tuple(problems)),)

    def _lose(self, batch: Batch, error: EngineError) -> None:
        for segment in batch:
            reasons = (*segment.problems, error.reason)
            self.failed[segment.id] = Failure(self.segments[segment.id], reasons, not segment.problems)
        # If a few unwelcome blocks stopped the run, every later run would stop at them too.
        self.lost_in_a_row = 0 if error.remedy is Remedy.ISOLATE else self.lost_in_a_row + 1
        if self.lost_in_a_row >= PATIENCE and not self.stopped:
            self.stopped = error.reason

    def _send_next(self, batches: Iterable[Batch]) -> None:
        """Ahead of the rest, so that files finish in order and a hopeless request shows early."""
        self.queue.extendleft(reversed(list(batches)))

    def _report(self, waiting_for: str = "") -> None:
        if self.progress:
            self.progress(self.kept + len(self.failed), len(self.segments), waiting_for)
