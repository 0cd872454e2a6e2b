"""Read the inline events of one block: its prose, code, links and markup."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from twinpage.markdown import fingerprint as symbols
from twinpage.markdown.blocks import Link, Syntax
from twinpage.markdown.dialects.math import PLAIN_DOLLAR, has_markup, is_formula
from twinpage.markdown.elements import html
from twinpage.markdown.elements.urls import BARE_URL, trim_stray_bracket
from twinpage.markdown.fingerprint import KANA, MASK, WIDE, Hash, has_wide, normalise_literal, normalise_prose
from twinpage.markdown.parse.events import Event, parse_events
from twinpage.markdown.parse.masking import MASKED_TAG, normalise_syntax, unmask_words
from twinpage.runtime.regex import lazy_regex

_SYMBOLS = {
    "Emphasis": symbols.EMPHASIS,
    "Strong": symbols.STRONG,
    "Strikethrough": symbols.STRIKE,
}
"""What stands at both ends of these elements in a block's marked text."""
_MYST_ROLE = lazy_regex(r"\{[a-z:-]{2,20}\}$")  # the `{ref}` before a code span
_ATTRIBUTES = lazy_regex(r"\{:? ?(?:[.#][\w-]|[\w-]++=)[^{}]*+\}")  # `{.class key=value}`
_IMAGE = lazy_regex(f"{symbols.IMAGE}[^{symbols.CLOSE}]*")
_WRAP_IN_CHINESE = lazy_regex(f"\n(?<=[{WIDE}{KANA}]\n)(?=[{WIDE}{KANA}])")


@dataclass(slots=True)
class Inline:
    """The content of a paragraph, heading, list item or table row."""

    marked: str
    """The text, with a control character for each piece of markup."""
    plain: str
    """The text without markup, code and formulas."""
    start: int
    end: int
    following: Event
    """The first event that is not inline."""
    details: tuple[str, ...] = ()
    """What counts for the fingerprint beside the text: addresses, tags and exact code."""
    code: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    ids: tuple[str, ...] = ()
    mistaken_dollars: tuple[int, ...] = ()
    """The offsets of the dollar signs that were taken for a formula and hid some markup."""

    def fingerprint(self, context: str, hash: Hash) -> str:
        """Return the fingerprint of a block with this content."""
        marked = self.marked
        if symbols.BREAK in marked:
            marked = symbols.BREAK.join([line.strip() for line in marked.split(symbols.BREAK)])
        return hash(context, normalise_prose(marked), *self.details)

    def prose(self) -> str:
        """Return what a reader sees, on one line."""
        text = self.plain
        if "\n" in text:
            text = _WRAP_IN_CHINESE.sub("", text).replace("\n", " ")
        if "}" in text and (self.links or _final_attributes(text)):
            text = _ATTRIBUTES.sub("", text)
        if "**" in text and has_wide(text):
            text = text.replace("**", "")
        return text.strip()

    def title(self) -> str:
        """Return the text that a heading's slug is made from: code counts, and images do not."""
        title = _IMAGE.sub("", self.marked) if self.links else self.marked
        attributes = _final_attributes(title)
        return title[: attributes.start()] if attributes else title

    def drop_attributes(self) -> None:
        """Forget the `{#id}` that ends a heading."""
        self.marked = self.marked.rpartition("{")[0]
        self.plain = self.plain.rpartition("{")[0]

    def unmask(self, syntax: Sequence[Syntax]) -> None:
        """Count the masked tags into the fingerprint, and put their human text into the prose."""
        self.marked = MASKED_TAG.sub(symbols.TAG, self.marked)
        self.plain = unmask_words(self.plain, syntax)
        self.links = tuple(link for link in self.links if MASK not in link.url)
        details = [MASKED_TAG.sub(symbols.TAG, detail) for detail in self.details]
        self.details = (*details, *normalise_syntax(syntax))


def read_inline(source: str, line: int) -> Inline:
    """Parse one line of Markdown on its own, such as an admonition's title."""
    data = f"# {source}".encode()
    events = parse_events(data)
    next(events)  # the start of the heading
    return collect_inline(next(events), events, data, 0, line)


def collect_inline(first: Event, events: Iterator[Event], data: bytes, start: int, line: int) -> Inline:
    """Read the content that opens with `first`, at offset `start` and on line `line` of the page `data`."""
    content, span = first
    text = content.get("Text") if type(content) is dict else None
    if not text or "://" in text or PLAIN_DOLLAR in text:
        return _InlineCollector(data, start, line).collect("", start, first, events)
    # Most blocks open with plain text, and many hold nothing else.
    second = next(events)
    if "End" in second[0] and second[0]["End"] != "TableCell":
        return Inline(text, text, start, span["end"], second)
    return _InlineCollector(data, start, line).collect(text, span["end"], second, events)


class _InlineCollector:
    """Builds the marked and the plain text of one block side by side."""

    def __init__(self, data: bytes, start: int, line: int) -> None:
        self._data = data
        self._start = start
        self._counted_up_to = start
        self._line = line
        self._open_links = 0
        self._details: list[str] = []
        self._code: list[str] = []
        self._links: list[Link] = []
        self._ids: tuple[str, ...] = ()
        self._mistaken_dollars: tuple[int, ...] = ()

    def collect(self, text: str, end: int, event: Event, events: Iterator[Event]) -> Inline:
        """Read on from `event`, up to the first that is not inline. `text` was read before, up to `end`."""
        marked = [text]
        plain = [text]
        # Every event of a page passes through here, so the commonest come first.
        while True:
            content, span = event
            if "Text" in content:
                text = content["Text"]
                marked.append(text)
                plain.append(self._take_bare_urls(text, span) if "://" in text else text)
            elif "Code" in content:
                marked.append(self._take_code(content["Code"]))
                if "}" in plain[-1]:
                    plain[-1] = _MYST_ROLE.sub("", plain[-1])
                plain.append(" ")
            elif "End" in content:
                if (symbol := self._end_element(content["End"])) is None:
                    break
                marked.append(symbol)
                if symbol == symbols.CELL:
                    plain.append(" | ")
            elif "Start" in content:
                if (symbol := self._start_element(content["Start"], span)) is None:
                    break
                marked.append(symbol)
            elif content == "Rule":
                break
            else:
                symbol, text = self._take_rare(content, span)
                marked.append(symbol)
                plain.append(text)
            end = span["end"]
            event = next(events)
        return self._finish(Inline("".join(marked), "".join(plain), self._start, end, event))

    def _finish(self, inline: Inline) -> Inline:
        if PLAIN_DOLLAR in inline.marked:
            inline.marked = inline.marked.replace(PLAIN_DOLLAR, "$")
            inline.plain = inline.plain.replace(PLAIN_DOLLAR, "$")
        inline.details = tuple(self._details)
        inline.code = tuple(self._code)
        inline.links = tuple(self._links)
        inline.ids = self._ids
        inline.mistaken_dollars = self._mistaken_dollars
        return inline

    def _line_of(self, span: Any) -> int:
        self._line += self._data.count(b"\n", self._counted_up_to, span["start"])
        self._counted_up_to = span["start"]
        return self._line

    def _take_bare_urls(self, text: str, span: Any) -> str:
        """Note the addresses in a text as links, and return the text without them."""
        line = self._line_of(span)
        if not self._open_links:
            self._links += [Link(trim_stray_bracket(url), line) for url in BARE_URL.findall(text)]
        return BARE_URL.sub(" ", text)

    def _take_code(self, code: str) -> str:
        self._code.append(code)
        self._details.append(normalise_literal(code))
        return f"{symbols.OPEN_LITERAL}{code}{symbols.CLOSE_LITERAL}"

    def _start_element(self, element: Any, span: Any) -> str | None:
        """Return the symbol for the start of an element, or None if the element is not inline."""
        if type(element) is str:
            return "" if element == "TableCell" else _SYMBOLS.get(element)
        link = element.get("Link") or element.get("Image")
        if not link:
            return None
        is_image = "Image" in element
        url = link["dest_url"].replace(PLAIN_DOLLAR, "$")
        if link["link_type"] == "Email":
            url = f"mailto:{url}"
        self._links.append(Link(url, self._line_of(span), is_image))
        self._details.append(normalise_literal(url))
        self._details.append(normalise_prose(link["title"]) if link["title"] else "")
        self._open_links += 1
        return symbols.IMAGE if is_image else symbols.LINK

    def _end_element(self, element: Any) -> str | None:
        """Return the symbol for the end of an element, or None if the element is not inline."""
        if type(element) is not str:
            return None
        if element in ("Link", "Image"):
            self._open_links -= 1
            return symbols.CLOSE
        return symbols.CELL if element == "TableCell" else _SYMBOLS.get(element)

    def _take_rare(self, content: Any, span: Any) -> tuple[str, str]:
        """Return what a line break, tag, footnote mark or formula adds to the marked and the plain text."""
        if content == "SoftBreak":
            return "\n", "\n"
        if content == "HardBreak":
            return symbols.BREAK, "\n"
        ((name, value),) = content.items()
        if name == "InlineHtml":
            return self._take_html(value, span)
        if name == "FootnoteReference":
            self._details.append(f"^{value}")
            return symbols.TAG, ""
        if name == "InlineMath" and not is_formula(value, self._data[span["end"] : span["end"] + 1]):
            if has_markup(value):
                self._mistaken_dollars += (span["start"],)
            return f"${value}$", f"${value}$"
        delimiter = "$" if name == "InlineMath" else "$$"
        self._details.append(delimiter + normalise_literal(value))
        return symbols.OPEN_LITERAL + symbols.CLOSE_LITERAL, " "

    def _take_html(self, tag: str, span: Any) -> tuple[str, str]:
        self._details.append(html.normalise_html(tag))
        if "=" in tag:
            self._links += html.links_in(tag, self._line_of(span))
        if "id" in tag or "name" in tag:
            self._ids += tuple(html.ids_in(tag))
        if tag[:3].lower() == "<br":
            return symbols.BREAK, " "
        return symbols.TAG, ""


def _final_attributes(text: str) -> re.Match[str] | None:
    """Find the `{.class key=value}` that ends a heading or paragraph."""
    if not text.endswith("}"):
        return None
    return _ATTRIBUTES.fullmatch(text, max(text.rfind("{"), 0))
