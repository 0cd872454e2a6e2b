"""Decide from a model's scores whether a translation says what its source says.

Each sentence is scored against its counterpart in both directions. In a faithful translation each entails
the other. A long sentence hides one wrong word, so clauses are scored too: all of them at any hint of a
contradiction, and the negated ones where one side has more negations than the other.
"""

from collections.abc import Sequence
from math import sqrt
from typing import Literal, NamedTuple

from twinpage.meaning.passages import Languages, Passage, is_label, states_something
from twinpage.meaning.questions import SIDES, SOURCE, TARGET, ScoreCache, Sentence, build_question, opposite
from twinpage.meaning.scores import EntailmentQuestion, Model
from twinpage.meaning.sentences import halve_until_it_fits, pair_sentences

OpinionKind = Literal["contradicts", "unrelated", "adds", "omits", "unsure", "same"]
"""`same`: each side follows from the other. `unsure`: not that, but too little is wrong to report."""
DOUBTS: tuple[OpinionKind, ...] = ("contradicts", "unrelated", "adds", "omits")
_WORST_FIRST: tuple[OpinionKind, ...] = (*DOUBTS, "unsure", "same")
_LIKELY = 0.5


class Thresholds(NamedTuple):
    """The scores and ratios at which a sentence is doubted.

    benchmarks/meaning.py fits the first five, and the others are set by reading its samples. `negated` and
    `one_sided` stand one step stricter than the fit, for fewer false alarms.
    """

    sentence: float = 0.02
    """Whole sentences contradict above this geometric mean of both directions. Faithful ones are near 0."""
    clause: float = 0.6
    """Sentences contradict if each side has a clause that does above this. One side alone is often noise."""
    negated: float = 0.1
    """Sentences contradict if a negated clause does above this, on the side that has more negations."""
    unrelated: float = 0.3
    """Sentences are unrelated if neither entails the other above this."""
    one_sided: float = 0.002
    """One side says more if the other entails it below this, and it is also `longer`."""
    longer: float = 1.15
    """The ratio of lengths past which one side counts as longer."""
    far_longer: float = 2.2
    """Past this ratio of lengths, it is enough that the other side entails it below `unrelated`."""
    hint: float = 0.001
    """Clauses are scored only if the whole contradicts above this, which few faithful sentences do."""
    same: float = 0.9
    """Sentences say the same if each entails the other above this."""


THRESHOLDS = Thresholds()


class GroupText(NamedTuple):
    """All that is judged of one group of blocks."""

    passages: tuple[Passage, ...]
    languages: Languages


class Opinion(NamedTuple):
    """What the model's scores say of one group of blocks."""

    kind: OpinionKind
    source: str = ""
    target: str = ""
    """For a doubt, the clause on each side that is at fault."""


def judge_texts(texts: Sequence[GroupText], model: Model) -> list[Opinion]:
    """Return the opinion of each text, which is that of its worst sentence."""
    scores = ScoreCache(model)
    worst = find_worst_sentences([split_into_sentences(text, model) for text in texts], scores)

    questions: list[EntailmentQuestion] = []
    for kind, sentence in worst:
        if sentence and kind != "unrelated":
            questions += [*sentence.clause_questions(SOURCE), *sentence.clause_questions(TARGET)]
    scores.ask(questions)

    opinions = []
    for kind, sentence in worst:
        if sentence:
            source = _find_clause_at_fault(kind, sentence, SOURCE, scores)
            target = _find_clause_at_fault(kind, sentence, TARGET, scores)
            opinions.append(Opinion(kind, source, target))
        else:
            opinions.append(Opinion(kind))
    return opinions


def split_into_sentences(text: GroupText, model: Model) -> list[Sentence]:
    """Return the sentences of a text that state something, each short enough for the model to read."""

    def fits(passage: Passage) -> bool:
        return model.fits(build_question(passage.source, passage.target))

    sentences = []
    for passage in text.passages:
        for pair in pair_sentences(passage, text.languages):
            if states_something(pair, text.languages):
                sentences += [Sentence(part, text.languages) for part in halve_until_it_fits(pair, fits)]
    return sentences


def find_worst_sentences(
    texts: Sequence[Sequence[Sentence]], scores: ScoreCache, limits: Thresholds = THRESHOLDS
) -> list[tuple[OpinionKind, Sentence | None]]:
    """Return, for each text, the worst kind among its sentences and, for a doubt, that sentence."""
    sentences: list[Sentence] = []
    for text in texts:
        sentences += text
    kinds = _classify(sentences, scores, limits)

    results: list[tuple[OpinionKind, Sentence | None]] = []
    for text in texts:
        if not text:
            results.append(("unsure", None))
            continue
        worst = min(text, key=lambda sentence: _WORST_FIRST.index(kinds[sentence]))
        results.append((kinds[worst], worst if kinds[worst] in DOUBTS else None))
    return results


def _classify(
    sentences: Sequence[Sentence], scores: ScoreCache, limits: Thresholds
) -> dict[Sentence, OpinionKind]:
    """Classify sentences in three rounds. Each asks only about those that nothing has cast doubt on yet."""
    scores.ask_all(sentence.both_questions() for sentence in sentences)
    kinds = {sentence: _classify_whole(sentence, scores, limits) for sentence in sentences}

    undoubted = [sentence for sentence, kind in kinds.items() if kind not in DOUBTS]
    for sentence in _find_contradicting_negations(undoubted, scores, limits):
        kinds[sentence] = "contradicts"

    suspects = []
    for sentence, kind in kinds.items():
        if kind not in DOUBTS and scores.highest_contradiction(sentence.both_questions()) > limits.hint:
            suspects.append(sentence)
    for sentence in _find_clashing_clauses(suspects, scores, limits):
        kinds[sentence] = "contradicts"
    return kinds


def _classify_whole(sentence: Sentence, scores: ScoreCache, limits: Thresholds) -> OpinionKind:
    """Return what the scores of the two whole sentences show."""
    of_source = scores[sentence.question(SOURCE)]
    of_target = scores[sentence.question(TARGET)]
    lowest_entailment, highest_entailment = sorted([of_source.entailment, of_target.entailment])
    highest_contradiction = max(of_source.contradiction, of_target.contradiction)
    mean_contradiction = sqrt(of_source.contradiction * of_target.contradiction)

    no_doubt: OpinionKind = "same" if lowest_entailment > limits.same else "unsure"
    if is_label(sentence.passage, sentence.languages):  # freely translated, and no statement to the model
        return no_doubt
    if highest_entailment < limits.unrelated and highest_contradiction < _LIKELY:
        return "unrelated"
    if highest_contradiction > _LIKELY or mean_contradiction > limits.sentence:
        return "contradicts"

    # The side that follows less from the other says more, if it is longer too.
    side = SOURCE if of_source.entailment <= of_target.entailment else TARGET
    ratio = sentence.size(side) / max(sentence.size(opposite(side)), 1)
    least_entailment = limits.unrelated if ratio > limits.far_longer else limits.one_sided
    if ratio > limits.longer and lowest_entailment < least_entailment:
        return "adds" if side == TARGET else "omits"
    return no_doubt


def _find_contradicting_negations(
    sentences: Sequence[Sentence], scores: ScoreCache, limits: Thresholds
) -> list[Sentence]:
    """Return the sentences in which one side has more negations, and a negated clause contradicts."""
    questions = {sentence: sentence.negation_questions() for sentence in sentences}
    return _select_contradicting(questions, scores, limits.negated)


def _find_clashing_clauses(
    suspects: list[Sentence], scores: ScoreCache, limits: Thresholds
) -> list[Sentence]:
    """Return the sentences in which each side has a clause that contradicts the other side."""
    # The side with fewer clauses goes first, since it clears most suspects at the least cost.
    sides = {sentence: sorted(SIDES, key=sentence.count_clauses) for sentence in suspects}
    for turn in range(len(SIDES)):
        questions = {}
        for sentence in suspects:
            side = sides[sentence][turn]
            questions[sentence] = [sentence.question(side), *sentence.clause_questions(side)]
        suspects = _select_contradicting(questions, scores, limits.clause)
    return suspects


def _select_contradicting(
    questions: dict[Sentence, list[EntailmentQuestion]], scores: ScoreCache, limit: float
) -> list[Sentence]:
    """Ask all the questions, and return the sentences of which one contradicts above the limit."""
    scores.ask_all(questions.values())
    selected = []
    for sentence, asked in questions.items():
        if scores.highest_contradiction(asked) > limit:
            selected.append(sentence)
    return selected


def _find_clause_at_fault(kind: OpinionKind, sentence: Sentence, side: int, scores: ScoreCache) -> str:
    """Return the clause of one side that is to blame, or the whole sentence where none stands out."""
    clauses = sentence.clause_questions(side)
    blame = {}
    if kind == "contradicts":
        blame = {clause: scores[question].contradiction for question, clause in clauses.items()}
    elif (kind, side) in (("adds", TARGET), ("omits", SOURCE)):
        blame = {clause: 1 - scores[question].entailment for question, clause in clauses.items()}
    if blame and max(blame.values()) > _LIKELY:
        return max(blame, key=blame.__getitem__)
    return sentence.passage[side]
