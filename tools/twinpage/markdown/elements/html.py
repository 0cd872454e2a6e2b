"""What HTML in a page shows, links to and names."""

import re
from collections.abc import Callable, Iterator
from html import unescape

from twinpage.markdown.blocks import Link
from twinpage.markdown.fingerprint import seen_prose
from twinpage.runtime.regex import lazy_regex

TAG = lazy_regex(r"""</?([A-Za-z][\w.:-]*+)(?:[^<>"'{]++|"[^"]*+"|'[^'<]*+'|\{[^{}]*+\}|["'{])*+>""")
ADDRESS_NAMES = "href|src|poster|srcset"
ADDRESS = lazy_regex(rf"""(?i)\s({ADDRESS_NAMES})\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>{{}}]+))""")
_IN_SRCSET = lazy_regex(r"(\s*+)(data:\S++|[^\s,]++)([^,]*+,?)")
"""One entry of `a.png 1x, b.png 2x`: the space before its address, the address, and the rest."""
_ID = lazy_regex(r"""\s(?:id|name)\s*=\s*["']?([^\s"'<>]+)""", re.IGNORECASE)
_HIDDEN = lazy_regex(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_CODE = lazy_regex(r"<code>([^<]*)</code>")


def links_in(html: str, line: int) -> Iterator[Link]:
    """The addresses in HTML that starts at this line."""
    html = _shown(html)
    counted = 0
    for tag in TAG.finditer(html):
        for match in ADDRESS.finditer(html, tag.start(), tag.end()):
            line += html.count("\n", counted, match.start(1))
            counted = match.start(1)
            name, value = match[1].lower(), unescape(match[2] or match[3] or match[4] or "").strip()
            is_image = tag[1].lower() in ("img", "source") or name == "poster"
            urls = [entry[2] for entry in _IN_SRCSET.finditer(value)] if name == "srcset" else [value]
            yield from (Link(url, line, is_image) for url in urls if url)


def replace_in_srcset(srcset: str, replace: Callable[[str], str]) -> str:
    return _IN_SRCSET.sub(lambda entry: entry[1] + replace(entry[2]) + entry[3], srcset)


def ids_in(html: str) -> list[str]:
    return [unescape(name) for name in _ID.findall(_shown(html))]


def code_in(html: str) -> tuple[str, ...]:
    return tuple(unescape(code) for code in _CODE.findall(_shown(html)))


def text_of(html: str) -> str:
    return " ".join(unescape(TAG.sub(" ", _CODE.sub(" ", _shown(html)))).split())


def is_comment(html: str) -> bool:
    return html.startswith("<!--") and not _shown(html).strip()


def seen_html(html: str) -> str:
    """HTML for a fingerprint: how it is laid out in lines does not count."""
    return seen_prose(html).replace(" <", "<").replace("> ", ">").replace(" >", ">").replace(" />", "/>")


def _shown(html: str) -> str:
    """The HTML without comments, scripts and styles, each line where it was."""
    if "<!--" not in html and "<s" not in html:
        return html
    return _HIDDEN.sub(lambda match: "\n" * match[0].count("\n"), html)
