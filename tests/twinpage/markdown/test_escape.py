import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from twinpage.markdown.write.escape import code, code_block, join_within, prose

PIECES = [*"`\\*_[]()<>|~$&#!@:-+=. 1a中\n", "``", "<b>", "@all", "#12", "http://a.b", "&#64;x", "1.", "---"]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).filter(str.strip)


def inline(markdown):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
    return tokens[1].children


@settings(derandomize=True, max_examples=400, deadline=None)
@given(texts)
def test_any_text_renders_as_itself_with_nothing_live_outside_code(text):
    children = inline(prose(text))
    assert {child.type for child in children} <= {"text", "code_inline"}
    assert not any(
        re.search(r"@\w|#\d|://", child.content, re.ASCII) for child in children if child.type == "text"
    )
    shown = "".join(child.content for child in children)
    assert re.sub(r"[`\s]", "", shown) == re.sub(r"[`\s]", "", text)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(texts)
def test_any_path_is_one_code_span(path):
    assert [(child.type, child.content) for child in inline(code(path))] == [
        ("code_inline", path.replace("\n", "\\n"))
    ]


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("feat(cli): add `--max_turns` to run_task", "feat(cli): add `--max_turns` to run_task"),
        ("感谢@octo的建议", "感谢`@octo`的建议"),
        ("red \x1b[31m", r"red \\x1b\[31m"),
    ],
)
def test_ordinary_text_stays_readable(text, markdown):
    assert prose(text) == markdown


@settings(derandomize=True, max_examples=200, deadline=None)
@given(texts)
def test_no_text_can_end_its_code_block(text):
    tokens = MarkdownIt("commonmark").parse(code_block(f"```\r\n{text}.") + "\nafter")
    assert (tokens[0].content, tokens[2].content) == (f"```\n{text}.\n", "after")


def test_only_whole_parts_fit_and_the_rest_is_counted():
    assert join_within(["one", "two", "three", "x"], 12) == "one\n\ntwo\n\n… and 2 more"
