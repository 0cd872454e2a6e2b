"""A dialect is one file, and the checker and the site take it from the same reading."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import twinpage
from twinpage.markdown.parse.parser import parse_text
from twinpage.markdown.tree.components import Components
from twinpage.markdown.tree.content import read_content

DIALECT = """
import re
from twinpage.markdown.extensions.box_lines import find_box_lines
from twinpage.markdown.extensions.constructs import Dialect

_LINE = re.compile(rb"%++ *(?:(?P<type>\\w+) *(?P<title>.+)?)?")
DIALECT = Dialect(lambda data: find_box_lines(b"%%%", _LINE, data), since=3)
"""
USE = """
from support.site import render
from twinpage.markdown.parse.parser import earlier_blocks, parse_text

text = "%%% tip Title\\nBody\\n%%%"
assert [(block.source, block.boxes) for block in parse_text(text).blocks] == [("Title", 0), ("Body", 1)]
assert [block.source for block in earlier_blocks(text, "", 2)] == [text]
assert 'tip"><p class="admonition-title">Title</p>\\n<p>Body</p>' in render(text)
"""


def test_one_added_file_teaches_the_checker_and_the_site_and_not_old_records(tmp_path):
    shutil.copytree(Path(twinpage.__file__).parent, tmp_path / "twinpage")
    (tmp_path / "twinpage/markdown/dialects/percents.py").write_text(DIALECT)
    paths = f"import sys; sys.path[:0] = {[str(tmp_path), str(Path(__file__).parents[2])]}"
    done = subprocess.run([sys.executable, "-c", paths + USE], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def depths(nodes, depth=0):
    for node in nodes:
        if node.kind == "Text":
            yield node.value, depth
        yield from depths(node.children, depth + (node.kind == "Box"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (":::: info\n::: tip\nin\n::::\n\nout", 2),
        ("/// note\n\nin\n\n<hr>\n///\n\nout", 1),
        ("- /\n\n  ::: tip\n  in\n\n  <hr>\n  :::\n\nout", 1),
        ("<hr>\n!!! note\n    in\n\nout", 1),
        ("::: tip\nin\n\n::: package.Class\n\n:::\n\nout", 1),
        ("import Tabs from '@theme/Tabs'\n\n<TabItem value='a'>\n\n    in\n\n</TabItem>\n\nout", 1),
        ("::note\n  :::tip\n    in\n  :::\n::\n\nout", 2),
        ("```{exercise}\n:label: a\n\nin\n```\nout", 1),
    ],
)
def test_the_checker_and_the_site_put_a_text_in_the_same_boxes(text, expected):
    checked = {
        block.text: block.boxes for block in parse_text(text, "a.md").blocks if block.kind == "paragraph"
    }
    shown = dict(depths(read_content(text, "a.md", Components())))
    assert (checked["in"], checked["out"]) == (shown["in"], shown["out"]) == (expected, 0)


def test_an_example_of_an_import_does_not_make_a_page_mdx():
    assert not parse_text("```js\nimport Tabs from '@theme/Tabs'\n```", "a.md").is_mdx
