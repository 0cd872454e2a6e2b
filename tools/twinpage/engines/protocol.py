"""What an engine is: a request goes in, and a reply or an error comes out."""

from enum import Enum, auto
from typing import NamedTuple, Protocol


class Reply(NamedTuple):
    """What an engine sent back for one request."""

    text: str
    """Whatever came back. Nothing in it is trusted yet."""
    truncated: bool = False
    input_tokens: int = 0
    output_tokens: int = 0


class Remedy(Enum):
    """What to do about a request that failed."""

    RETRY = auto()
    """The trouble may pass: send the same batch again."""
    OUTWAIT = auto()
    """This minute's allowance has run out: keep sending the same batch again until the minute is over."""
    SPLIT = auto()
    """The batch may be too large, or one block in it unwelcome: send it in halves."""
    ISOLATE = auto()
    """The engine works, and objects to some block: send halves, and let that block fail alone."""
    NONE = auto()
    """Nothing helps: the batch is lost."""


class EngineError(Exception):
    """One request failed. What would fail every request, such as a wrong key, is a TwinpageError instead."""

    def __init__(self, reason: str, remedy: Remedy, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.remedy = remedy
        self.retry_after = retry_after


class Request(Protocol):
    """A task for an engine. Each kind of engine takes it in its own form."""

    def messages(self) -> tuple[str, str]:
        """Return the system message and the user message for a chat model."""

    def packet(self) -> str:
        """Return what a program reads on standard input."""


class Engine(Protocol):
    """Something that answers requests.

    It raises EngineError, with a remedy, for a request that failed, and TwinpageError when none can succeed.
    """

    @property
    def secrets(self) -> frozenset[str]:
        """Keys that the engine can see, so that an answer which repeats one is refused."""

    async def ask(self, request: Request) -> Reply:
        """Make one request. Time-outs and retries are the caller's; cancelling must leave nothing running."""
