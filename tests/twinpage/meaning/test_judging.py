"""What is made of a model's scores. The scores here are given, so each case meets one threshold."""

import pytest

from twinpage.language import CHINESE, ENGLISH
from twinpage.meaning.judging import GroupText, judge_texts
from twinpage.meaning.passages import Passage
from twinpage.meaning.scores import Scores

FOLLOWS, SILENT, CLASHES = Scores(0.999, 0.0001), Scores(0.0005, 0.0001), Scores(0.001, 0.99)
HINT = Scores(0.99, 0.003)
OPENS, SAVES = "程序启动时会打开日志文件，", "退出之前会保存全部状态。"
OPENING, DROPPING = "The program opens its log as it starts,", "and it drops all its state on exit."
SOURCE, TARGET = OPENS + SAVES, f"{OPENING} {DROPPING}"


class Given:
    """Scores by hypothesis. Any other follows from its premise."""

    def __init__(self, scores):
        self.scores, self.asked = scores, []

    def fits(self, question):
        return True

    def score(self, questions):
        self.asked += questions
        return [self.scores.get(hypothesis, FOLLOWS) for _, hypothesis in questions]


def opinion(source, target, model):
    return judge_texts([GroupText((Passage(source, target),), (CHINESE, ENGLISH))], model)[0]


def test_a_faithful_sentence_costs_two_questions():
    model = Given({})
    assert (opinion(SOURCE, TARGET, model).kind, len(model.asked)) == ("same", 2)


def test_a_hint_becomes_a_contradiction_only_if_a_clause_on_each_side_agrees():
    scores = {TARGET: HINT, DROPPING: CLASHES}
    assert opinion(SOURCE, TARGET, Given(scores)).kind == "same"
    assert opinion(SOURCE, TARGET, Given(scores | {SAVES: CLASHES})) == ("contradicts", SAVES, DROPPING)


def test_a_negation_that_only_one_side_has_is_scored_without_a_hint_but_proves_nothing():
    negated = "and it does not save its state on exit."
    target = f"{OPENING} {negated}"
    assert opinion(SOURCE, target, Given({})).kind == "same"
    assert opinion(SOURCE, target, Given({negated: CLASHES})) == ("contradicts", SOURCE, negated)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (OPENS, TARGET, ("adds", OPENS, DROPPING)),
        (SOURCE, OPENING, ("omits", SAVES, OPENING)),
        (OPENS + SOURCE, TARGET, ("unsure", "", "")),
    ],
)
def test_a_side_says_more_only_if_it_is_also_longer(source, target, expected):
    model = Given(dict.fromkeys((SOURCE, TARGET, SAVES, DROPPING), SILENT))
    assert opinion(source, target, model) == expected


def test_a_freely_translated_label_is_no_doubt():
    model = Given({"高效的交互": SILENT, "Interactivity without cost": SILENT})
    assert opinion("高效的交互", "Interactivity without cost", model).kind == "unsure"
