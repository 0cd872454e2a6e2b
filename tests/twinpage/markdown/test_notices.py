import pytest

from twinpage.markdown.parse.notices import GENERATED_MARK
from twinpage.markdown.parse.parser import parse_text

BANNER = "Generated from the Chinese source [a.md](../zh/a.md). Do not edit by hand."


@pytest.mark.parametrize(
    ("line", "notice"),
    [
        (f"> {BANNER}", "generated"),
        (BANNER.replace(" Do", "\nDo"), "generated"),
        (f"<!-- {BANNER} -->", "generated"),
        ("> 本文由英文源文件 [a.md](a.md) 生成，请勿手动编辑。", "generated"),
        (f"> Any words at all. {GENERATED_MARK}", "generated"),
        ("> 本文档是中文原文，[英文](a.md)据此生成。", "source"),
        ("English | [中文](a.md)", "switch"),
        ("🌐 Language: [English](a.md) · **简体中文**", "switch"),
        ("[English](a.md) | 中文 | [日本語](b.md)", "switch"),
        ('<p align="center">\n  <a href="a.md">English</a> | 简体中文\n</p>', "switch"),
    ],
)
def test_a_notice_under_the_title_is_not_a_block(line, notice):
    page = parse_text(f"# Title\n\n{line}\n\nText.\n")
    assert [block.source for block in page.blocks] == ["Title", "Text."]
    assert [kind for kind, _ in page.notices] == [notice]
    assert page.generated == (notice == "generated")


@pytest.mark.parametrize(
    "line",
    [
        "本文是对源文件解析器的介绍。",
        "配置由脚本生成，请勿手动修改。",
        "The schema is generated from the models; do not edit it.",
        "See the [English](a.md) manual for more.",
        "- [English](a.md) | [中文](b.md)",
        "注意：超时为 30 秒，详见：[英文版](a.md)",
        "The limit is 30 seconds: [English](a.md)",
    ],
)
def test_prose_that_only_resembles_a_notice_stays(line):
    page = parse_text(f"# Title\n\n{line}\n")
    assert (len(page.blocks), page.generated) == (2, False)


def test_prose_in_the_same_paragraph_as_a_banner_is_not_swallowed():
    page = parse_text(f"# Title\n\n> {BANNER}\n> The limit is 30 seconds.\n")
    assert (len(page.blocks), page.generated) == (2, True)


def test_a_banner_far_down_the_page_is_prose():
    page = parse_text("Text.\n\n" * 6 + f"> {BANNER}\n")
    assert (len(page.blocks), page.generated) == (7, False)
