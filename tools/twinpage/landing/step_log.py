"""What a run of `land` or `release` has to show, gathered step by step so that a failure loses none of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from twinpage.check.result import PairResult
from twinpage.landing.steps import GateStep, Status, is_ready
from twinpage.messages.errors import Refused, TwinpageError
from twinpage.sync.unreviewed import SideBySide


class Stopped(Exception):
    """A step is blocked, and the log says why."""


@dataclass
class StepLog:
    """The steps of one run, and everything else that its report shows."""

    steps: list[GateStep] = field(default_factory=list)
    results: Sequence[PairResult] = ()
    shown: Sequence[PairResult] | None = None
    """The part of `results` to show a person, where the rest would bury it."""
    title: str | None = None
    description: str | None = None
    diff: str = ""
    translations: Sequence[SideBySide] = ()
    """Those of the branch that nobody has reviewed, to be read before the confirmation."""
    token: str | None = None
    """Set when the run is waiting for this confirmation."""
    confirmed: bool = False
    """Whether a token was given, so that the description and the diff need not be shown again."""
    done: str | None = None
    """Set when the work is finished: the words to end with."""
    error: TwinpageError | None = None
    """A fault of the environment that cut the run short."""

    @property
    def ready(self) -> bool:
        """Whether no step blocks."""
        return is_ready(self.steps)

    def note(self, name: str, status: Status, detail: str, *notes: str) -> None:
        """Add one step, given by its parts."""
        self.put(GateStep(name, status, detail, notes))

    def put(self, *steps: GateStep) -> None:
        """Add steps. One that has an earlier one's name replaces it, and keeps its place."""
        by_name = {step.name: step for step in (*self.steps, *steps)}
        self.steps = list(by_name.values())

    def stop_if_blocked(self, *names: str) -> None:
        """Raise `Stopped` if one of these steps blocks. With no names, any step counts."""
        if not is_ready([step for step in self.steps if not names or step.name in names]):
            raise Stopped

    @contextmanager
    def during(self, name: str) -> Iterator[None]:
        """Turn a failure inside the block into the blocked step `name`, and raise `Stopped`."""
        try:
            yield
        except Refused as refusal:
            self.note(name, "blocked", refusal.message, refusal.help)
            raise Stopped from refusal
        except TwinpageError as error:
            self.note(name, "blocked", error.message)
            self.error = error
            raise Stopped from error
