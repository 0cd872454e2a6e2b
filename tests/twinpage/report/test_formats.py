import click
from markdown_it import MarkdownIt

from twinpage.check.result import PairResult
from twinpage.messages.findings import Place, RuleFinding
from twinpage.project.pairs import Pair
from twinpage.report.github import format_check_annotations
from twinpage.report.markdown import format_check_markdown
from twinpage.report.text import format_check_text

HOSTILE = "@team <b>x</b> | `y` [z](http://e) 100%\n::error::forged \x1b[2J"


def results(*findings):
    return [PairResult(Pair("zh.md", "en.md"), "synced", 3, findings)]


def finding(message="differs", at=None, severity="error", related=None):
    return RuleFinding("number", severity, at or Place("en.md"), message, "twinpage translate zh.md", related)


def text(*findings):
    return click.unstyle(format_check_text(results(*findings)))


def test_a_finding_reads_like_a_compilers_and_lines_up_under_chinese():
    at, related = Place("en.md", 9, "It waits 5 s.", "5"), Place("zh.md", 8, "等待 15 秒。", "15")
    assert text(finding(at=at, related=related)).splitlines() == [
        "error[number]: differs",
        "  --> en.md:9",
        "      It waits 5 s.",
        "               ^",
        "  ::: zh.md:8",
        "      等待 15 秒。",
        "           ^^",
        "  help: twinpage translate zh.md",
        "",
        "1 pair, 3 blocks: 1 in sync. 1 error.",
    ]


def test_a_mark_far_along_a_line_is_brought_into_view():
    excerpt, carets = text(finding(at=Place("en.md", 1, "a " * 150 + "42 b", "42"))).splitlines()[2:4]
    assert excerpt.index("42") == carets.index("^^") < 100


def test_a_pages_text_cannot_drive_the_terminal():
    assert "\x1b[2J" not in format_check_text(results(finding(HOSTILE, Place(HOSTILE, 1, HOSTILE))))


def test_a_pages_text_cannot_forge_an_annotation():
    annotation, _summary = format_check_annotations(results(finding(HOSTILE, Place("a,b:c.md")))).split("\n")
    assert annotation.startswith("::error file=a%2Cb%3Ac.md,line=1,title=twinpage number::@team")
    assert "100%25%0A::error" in annotation


def test_a_pages_text_stays_text_in_markdown():
    html = MarkdownIt("commonmark").enable("table").render(format_check_markdown(results(finding(HOSTILE))))
    assert html.count("<td>") == 5
    assert "<code>@team &lt;b&gt;x&lt;/b&gt; | `y` [z](http://e)" in html


def test_a_pages_text_stays_text_where_it_is_only_named():
    second = finding(HOSTILE, Place(HOSTILE, 2))
    found = results(finding(at=Place(HOSTILE, 1)), second, finding("too", Place(HOSTILE, 3)))
    assert format_check_text(found).count("also") == 2 and "\x1b[2J" not in format_check_text(found)
    assert MarkdownIt("commonmark").enable("table").render(format_check_markdown(found)).count("<td>") == 5
