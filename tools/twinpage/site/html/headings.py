"""Give the headings of finished HTML the ids that GitHub gives them, and list them."""

import re
from dataclasses import dataclass
from html import escape, unescape

from twinpage.markdown.elements.anchors import github_slug, number_repeat
from twinpage.runtime.regex import lazy_regex
from twinpage.site.html.placeholders import ASIDE

_HEADING_OR_COMMENT = lazy_regex(
    r"""
      <!--.*?(?:-->|\Z)                                     # a comment, which may hide a heading
    | <h(?P<level>[1-6]) (?P<attributes>(?:\s[^<>]*)?) >    # <h2 class="x">
      (?P<content> (?: [^<]++ | <(?!/?h[1-6][\s>]) )*+ )    # anything up to the next heading tag
      </h(?P=level)>
    """,
    re.DOTALL | re.VERBOSE,
)
_ID = lazy_regex(r"""\s(?:id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
_CODE = lazy_regex(r"<code>([^<]*)</code>")
_TAG = lazy_regex(r"<[^<>]*>")


@dataclass(frozen=True, slots=True)
class OutlineEntry:
    """A heading, for the table of contents."""

    level: int
    id: str
    title: str
    """Plain text."""
    label: str
    """The title as HTML for a menu, where its code keeps its direction."""


def anchor_headings(html: str, permalink: str) -> tuple[str, list[OutlineEntry]]:
    """Give each heading an id and a link to itself, whose tooltip is `permalink`. Also list the headings."""
    headings: list[OutlineEntry] = []
    taken_ids: dict[str, int] = {}

    def add_anchor(match: re.Match[str]) -> str:
        if not match["level"]:  # a comment
            return match[0]
        level, attributes, content = match.group("level", "attributes", "content")
        title_html = ASIDE.sub("", content)
        title = _strip_tags(title_html)
        if explicit := _ID.search(attributes):
            heading_id = _read_id(explicit)
        else:
            heading_id = number_repeat(github_slug(title), taken_ids)
            attributes = f' id="{escape(heading_id)}"{attributes}'
        headings.append(OutlineEntry(int(level), heading_id, title.strip(), _write_label(title_html)))
        link = f'<a class="headerlink" href="#{escape(heading_id)}" title="{escape(permalink)}">&para;</a>'
        return f"<h{level}{attributes}>{content}{link}</h{level}>"

    return _HEADING_OR_COMMENT.sub(add_anchor, html), headings


def find_ids(html: str) -> frozenset[str]:
    """Return every fragment that leads somewhere in this HTML."""
    ids: set[str] = set()
    for tag in _TAG.findall(html):
        if "id" in tag or "name" in tag:  # spares most tags the pattern
            ids.update(map(_read_id, _ID.finditer(tag)))
    return frozenset(ids)


def _read_id(attribute: re.Match[str]) -> str:
    return unescape("".join(attribute.groups("")))  # one group for each way to quote it


def _strip_tags(html: str) -> str:
    return unescape(_TAG.sub("", html))


def _write_label(title_html: str) -> str:
    label = ""
    for position, part in enumerate(_CODE.split(title_html)):  # text and code take turns
        text = escape(_strip_tags(part))
        is_code = position % 2 == 1
        label += f'<bdi dir="ltr">{text}</bdi>' if is_code else text
    return label.strip()
