import pytest

from twinpage.markdown.dialects import colons, dialects_for, esm, includes, math, mkdocs, myst, slashes
from twinpage.markdown.parser import parse_text

SAMPLES = {
    mkdocs: '!!! note "T"\n    body',
    slashes: "/// note | T\nbody\n///",
    colons: "::: note T\nbody\n:::",
    myst: "```{note} T\nbody\n```",
    math: "\\[\nx\n\\]",
    esm: "import A from 'a'",
    includes: '--8<-- "a.md"',
}


@pytest.mark.parametrize("left_off", SAMPLES, ids=lambda module: module.__name__)
def test_leaving_a_dialect_off_changes_only_how_its_own_syntax_is_read(left_off):
    others = [dialect for dialect in dialects_for(False) if dialect is not left_off.DIALECT]
    changed = [
        module for module, text in SAMPLES.items() if parse_text(text, dialects=others) != parse_text(text)
    ]
    assert changed == [left_off]


def test_with_no_dialect_a_paragraph_stays_prose():
    assert [block.kind for block in parse_text("import A from 'a'", dialects=()).blocks] == ["paragraph"]
