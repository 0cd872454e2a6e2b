"""What the syntax of a dialect stands for, in the same terms for every dialect: a box or an include."""

from collections.abc import Mapping
from typing import NamedTuple

from twinpage.markdown.blocks import Syntax
from twinpage.runtime.regex import lazy_regex

TAB = "tab"
ALERTS = frozenset({
    *("alert", "admonition", "callout", "caution", "danger", "hint", "important", "info", "note", "notice"),
    *("tip", "warning"),
})  # fmt: skip

_TABS = ("tab", "tab-item", "tabitem", "tabs-item", "code-group-item", "group-tab")
_FOLDS = ("details", "dropdown", "toggle")
_TAKE_A_STYLE = ("admonition", "alert", "aside", "callout", "hint", *_FOLDS)
_BOXING_TAGS = frozenset({*ALERTS, *_TABS, *_FOLDS, "aside", "code-group"})
_MARKDOWN_SUFFIX = lazy_regex(r"\.(?:mdx?|markdown)$")
_RANGE = lazy_regex(r"([0-9]{1,9})(?:([-:])([0-9]{0,9}))?")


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
    options = options or {}
    styles = f"{options.get('class', '')} {options.get('type', '')}".lower().split()
    folded = None
    if kind in _FOLDS or "dropdown" in styles:
        folded = options.get("open", "false").lower() == "false"
    if kind in _TAKE_A_STYLE:
        kind = next((style for style in styles if style != "dropdown"), kind)
    return Box(TAB if kind in _TABS else kind, folded)


def box_of_tag(name: str, syntax: Syntax) -> Box | None:
    """Return the box that a shortcode, template tag or component opens, going by its name."""
    if name.lower() not in _BOXING_TAGS:
        return None
    box = box_of(name.lower(), {"type": value_of(syntax, "type", "style")})
    title_names = ["label", "title", "header", "summary"]
    if box.kind == TAB:
        title_names += ["name", "", "key", "value"]
    return box._replace(title=value_of(syntax, *title_names))


def value_of(syntax: Syntax | None, *names: str) -> str:
    """Return the first of these arguments that a tag has. An argument without a name is called ""."""
    values = syntax.values if syntax else ()
    for name in names:
        for value in values:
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
    if _MARKDOWN_SUFFIX.search(path):
        return (Include(path, as_code=False),)
    return ()


def parse_ranges(text: str) -> Ranges:
    """Parse line numbers such as `1,4-6`, `1 4:6` or `4:`."""
    ranges: list[tuple[int, int | None]] = []
    for first, dash, last in _RANGE.findall(text):
        if dash and not last:
            ranges.append((int(first), None))
        else:
            ranges.append((int(first), int(last or first)))
    return tuple(ranges)


def covers(ranges: Ranges, line: int) -> bool:
    """Tell whether a line lies in one of the ranges."""
    return any(first <= line <= (last or line) for first, last in ranges)
