import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from twinpage.markdown.parse.parser import parse_text


def marks(text):
    return [block.fingerprint for block in parse_text(text).blocks]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("one two", "one\n  two"),
        ("中文句子", "中文\n句子"),
        ("甲，b", "甲，\nb"),
        ("甲——b“c”", "甲——\nb\n“c”"),
        ("用`a`和[b](u)做", "用 `a`\n和 [b](u)\n做"),
        ("**甲**b", "**甲** b"),
        ("**注意：**这里", "**注意：**\n这里"),
        ("`甲乙 c`", "`甲\n乙\nc`"),
        ("用Python写", "用 Python 写"),
        ("a\nb\n", "\ufeffa\r\nb\r\n"),
        ("|a|b|\n|-|-|\n|1|2|", "| a   | b |\n| --- | - |\n| 1   | 2 |"),
        ("- a\n- b", "* a\n\n* b"),
        ("1. a\n2. b", "7) a\n7) b"),
        ("- [ ] a\n- [x] b", "- [ ] a\n\n- [X] b"),
        ("*a* **b**", "_a_ __b__"),
        ("caf\u00e9", "cafe\u0301"),
        ("说“好”", '说"好"'),
        ("说“好”", "说「好」"),
        ("it's", "it’s"),
        ("# a", "a\n==="),
        ("a  \nb", "a\\\nb"),
        ("[a](u)", "[a][r]\n\n[r]: u"),
        ("```py\na\n```", "~~~~py\na  \n~~~~"),
        ("```py\n# 用a做\n```", "```py\n# 用 a 做\n```"),
        ("<p><b>甲</b></p>", "<p>\n  <b>甲</b>\n</p>"),
        ("$$a+b$$", "$$\na + b\n$$"),
        ("---\na: 甲\n---", '---\na: "甲"\n---'),
    ],
)
def test_what_a_reader_cannot_see_does_not_count(one, other):
    assert marks(one) == marks(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("a b", "ab"),
        ("甲，乙", "甲,乙"),
        ("# a", "## a"),
        ("# a {#x}", "# a {#y}"),
        ("a", "- a"),
        ("a", "> a"),
        ("- a\n- b", "- a\n  - b"),
        ("- [ ] a", "- [x] a"),
        ("- [ ] a\n\n- b", "- [x] a\n\n- b"),
        ("a", "*a*"),
        ("*a*", "**a**"),
        ("*a*", "\\*a\\*"),
        ("**甲**乙", "甲**乙**"),
        ("a", "`a`"),
        ("`'a'`", '`"a"`'),
        ("a\nb", "a  \nb"),
        ("[a](u)", "[a](v)"),
        ("[a](u)", "![a](u)"),
        ("[a]\n\n[a]: u", "[a]\n\n[a]: v"),
        ("$a$", "$b$"),
        ("```py\nif a:\n  b\n```", "```py\nif a:\nb\n```"),
        ("```py\n甲\n```", "```py\n  甲\n```"),
        ("```py\na\n```", "```sh\na\n```"),
        ("```\n!!! note\n```", "```\n!!! tips\n```"),
        ("|a|b|\n|-|-|", "|a b||\n|-|-|"),
        ("!!! note", "!!! warning"),
        ('<img src="a">', '<img src="b">'),
        ("---\na: x\n---", "---\nb: x\n---"),
    ],
)
def test_what_a_reader_sees_counts(one, other):
    assert marks(one) != marks(other)


def test_neighbours_do_not_count():
    assert marks("# 甲\n\n- 乙\n\n# 甲\n\n丙\n\n- 乙")[2:] == [*marks("# 甲"), *marks("丙"), *marks("- 乙")]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(["中", "，", "。", "ab", "`c`", "[链](u)", "**粗**"]), st.booleans()))
)
def test_chinese_may_be_wrapped_next_to_any_of_its_characters(parts):
    plain = "文" + "".join(f"{part}字" for part, _ in parts)
    wrapped = "文" + "".join(f"\n{part}\n字" if wrap else f"{part}字" for part, wrap in parts)
    assert marks(plain) == marks(wrapped)


def test_fingerprints_are_a_stored_format():
    """If this fails, every committed record has turned stale: raise the record's version and migrate."""
    page = (
        '---\ntitle: 题\n---\n# 题 {#t}\n\n> “甲” *b* `c` [d](e "f") $g$ <kbd>h</kbd>\n\n'
        "- [x] 乙\n\n|丙|\n|-|\n\n"
        '!!! note "丁"\n\n```py\nx = 1\n```\n\n$$\ny\n$$\n\n<p>戊</p>\n'
    )
    assert marks(page) == [
        "f4850b329c97f5ab",
        "2e878e9904835d4e",
        "78b432c06156b79d",
        "9dbd28cbd1e4e04d",
        "11a3e397ff5e3e00",
        "9c9a424293c8c257",
        "12f46be4f004fa7d",
        "01dc4c4774b03e62",
        "4ee8332750339ea4",
    ]
