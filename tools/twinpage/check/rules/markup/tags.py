"""What a translation does to the HTML of its source."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from twinpage.check.rules.markup.kinds import MarkupKinds
from twinpage.check.rules.markup.reading import BlockMarkup, Flaw, read
from twinpage.links.addresses import normalize_address
from twinpage.links.relative import resolve
from twinpage.markdown.blocks import Block, Kind, Role
from twinpage.markdown.elements.html import ADDRESS_NAMES, TAG
from twinpage.markdown.extensions.syntax import role_of
from twinpage.project.pairs import Pair
from twinpage.runtime.regex import lazy_regex

_ATTRIBUTE = lazy_regex(r"""([^\s"'<>/=]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+))?""")
_ACTIVE = lazy_regex(r"on\w+|style|src\w*|href|data|\w*action|id|name")
"""Attributes that do something, whatever their value looks like."""
_ADDRESSES = {("a", "href"), ("img", "src")}
_TOOLTIP = lazy_regex(r'(?<= title=")[^"]*|(?<= alt=")[^"]*')
_COMMENT = lazy_regex(r"(?s)<!--(?:-?>|.*?--!?>)")
_MARK = lazy_regex(r"<!--\s*twinpage: \w+\s*-->")
_SCRIPT = lazy_regex(r"(?is)<(script|style)\b.*?(?:</\1|\Z)")
_ATTRIBUTE_LIST = lazy_regex(r"\{[^{}]*?(?<![\w-])(on[a-z]+|style|href|src)\s*=[^{}]*\}", re.IGNORECASE)
_RUNS = lazy_regex(r"<(?:script|iframe|object|embed)\b|[ {]on[a-z]+\s*=", re.IGNORECASE)
_COMPONENT = lazy_regex(r"</([A-Z]+[a-z]\w*)>|<([A-Z]+[a-z]\w*)(?:\s[^<>]*=|[^<>]*/>)")
"""A type's parameter, as in `List<Item>`, is none."""
_OPTIONAL = lazy_regex(r"</?(?:br|wbr|b|i|em|strong|code|kbd)>")
"""Tags that a translation may do without."""
_EMPHASIS = ("<b>", "</b>", "<i>", "</i>", "<em>", "</em>", "<strong>", "</strong>")
_NEVER_CLOSED = frozenset(
    [
        "area",
        "base",
        "br",
        "col",
        "embed",
        "hr",
        "img",
        "input",
        "link",
        "meta",
        "source",
        "track",
        "wbr",
        "dd",
        "dt",
        "li",
        "option",
        "p",
        "tbody",
        "td",
        "th",
        "thead",
        "tr",
    ]
)
"""Elements that have no closing tag, or need none."""


def may_differ(source: str, target: str) -> bool:
    """A quick test on the Markdown as typed, which spares most blocks a second parse."""
    if "{" in target and _ATTRIBUTE_LIST.findall(target):
        return True
    if "<" not in source and "<" not in target:
        return False
    if _SCRIPT.search(target) or any(source.count(sign) != target.count(sign) for sign in ("<", "\\<", "`<")):
        return True
    ours, theirs = (
        sorted(tag[0] for tag in TAG.finditer(_TOOLTIP.sub("", side))) for side in (source, target)
    )
    return ours != theirs


def compare(source: BlockMarkup, target: BlockMarkup, pair: Pair) -> tuple[list[str], list[str]]:
    """The markup that the target leaves out, and that which it adds."""
    worded = {key for side in (source, target) for key in _worded(side.html)}
    ours, theirs = (Counter(_markup(side, worded, pair)) for side in (source, target))
    # Between Chinese letters, a tag is often the only way to write the source's emphasis.
    allowed = {*ours, *(_EMPHASIS if target.emphases < source.emphases else ())}
    return (
        [mark for mark in ours - theirs if not _OPTIONAL.fullmatch(mark)],
        [mark for mark in theirs - ours if mark not in allowed or not _OPTIONAL.fullmatch(mark)],
    )


def added(marks: Sequence[str], lost: Sequence[str]) -> Flaw:
    runs = [mark for mark in marks if _RUNS.search(mark)] if not any(map(_RUNS.search, lost)) else []
    mark = (runs or marks)[0]
    former = next((each for each in lost if _name(each) == _name(mark)), "")
    return Flaw(
        "adds markup that the {source} lacks",
        mark,
        MarkupKinds.COMPONENT if runs else MarkupKinds.TAGS,
        instead_of=former,
    )


def changed_component(source: BlockMarkup, lost: Sequence[str], added: Sequence[str]) -> Flaw | None:
    """In a `.md` page a Vue or React component reads as HTML, but it is code that the site runs."""
    names = {name.lower() for groups in _COMPONENT.findall(source.html) for name in groups if name}
    former = next((mark for mark in lost if _name(mark) in names), None)
    if former is None:
        return None
    if now := [mark for mark in added if _name(mark) == _name(former)]:
        return Flaw("changes a component of the {source}", now[0], MarkupKinds.COMPONENT, instead_of=former)
    return Flaw("leaves out markup of the {source}", former, MarkupKinds.COMPONENT)


def _name(mark: str) -> str:
    return re.split("[ >]", mark.lstrip("</"))[0]


def escaped(source: BlockMarkup, target: BlockMarkup) -> Iterator[Flaw]:
    """A tag of the source that the target shows as text."""
    ours, theirs, ours_shown = (_names(html) for html in (source.html, target.html, source.text))
    for tag in TAG.finditer(target.text):
        if (name := tag[1].lower()) in ours - theirs and name not in ours_shown:
            yield Flaw(
                "shows a tag as text where the {source} has HTML", tag[0], help="write it without escapes"
            )
            return


def unbalanced(source: BlockMarkup, target: BlockMarkup, pages: Sequence[Sequence[Block]]) -> Iterator[Flaw]:
    """An element may span blocks, so it must be out of balance in the whole page too."""
    ours, theirs = _open_elements(source.html), _open_elements(target.html)
    for name in sorted(name for name in {*ours, *theirs} if ours[name] != theirs[name]):
        ours_all, theirs_all = (_open_in_page(name, blocks) for blocks in pages)
        if theirs_all > max(ours_all, 0) and theirs[name] > ours[name]:
            help = "close it, or put it in backticks if it is meant as text"
            yield Flaw("never closes a tag", f"<{name}>", help=help)
        elif theirs_all < min(ours_all, 0) and theirs[name] < ours[name]:
            yield Flaw("closes a tag that is not open", f"</{name}>")


def _open_in_page(name: str, blocks: Sequence[Block]) -> int:
    holders = [b for b in blocks if b.kind is not Kind.CODE and "<" in b.source and name in b.source.lower()]
    return _open_elements(read(holders).html)[name]


def _open_elements(html: str) -> Counter[str]:
    depths: Counter[str] = Counter()
    for tag in TAG.finditer(_COMMENT.sub("", html)):
        if (name := tag[1].lower()) not in _NEVER_CLOSED and not tag[0].endswith("/>"):
            depths[name] += -1 if tag[0].startswith("</") else 1
    return depths


def _names(html: str) -> Counter[str]:
    return Counter(name.lower() for name in TAG.findall(html))


def _attributes(tag: re.Match[str]) -> Iterator[tuple[str, str]]:
    for key, value in _ATTRIBUTE.findall(tag[0], tag.end(1) - tag.start()):
        yield key.lower(), " ".join(value.strip("\"'").split())


def _worded(html: str) -> Iterator[str]:
    """The attributes that hold text for people."""
    for tag in TAG.finditer(html):
        for key, value in _attributes(tag):
            is_worded = Role.WORDS in (role_of(key, ""), role_of(key, value))
            if is_worded and not _ACTIVE.fullmatch(key):
                yield key


def _markup(side: BlockMarkup, worded: set[str], pair: Pair) -> Iterator[str]:
    html = _COMMENT.sub("<!-- -->", _MARK.sub("", side.html))
    yield from (" ".join(script[0].split()) for script in _SCRIPT.finditer(html))
    yield from (_signature(tag, worded, pair) for tag in TAG.finditer(html))
    # What is left that a browser would take for a tag: comments, declarations, a tag never closed.
    yield from re.findall(r"<!--|<[!?/A-Za-z]", TAG.sub("", html))
    yield from (match[0] for match in _ATTRIBUTE_LIST.finditer(side.text))


def _signature(tag: re.Match[str], worded: set[str], pair: Pair) -> str:
    """A tag without the values that may be translated. The `link` rule checks a link's address."""
    name, attributes = tag[1].lower(), []
    for key, value in _attributes(tag):
        is_address = key in ADDRESS_NAMES.split("|")
        # A relative address changes with the page's folder.
        if key in worded or (name, key) in _ADDRESSES or (is_address and resolve("", value)):
            value = ""
        elif key == "class":
            value = " ".join(sorted(value.split()))
        elif is_address:
            value = normalize_address(value, pair)
        attributes.append(f"{key}={value}" if value else key)
    return f"<{'/' * tag[0].startswith('</')}{' '.join([name, *sorted(attributes)])}>"
