"""What a site generator reads is compared exactly, while the text in it may be translated."""

import pytest

from support.fidelity import lines, translated
from support.translating import EN, ZH, round_trip, start


def said(english, chinese, suffix=".md"):
    return translated("code", english, chinese, "zh", suffix=suffix)


@pytest.mark.parametrize(
    ("english", "chinese", "suffix"),
    [
        (
            '{{< figure src="/a.png" caption="The flow" >}}',
            '{{< figure caption="流程" src="/a.png" >}}',
            ".md",
        ),
        ('See {{< ref "/en/a.md" >}}.', '见 {{< ref "/zh/a.md" >}}。', ".md"),
        ("{{ a }} comes before {{ b }}.", "{{ b }} 在 {{a}} 之后。", ".md"),
        ('<Card title="First steps" level={2} />', '<Card\n  title="入门"\n  level={2}\n/>', ".mdx"),
        ("> [!NOTE]\n> Save first.", '{{% alert title="注意" %}}\n\n请先保存。\n\n{{% /alert %}}', ".md"),
    ],
)
def test_text_layout_and_order_may_differ(english, chinese, suffix):
    assert translated(None, english, chinese, "zh", suffix=suffix) == []


@pytest.mark.parametrize(
    ("english", "chinese", "suffix"),
    [
        (
            '{{< figure src="/a.png" caption="The flow" >}}',
            '{{< figure src="/b.png" caption="流程" >}}',
            ".md",
        ),
        ('See {{< ref "a.md" >}}.', '见 {{< ref "b.md" >}}。', ".md"),
        ("Install {{ site.product }} now.", "现在安装 { { site.product }}。", ".md"),
        ("<<< @/a.sh", "<<< @/b.sh", ".md"),
        ("{{#include a.rs}}", "{{#include b.rs}}", ".md"),
        ("It needs {props.version} or later.", "需要 {props.release} 或更新版本。", ".mdx"),
        ('<Card title="First steps" level={2} />', '<Card title="入门" depth={2} />', ".mdx"),
        ("---\nlayout: home\n---", "---\nlayout: page\n---", ".md"),
    ],
)
def test_changed_syntax_is_one_error(english, chinese, suffix):
    assert [each.severity for each in said(english, chinese, suffix)] == ["error"]


def test_a_setting_may_differ_by_its_language_or_be_the_pages_own():
    english = "---\nlink: /en/guide\nslug: /start\ndate: 2024-01-02\n---"
    assert translated(None, english, "---\nlink: /zh/guide\nslug: /kaishi\ndate: 2024-03-04\n---", "zh") == []


def test_a_diagram_may_translate_its_labels_and_is_reported_at_the_arrow_that_changed():
    chart = "```mermaid\ngraph LR\n  A[{}] --> B[{}]\n  B --> {}\n```"
    english = chart.format("Read the file", "Save", "C")
    assert translated("code", english, chart.format("Leer", "guardar", "C"), "es") == []
    [found] = said(english, chart.format("读取", "保存", "A"))
    assert (found.message, lines([found])) == (
        "the Chinese has `B --> A` where the English has `B --> C`",
        [(4, 4)],
    )


def test_an_answer_that_changes_syntax_is_refused(repo):
    source = '详见 {{< ref "a.md" >}} 页面。'
    start(repo).replace(ZH, "缓存可以删除。", source)
    assert round_trip(repo, answers={source: 'See the {{< ref "b.md" >}} page.'}).code == 1
    assert "b.md" not in repo.read(EN)
    assert round_trip(repo, answers={source: 'See the {{< ref "a.md" >}} page.'}).code == 0


def test_a_sentence_may_name_a_variable_less_often_but_not_drop_it():
    english = "{{ name }} is fast, and {{ name }} is small."
    assert said(english, "{{ name }} 又快又小。") == []
    assert len(said(english, "它又快又小。")) == 1


def test_a_renamed_pair_of_tags_is_reported_once():
    page = "{{{{< {0} >}}}}\n\n{1}\n\n{{{{< /{0} >}}}}"
    assert lines(said(page.format("steps", "Save it."), page.format("stages", "保存文件。"))) == [(1, 1)]


def test_a_setting_that_a_site_shows_may_be_translated():
    assert said("---\ntype: Basics\n---", "---\ntype: 基础\n---") == []


def test_a_tag_of_several_lines_is_reported_at_the_line_that_differs():
    page = '<Card\n  title="{}"\n  level={{{}}}\n/>'
    [found] = said(page.format("First steps", 2), page.format("入门", 3), ".mdx")
    assert (found.message, found.at.line) == (
        "the Chinese has `level={3}` where the English has `level={2}`",
        3,
    )


def test_a_translator_may_give_a_tag_the_text_that_its_source_leaves_to_a_default():
    english = 'Each {{< term id="node" >}} runs alone.'
    assert said(english, '每个{{< term text="节点" id="node" >}}独立运行。') == []
    assert len(said(english, '每个{{< term text="节点" id="pod" >}}独立运行。')) == 1
    assert len(said(english, '每个{{< term size="2" id="node" >}}独立运行。')) == 1


def test_a_component_in_markdown_that_closes_under_another_name_is_reported_at_that_line():
    page = "<Frame>\n<hr>\n</{}>"
    [found] = translated("markup", page.format("Frame"), page.format("Frames"), "zh")
    assert (found.severity, found.at.line) == ("error", 3)
