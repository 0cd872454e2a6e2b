import pytest

from twinpage.markdown.parse.parser import parse_text

LOCAL = "<!-- twinpage: local -->"


def marked(text, path="page.md"):
    return [block.text for block in parse_text(text, path).blocks if block.mark]


@pytest.mark.parametrize(
    ("text", "covered"),
    [
        (f"a\n\n{LOCAL}\nb\n\nc", ["b"]),
        (f"{LOCAL}\n## a\nb\n### c\n## d", ["a", "b", "c"]),
        (f"{LOCAL}\n- a\n  - b\n- c\n\nd", ["a", "b", "c"]),
        (f"- a\n{LOCAL}\n- b\n  - c\n- d", ["b", "c"]),
        (f"- a {LOCAL}\n- b", ["a"]),
        (f"{LOCAL}\n\n| a |\n|-|\n| b |\n\nc", ["a", "b"]),
        (f"{LOCAL}\n::: tip a\nb\n:::\n\nc", ["a", "b"]),
        (f"{LOCAL}\n> [!NOTE]\n> a\n\nb", ["", "a"]),
        (f"{LOCAL}\n> a\n>\n> b\n\nc", ["a"]),
        (f"Write `{LOCAL}`.\n\n```\n{LOCAL}\n```\n\na", []),
    ],
)
def test_a_mark_covers_the_next_block_and_whatever_that_opens(text, covered):
    assert marked(text) == covered


def test_a_mark_in_mdx_covers_a_component_to_its_closing_tag():
    assert marked("{/* twinpage: keep, as it is output */}\n<Box>\n  a\n</Box>\n\nb", "a.mdx") == [
        "",
        "a",
        "",
    ]


def test_a_mark_is_listed_and_changes_no_fingerprint():
    page = parse_text(f"a\n\n{LOCAL}\n\nb")
    assert [(mark.name, mark.line, mark.blocks) for mark in page.marks] == [("local", 3, page.blocks[1:])]
    assert [b.fingerprint for b in page.blocks] == [b.fingerprint for b in parse_text("a\n\nb").blocks]


@pytest.mark.parametrize("text", ["<!-- twinpage: lokal -->\n\na", f"a\n\n{LOCAL}"])
def test_a_mark_that_has_no_effect_is_a_fault(text):
    assert [fault.kind for fault in parse_text(text).faults] == ["mark"]
