"""What comes of sending segments out, whether to an engine or to a Python function."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from twinpage.messages.wording import count
from twinpage.translate.segment import WorkSegment

TRIES = 3
"""How many answers are asked for one block: the first, and two more with the findings."""

TakeAnswer = Callable[[WorkSegment, str], Sequence[str]]
"""Gets each answer as it arrives, and returns its problems. With any, the block is sent again."""


@dataclass(frozen=True, slots=True)
class Failure:
    """A segment that got no good answer, and why."""

    segment: WorkSegment
    reasons: tuple[str, ...]
    unanswered: bool = False
    """Whether the engine failed before it gave any answer, so that the block is not to blame."""


@dataclass(frozen=True, slots=True)
class Usage:
    """How many requests were made, and how many tokens the server reported for them."""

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
    """The result of sending some segments. Each that is not among the failures got a good answer."""

    failures: tuple[Failure, ...]
    """In the order of the segments."""
    usage: Usage
    window: int = 0
    """If the server cut prompts short, the most tokens that it read of one."""
