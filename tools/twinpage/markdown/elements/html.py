"""What the HTML in a page shows, links to and names."""

import re
from collections.abc import Callable, Iterator
from html import unescape

from twinpage.markdown.blocks import Link
from twinpage.markdown.fingerprint import normalise_prose
from twinpage.runtime.regex import lazy_regex

TAG = lazy_regex(
    r"""
    </? ([A-Za-z][\w.:-]*+)                      # the name
    (?: [^<>"'{]++
      | "[^"]*+" | '[^'<]*+' | \{[^{}]*+\}       # a value, which may hold `>`
      | ["'{]                                    # one that is never closed
    )*+ >
    """,
    re.VERBOSE,
)
ADDRESS_NAMES = "href|src|poster|srcset"
ADDRESS = lazy_regex(rf"""(?i)\s({ADDRESS_NAMES})\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>{{}}]+))""")
"""An attribute that holds an address: its name, and its value in double, single or no quotes."""

_SRCSET_ENTRY = lazy_regex(r"(?P<space>\s*+)(?P<url>data:\S++|[^\s,]++)(?P<rest>[^,]*+,?)")  # `a.png 2x,`
_ID = lazy_regex(r"""\s(?:id|name)\s*=\s*["']?([^\s"'<>]+)""", re.IGNORECASE)
_HIDDEN = lazy_regex(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_CODE = lazy_regex(r"<code>([^<]*)</code>")


def links_in(html: str, line: int) -> Iterator[Link]:
    """Yield the addresses in HTML that starts at this line."""
    html = _without_hidden(html)
    counted_up_to = 0
    for tag in TAG.finditer(html):
        for attribute in ADDRESS.finditer(html, tag.start(), tag.end()):
            line += html.count("\n", counted_up_to, attribute.start(1))
            counted_up_to = attribute.start(1)
            name = attribute[1].lower()
            value = unescape(attribute[2] or attribute[3] or attribute[4] or "").strip()
            is_image = tag[1].lower() in ("img", "source") or name == "poster"
            if name == "srcset":
                for entry in _SRCSET_ENTRY.finditer(value):
                    yield Link(entry["url"], line, is_image)
            elif value:
                yield Link(value, line, is_image)


def replace_in_srcset(srcset: str, replace: Callable[[str], str]) -> str:
    """Pass each address of a `srcset` through `replace`, and keep the sizes."""
    return _SRCSET_ENTRY.sub(lambda entry: entry["space"] + replace(entry["url"]) + entry["rest"], srcset)


def ids_in(html: str) -> list[str]:
    """Return the values of its `id` and `name` attributes, which a `#fragment` can lead to."""
    return [unescape(name) for name in _ID.findall(_without_hidden(html))]


def code_in(html: str) -> tuple[str, ...]:
    """Return the text of each `<code>` element."""
    return tuple(unescape(code) for code in _CODE.findall(_without_hidden(html)))


def text_of(html: str) -> str:
    """Return the prose that a reader sees, without code."""
    text = _CODE.sub(" ", _without_hidden(html))
    text = unescape(TAG.sub(" ", text))
    return " ".join(text.split())


def is_comment(html: str) -> bool:
    """Tell whether the HTML starts with a comment, and shows nothing."""
    return html.startswith("<!--") and not _without_hidden(html).strip()


def normalise_html(html: str) -> str:
    """Return HTML as a fingerprint takes it, without its layout in lines."""
    html = normalise_prose(html)
    return html.replace(" <", "<").replace("> ", ">").replace(" >", ">").replace(" />", "/>")


def _without_hidden(html: str) -> str:
    """Take out comments, scripts and styles, and leave each line where it was."""
    if "<!--" not in html and "<s" not in html:
        return html
    return _HIDDEN.sub(lambda match: "\n" * match[0].count("\n"), html)
