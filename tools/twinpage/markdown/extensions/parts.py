"""What the syntax of a dialect stands for, in the same terms for every dialect: a box or an include."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from twinpage.markdown.blocks import Syntax

TAB = "tab"
ALERTS = frozenset({
    *("alert", "admonition", "callout", "caution", "danger", "hint", "important", "info", "note", "notice"),
    *("tip", "warning"),
})  # fmt: skip

_TABS = ("tab", "tab-item", "tabitem", "tabs-item", "code-group-item", "group-tab")
_FOLDS = ("details", "dropdown", "toggle")
_BOXING_TAGS = frozenset({*ALERTS, *_TABS, *_FOLDS, "aside", "code-group"})


class Box(NamedTuple):
    """An admonition, fold, tab, figure or the like, as its opening line or tag describes it."""

    kind: str
    """In lower case: "note", "code-group" or `TAB`."""
    folded: bool | None = None
    """Whether it starts closed. None if it cannot be closed."""
    title: str | None = ""
    """A tag's title. None if the box shows none, not even its kind's usual one."""
    attributes: str = ""
    """What ends the title as it is written, and is not shown."""
    opens_with_body: bool = False
    """Whether what stands in the place of a title is the first paragraph."""
    image: tuple[str, str] | None = None
    """A figure's address and alternative text."""


def box_of(kind: str, options: Mapping[str, str] | None = None) -> Box:
    """Return the box of this type. Its options may fold it, or give it the style of another type."""
    if not options:
        return Box(TAB if kind in _TABS else kind, True if kind in _FOLDS else None)
    styles = f"{options.get('class', '')} {options.get('type', '')}".lower().split()
    folded = (
        options.get("open", "false").lower() == "false" if kind in _FOLDS or "dropdown" in styles else None
    )
    if kind in ("admonition", "alert", "aside", "callout", "hint", *_FOLDS):
        kind = next((style for style in styles if style != "dropdown"), kind)
    return Box(TAB if kind in _TABS else kind, folded)


def box_of_tag(name: str, syntax: Syntax) -> Box | None:
    """Return the box that a shortcode, template tag or component opens, going by its name."""
    if name.lower() not in _BOXING_TAGS:
        return None
    box = box_of(name.lower(), {"type": value_of(syntax, "type", "style")})
    names = ("name", "", "key", "value") if box.kind == TAB else ()
    return box._replace(title=value_of(syntax, "label", "title", "header", "summary", *names))


def value_of(syntax: Syntax | None, *names: str) -> str:
    """Return the first of these arguments that a tag has. An argument without a name is called ""."""
    for name in names:
        for value in syntax.values if syntax else ():
            if value.name == name:
                return value.text
    return ""


Ranges = tuple[tuple[int, int | None], ...]
"""First and last lines, counted from 1. None is the end of the file."""


class Include(NamedTuple):
    """Another file, or a part of it, that stands in the page."""

    path: str
    """As it is written."""
    as_code: bool = True
    """If not, a Markdown file becomes part of the page."""
    lines: Ranges = ()
    region: str = ""
    highlighted: Ranges = ()
    """Counted in the file where `lines` picks from it, and otherwise in what is shown."""
    language: str = ""
    title: str = ""
    is_imported: bool = False
    """Whether its links start from its own folder, and not from that of the page."""


def included_page(path: str) -> tuple[Include, ...]:
    """Return what a template includes, if that is Markdown. Any other file is a template too."""
    return (Include(path, as_code=False),) if re.search(r"\.(?:mdx?|markdown)$", path) else ()


def parse_ranges(text: str) -> Ranges:
    """Read `1,4-6`, `1 4:6` or `4:`."""
    found: list[tuple[int, int | None]] = []
    for first, dash, last in re.findall(r"([0-9]{1,9})(?:([-:])([0-9]{0,9}))?", text):
        found.append((int(first), None if dash and not last else int(last or first)))
    return tuple(found)


def covers(spans: Ranges, number: int) -> bool:
    return any(first <= number <= (last or number) for first, last in spans)
