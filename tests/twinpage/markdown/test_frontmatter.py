import tomllib

import pytest
import yaml

from twinpage.markdown import frontmatter
from twinpage.markdown.frontmatter import spell
from twinpage.markdown.parse.parser import parse_text


def page(matter, fence="---"):
    return parse_text(f"{fence}\n{matter}\n{fence}\n")


def values(document):
    data = document.text.encode()
    return [(b.label, b.source, data[b.start : b.end].decode(), b.line) for b in document.blocks]


def test_yaml_values_are_decoded_and_keep_their_place():
    matter = '标题: "😀\\u4e00" # c\nhero:\n  - text: &a it\n  - *a\ntags: [a, b]\nnote: |\n  a\n\n  b\n'
    assert values(page(matter)) == [
        ("标题", "😀一", '"😀\\u4e00"', 2),
        ("hero.text", "it", "it", 4),
        ("tags", "[a, b]", "[a, b]", 6),
        ("note", "a\n\nb", "|\n  a\n\n  b", 7),
    ]


def test_toml_values_are_decoded_and_keep_their_place():
    matter = '[params]\n"标题" = \'a # b\' # c\nnote = """\nx = 1\n"""\ntags = [\n "]", # ]\n]\nn = 3 # d'
    assert values(page(matter, "+++")) == [
        ("params.标题", "a # b", "'a # b'", 3),
        ("params.note", "x = 1", '"""\nx = 1\n"""', 4),
        ("params.tags", '[ "]", # ] ]', '[\n "]", # ]\n]', 7),
        ("params.n", "3", "3", 10),
    ]


def test_json_between_dashes_is_read_value_by_value():
    assert [b.source for b in page('{\n  "title": "A", "language": "en"\n}').blocks] == ["A", "en"]


@pytest.mark.parametrize(
    ("matter", "fence", "line"),
    [
        ("a: b\ntitle: Note: this", "---", 3),
        ('a: b\ntitle: "x" y', "---", 3),
        ("a: b\na: c", "---", 3),
        ("a: b\ntitle: *bold", "---", 3),
        ("title：标题", "---", 2),
        ('a = "b"\ntitle = x y', "+++", 3),
    ],
)
def test_invalid_front_matter_is_a_fault_at_its_line(matter, fence, line):
    assert [(fault.kind, fault.line) for fault in page(matter, fence).faults] == [("front matter", line)]


def test_no_value_of_invalid_front_matter_is_guessed_at():
    assert page("weight: 3\ntitle: Note: this").blocks == ()


@pytest.mark.parametrize(
    ("matter", "is_setting"),
    [
        ("link: ./guide/what-is-this", True),
        ("slug: 安装", True),
        ("layout: home", True),
        ("weight: 3", True),
        ("redirects: [{ from: a, to: b }]", True),
        ("cSpell:ignore: some odd words here", True),
        ("author: 张三", True),
        ("linkTitle: Tools", False),
        ("title: Node.js", False),
        ("title: CI/CD", False),
        ("what-next: You are ready now", False),
        ("group: 导航", False),
    ],
)
def test_a_setting_is_told_from_prose(matter, is_setting):
    assert page(matter).blocks[0].setting is is_setting


@pytest.mark.parametrize(
    "value", ["a: b", 'say "hi"', "it's", "# 1", "no", "3.10", "[a] b", "a\\b", "[a] or [b]"]
)
def test_any_value_is_spelled_so_that_it_reads_back(value):
    for like in ("x", "'x'", '"x"', ">-\n  x", "|\n  x"):
        assert yaml.safe_load(f"key: {spell(value, like)}") == {"key": value}
    for like in ("'x'", '"x"', '"""\nx\n"""', "'''x'''"):
        assert tomllib.loads(f"key = {spell(value, like)}") == {"key": value}


def test_a_literal_value_keeps_its_lines():
    assert spell("a\n\nb", "|-\n    x\n    y") == "|-\n    a\n\n    b"


@pytest.mark.parametrize("value", ["a: b", "a #b", "@home", "0x1F", ".inf", "=", "<<"])
def test_a_value_that_yaml_would_misread_is_spelled_so_that_it_reads_back(value):
    assert yaml.safe_load(f"title: {frontmatter.spell(value, 'Plain')}") == {"title": value}
