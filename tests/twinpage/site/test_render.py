import re

import pytest

from twinpage.site.render.headings import anchor_headings
from twinpage.site.render.islands import Dialect
from twinpage.site.render.writer import Mark, to_html

DIALECT = Dialect(convert=lambda text: f"[{text.strip()}]")


def html(text, *marks):
    return to_html(text, DIALECT, {"Warning": "警告"}, marks)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("前一行\n后一行", "<p>前一行后一行</p>"),
        ("**加粗**\n[链接](x)", '<strong>加粗</strong><a href="x">链接</a>'),
        ("句号。\nPython", "句号。Python"),
        ("使用\nPython", "使用\nPython"),
        ("one\ntwo", "one\ntwo"),
        ("前一行  \n后一行", "前一行<br>\n后一行"),
        ("```\n前一行\n后一行\n```", "前一行\n后一行"),
        ("text\n- a\n  - b", "<ul>\n<li>a<ul>\n<li>b</li>"),
        ("3. a", '<ol start="3">'),
        ("- [x] done", '<input type="checkbox" disabled checked>'),
        ("> [!WARNING]\n> x", '<div class="admonition warning"><p class="admonition-title">警告</p>'),
        ("~~x~~", "<del>x</del>"),
        ("见 https://a.example/x_(y)。", '<a href="https://a.example/x_(y)">https://a.example/x_(y)</a>。'),
        ("(www.a.example).", '(<a href="http://www.a.example">www.a.example</a>).'),
        ("[https://a.example](x)", '<a href="x">https://a.example</a></p>'),
        ("ask me@a.example.", '<a href="mailto:me@a.example">me@a.example</a>.'),
        (":tada: at 10:30:00", "🎉 at 10:30:00"),
        ("a <script> tag", "a &lt;script&gt; tag"),
        ("$a*b*c$", "$a*b*c$"),
        ("价格 $5，**含税**$6", "<strong>含税</strong>"),
        ("x[^n]\n\n[^n]: note", '<li id="fn:1"><p>note <a class="footnote-backref" href="#fnref:1">'),
        ("| a |\n|--:|\n| b \\| c |", '<td style="text-align: right">b | c</td>'),
        ('```"><b>\nx\n```', '<div class="language-text highlight">'),
    ],
)
def test_markdown_gets_the_structure_that_github_gives_it(text, expected):
    assert expected in html(text)


def test_headings_get_githubs_ids_and_keep_explicit_ones():
    text = "# 安装 `pip`（可选）\n## 示例\n## 示例\n## GET /a/{id}\n## B { #own }\n<h2>Raw &amp; one</h2>"
    _, headings = anchor_headings(html(text), "")
    assert [each.id for each in headings] == ["安装-pip可选", "示例", "示例-1", "get-aid", "own", "raw--one"]


@pytest.mark.parametrize(
    "island",
    [
        '!!! note "T"\n\n    one\n\n    two',
        '=== "A"\n    a\n\n=== "B"\n    b',
        "//// tab | A\n\n/// note\n\nx\n\n///\n\ny\n\n////",
        '```py title="a.py"\nx\n```',
    ],
)
def test_mkdocs_syntax_and_nothing_around_it_is_left_to_python_markdown(island):
    expected = f'<p>before</p>\n<div class="tp-island">[{island}]</div>\n<p>after</p>\n'
    assert html(f"before\n\n{island}\n\nafter\n") == expected


def test_mkdocs_syntax_that_is_only_quoted_stays_where_it_is():
    assert "tp-island" not in html("`!!! note`\n\n```\n!!! note\n/// tip\n```\n\n/// a doc comment\n")


def test_a_mark_lands_on_the_innermost_block_of_its_line():
    text = "- a\n  - b\n\n| h |\n|---|\n| r |\n\n<details>\n<summary>s</summary>\n\np\n\n</details>\n"
    marked = html(text, *(Mark(line, line) for line in (1, 2, 6, 8, 11)))
    found = re.findall(r'<(\w+) data-tp="(\d+)"', marked)
    assert found == [("li", "1"), ("li", "2"), ("tr", "6"), ("details", "8"), ("p", "11")]


def test_nesting_of_any_depth_is_rendered():
    assert "deep" in html(">" * 5000 + " deep")
