"""Read the inline events of one block: its prose, code, links and markup."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import pyromark

from twinpage.markdown import fingerprint as marks
from twinpage.markdown.blocks import Link, Syntax
from twinpage.markdown.dialects.math import PLAIN_DOLLAR, has_markup, is_formula
from twinpage.markdown.elements import html
from twinpage.markdown.elements.urls import BARE_URL, trim_stray_bracket
from twinpage.markdown.fingerprint import KANA, MASK, WIDE, WORDS, has_wide, seen_literal, seen_prose
from twinpage.runtime.regex import lazy_regex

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

_STARTS = {"Emphasis": marks.EMPHASIS, "Strong": marks.STRONG, "Strikethrough": marks.STRIKE, "TableCell": ""}
_ENDS = {**_STARTS, "Link": marks.CLOSE, "Image": marks.CLOSE}
_ROLE = lazy_regex(r"\{[a-z:-]{2,20}\}$")
_ATTRIBUTES = lazy_regex(r"\{:? ?(?:[.#][\w-]|[\w-]++=)[^{}]*+\}")
_IMAGE = lazy_regex(f"{marks.IMAGE}[^{marks.CLOSE}]*")
_WRAP_IN_CHINESE = lazy_regex(f"\n(?<=[{WIDE}{KANA}]\n)(?=[{WIDE}{KANA}])")
_MASKED = lazy_regex(f"[{WORDS}{MASK}]{MASK}*")
_parse = pyromark.Markdown(options=OPTIONS).events_with_range


def events_of(data: bytes, dollars: Iterable[int] = ()) -> Iterator[Event]:
    """The parser's events. The dollar signs at these offsets start no formula."""
    text = bytearray(data)
    for offset in dollars:
        text[offset] = ord(PLAIN_DOLLAR)
    return _parse(text.decode(), merge_text=True)


class Inline:
    """The content of a paragraph, heading, list item or table row.

    Every event of a page passes through here, so the commonest come first and rare things cost nothing.
    """

    code: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    ids: tuple[str, ...] = ()
    dollars: tuple[int, ...] = ()
    """The offsets of dollar signs that were taken for a formula and hid some markup."""
    marked: str
    """The text, with a control character for each piece of markup."""
    plain: str
    """The text without markup, code and formulas."""
    details: list[str]
    """What counts for the fingerprint beside the text: addresses, tags, exact code."""
    end: int
    following: Event
    """The first event that is not inline."""

    def __init__(self, event: Event, events: Iterator[Event], data: bytes, start: int, line: int) -> None:
        first = "Text" in event[0] and event[0]["Text"]
        if first and "://" not in first and PLAIN_DOLLAR not in first:
            # Most blocks open with plain text, and many hold nothing else.
            last, event = event[1], next(events)
            if "End" in event[0] and event[0]["End"] != "TableCell":
                self.marked = self.plain = first
                self.details, self.end, self.following = [], last["end"], event
                return
            marked, plain = [first], [first]
        else:
            last, marked, plain = None, [], []
        code: list[str] = []
        links: list[Link] = []
        details: list[str] = []
        self.details = details
        in_link = 0
        for what, span in chain((event,), events):
            if "Text" in what:
                text = what["Text"]
                marked.append(text)
                if "://" in text:
                    line, start = line + data.count(b"\n", start, span["start"]), span["start"]
                    links += [
                        Link(trim_stray_bracket(url), line) for url in BARE_URL.findall(text) if not in_link
                    ]
                    text = BARE_URL.sub(" ", text)
                plain.append(text)
            elif "End" in what:
                name = what["End"]
                if name == "TableCell":
                    marked.append(marks.CELL)
                    plain.append(" | ")
                elif type(name) is str and name in _ENDS:
                    marked.append(_ENDS[name])
                    in_link -= name in ("Link", "Image")
                else:
                    break
            elif "Start" in what:
                name = what["Start"]
                if type(name) is str:
                    if name not in _STARTS:
                        break
                    marked.append(_STARTS[name])
                elif link := name.get("Link") or name.get("Image"):
                    line, start = line + data.count(b"\n", start, span["start"]), span["start"]
                    url = link["dest_url"].replace(PLAIN_DOLLAR, "$")
                    url = f"mailto:{url}" if link["link_type"] == "Email" else url
                    links.append(Link(url, line, "Image" in name))
                    details += seen_literal(url), link["title"] and seen_prose(link["title"])
                    marked.append(marks.IMAGE if "Image" in name else marks.LINK)
                    in_link += 1
                else:
                    break
            elif "Code" in what:
                code.append(text := what["Code"])
                details.append(seen_literal(text))
                marked.append(f"{marks.OPEN_LITERAL}{text}{marks.CLOSE_LITERAL}")
                if plain and plain[-1][-1:] == "}":
                    plain[-1] = _ROLE.sub("", plain[-1])
                plain.append(" ")
            elif what == "Rule":
                break
            elif type(what) is str:
                marked.append("\n" if what == "SoftBreak" else marks.BREAK)
                plain.append("\n")
            else:
                if "=" in what.get("InlineHtml", ""):
                    line, start = line + data.count(b"\n", start, span["start"]), span["start"]
                    links += html.links_in(what["InlineHtml"], line)
                mark, text = self._rare(what, span, data)
                marked.append(mark)
                plain.append(text)
            last = span
        self.marked, self.plain = "".join(marked), "".join(plain)
        if PLAIN_DOLLAR in self.marked:
            self.marked = self.marked.replace(PLAIN_DOLLAR, "$")
            self.plain = self.plain.replace(PLAIN_DOLLAR, "$")
        if code or links:
            self.code, self.links = tuple(code), tuple(links)
        self.end = last["end"] if last else start
        self.following = what, span

    def _rare(self, what: dict[str, str], span: Any, data: bytes) -> tuple[str, str]:
        """What a tag, footnote mark or formula adds to the marked and the plain text."""
        ((name, value),) = what.items()
        if name == "InlineHtml":
            self.details.append(html.seen_html(value))
            if "id" in value or "name" in value:
                self.ids += tuple(html.ids_in(value))
            return (marks.BREAK, " ") if value[:3].lower() == "<br" else (marks.TAG, "")
        if name == "FootnoteReference":
            self.details.append(f"^{value}")
            return marks.TAG, ""
        if name == "InlineMath" and not is_formula(value, data[span["end"] : span["end"] + 1]):
            if has_markup(value):
                self.dollars += (span["start"],)
            return f"${value}$", f"${value}$"
        self.details.append(("$" if name == "InlineMath" else "$$") + seen_literal(value))
        return marks.OPEN_LITERAL + marks.CLOSE_LITERAL, " "

    def unmask(self, syntax: Sequence[Syntax]) -> None:
        """Count the tags that were masked in it, and put their human text into the prose."""
        self.marked = _MASKED.sub(marks.TAG, self.marked)
        self.plain = with_words(self.plain, syntax)
        self.links = tuple(link for link in self.links if MASK not in link.url)
        self.details = [_MASKED.sub(marks.TAG, detail) for detail in self.details] + seen_syntax(syntax)

    def fingerprint(self, role: str, hashed: marks.Hash) -> str:
        marked = self.marked
        if marks.BREAK in marked:
            marked = marks.BREAK.join([part.strip() for part in marked.split(marks.BREAK)])
        return hashed(role, seen_prose(marked), *self.details)

    def prose(self) -> str:
        text = self.plain
        if "\n" in text:
            text = _WRAP_IN_CHINESE.sub("", text).replace("\n", " ")
        if "}" in text and (self.links or _final_attributes(text)):
            text = _ATTRIBUTES.sub("", text)
        if "**" in text and has_wide(text):
            text = text.replace("**", "")
        return text.strip()

    def drop_attributes(self) -> None:
        """Forget the `{#id}` that ends a heading."""
        self.marked, self.plain = self.marked.rpartition("{")[0], self.plain.rpartition("{")[0]

    def title(self) -> str:
        """The text that a heading's slug is made from: code counts, and images do not."""
        title = _IMAGE.sub("", self.marked) if self.links else self.marked
        return title[: match.start()] if (match := _final_attributes(title)) else title


def _final_attributes(text: str) -> re.Match[str] | None:
    """The `{.class key=value}` that ends a heading or paragraph."""
    return _ATTRIBUTES.fullmatch(text, max(text.rfind("{"), 0)) if text.endswith("}") else None


def with_words(text: str, syntax: Sequence[Syntax]) -> str:
    """The text with each masked tag's words in its place."""
    words = (" ".join(piece.words) for piece in syntax if piece.words)
    text = _MASKED.sub(lambda mask: f" {next(words, '')} " if mask[0][0] == WORDS else " ", text)
    return " ".join([text, *words])


def seen_syntax(syntax: Sequence[Syntax]) -> list[str]:
    """Tags for a fingerprint: their layout, quotation marks and order of attributes do not count."""
    return [
        " ".join([shape, *(f"{name}={seen_prose(text)}" for name, text, _ in values)])
        for _, shape, values in syntax
    ]


def read_inline(source: str, line: int) -> Inline:
    """One line of Markdown that stands outside the parser's view, such as an admonition's title."""
    data = f"# {source}".encode()
    events = events_of(data)
    next(events)
    return Inline(next(events), events, data, 0, line)
