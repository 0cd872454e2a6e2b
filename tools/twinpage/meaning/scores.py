"""What an inference model is asked, and what it answers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class EntailmentQuestion(NamedTuple):
    """The question whether the hypothesis is true, given that the premise is."""

    premise: str
    hypothesis: str


class Scores(NamedTuple):
    """Two probabilities. What they leave of 1 is "neutral": the premise does not say."""

    entailment: float
    contradiction: float


class Model(Protocol):
    """An inference model, or a stand-in for one."""

    def fits(self, question: EntailmentQuestion) -> bool:
        """Return whether the model can read the whole question."""

    def score(self, questions: Sequence[EntailmentQuestion]) -> list[Scores]:
        """Return the answers, in order. Every question must fit."""
