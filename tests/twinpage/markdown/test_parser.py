import pytest

from twinpage.markdown.blocks import Kind, Link
from twinpage.markdown.limits import MAX_BLOCKS, MAX_BYTES, MAX_NESTING
from twinpage.markdown.parse.parser import parse, parse_text
from twinpage.messages.errors import Unreadable


def blocks(text):
    return [(block.kind.name, block.source) for block in parse_text(text).blocks]


def only(text):
    (block,) = parse_text(text).blocks
    return block


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("标题\n===\n\n正文\n", [("HEADING", "标题"), ("PARAGRAPH", "正文")]),
        ("> 一\n> 二\n", [("PARAGRAPH", "一\n二")]),
        ("- [x] 一\n  二\n  - 三\n\n  四\n", [("ITEM", "一\n二"), ("ITEM", "三"), ("PARAGRAPH", "四")]),
        ("- \\*一\n-\n- [ ]\n", [("ITEM", "\\*一")]),
        ("| a | b |\n|---|---|\n| 一 | 二 |\n", [("ROW", "| a | b |"), ("ROW", "| 一 | 二 |")]),
        ("1. ```py\n   if a:\n       b\n   ```\n", [("CODE", "```py\nif a:\n    b\n```")]),
        ("    a\n      b\n", [("CODE", "a\n  b")]),
        ("> [!TIP]\n> 一\n", [("TITLE", ""), ("PARAGRAPH", "一")]),
        ("一[^a]\n\n[^a]: 二\n    三\n", [("PARAGRAPH", "一[^a]"), ("PARAGRAPH", "二\n三")]),
        ('!!! note "题"\n    一\n\n    二\n', [("TITLE", "题"), ("PARAGRAPH", "一"), ("PARAGRAPH", "二")]),
        ("???+ tip\n\n\t- 一\n", [("TITLE", ""), ("ITEM", "一")]),
        ('- 一\n\n    !!! note "题"\n\n        二\n', [("ITEM", "一"), ("TITLE", "题"), ("PARAGRAPH", "二")]),
        (
            '=== "甲"\n\n    === "乙"\n\n        ```c\n        x;\n        ```\n=== "丙"\n    一\n',
            [
                ("TITLE", "甲"),
                ("TITLE", "乙"),
                ("CODE", "```c\nx;\n```"),
                ("TITLE", "丙"),
                ("PARAGRAPH", "一"),
            ],
        ),
        ("/// tip | 题\n一\n///\n二\n", [("TITLE", "题"), ("PARAGRAPH", "一"), ("PARAGRAPH", "二")]),
        ("/// details | 题\n    open: True\n\n一\n///\n", [("TITLE", "题"), ("PARAGRAPH", "一")]),
        (":::tip[题]\n一\n:::\n", [("TITLE", "题"), ("PARAGRAPH", "一")]),
        ("::: warning 题\n一\n:::\n", [("TITLE", "题"), ("PARAGRAPH", "一")]),
        (":::info{title=题}\n一\n:::\n", [("TITLE", "题"), ("PARAGRAPH", "一")]),
        (
            "````{admonition} 题\n:class: tip\n一\n```sh\nls\n```\n````\n二\n",
            [("TITLE", "题"), ("PARAGRAPH", "一"), ("CODE", "```sh\nls\n```"), ("PARAGRAPH", "二")],
        ),
        ("```{toctree}\nintro\n```\n", [("CODE", "```{toctree}\nintro\n```")]),
        (
            "一\n$$\na\n=\n- b\n$$\n二\n",
            [("PARAGRAPH", "一"), ("MATH", "$$\na\n=\n- b\n$$"), ("PARAGRAPH", "二")],
        ),
        ("> $$\n> a\n> $$\n", [("MATH", "$$\na\n$$")]),
        ("\\[\na \\\\[2pt] b\n\\]\n", [("MATH", "\\[\na \\\\[2pt] b\n\\]")]),
        ("$$a$$\n", [("MATH", "$$a$$")]),
        ("import Tabs from '@theme/Tabs';\n", [("CODE", "import Tabs from '@theme/Tabs';")]),
        ("import the file first\n", [("PARAGRAPH", "import the file first")]),
        ("一\n      !!! note\n", [("PARAGRAPH", "一\n!!! note")]),
        ("一\n     - 二\n", [("PARAGRAPH", "一\n    - 二")]),
        ("---\n一\n\n---\n", [("PARAGRAPH", "一")]),
        ('+++\ntitle = "题"\n+++\n', [("META", "题")]),
    ],
)
def test_the_markdown_that_people_write_becomes_blocks(text, expected):
    assert blocks(text) == expected


def test_an_extension_shown_in_a_fence_stays_code():
    code = '!!! note "题"\n    一\n$$\na\n$$\n/// tip\n```{note}\n(label)='
    block = only(f"````md\n{code}\n````\n")
    assert (block.kind, block.text, block.label) == (Kind.CODE, code, "md")


def test_front_matter_values_have_their_keys_and_lines():
    text = (
        "---\ntitle: 'it''s'\ntags:\n- 甲\ngroup:\n  about: >\n    一\n    二\n  order: 1 # 注\n---\n# 题\n"
    )
    found = [(block.label, block.source, block.line) for block in parse_text(text).blocks]
    assert found == [
        ("title", "it's", 2),
        ("tags", "甲", 4),
        ("group.about", "一 二", 6),
        ("group.order", "1", 9),
        ("", "题", 11),
    ]


def test_text_is_prose_alone_and_links_know_their_lines():
    block = only(
        '**看**`a` $x_1$ [文档][d]\n![图](a.png) <a href="b.html">乙</a>\nhttps://x.org/1。\n\n[d]: d.md\n'
    )
    assert block.text.split() == ["看", "文档图", "乙", "。"]
    assert block.code == ("a",)
    assert block.links == (
        Link("d.md", 1),
        Link("a.png", 2, True),
        Link("b.html", 2),
        Link("https://x.org/1", 3),
    )


@pytest.mark.parametrize("text", ["价格 $10，以及$HOME", "from $5-$10", "$HOME/$USER"])
def test_prices_and_variables_are_not_math(text):
    assert only(text).text == text


def test_a_link_between_two_prices_is_not_lost():
    block = only("$10，见[价目](p.md)及$HOME")
    assert (block.text, block.links) == ("$10，见价目及$HOME", (Link("p.md", 1),))


def test_an_html_block_shows_its_text_and_links_but_not_its_comments():
    block = only('<p>\n<!-- <a href="old">旧</a> -->\n<img src="a.png"> 图 <code>x</code>\n</p>\n')
    assert (block.text, block.code, block.links) == ("图", ("x",), (Link("a.png", 3, True),))


def test_an_admonition_adds_no_depth_and_joins_no_lists():
    first, _, second = parse_text("+ 一\n\n!!! note\n\n    + 二\n").blocks
    assert (first.level, second.level) == (1, 1)
    assert first.container != second.container


def test_anchors_are_slugs_explicit_ids_html_names_and_myst_targets():
    page = parse_text(
        "# Use `a.b` & c!\n## 安装（可选）\n## 安装（可选）\n## 安装可选-1\n"
        "## 题 { #own }\n## 题 {/* #mdx */}\n"
        '\n(target)=\n一 <a name="spot"></a>\n\n<div id="box"></div>\n'
    )
    assert page.anchors == {
        *("use-ab--c", "安装可选", "安装可选-1", "安装可选-1-1"),
        *("own", "mdx", "target", "spot", "box"),
    }
    assert page.blocks[4].source == "题"


def test_conflict_markers_are_refused_at_their_line():
    with pytest.raises(Unreadable, match="conflict") as error:
        parse_text("一\n\n<<<<<<< HEAD\n二\n=======\n三\n>>>>>>> topic\n")
    assert error.value.line == 3


def test_markers_in_a_fence_and_an_underline_are_no_conflict():
    text = "标题\n=======\n\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n```\n"
    assert [kind for kind, _ in blocks(text)] == ["HEADING", "CODE"]


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        (b"a" * (MAX_BYTES + 1), "MB"),
        (b"> " * (MAX_NESTING + 1) + b"a", "nested"),
        (b"- " * 100_000 + b"a", "nested"),
        (b"a\n\n" * (MAX_BLOCKS + 1), "blocks"),
    ],
    ids=["size", "quotes", "lists", "blocks"],
)
def test_a_page_past_a_limit_is_unreadable(data, limit):
    with pytest.raises(Unreadable, match=limit):
        parse(data)


def test_a_heading_id_drops_circled_and_raised_digits_as_github_does():
    assert parse_text("# 步骤① x² ½ Ⅳ").anchors == {"步骤-x--ⅳ"}


def test_attributes_without_an_id_are_no_part_of_a_heading_or_its_slug():
    (heading,) = parse_text("# Easy CLA {.notranslate lang=en}").blocks
    assert (heading.text, heading.anchor) == ("Easy CLA", "easy-cla")
