"""Read the inline events of one block: its prose, code, links and markup."""

import re
from collections.abc import Iterator
from typing import Any

import pyromark

from twinpage.markdown import fingerprint as marks
from twinpage.markdown import html
from twinpage.markdown.blocks import Link
from twinpage.markdown.fingerprint import WIDE, has_wide, seen_literal, seen_prose

Event = tuple[Any, Any]
"""One of pyromark's events and its range. Their declared types cannot be narrowed at this speed."""

OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
)
PLAIN_DOLLAR = "\x01"
"""Stands in for a dollar sign that starts no formula."""
BARE_URL = re.compile(r"https?://[!#-&(-;=?-\\^_a-z~]*[#$%&(+\-/-9=@-Z_a-z]\)?")

_STARTS = {"Emphasis": marks.EMPHASIS, "Strong": marks.STRONG, "Strikethrough": marks.STRIKE, "TableCell": ""}
_ENDS = {**_STARTS, "Link": marks.CLOSE, "Image": marks.CLOSE, "TableCell": marks.CELL}
_LITERAL = re.compile(f"(?:\\{{[a-z:-]{{2,20}}\\}})?{marks.OPEN_LITERAL}[^{marks.CLOSE_LITERAL}]*.")
_MARKS = re.compile("[\x02-\x11]")
_IMAGE = re.compile(f"{marks.IMAGE}[^{marks.CLOSE}]*")
_WRAP_IN_CHINESE = re.compile(f"\n(?<=[{WIDE}]\n)(?=[{WIDE}])")
_MARKUP = re.compile(r"[`*\[\]<&]")

events_of = pyromark.Markdown(options=OPTIONS).events_with_range


class Inline:
    """The content of a paragraph, heading, list item or table row."""

    __slots__ = ("code", "details", "dollars", "end", "following", "ids", "links", "marked")

    def __init__(self, event: Event, events: Iterator[Event], data: bytes, start: int, line: int) -> None:
        """Consume `event` and what follows it, up to the first event that is not inline."""
        self.code: list[str] = []
        self.links: list[Link] = []
        self.ids: list[str] = []
        self.details: list[str] = []
        """What counts for the fingerprint beside the text: addresses, tags, exact code."""
        self.dollars: list[int] = []
        """The offsets of dollar signs that were taken for a formula and hid some markup."""
        parts: list[str] = []
        last = None
        depth = 0
        what, span = event
        while True:
            if type(what) is str:
                if what == "Rule":
                    break
                parts.append("\n" if what == "SoftBreak" else marks.BREAK)
            else:
                ((tag, value),) = what.items()
                if tag == "Text":
                    parts.append(value)
                    if "://" in value and not depth:
                        line, start = line + data.count(b"\n", start, span["start"]), span["start"]
                        self.links += [Link(_balanced(url), line) for url in BARE_URL.findall(value)]
                elif tag == "End":
                    if type(value) is not str or value not in _ENDS:
                        break
                    parts.append(_ENDS[value])
                    depth -= value in ("Link", "Image")
                elif tag == "Code":
                    self.code.append(value)
                    self.details.append(seen_literal(value))
                    parts.append(f"{marks.OPEN_LITERAL}{value}{marks.CLOSE_LITERAL}")
                elif tag == "Start" and type(value) is str:
                    if value not in _STARTS:
                        break
                    parts.append(_STARTS[value])
                elif tag == "Start" and "Link" not in value and "Image" not in value:
                    break
                else:
                    line, start = line + data.count(b"\n", start, span["start"]), span["start"]
                    depth += tag == "Start"
                    parts.append(self._rare(tag, value, span, data, line))
            last = span
            what, span = next(events)
        self.marked = "".join(parts).replace(PLAIN_DOLLAR, "$")
        """The text, with a control character for each piece of markup."""
        self.end: int = last["end"] if last else start
        self.following: Event = what, span

    def _rare(self, tag: str, value: Any, span: Any, data: bytes, line: int) -> str:
        if tag == "Start":
            ((kind, link),) = value.items()
            url = ("mailto:" if link["link_type"] == "Email" else "") + link["dest_url"]
            self.links.append(Link(url.replace(PLAIN_DOLLAR, "$"), line, kind == "Image"))
            self.details += seen_literal(url), seen_prose(link["title"])
            return marks.IMAGE if kind == "Image" else marks.LINK
        if tag == "InlineHtml":
            self.details.append(html.seen_html(value))
            if "=" in value:
                self.links += html.links_in(value, line)
                self.ids += html.ids_in(value)
            return marks.BREAK if value[:3].lower() == "<br" else marks.TAG
        if tag == "FootnoteReference":
            self.details.append(f"^{value}")
            return marks.TAG
        if tag == "InlineMath" and not _is_formula(value, data[span["end"] : span["end"] + 1]):
            if _MARKUP.search(value):
                self.dollars.append(span["start"])
            return f"${value}$"
        self.details.append(("$" if tag == "InlineMath" else "$$") + seen_literal(value))
        return marks.OPEN_LITERAL + marks.CLOSE_LITERAL

    def seen(self) -> str:
        """All that counts for the fingerprint."""
        marked = self.marked
        if marks.BREAK in marked:
            marked = marks.BREAK.join([part.strip() for part in marked.split(marks.BREAK)])
        return "\0".join([seen_prose(marked), *self.details])

    def prose(self) -> str:
        text = self.marked
        if text.isprintable() and "://" not in text and "**" not in text:
            return text
        if marks.OPEN_LITERAL in text:
            text = _LITERAL.sub(" ", text)
        if "://" in text:
            text = BARE_URL.sub(" ", text)
        if "\n" in text:
            text = _WRAP_IN_CHINESE.sub("", text).replace("\n", " ")
        text = text.removesuffix(marks.CELL).replace(marks.CELL, " | ").replace(marks.BREAK, " ")
        if "**" in text and has_wide(text):
            text = text.replace("**", "")
        return _MARKS.sub("", text).strip()

    def cells(self) -> int:
        return self.marked.count(marks.CELL)

    def drop_attributes(self) -> None:
        """Forget the `{#id}` that ends a heading."""
        self.marked = self.marked.rpartition("{")[0].rstrip()

    def title(self) -> str:
        """The text that a heading's slug is made from: code counts, and images do not."""
        return _MARKS.sub("", _IMAGE.sub("", self.marked))


def read_inline(source: str, line: int) -> Inline:
    """One line of Markdown that stands outside the parser's view, such as an admonition's title."""
    data = f"# {source}"
    events: Iterator[Event] = events_of(data)
    next(events)
    return Inline(next(events), events, data.encode(), 0, line)


def _is_formula(content: str, following: bytes) -> bool:
    """Two dollar signs may also be prices or variables: `$5-$10`, `$HOME/$USER`, `$10，以及$HOME`."""
    if following.isdigit():
        return False
    if "\\" in content:
        return True
    if has_wide(content):
        return False
    return not ((following.isalpha() or following == b"{") and content[-1] in "/:,;.=-_")


def _balanced(url: str) -> str:
    """A closing bracket belongs to a bare address only if the address opened it."""
    return url[:-1] if url.endswith(")") and "(" not in url else url
