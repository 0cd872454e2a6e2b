import pytest

from support.fidelity import generated
from twinpage.check.rules.quotation import remove_quotation_marks


@pytest.mark.parametrize("marks", ['""', "“”", "「」", "''", "``"])
def test_quotes_around_the_whole_block_are_an_error_only_where_a_machine_writes(marks):
    answer = f"{marks[0]}保存文件。{marks[1]}"
    assert [each[0] for each in generated("quotation", "Save the file.", answer, "en", "zh-CN")] == ["error"]
    assert generated("quotation", "Save the file.", answer, "en", "zh-CN", "translated") == []


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ('"Save the file."', "「保存文件。」"),
        ("《指南》", '"The guide"'),
        ("Save or Quit", "“保存”或“退出”"),
        ("保存或退出", '"Save" or "Quit"'),
        ("Save or Quit", '"保存"或"退出"'),
        ("Click Save, then Quit.", "「保存」の次に「終了」。"),
        ("make", "`make`"),
    ],
)
def test_quotes_that_belong_to_the_text_stay(source, answer):
    assert remove_quotation_marks(answer, source) == answer


def test_only_the_outer_quotes_are_taken_off():
    assert remove_quotation_marks('"Click "Save" first."', "先点击“保存”。") == 'Click "Save" first.'
    assert remove_quotation_marks("'Don't quit.'", "不要退出。") == "Don't quit."
    assert remove_quotation_marks("「保存してください」。", "Save it.") == "保存してください。"
