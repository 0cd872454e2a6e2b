"""Read the numerals of one side: those in its prose, its inline math and the labels of a diagram."""

import re
from collections.abc import Sequence

from twinpage.check.passages import Side
from twinpage.language.numbers import Numeral, find_numerals
from twinpage.markdown.blocks import Block, Kind
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.likeness import VERBATIM, find_formulas

NUMBERING = "#"
"""The name given to the number that opens a step or a section."""

_ADDRESS = lazy_regex(r"https?://[!-~]+")
_STEP_NUMBER = lazy_regex(r"[(（]?\d\d?(?:\.\d\d?)*(?:[)）、:：]|\.(?!\d))")  # "(1)", "2." or "1.2、"
_SECTION_NUMBER = lazy_regex(r"\d\d?(?:\.\d\d?)+\s")  # "2.1 "
_TEX_THOUSANDS_SEPARATOR = lazy_regex(r"(?<=\d)(?:\{,\}|\\,)(?=\d{3})")  # 1{,}000 or 1\,000


def read_numerals(side: Side) -> list[Numeral]:
    """Return the numerals of a side, in order."""
    text = extract_text(side.blocks)
    numerals = find_numerals(text, side.language)
    is_heading = side.blocks[0].kind is Kind.HEADING
    if numerals and (_STEP_NUMBER.match(text) or (is_heading and _SECTION_NUMBER.match(text))):
        # The other side may leave its numbering to Markdown or to the site. So this numeral gets a name, and
        # like the digit in "v2" it counts only against another of that name.
        numerals[0] = numerals[0]._replace(name=NUMBERING)
    return numerals


def extract_text(blocks: Sequence[Block]) -> str:
    """Return the text in which numbers count: the prose without its addresses, and then the formulas."""
    if blocks[0].kind in VERBATIM:
        return " ; ".join(blocks[0].words)  # the labels of a diagram
    text = blocks[0].text if len(blocks) == 1 else "\n".join([block.text for block in blocks])
    for block in blocks:
        if "$" in block.source:
            for formula in find_formulas(block):
                text += f" ; {_formula_as_prose(formula, block)}"
    return _ADDRESS.sub(" ", text) if "://" in text else text


def _formula_as_prose(formula: str, block: Block) -> str:
    """Spell a formula as prose. A bare number takes the word after it, which may be a unit: $30$ billion."""
    prose = _TEX_THOUSANDS_SEPARATOR.sub(",", formula.replace(" ", ""))
    if not re.fullmatch(r"[\d.,]+", prose):
        return prose
    following = re.search(rf"\${re.escape(formula)}\$(?P<word> ?[^\W\d]+)", block.source)
    return prose + following["word"] if following else prose
