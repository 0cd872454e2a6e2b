"""Turn TeX into MathML, which browsers draw without a script."""

from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element

from twinpage.runtime.regex import lazy_regex

_UNSAFE_ATTRIBUTES = ("href", "style", "class", "id")
_LABEL = lazy_regex(r"\\(?:label\{[^{}]*\}|nonumber|notag)|\\(?:begin|end)\{equation\*?\}")
_ALIGNED = lazy_regex(r"(?<=\\begin\{)(?:aligned|gathered)(?=\})|(?<=\\end\{)(?:aligned|gathered)(?=\})")


@lru_cache(1024)  # each language has the same formulas
def mathml(tex: str, display: bool) -> str | None:
    """None if the formula cannot be read."""
    from latex2mathml.converter import convert_to_element

    try:
        known = _ALIGNED.sub("align*", _LABEL.sub("", tex))
        return _written(convert_to_element(known, display="block" if display else "inline"))
    except Exception:  # its errors share no base class, and bad TeX also raises built-in ones
        return None


def _written(element: Element) -> str:
    """latex2mathml's own writer leaves the `<` of `\\text{<b>}` as it is."""
    attributes = "".join(
        f' {name}="{escape(value)}"' for name, value in element.items() if name not in _UNSAFE_ATTRIBUTES
    )
    inner = escape(unescape(element.text or ""), quote=False) + "".join(map(_written, element))
    return f"<{element.tag}{attributes}>{inner}</{element.tag}>"
