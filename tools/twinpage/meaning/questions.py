"""The questions that a model is asked about a sentence and its translation, and a cache of its answers."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from twinpage.meaning.negation import count_negations
from twinpage.meaning.passages import Languages, Passage
from twinpage.meaning.scores import EntailmentQuestion, Model, Scores
from twinpage.meaning.sentences import split_clauses

SOURCE = 0
TARGET = 1
SIDES = (SOURCE, TARGET)
"""A side is an index into a `Passage`, and into its `Languages`."""


def opposite(side: int) -> int:
    """Return the other side."""
    return TARGET if side == SOURCE else SOURCE


def build_question(premise: str, hypothesis: str) -> EntailmentQuestion:
    """Return the question for two texts, without the backticks that mark their code."""
    return EntailmentQuestion(premise.replace("`", "").strip(), hypothesis.replace("`", "").strip())


class Sentence(NamedTuple):
    """A sentence and its translation."""

    passage: Passage
    languages: Languages

    def question(self, side: int) -> EntailmentQuestion:
        """Return the question whether this side follows from the other."""
        return build_question(self.passage[opposite(side)], self.passage[side])

    def both_questions(self) -> list[EntailmentQuestion]:
        """Return the question for each side as a whole."""
        return [self.question(SOURCE), self.question(TARGET)]

    def clause_questions(self, side: int) -> dict[EntailmentQuestion, str]:
        """Return each clause of this side, by the question whether it follows from the other side."""
        premise = self.passage[opposite(side)]
        clauses = split_clauses(self.passage[side], self.languages[side])
        return {build_question(premise, clause): clause for clause in clauses}

    def negation_questions(self) -> list[EntailmentQuestion]:
        """Return the questions for the negated clauses of the side that has more negations, if one has."""
        in_source = count_negations(self.passage.source, self.languages[SOURCE])
        in_target = count_negations(self.passage.target, self.languages[TARGET])
        if in_source is None or in_target is None or in_source == in_target:
            return []
        side = SOURCE if in_source > in_target else TARGET
        questions = []
        for question, clause in self.clause_questions(side).items():
            if count_negations(clause, self.languages[side]):
                questions.append(question)
        return questions

    def count_clauses(self, side: int) -> int:
        """Return how many different clauses this side has."""
        return len(self.clause_questions(side))

    def size(self, side: int) -> float:
        """Return the length of this side, in characters of English."""
        return self.languages[side].size(self.passage[side])


class ScoreCache:
    """What the model has said so far. Questions are put to it in bulk, so that it can batch them."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._scores: dict[EntailmentQuestion, Scores] = {}

    def __getitem__(self, question: EntailmentQuestion) -> Scores:
        return self._scores[question]

    def ask(self, questions: Iterable[EntailmentQuestion]) -> None:
        """Have the model score those of the questions that are new."""
        new = [question for question in dict.fromkeys(questions) if question not in self._scores]
        if new:
            self._scores.update(zip(new, self._model.score(new), strict=True))

    def ask_all(self, groups: Iterable[Iterable[EntailmentQuestion]]) -> None:
        """Ask several groups of questions at once."""
        self.ask(chain.from_iterable(groups))

    def highest_contradiction(self, questions: Iterable[EntailmentQuestion]) -> float:
        """Return the highest score for contradiction among questions that have been asked."""
        return max((self._scores[question].contradiction for question in questions), default=0)
