import re

import pytest

from support.site import render as html
from twinpage.markdown.parse.parser import parse_text
from twinpage.site.html.annotations import BlockAnnotation
from twinpage.site.html.headings import anchor_headings

KEYS = re.compile(r"\+\+\w+\+\+")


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
        ("> [!WARNING]\n> x", '<div class="admonition warning"><p class="admonition-title">Warning</p>'),
        ("~~x~~", "<del>x</del>"),
        ("见 https://a.example/x_(y)。", '<a href="https://a.example/x_(y)">https://a.example/x_(y)</a>。'),
        ("(www.a.example).", '(<a href="http://www.a.example">www.a.example</a>).'),
        ("[https://a.example](x)", '<a href="x">https://a.example</a></p>'),
        ("ask me@a.example.", '<a href="mailto:me@a.example">me@a.example</a>.'),
        (":tada: at 10:30:00", "🎉 at 10:30:00"),
        ("a <script> tag", "a &lt;script&gt; tag"),
        ("价格 $5，**含税**$6", "<strong>含税</strong>"),
        ("x[^n]\n\n[^n]: note", '<li id="fn:1"><p>note <a class="footnote-backref" href="#fnref:1">'),
        ("| a |\n|--:|\n| b \\| c |", '<td style="text-align: right">b | c</td>'),
        ('```"><b>\nx\n```', '<div class="language-text highlight">'),
    ],
)
def test_markdown_gets_the_structure_that_github_gives_it(text, expected):
    assert expected in html(text)


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("$HOME/*a*/$USER", "$HOME/a/$USER"),
        ("$HOME/$USER", "$HOME/$USER"),
        ("$PATH:${HOME}", "$PATH:${HOME}"),
        ("$5-$10", "$5-$10"),
        ("$5, *or*$6, *or*$7", "$5, or$6, or$7"),
        ("$10，以及$HOME", "$10，以及$HOME"),
        ("$A/[b](c)/$D", "$A/b/$D"),
        (r"\$x\$", "$x$"),
        ("$5-$10 for $n$", "$5-$10 for"),
        ("so $a*b*c$", "so"),
        (r"so $\text{中}$", "so"),
        ("so $$x$$", "so"),
    ],
)
def test_the_site_and_the_checker_take_the_same_dollar_signs_for_formulas(text, prose):
    page = html(text, math=True)
    shown = re.sub(r'<span class="arithmatex">.*?</span>|<[^>]*>', "", page).strip()
    assert shown == parse_text(text).blocks[0].text == prose


@pytest.mark.parametrize(
    "line", ["!!! note", "!!!  note", "???+ tip T", "=== 'A'", "/// Note", "!!! a=b", "=== b", "/// a b"]
)
def test_the_site_and_the_checker_take_the_same_lines_for_openers(line):
    assert (not html(line).startswith("<p>")) == (parse_text(line).blocks[0].kind == "title")


def test_headings_get_githubs_ids_and_keep_explicit_ones():
    text = "# 安装 `pip`（可选）\n## 示例\n## 示例\n## GET /a/{id}\n## B { #own }\n<h2>Raw &amp; one</h2>"
    _, headings = anchor_headings(html(text), "")
    assert [each.id for each in headings] == ["安装-pip可选", "示例", "示例-1", "get-aid", "own", "raw--one"]


@pytest.mark.parametrize("island", ["Press ++a++.", "- ++a++\n- b", "++a++\n\n    more", "```own\nx\n```"])
def test_the_syntax_of_a_users_extension_and_nothing_around_it_is_left_to_python_markdown(island):
    expected = f'<p>before</p>\n<div class="tp-island">[{island}]</div>\n<p>after</p>\n'
    text = f"before\n\n{island}\n\nafter\n"
    assert html(text, prose=KEYS, code=re.compile("own")) == expected
    assert expected in html(f"::: tip\n{text}:::\n", prose=KEYS, code=re.compile("own"))


def test_an_island_at_the_end_of_a_box_leaves_out_its_closing_line():
    assert "[++a++]</div>\n</div>" in html("::: tip\n++a++\n:::\nafter", prose=KEYS)


@pytest.mark.parametrize("line", ["::: package", "::: package.Class"])
def test_a_reference_is_left_to_mkdocstrings_where_that_is_on(line):
    page = html(f"::: tip\nx\n:::\n\n{line}\n", prose=re.compile(r"^::: ?\w"))
    assert "admonition tip" in page and f"[{line}]" in page


def test_syntax_that_is_only_quoted_stays_where_it_is():
    page = html("`!!! note ++a++`\n\n```\n!!! note\n/// tip\n```\n\n/// a doc comment\n", prose=KEYS)
    assert "tp-island" not in page and "admonition" not in page


def test_a_mark_lands_on_the_innermost_block_of_its_line():
    text = "- a\n  - b\n\n| h |\n|---|\n| r |\n\n<details>\n<summary>s</summary>\n\np\n\n</details>\n"
    marked = html(text, *(BlockAnnotation(line, line) for line in (1, 2, 6, 8, 11)))
    found = re.findall(r'<(\w+) data-tp="(\d+)"', marked)
    assert found == [("li", "1"), ("li", "2"), ("tr", "6"), ("details", "8"), ("p", "11")]


@pytest.mark.parametrize("opening", ['!!! note "T"', '!!! note ""', '??? note ""'])
def test_a_box_shows_its_badge_with_or_without_a_title(opening):
    assert (
        html(f"{opening}\n\n    Body.\n", BlockAnnotation(1, 1, True, "<b>stale</b>")).count("<b>stale</b>")
        == 1
    )


def test_nesting_of_any_depth_is_rendered():
    assert "deep" in html(">" * 5000 + " deep")
