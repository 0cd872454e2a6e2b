"""Get one reply from an engine, through time-outs, passing errors and rate limits."""

import asyncio
import random
import time
from collections.abc import Callable

from twinpage.engines.protocol import Engine, EngineError, Remedy, Reply, Request
from twinpage.project.config.translate import TranslateSettings
from twinpage.translate.send.delivery import Usage

LONGEST_WAIT = 120.0
"""A server that asks for a longer pause, in seconds, ends the run."""
FIRST_BACKOFF = 0.5
LONGEST_BACKOFF = 30.0
"""The pause before a retry starts at the first of these, in seconds, and doubles up to the second."""
THROTTLE_RETRIES = 8
"""The pauses before so many retries add up to more than a minute, the usual window of a rate limit."""


class Requester:
    """Makes the requests of one run. They share its pauses, since a rate limit is the whole account's."""

    def __init__(self, engine: Engine, settings: TranslateSettings, announce: Callable[[str], None]) -> None:
        """`announce` is told of each pause before a retry."""
        self.usage = Usage()
        self.stop_reason: str | None = None
        """Once this is set, no further request is made."""
        self._engine = engine
        self._settings = settings
        self._announce = announce
        self._resume_at = 0.0

    async def ask(self, request: Request) -> Reply:
        """Return the engine's reply, after as many retries as the settings allow. Raises EngineError."""
        retries = 0
        while True:
            await self._wait_for_turn()
            try:
                return await self._ask_once(request)
            except EngineError as error:
                if error.remedy not in (Remedy.RETRY, Remedy.OUTWAIT):
                    raise
                self._hold_all_requests(error)
                if retries >= self._allowed_retries(error):
                    raise
                pause = error.retry_after or _choose_backoff(retries)
                self._announce(f"retrying in {pause:.0f} s: {error.reason}")
            await asyncio.sleep(pause)
            retries += 1

    async def _wait_for_turn(self) -> None:
        while not self.stop_reason:
            pause = self._resume_at - time.monotonic()
            if pause <= 0:
                return
            await asyncio.sleep(pause)
        raise EngineError(f"the run was stopped: {self.stop_reason}", Remedy.NONE)

    async def _ask_once(self, request: Request) -> Reply:
        self.usage += Usage(requests=1)
        timeout = self._settings.timeout
        try:
            # One deadline for the whole request: an SDK's own starts again with every byte that arrives.
            async with asyncio.timeout(timeout):
                reply = await self._engine.ask(request)
        except TimeoutError:
            reason = f"the engine timed out after {timeout:g} s (`timeout` under [translate])"
            raise EngineError(reason, Remedy.RETRY) from None
        self.usage += Usage(input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
        return reply

    def _hold_all_requests(self, error: EngineError) -> None:
        """Pause every request for as long as the server asks, or stop the run if that is too long."""
        pause = error.retry_after or 0
        if pause > LONGEST_WAIT:
            self.stop_reason = f"{error.reason}; it asks for a pause of {pause:.0f} s, so try again later"
            raise EngineError(self.stop_reason, Remedy.NONE) from None
        self._resume_at = max(self._resume_at, time.monotonic() + pause)

    def _allowed_retries(self, error: EngineError) -> int:
        retries = self._settings.retries
        # The usual few retries are over in seconds, long before a throttle is. Zero still means none.
        if error.remedy is Remedy.OUTWAIT and retries:
            return max(retries, THROTTLE_RETRIES)
        return retries


def _choose_backoff(retries: int) -> float:
    """Return the pause before a retry. It is a little random, so that requests do not all retry at once."""
    return min(FIRST_BACKOFF * 2.0**retries, LONGEST_BACKOFF) * random.uniform(0.75, 1)
