import pytest

from support.fidelity import findings, generated, lines

CHINESE = "重启服务。重启之前，请先保存你的配置。"
ENGLISH = "Restart the server. Before you do that, save the settings that you have changed so far."


@pytest.mark.parametrize(
    "text",
    [
        CHINESE,
        "## 安装",
        "- 检查磁盘空间",
        "例如：",
        "| 端口 | 服务监听的端口号 |\n|-|-|",
        '!!! tip "提示"\n',
    ],
)
def test_a_block_left_in_chinese_is_one_error(text):
    assert [(each.rule, each.severity) for each in findings(None, text, text)] == [("untranslated", "error")]


@pytest.mark.parametrize("text", [ENGLISH, "For example:", "- Check the free space on the disk"])
def test_a_block_left_in_english_is_one_error(text):
    assert [each.rule for each in findings(None, text, text, to_chinese=True)] == ["untranslated"]


def test_a_sentence_left_among_translated_ones_is_found_at_its_line():
    assert lines(findings("untranslated", CHINESE, "Restart the server.\n重启之前，请先保存你的配置。")) == [
        (2, 1)
    ]
    half = "重启服务。Before you do that, save the settings that you have changed so far."
    assert len(findings("untranslated", half, ENGLISH, to_chinese=True)) == 1


@pytest.mark.parametrize(
    "english",
    [
        "The term 回退 means fallback.",
        "It was written by 张三 at 中华人民共和国教育部.",
        "It prints “重启之前，请先保存你的配置。” and stops.",
        "Save first (重启之前，请先保存你的配置).",
        "It prints `重启之前，请先保存你的配置。` and stops.",
        "Read [重启之前，请先保存你的配置](https://a.test).",
        "Take the sentence *重启之前，请先保存你的配置。* as input.",
        "It splits input such as 今天天气很好，我们去公园。 into words.",
        "- 简体中文",
        "[1] 张三. 数据结构与算法的分析, 第二版.",
        "```\n重启之前，请先保存你的配置。\n```",
        "<!-- 重启之前，请先保存你的配置。 -->",
    ],
)
def test_chinese_quoted_on_purpose_is_left_alone(english):
    assert findings("untranslated", CHINESE, english) == []


@pytest.mark.parametrize(
    "text",
    [
        "## Docker Compose",
        "- Visual Studio Code",
        "它会显示 file not found in the cache 并退出。",
        "{{ a if b else c }}",
    ],
)
def test_names_and_messages_may_stay_in_english(text):
    assert findings("untranslated", text, text, to_chinese=True) == []


def test_a_page_that_was_only_copied_is_one_finding():
    page = f"# 重启\n\n{CHINESE}\n\n```\nls\n```\n\n完成之后，请检查日志。\n"
    [found] = findings("untranslated", page, page)
    assert "this block and the next 2" in found.message


@pytest.mark.parametrize(
    "paragraph", ["![缓存命中时的处理流程](a.png)", "**不用 `patch`**", "参考[安装指南](a.md)"]
)
def test_a_copied_caption_or_phrase_is_untranslated(paragraph):
    assert lines(findings("untranslated", paragraph, paragraph)) == [(1, 1)]


@pytest.mark.parametrize(
    ("tags", "source", "answer"),
    [
        (("en", "zh-CN"), "Restart it. See [the guide](a.md).", "请重启。See [指南](a.md)."),
        (
            ("en", "ja"),
            "Restart it. Read [`run`](a.md) for more.",
            "再起動します。Read [`run`](a.md) for more.",
        ),
        (
            ("en", "de"),
            "Restart it. See [the guide](a.md) for more.",
            "Neu starten. See [Anleitung](a.md) for more.",
        ),
        (("zh-CN", "en"), "请重启。详见[指南](a.md)。", "Restart it. 详见[the guide](a.md)。"),
    ],
)
def test_a_short_sentence_left_beside_a_link_is_an_error_only_where_a_machine_writes(tags, source, answer):
    [(severity, message)] = generated("untranslated", source, answer, *tags)
    assert severity == "error"
    assert "still has a sentence" in message
    assert generated("untranslated", source, answer, *tags, "translated") == []


def test_a_name_beside_a_link_is_no_sentence():
    assert (
        generated("untranslated", "- Traefik ([docs](a.md))", "- Traefik（[文档](a.md)）", "en", "zh-CN")
        == []
    )
