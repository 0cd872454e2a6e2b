"""Send segments through an engine until each has a good answer, or a reason why not.

Batches wait in a queue, and a few are under way at once. A batch that is too large, or that holds a block
which the server objects to, goes back into the queue in halves. A block whose answer is refused goes back
with the findings.
"""

import asyncio
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from twinpage.engines.protocol import Engine, EngineError, Remedy
from twinpage.messages.errors import TwinpageError
from twinpage.project.config.translate import TranslateSettings
from twinpage.translate.segment import WorkSegment
from twinpage.translate.send.batches import Batch, BatchRequest, plan_batches, split_in_half
from twinpage.translate.send.delivery import TRIES, Delivery, Failure, TakeAnswer
from twinpage.translate.send.replies import ParsedReply, read_reply
from twinpage.translate.send.requester import Requester
from twinpage.translate.send.window import fills_a_window, is_too_few

_MOST_LOST_BATCHES = 3
"""After so many batches in a row are lost, the engine is taken to be down."""

Progress = Callable[[int, int, str], object]
"""Is told how many blocks are settled, of how many, and what is being waited for, if anything."""


def send_to_engine(
    engine: Engine,
    segments: Sequence[WorkSegment],
    take_answer: TakeAnswer,
    settings: TranslateSettings,
    progress: Progress | None = None,
) -> Delivery:
    """Have the engine translate the segments, and pass each answer to `take_answer` as it arrives.

    All callbacks run in the calling thread. Ctrl-C, and a TwinpageError for an engine that cannot work at
    all, pass through; what was kept by then stays good.
    """
    return asyncio.run(_Dispatch(engine, segments, take_answer, settings, progress).send_all())


class _Dispatch:
    """The state of one run, which its concurrent requests share."""

    def __init__(
        self,
        engine: Engine,
        segments: Sequence[WorkSegment],
        take_answer: TakeAnswer,
        settings: TranslateSettings,
        progress: Progress | None,
    ) -> None:
        self._requester = Requester(engine, settings, announce=self._show_progress)
        self._secrets = engine.secrets
        self._take_answer = take_answer
        self._settings = settings
        self._progress = progress
        self._originals = {segment.id: segment for segment in segments}
        self._queue: deque[Batch] = deque()
        self._refusals: Counter[str] = Counter()
        self._failures: dict[str, Failure] = {}
        self._answered = 0
        self._lost_in_a_row = 0
        self._window = 0
        """If the server cut prompts short, the most tokens that it read of one."""

    async def send_all(self) -> Delivery:
        self._queue += plan_batches(self._originals.values(), self._settings.batch_size)
        await self._empty_queue()
        failed_ids = [segment_id for segment_id in self._originals if segment_id in self._failures]
        failures = tuple(self._failures[segment_id] for segment_id in failed_ids)
        return Delivery(failures, self._requester.usage, self._window)

    async def _empty_queue(self) -> None:
        running: set[asyncio.Task[None]] = set()
        self._show_progress()
        try:
            while self._queue or running:
                while self._queue and len(running) < self._settings.concurrency:
                    running.add(asyncio.create_task(self._send(self._queue.popleft())))
                done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for task in done:
                    task.result()
                running -= done
                self._show_progress()
        except TwinpageError as error:
            # The requests under way are paid for, so their answers are awaited and kept.
            self._requester.stop_reason = error.message
            await asyncio.wait(running)
            raise
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def _send(self, batch: Batch) -> None:
        try:
            reply = await self._requester.ask(BatchRequest(batch))
        except EngineError as error:
            self._handle_error(batch, error)
            return
        self._lost_in_a_row = 0
        parsed = read_reply(reply.text, batch, self._secrets)
        if _was_prompt_cut(batch, reply.input_tokens, is_answered=not parsed.problems):
            self._handle_cut_prompt(batch, reply.input_tokens)
        elif reply.truncated or parsed.truncated:
            self._handle_truncated_reply(batch)
        else:
            self._handle_answers(batch, parsed)

    def _handle_answers(self, batch: Batch, parsed: ParsedReply) -> None:
        retries = []
        for segment in batch:
            answer = parsed.answers.get(segment.id)
            if answer is None:
                problems: Sequence[str] = [parsed.problems[segment.id]]
            else:
                problems = self._take_answer(self._originals[segment.id], answer)
            if not problems:
                self._answered += 1
            elif retry := self._refuse(segment, answer, problems):
                retries.append(retry)
        self._send_next(plan_batches(retries, self._settings.batch_size))

    def _handle_error(self, batch: Batch, error: EngineError) -> None:
        if error.remedy in (Remedy.SPLIT, Remedy.ISOLATE) and len(batch) > 1:
            self._send_next(split_in_half(batch))
            return
        for segment in batch:
            self._fail(segment, [*segment.problems, error.reason], unanswered=not segment.problems)
        # If a few unwelcome blocks stopped the run, every later run would stop at them too.
        self._lost_in_a_row = 0 if error.remedy is Remedy.ISOLATE else self._lost_in_a_row + 1
        if self._lost_in_a_row >= _MOST_LOST_BATCHES and not self._requester.stop_reason:
            self._requester.stop_reason = error.reason

    def _handle_cut_prompt(self, batch: Batch, tokens: int) -> None:
        self._window = max(self._window, tokens)
        if len(batch) > 1:
            self._send_next(split_in_half(batch))
        else:
            reason = f"the block does not fit the server's context window: it read only {tokens:,} tokens"
            self._fail(batch[0], [reason])

    def _handle_truncated_reply(self, batch: Batch) -> None:
        """Use no part of the reply, since a server may have closed the JSON around half a sentence."""
        if len(batch) > 1:
            self._send_next(split_in_half(batch))
            return
        problem = "the reply was truncated before this block was complete"
        if retry := self._refuse(batch[0], None, [problem]):
            self._send_next([(retry,)])

    def _refuse(
        self, segment: WorkSegment, answer: str | None, problems: Sequence[str]
    ) -> WorkSegment | None:
        """Return the segment to send again, with these problems, or fail it if it has had its tries."""
        if answer is None:  # The findings about an earlier answer still stand.
            answer = segment.rejected_translation
            problems = list(dict.fromkeys([*segment.problems, *problems]))
        self._refusals[segment.id] += 1
        if self._refusals[segment.id] == TRIES:
            self._fail(segment, problems)
            return None
        return replace(segment, rejected_translation=answer, problems=tuple(problems))

    def _fail(self, segment: WorkSegment, reasons: Sequence[str], unanswered: bool = False) -> None:
        self._failures[segment.id] = Failure(self._originals[segment.id], tuple(reasons), unanswered)

    def _send_next(self, batches: Iterable[Batch]) -> None:
        """Queue batches ahead of the rest, so that files finish in order and a hopeless block shows early."""
        self._queue.extendleft(reversed(list(batches)))

    def _show_progress(self, waiting_for: str = "") -> None:
        if self._progress:
            self._progress(self._answered + len(self._failures), len(self._originals), waiting_for)


def _was_prompt_cut(batch: Batch, tokens: int, is_answered: bool) -> bool:
    """Return whether the server's count of tokens shows that it read only part of the prompt."""
    if is_answered:  # A count can mislead, so it never costs a block the answer that it got alone.
        return len(batch) > 1 and fills_a_window(tokens)
    return fills_a_window(tokens) or is_too_few(tokens, "\n".join(BatchRequest(batch).messages()))
