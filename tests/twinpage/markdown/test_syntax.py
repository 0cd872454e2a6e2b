"""Shortcodes, templates, includes, JSX and diagrams: what is syntax, and what is human text."""

import pytest

from twinpage.markdown.blocks import Kind
from twinpage.markdown.extensions.syntax import find_differences
from twinpage.markdown.parse.parser import parse_text
from twinpage.markdown.write.frames import frames_of


def blocks(text, path="page.md"):
    page = parse_text(text + "\n", path)
    assert "".join("".join(frame[:4]) for part in frames_of(page) for frame in part.values()) == page.text
    return page.blocks


def agree(source, target, path="page.md"):
    sides = ([piece for block in blocks(text, path) for piece in block.syntax] for text in (source, target))
    return find_differences(*sides) == ([], [])


def outline(text, path="page.md"):
    return [(block.kind, block.label, block.text) for block in blocks(text, path)]


def fingerprints(text, path="page.md"):
    return [block.fingerprint for block in blocks(text, path)]


def chart(*lines):
    return "\n".join(["```mermaid", *lines, "```"])


@pytest.mark.parametrize(
    ("source", "translated", "broken"),
    [
        (
            '{{< figure src="/a.png" caption="请求流程" >}}',
            '{{< figure\n  caption="Request flow" src="/a.png" >}}',
            '{{< figure src="/b.png" caption="Request flow" >}}',
        ),
        ('见[文档]({{< ref "a.md" >}})。', 'See [it]({{<ref "a.md">}}).', 'See [it]({{< ref "b.md" >}}).'),
        ("{{% tab 全局安装 %}}", '{{% tab "Global install" %}}', '{{% tabs "Global install" %}}'),
        ("{{% tab npm %}}", "{{% tab npm %}}", "{{% tab yarn %}}"),
        ('{{< card name="日志" >}}', '{{< card name="Logs" >}}', '{{< card nom="Logs" >}}'),
        ("欢迎使用 {{ site.product }}。", "Welcome to {{site.product}}.", "Welcome to { { site.product }}."),
        (
            '{% include a.html title="你好" %}',
            "{% include a.html title='Hi' %}",
            '{% include b.html title="Hi" %}',
        ),
        ('{% if plan == "Pro" %}', '{% if plan == "Pro" %}', '{% if plan == "专业版" %}'),
        ("{{#include a.rs:2}}", "{{#include a.rs:2}}", "{{#include a.rs:3}}"),
        ("<<< @/a.sh{2} [脚本]", "<<< @/a.sh{2} [The script]", "<<< @/b.sh{2} [The script]"),
        ("<!--@include: ./a.md-->", "<!-- @include: ./a.md -->", "<!--@include: ./b.md-->"),
        ("[a]\n\n[a]: <{{% param a %}}>", "[b]\n\n[b]: <{{% param a %}}>", "[a]\n\n[a]: <{{% param b %}}>"),
        ("<p>{{ a.b }} 好</p>", "<p>{{ a.b }} good</p>", "<p>{{ a.c }} good</p>"),
        (
            chart("graph TB", "A[开始] -->|是| B{判断}", "B -- 否 --> 结束"),
            chart("flowchart TD", 'A["Start (now)"] -->|Yes| B{Decide}', "B -- No --> End"),
            chart("graph TB", "A[Start] -->|Yes| B{Decide}", "A -- No --> End"),
        ),
        (
            chart("sequenceDiagram", "participant A as 用户", "A->>B: 登录"),
            chart("sequenceDiagram", "participant A as The user", "A->>B: Log in"),
            chart("sequenceDiagram", "participant A as The user", "B->>A: Log in"),
        ),
    ],
)
def test_human_text_may_be_translated_and_nothing_else_may_change(source, translated, broken):
    assert agree(source, translated)
    assert not agree(source, broken)


@pytest.mark.parametrize(
    ("source", "translated", "broken"),
    [
        ("版本是 {props.version}。", "It is { props.version }.", "It is {props.versions}."),
        ('<Tab value="a" label="命令行" />', "<Tab label='CLI' value='a'/>", '<Tab value="b" label="CLI" />'),
        (
            "<A of={[{title: '一', n: 1}]} />",
            "<A of={[\n{title: 'One', n: 1},\n]} />",
            "<A of={[{title: 'One', n: 2}]} />",
        ),
        ("<A tip={<b>你好</b>} />", "<A tip={<b>Hi there</b>} />", "<A tip={<i>Hi there</i>} />"),
        ('<Badge text="output.a" />', '<Badge text="output.a" />', '<Badge text="output.b" />'),
    ],
)
def test_the_same_holds_for_jsx(source, translated, broken):
    assert agree(source, translated, "page.mdx")
    assert not agree(source, broken, "page.mdx")


def test_the_words_in_syntax_are_prose_and_the_rest_is_not():
    (block,) = blocks('See {{< figure src="/a_1.png" caption="Step 2" >}} of {{ site.v3 }} here')
    assert (block.text.split(), block.words) == (["See", "Step", "2", "of", "here"], ("Step 2",))
    assert blocks(chart("graph LR", "A[开始] --> B", "style A fill:rgb(1,2,3)"))[0].words == ("开始",)


@pytest.mark.parametrize("path", ["page.md", "page.mdx"])
@pytest.mark.parametrize(
    "text",
    [
        "`{{ a }}` and `<A b={c}>`",
        "`{{` and `}}`",
        "```\n{{< a >}}\n<A>\n```",
        "$x^{{2}}$",
        "\\{\\{ a }}",
        "# A {#b}",
    ],
)
def test_code_formulas_escapes_and_ids_hold_no_syntax(text, path):
    page = parse_text(text, path)
    assert (page.blocks[0].syntax, page.faults) == ((), ())


def test_indented_code_keeps_the_tags_that_it_shows():
    assert outline("    {{< a >}}\n    b\n    {{< /a >}}") == [(Kind.CODE, "", "{{< a >}}\nb\n{{< /a >}}")]


@pytest.mark.parametrize(
    "alert",
    [
        "> [!WARNING] Careful\n> Back up first.",
        '{{% alert title="Careful" color="warning" %}}\n\nBack up first.\n\n{{% /alert %}}',
        "{{< warning title=Careful >}} Back up\nfirst. {{< /warning >}}",
    ],
)
def test_an_alert_is_the_same_blocks_however_it_is_written(alert):
    assert outline(alert) == [(Kind.TITLE, "warning", "Careful"), (Kind.PARAGRAPH, "", "Back up first.")]


def test_wrapping_paired_tags_changes_no_fingerprint():
    apart = "{{< tabs >}}\n{{% tab a %}}\nOne\n{{% /tab %}}\n{{% tab b %}}\nTwo\n{{% /tab %}}\n{{< /tabs >}}"
    assert len(fingerprints(apart)) == 5
    assert fingerprints(apart) == fingerprints(apart.replace("\n", " "))
    assert fingerprints("<Step>Wait.</Step>", "a.mdx") == fingerprints("<Step>\n    Wait.\n</Step>", "a.mdx")


def test_a_pair_of_tags_within_a_sentence_stays_in_it():
    assert [block.kind for block in blocks("{{< kbd >}}Esc{{< /kbd >}} closes it.")] == [Kind.PARAGRAPH]


@pytest.mark.parametrize(
    "code", ["{{< highlight go >}}\n%s\n{{< /highlight >}}", "{%% highlight go %%}\n%s\n{%% endhighlight %%}"]
)
def test_the_body_of_a_highlighting_tag_is_code(code):
    assert outline(code % "a := 1\n\n# b") == [(Kind.CODE, "go", "a := 1\n\n# b")]


@pytest.mark.parametrize(
    "comment", ["{/* a\n\nb */}", "{/* ## a */}", "{# a #}", "{% comment %}\na\n{% endcomment %}"]
)
def test_a_comment_shows_nothing(comment):
    assert outline(comment) == [(Kind.HTML, "comment", "")]


def test_indentation_makes_no_code_in_mdx():
    body = ["Wait 30 s.", "", "- a", "  - b", "", "```js", "if (a)", "  b", "```"]
    text = "\n".join(["<Steps>", "    <Step>", *(" " * 8 + line for line in body), "    </Step>", "</Steps>"])
    found = blocks(text, "page.mdx")[1:-1]
    assert [(block.kind, block.level, block.text, block.line) for block in found] == [
        (Kind.PARAGRAPH, 0, "Wait 30 s.", 3),
        (Kind.ITEM, 1, "a", 5),
        (Kind.ITEM, 2, "b", 6),
        (Kind.CODE, 0, "if (a)\n  b", 8),
    ]


@pytest.mark.parametrize("path", ["page.md", "page.mdx"])
def test_a_component_on_many_lines_is_one_block_with_its_links(path):
    (block,) = blocks("<Tabs\n  of={{\n    npm: 'npm i a', // it's }\n\n  }}\n  href=\"/a\"\n/>", path)
    assert (block.label, block.text, [link[:2] for link in block.links]) == ("tags", "", [("/a", 6)])


def test_an_export_is_code_through_its_blank_lines():
    assert [block.kind for block in blocks("export const a = {\n\n  b: 1 }\n\nText", "a.mdx")] == [
        Kind.CODE,
        Kind.PARAGRAPH,
    ]


@pytest.mark.parametrize(
    "text", ["Under <5 ms", "See <https://a.example>", "A { b", "A {few words}", "A<br>b", "</Tab>"]
)
def test_what_mdx_cannot_compile_is_a_fault_there_alone(text):
    assert [fault.line for fault in parse_text(f"Fine: a < b.\n\n{text}", "a.mdx").faults] == [3]
    assert parse_text(text, "a.md").faults == ()


def test_a_closing_tag_that_closes_nothing_is_a_fault():
    assert [fault.message for fault in parse_text("A\n\n{{% /tab %}}").faults] == [
        "`{{% /tab %}}` closes nothing"
    ]


@pytest.mark.parametrize(
    "around",
    ["- a\n\n  %s", '=== "a"\n\n    %s', "::: tip\n%s\n:::", "/// tip\n%s\n///", "<Tab>\n%s\n</Tab>"],
)
def test_moving_a_paragraph_into_a_container_changes_its_fingerprint(around):
    (alone,) = fingerprints("Run it.")
    assert alone not in fingerprints(around % "Run it.", "a.mdx")
    assert fingerprints(around % "Other." + "\n\nRun it.", "a.mdx")[-1] == alone


def test_a_line_of_colons_that_is_never_closed_encloses_nothing():
    assert fingerprints("::: package.module\n\nRun it.")[-1:] == fingerprints("Run it.")


@pytest.mark.parametrize(
    "text", ["これは`a`と**キャッシュ**です。", "캐시는 기본으로 켜집니다.", "快取預設為開啟ㄅㄆ。"]
)
def test_wrapping_in_kana_hangul_or_traditional_chinese_changes_no_fingerprint(text):
    places = [n for n in range(1, len(text)) if not {text[n - 1], text[n]} & set("*a")]
    assert {fingerprints(f"{text[:n]}\n{text[n:]}")[0] for n in places} == set(fingerprints(text))


def test_a_list_item_goes_on_after_a_shortcode_whose_body_is_not_indented():
    text = "1.  Run:\n\n    {{% tab a %}}\n\n```sh\nmake\n```\n\n    {{% /tab %}}\n\n    Then wait."
    assert [block.kind for block in blocks(text)] == [
        Kind.ITEM,
        Kind.HTML,
        Kind.CODE,
        Kind.HTML,
        Kind.PARAGRAPH,
    ]
