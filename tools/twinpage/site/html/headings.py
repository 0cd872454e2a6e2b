"""Give the headings of finished HTML the ids that GitHub gives them, and list them."""

import re
from dataclasses import dataclass
from html import escape, unescape

from twinpage.markdown.elements.anchors import github_slug, number_repeat
from twinpage.runtime.regex import lazy_regex
from twinpage.site.html.templates import ASIDE

_HEADING = lazy_regex(
    r"<!--.*?(?:-->|\Z)|<h(?P<level>[1-6])(?P<attributes>(?:\s[^<>]*)?)>"
    r"(?P<inner>(?:[^<]++|<(?!/?h[1-6][\s>]))*+)</h(?P=level)>",
    re.DOTALL,
)
_ID = lazy_regex(r"""\s(?:id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
_CODE = lazy_regex(r"<code>([^<]*)</code>")
_TAG = lazy_regex(r"<[^<>]*>")


@dataclass(frozen=True, slots=True)
class OutlineEntry:
    level: int
    id: str
    title: str
    """Plain text."""
    label: str
    """The title as HTML for a menu, where its code keeps its direction."""


def anchor_headings(html: str, permalink: str) -> tuple[str, list[OutlineEntry]]:
    """`permalink` is the tooltip of the link that each heading gets."""
    headings: list[OutlineEntry] = []
    taken: dict[str, int] = {}

    def anchor(found: re.Match[str]) -> str:
        if not found["level"]:
            return found[0]
        level, attributes, inner = found.group("level", "attributes", "inner")
        title = unescape(_TAG.sub("", ASIDE.sub("", inner)))
        if explicit := _ID.search(attributes):
            name = unescape(explicit[explicit.lastindex or 1])
        else:
            name = number_repeat(github_slug(title), taken)
            attributes = f' id="{escape(name)}"{attributes}'
        headings.append(OutlineEntry(int(level), name, title.strip(), _label(inner)))
        link = f'<a class="headerlink" href="#{escape(name)}" title="{escape(permalink)}">&para;</a>'
        return f"<h{level}{attributes}>{inner}{link}</h{level}>"

    return _HEADING.sub(anchor, html), headings


def _label(inner: str) -> str:
    parts = _CODE.split(ASIDE.sub("", inner))
    texts = [escape(unescape(_TAG.sub("", part))) for part in parts]
    texts[1::2] = [f'<bdi dir="ltr">{code}</bdi>' for code in texts[1::2]]
    return "".join(texts).strip()


def ids_in(html: str) -> frozenset[str]:
    """Every fragment that leads somewhere in this HTML."""
    tags = (tag for tag in _TAG.findall(html) if "id" in tag or "name" in tag)
    return frozenset(unescape("".join(values)) for tag in tags for values in _ID.findall(tag))
