"""Decide from a model's scores whether a translation says what its source says.

Each sentence is scored against its counterpart in both directions. In a faithful translation each entails
the other. A long sentence hides one wrong word, so clauses are scored too: all of them at any hint of a
contradiction, and the negated ones where one side has more negations than the other.
"""

from collections.abc import Iterable, Sequence
from math import prod, sqrt
from typing import Literal, NamedTuple

from twinpage.meaning.negation import negations
from twinpage.meaning.scores import EntailmentQuestion, Model, Scores
from twinpage.meaning.sentences import (
    Languages,
    Passage,
    halve_until_it_fits,
    is_label,
    pair_sentences,
    split_clauses,
    states_something,
)

Kind = Literal["contradicts", "unrelated", "adds", "omits", "unsure", "same"]
"""`same`: each side follows from the other. `unsure`: not that, but too little is wrong to report."""
DOUBTS: tuple[Kind, ...] = ("contradicts", "unrelated", "adds", "omits")
_WORST_FIRST: tuple[Kind, ...] = (*DOUBTS, "unsure", "same")
_SOURCE, _TARGET = _SIDES = 0, 1
_LIKELY = 0.5


class Thresholds(NamedTuple):
    """benchmarks/meaning.py fits the first five, and the others are set by reading its samples.

    `negated` and `one_sided` stand one step stricter than the fit, for fewer false alarms.
    """

    sentence: float = 0.02
    """Whole sentences contradict above this geometric mean of both directions. Faithful ones are near 0."""
    clause: float = 0.6
    """Or else each side has a clause that contradicts the other above this. One alone is often noise."""
    negated: float = 0.1
    """Or a negated clause does above this, on a side that has more negations than the other."""
    unrelated: float = 0.3
    """Neither side entails the other above this."""
    one_sided: float = 0.002
    """One side says more if the other entails it below this, and it is also `longer`."""
    longer: float = 1.15
    far_longer: float = 2.2
    """Past this ratio of lengths, it is enough that the other entails it below `unrelated`."""
    hint: float = 0.001
    """Below this contradiction, the clauses are not worth their cost. Most faithful sentences are."""
    same: float = 0.9
    """Each side entails the other above this."""


THRESHOLDS = Thresholds()


class GroupText(NamedTuple):
    """All that is judged of one group of blocks."""

    passages: tuple[Passage, ...]
    languages: Languages


class Opinion(NamedTuple):
    kind: Kind
    source: str = ""
    target: str = ""
    """For a doubt, the clause on each side that is at fault."""


class Sentence(NamedTuple):
    """A sentence and its translation. A side is 0 for the source and 1 for the target."""

    passage: Passage
    languages: Languages

    def whole(self, side: int) -> EntailmentQuestion:
        """Does this side follow from the other?"""
        return _question(self.passage[1 - side], self.passage[side])

    def parts(self, side: int) -> dict[EntailmentQuestion, str]:
        """The same of each of its clauses."""
        found = split_clauses(self.passage[side], self.languages[side])
        return {_question(self.passage[1 - side], clause): clause for clause in found}

    def extra_negations(self) -> list[EntailmentQuestion]:
        """The same of each negated clause of the side that has more negations, if one has."""
        here, there = map(negations, self.passage, self.languages)
        if here is None or there is None or here == there:
            return []
        side = _SOURCE if here > there else _TARGET
        return [
            question
            for question, clause in self.parts(side).items()
            if negations(clause, self.languages[side])
        ]

    def size(self, side: int) -> float:
        return self.languages[side].size(self.passage[side])


def judge_texts(texts: Sequence[GroupText], model: Model) -> list[Opinion]:
    """The opinion of each text: that of its worst sentence."""
    answers = ScoreCache(model)
    worst = weigh([split_into_sentences(text, model) for text in texts], answers)
    doubted = [sentence for kind, sentence in worst if sentence and kind != "unrelated"]
    answers.ask(question for each in doubted for side in _SIDES for question in each.parts(side))
    return [_marked(kind, sentence, answers) if sentence else Opinion(kind) for kind, sentence in worst]


def split_into_sentences(text: GroupText, model: Model) -> list[Sentence]:
    pairs = (pair for passage in text.passages for pair in pair_sentences(passage, text.languages))
    return [
        Sentence(part, text.languages)
        for pair in pairs
        if states_something(pair, text.languages)
        for part in halve_until_it_fits(pair, lambda passage: model.fits(_question(*passage)))
    ]


class ScoreCache(dict[EntailmentQuestion, Scores]):
    """What the model has said so far. Questions are put in bulk, so that it can batch them."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def ask(self, questions: Iterable[EntailmentQuestion]) -> None:
        if new := [question for question in dict.fromkeys(questions) if question not in self]:
            self.update(zip(new, self._model.score(new), strict=True))


def weigh(
    texts: Sequence[Sequence[Sentence]], answers: ScoreCache, limits: Thresholds = THRESHOLDS
) -> list[tuple[Kind, Sentence | None]]:
    """For each text's sentences, the worst kind among them and, for a doubt, the sentence."""
    sentences = [sentence for text in texts for sentence in text]
    answers.ask(sentence.whole(side) for sentence in sentences for side in _SIDES)
    kinds = {sentence: _kind(sentence, answers, limits) for sentence in sentences}
    negated = {sentence: sentence.extra_negations() for sentence, kind in kinds.items() if kind not in DOUBTS}
    answers.ask(question for asked in negated.values() for question in asked)
    for sentence, asked in negated.items():
        if _contradiction(answers, asked) > limits.negated:
            kinds[sentence] = "contradicts"
    suspects = [
        sentence
        for sentence, kind in kinds.items()
        if kind not in DOUBTS and _contradiction(answers, map(sentence.whole, _SIDES)) > limits.hint
    ]
    kinds.update(dict.fromkeys(_with_clashing_clauses(suspects, answers, limits), "contradicts"))
    worst = (min(text, key=lambda each: _WORST_FIRST.index(kinds[each]), default=None) for text in texts)
    return [
        (kinds[each], each if kinds[each] in DOUBTS else None) if each else ("unsure", None) for each in worst
    ]


def _kind(sentence: Sentence, answers: ScoreCache, limits: Thresholds) -> Kind:
    """What the scores of the whole sentences show."""
    entailment, contradiction = zip(*(answers[sentence.whole(side)] for side in _SIDES), strict=True)
    passed: Kind = "same" if min(entailment) > limits.same else "unsure"
    if is_label(sentence.passage, sentence.languages):  # freely translated, and no statement to the model
        return passed
    if max(entailment) < limits.unrelated and max(contradiction) < _LIKELY:
        return "unrelated"
    if max(contradiction) > _LIKELY or sqrt(prod(contradiction)) > limits.sentence:
        return "contradicts"
    side = entailment.index(min(entailment))
    ratio = sentence.size(side) / max(sentence.size(1 - side), 1)
    least = limits.unrelated if ratio > limits.far_longer else limits.one_sided
    if ratio > limits.longer and entailment[side] < least:
        return "adds" if side == _TARGET else "omits"
    return passed


def _with_clashing_clauses(
    suspects: list[Sentence], answers: ScoreCache, limits: Thresholds
) -> list[Sentence]:
    """Those in which each side has a clause that contradicts the other side."""
    # The side with fewer clauses goes first, since it clears most suspects at the least cost.
    sides = {sentence: sorted(_SIDES, key=lambda side: len(sentence.parts(side))) for sentence in suspects}
    for turn in (0, 1):
        questions = {
            each: [each.whole(sides[each][turn]), *each.parts(sides[each][turn])] for each in suspects
        }
        answers.ask(question for asked in questions.values() for question in asked)
        suspects = [each for each in suspects if _contradiction(answers, questions[each]) > limits.clause]
    return suspects


def _contradiction(answers: ScoreCache, questions: Iterable[EntailmentQuestion]) -> float:
    return max((answers[question].contradiction for question in questions), default=0)


def _marked(kind: Kind, sentence: Sentence, answers: ScoreCache) -> Opinion:
    """Narrow each side to the clause at fault. Where no clause stands out, the sentence is marked."""
    marks = list(sentence.passage)
    for side in _SIDES:
        parts = sentence.parts(side)
        if kind == "contradicts":
            blame = {clause: answers[question].contradiction for question, clause in parts.items()}
        elif (kind, side) in (("adds", _TARGET), ("omits", _SOURCE)):
            blame = {clause: 1 - answers[question].entailment for question, clause in parts.items()}
        else:
            continue
        if blame and max(blame.values()) > _LIKELY:
            marks[side] = max(blame, key=blame.__getitem__)
    return Opinion(kind, *marks)


def _question(premise: str, hypothesis: str) -> EntailmentQuestion:
    return EntailmentQuestion(premise.replace("`", "").strip(), hypothesis.replace("`", "").strip())
