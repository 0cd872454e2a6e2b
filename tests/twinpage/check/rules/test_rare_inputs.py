"""Kinds of input that real projects and models produce, and the corpora and the seeded faults seldom do."""

import pytest

from support.fidelity import generated, translated


def kinds(rule, english, other, tag="zh", **options):
    return [finding.kind for finding in translated(rule, english, other, tag, **options)]


@pytest.mark.parametrize(
    ("label", "english", "chinese"),
    [
        ("js", "wait(10_000)", "wait(10000)"),
        ("jsx", 'x = <hr id="a"/>', 'x = <hr id="a">'),
        ("sh", "cd ${HOME}", "cd $HOME"),
        ("js", "run({ 'name': 'The first job' });", "run({ name: '第一个任务' })"),
    ],
)
def test_what_a_formatter_rewrites_is_only_a_matter_of_format(label, english, chinese):
    assert kinds("code", f"```{label}\n{english}\n```\n", f"```{label}\n{chinese}\n```\n") == ["format"]


def test_a_space_that_a_formatter_writes_as_jsx_is_only_a_matter_of_format():
    assert kinds("code", 'Open the{" "} settings.', "打开设置。", suffix=".mdx") == ["format"]


def test_plain_html_that_only_one_side_has_is_no_error():
    assert kinds("code", "Open the <span className={a}>settings</span>.", "打开设置。", suffix=".mdx") == [
        "elsewhere"
    ]


def test_a_link_to_a_sister_site_in_the_readers_language_may_be_meant():
    english = "See [the guide](https://example.org/guide)."
    assert kinds("link", english, "参见[指南](https://zh.example.net/start)。") == ["local"]


@pytest.mark.parametrize(
    "item",
    [
        "- fix(cli): keep the order of the flags when it is run again.",
        "- It now keeps the order of the flags when it is run again (#12)",
    ],
)
def test_the_subject_of_a_commit_may_stay_in_english(item):
    assert kinds("untranslated", item, item) == []


def test_an_answer_that_ends_in_a_comma_is_cut_off_however_long_it_is():
    english = "After you change the settings, restart the service."
    [(_, message)] = generated(
        "unfinished", english, "修改设置之后，请你务必重新启动这个服务，", "en", "zh-CN"
    )
    assert "stops before" in message


def test_a_short_sentence_that_is_said_twice_is_a_loop():
    answer = "请重启这个服务。请重启这个服务。"
    [(_, message)] = generated("repetition", "Restart the service.", answer, "en", "zh-CN")
    assert "2 times in a row" in message


def test_a_name_may_stay_in_a_cell_of_its_own():
    english = "| Pattern | Use |\n|---|---|\n| Agents as tools | One agent keeps control. |"
    chinese = "| 模式 | 用途 |\n|---|---|\n| Agents as tools | 由一个智能体保持控制。 |"
    assert generated("untranslated", english, chinese, "en", "zh-CN") == []


def test_a_span_that_takes_in_the_noun_after_it_is_no_error_in_a_generated_page():
    found = generated("code", "请使用 `Shell` 脚本。", "Use a `Shell script`.", "zh-CN", "en")
    assert "error" not in [severity for severity, _ in found]


def test_an_item_may_end_in_the_singular_of_a_name():
    english, chinese = "- Call one of the supported APIs.", "- 调用其中一个受支持的 API"
    assert generated("unfinished", english, chinese, "en", "zh-CN") == []


def test_the_name_of_a_language_may_stay_in_that_language():
    assert generated("untranslated", "## 简体中文", "## 简体中文", "zh-CN", "en") == []


def test_a_fragment_that_mkdocs_numbered_is_a_translated_heading():
    english = "See [the setup](https://example.org/guide/#setup)."
    assert kinds("link", english, "参见[安装](https://example.org/guide/#_2)。") == []


def test_a_translation_may_keep_its_own_copy_of_a_picture():
    assert "changed" not in kinds("link", "![The flow](img/flow.png)", "![流程](assets/flow.png)")


def test_a_comment_needs_no_space_in_a_listing_without_a_language():
    assert kinds("code", "```\nrun(); //done\n```\n", "```\nrun();\n```\n") == []
