"""A stand-in for the inference model, so that the `meaning` rule can be tested without PyTorch."""

import re

from twinpage.meaning import loading
from twinpage.meaning.scores import Scores

ON = '[rules]\nmeaning = "warning"'


class StandIn:
    """Two texts contradict if only one has 不 or "not", and are unrelated if one is about the weather."""

    def __init__(self):
        self.asked = []
        self.loads = 0
        self.longest = 2000

    def fits(self, question):
        return len("".join(question)) <= self.longest

    def score(self, questions):
        assert all(map(self.fits, questions))
        self.asked += questions
        return [self._answer(*question) for question in questions]

    def _answer(self, premise, hypothesis):
        def differ(pattern):
            return bool(re.search(pattern, premise)) != bool(re.search(pattern, hypothesis))

        if differ("天气|weather"):
            return Scores(0.0001, 0.0001)
        return Scores(0.0001, 0.999) if differ(r"不|\bnot\b|cannot") else Scores(0.999, 0.0001)


def stand_in(monkeypatch):
    """Put a `StandIn` in the model's place for commands that run in this process, and return it."""
    model = StandIn()

    def load(folder):
        model.loads += 1
        return model

    monkeypatch.setattr(loading, "locate", lambda root, name, announce: root)
    monkeypatch.setattr(loading, "load", load)
    return model
