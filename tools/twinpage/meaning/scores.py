"""What an inference model is asked, and what it answers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class EntailmentQuestion(NamedTuple):
    """If the premise is true, is the hypothesis?"""

    premise: str
    hypothesis: str


class Scores(NamedTuple):
    """Two probabilities. What they leave of 1 is "neutral": the premise does not say."""

    entailment: float
    contradiction: float


class Model(Protocol):
    def fits(self, question: EntailmentQuestion) -> bool:
        """Whether the model can read the whole question."""

    def score(self, questions: Sequence[EntailmentQuestion]) -> list[Scores]:
        """The answers, in order. Every question must fit."""
