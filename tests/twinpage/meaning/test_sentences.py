import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from twinpage.language import CHINESE, ENGLISH
from twinpage.markdown.parse.parser import parse_text
from twinpage.meaning.passages import Passage, extract_passages, find_in_markdown
from twinpage.meaning.sentences import halve_until_it_fits, pair_sentences, split_clauses

LANGUAGES = CHINESE, ENGLISH


def read(source, target):
    return extract_passages(parse_text(source).blocks[-1:], parse_text(target).blocks[-1:], LANGUAGES)


def test_the_model_reads_words_and_code_without_markup_wrapping_or_addresses():
    source = "请**先**运行 [`make`](a.md)，\n再打开 https://example.com/a 页面。![图](a.png)"
    target = "> Run [`make`](a.md) *first*,\n> and then open https://example.com/a now."
    assert read(source, target) == [
        ("请先运行 `make`，再打开 URL 页面。", "Run `make` first, and then open URL now.")
    ]


def test_a_table_row_is_read_cell_by_cell():
    table = "| a | b | c |\n|-|-|-|\n| `x` | {} | true |"
    assert read(table.format("缓存默认关闭"), table.format("Off by default, always")) == [
        ("缓存默认关闭", "Off by default, always")
    ]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("## 安装", "## Install"),
        ("`pip install something-long`", "`pip install something-else`"),
        ("This line was never translated.", "This line was never translated."),
        ("```\n# 缓存默认关闭\n```", "```\n# The cache is on by default\n```"),
    ],
)
def test_labels_code_and_untranslated_text_are_not_read(source, target):
    assert read(source, target) == []


def test_sentences_are_paired_and_neither_code_nor_an_abbreviation_ends_one():
    passage = Passage(
        "先运行 `a. B` 和测试等命令。再提交全部改动。", "Run `a. B`, tests etc. first. Then commit it all."
    )
    assert pair_sentences(passage, LANGUAGES) == [
        ("先运行 `a. B` 和测试等命令。", "Run `a. B`, tests etc. first."),
        ("再提交全部改动。", "Then commit it all."),
    ]


def test_two_sentences_that_translate_one_stay_together():
    passage = Passage(
        "缓存默认关闭，需要时可以手动打开。日志会写入当前目录下的文件。",
        "The cache is off by default. Turn it on if needed. Logs go to a file in the current folder.",
    )
    assert [pair.target for pair in pair_sentences(passage, LANGUAGES)] == [
        "The cache is off by default. Turn it on if needed.",
        "Logs go to a file in the current folder.",
    ]


def test_thousands_of_sentences_are_paired_without_losing_one():
    passage = Passage("缓存默认关闭。" * 3000, "The cache is off. " * 3001)
    assert "".join(pair.source for pair in pair_sentences(passage, LANGUAGES)) == passage.source


def test_a_short_opening_is_no_clause_of_its_own():
    text = "However, the cache is off by default, and the log is kept for a week."
    assert split_clauses(text, ENGLISH) == [
        "However, the cache is off by default,",
        "and the log is kept for a week.",
    ]


def test_a_clause_is_found_again_through_its_markup():
    markdown = "If the file is new, the [`lock`](lock.md) is **not** taken. The end."
    assert find_in_markdown("the `lock` is not taken.", markdown) == "the [`lock`](lock.md) is **not** taken."


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("缓存，。 a`", min_size=1, max_size=300), st.text("ab ,.", min_size=1, max_size=300))
def test_a_long_passage_is_split_until_it_fits_and_no_character_is_dropped(source, target):
    parts = list(halve_until_it_fits(Passage(source, target), lambda part: len("".join(part)) <= 40))
    assert all(len("".join(part)) <= 40 for part in parts)
    for whole, pieces in zip((source, target), zip(*parts, strict=True), strict=True):
        rest = iter("".join(pieces))
        assert all(character in rest for character in whole)
