"""Keep every score of the inference model in a file, so that meaning.py runs the slow model only once."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from twinpage.meaning.loading import load, locate
from twinpage.meaning.scores import EntailmentQuestion, Scores

BATCH_SIZE = 100


class LoggedModel:
    """The model, run only for the questions that its log has no answer to."""

    def __init__(self, name: str, log: Path) -> None:
        self.name = name
        self._log = log

    @cached_property
    def model(self):
        """The real model, which is loaded only if it is needed."""
        return load(locate(Path.cwd(), self.name, print))

    @cached_property
    def _known(self) -> dict[EntailmentQuestion, Scores]:
        known = {}
        if self._log.exists():
            for line in self._log.read_text("utf-8").splitlines():
                name, premise, hypothesis, *scores = json.loads(line)
                if name == self.name:
                    known[EntailmentQuestion(premise, hypothesis)] = Scores(*scores)
        return known

    def fits(self, question: EntailmentQuestion) -> bool:
        """Say whether the question is short enough for the model."""
        return question in self._known or self.model.fits(question)

    def score(self, questions: Sequence[EntailmentQuestion]) -> list[Scores]:
        """Score the questions. New scores are logged batch by batch, so an interrupted run keeps them."""
        new = sorted(
            set(questions) - self._known.keys(), key=lambda question: len("".join(question).encode())
        )
        self._log.parent.mkdir(parents=True, exist_ok=True)
        for start in range(0, len(new), BATCH_SIZE):
            batch = new[start : start + BATCH_SIZE]
            self._known.update(zip(batch, self.model.score(batch), strict=True))
            with self._log.open("a", encoding="utf-8") as log:
                for question in batch:
                    log.write(json.dumps([self.name, *question, *self._known[question]]) + "\n")
        return [self._known[question] for question in questions]
