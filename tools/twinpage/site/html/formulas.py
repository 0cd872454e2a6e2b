"""Turn TeX into MathML, which browsers draw without a script."""

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element

from twinpage.runtime.regex import lazy_regex

_UNSAFE_ATTRIBUTES = ("href", "style", "class", "id")
_NUMBERING = lazy_regex(
    r"""
      \\(?: label\{[^{}]*\} | nonumber | notag )    # \label{eq:area}
    | \\(?: begin | end ) \{equation\*?\}           # \begin{equation}
    """,
    re.VERBOSE,
)
_ALIGNED_ENVIRONMENT = lazy_regex(
    r"""
    (?: (?<=\\begin\{) | (?<=\\end\{) ) (?: aligned | gathered ) (?=\})     # the name in \begin{aligned}
    """,
    re.VERBOSE,
)


@lru_cache(1024)  # each language has the same formulas
def convert_to_mathml(tex: str, display: bool) -> str | None:
    """Return a formula as MathML, or None if it cannot be read."""
    from latex2mathml.converter import convert_to_element

    try:
        # latex2mathml numbers no equations, and knows `align*` but not its relatives.
        simplified = _ALIGNED_ENVIRONMENT.sub("align*", _NUMBERING.sub("", tex))
        return _write_element(convert_to_element(simplified, display="block" if display else "inline"))
    except Exception:  # its errors share no base class, and bad TeX also raises built-in ones
        return None


def _write_element(element: Element) -> str:
    """Write an element safely. latex2mathml's own writer leaves the `<` of `\\text{<b>}` as it is."""
    attributes = ""
    for name, value in element.items():
        if name not in _UNSAFE_ATTRIBUTES:
            attributes += f' {name}="{escape(value)}"'
    text = escape(unescape(element.text or ""), quote=False)
    children = "".join(map(_write_element, element))
    return f"<{element.tag}{attributes}>{text}{children}</{element.tag}>"
