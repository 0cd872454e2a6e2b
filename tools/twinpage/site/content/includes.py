"""The files that a page includes. Only files that git would list are read, so none from outside."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from textwrap import dedent
from typing import NamedTuple

from twinpage.errors import Unreadable
from twinpage.markdown.blocks import Kind
from twinpage.markdown.constructs import Construct, Dialect, lines_opening
from twinpage.project.encodings import Encodings, read_text
from twinpage.project.patterns import is_markdown
from twinpage.project.tree import Tree
from twinpage.regex import lazy_regex
from twinpage.site.content.pieces import Piece

LABEL = "include"

_LINE = lazy_regex(
    rb"""(?:\{\*.+\*\}|\{!.+!\}|--8<--(?: +(["']).+\1|(?:\n.*\S.*){1,50}?\n[ \t>]*--8<--))[ \t]*(?!.)"""
)
_STARRED = lazy_regex(r"\{\* *(?P<path>\S+)(?P<options>.*)\*\}")
_BANGED = lazy_regex(r"\{!>? *(?P<path>[^\s!\[]+)(?P<options>.*)!\}")
_SNIPPET = lazy_regex(
    r"""(?:--8<-- +["']|\{\{#(?:rustdoc_)?include +)(?P<path>[^:"'}]+):?(?P<part>[^"'}]*)["'}]+"""
)
_VITEPRESS = lazy_regex(
    r"(?:<<<|<!--\s*@include:) *(?P<path>[^#{\[]+?)(?:#(?P<region>[^\s{]+?))? *(?:\{(?P<options>[^}]*)\})?"
    r" *(?:\[(?P<title>.*)\])?\s*(?:-->)?"
)
_MOST = 1000
"""Includes for one page. Files that include each other many times over would otherwise never end."""

Ranges = tuple[tuple[int, int | None], ...]
"""First and last lines, counted from 1. None is the end of the file."""


class Include(NamedTuple):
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


class Included(NamedTuple):
    path: str
    lines: list[tuple[int, str]]
    """Each with the number that `Include.highlighted` knows it by."""

    @property
    def text(self) -> str:
        return dedent("".join(f"{text}\n" for _, text in self.lines))


def _find(data: bytes) -> Iterator[Construct]:
    for sign in (b"{*", b"{!", b"--8<--"):
        for start, _ in lines_opening(data, sign):
            if found := _LINE.match(data, start):
                yield Construct(start, found.end(), Kind.CODE, LABEL)


DIALECT = Dialect(_find)
"""The checker takes a paragraph of these lines as one block. The site needs each line."""


def ranges(text: str) -> Ranges:
    """`1,4-6`, `1 4:6` or `4:`."""
    found = re.findall(r"([0-9]{1,9})(?:([-:])([0-9]{0,9}))?", text)
    return tuple(
        (int(first), int(last) if last else None if dash else int(first)) for first, dash, last in found
    )


def covers(spans: Ranges, number: int) -> bool:
    return any(first <= number <= (last or number) for first, last in spans)


def includes_in(written: str) -> list[Include]:
    """What one line includes, or the list between two `--8<--` lines. Empty if it is no include."""
    first, *rest = written.strip().split("\n")
    if rest and first.strip() == "--8<--":
        names = (name for line in rest[:-1] if (name := line.strip()) and not name.startswith(";"))
        return [each for name in names for each in includes_in(f'--8<-- "{name}"')]
    if found := _STARRED.fullmatch(first) or _BANGED.fullmatch(first):
        options = dict(re.findall(r"(ln|hl|title)[\[:]\"?([^\]\"]*)", found["options"]))
        lines, marked = (ranges(options.get(name, "")) for name in ("ln", "hl"))
        return [Include(found["path"], first[1] == "*", lines, "", marked, title=options.get("title", ""))]
    if found := _SNIPPET.fullmatch(first):
        part = found["part"].strip()
        if re.search(r"[^\d:,]", part):
            return [Include(found["path"].strip(), False, region=part)]
        part = f"{part}:" if part.isdigit() and first.startswith("-") else re.sub("^:", "1:", part)
        return [Include(found["path"].strip(), False, ranges(part))]
    return []


def include_of(piece: Piece) -> Include | None:
    """What a tag includes."""
    if found := _VITEPRESS.fullmatch(piece.written):
        path, region, options, title = (found[name] or "" for name in ("path", "region", "options", "title"))
        if piece.written.startswith("<!--"):
            first, _, last = options.partition(",")
            return Include(path, False, ranges(f"{first or 1}:{last}") if options else (), region)
        numbers, language = re.split(r"(?=[A-Za-z])|$", options, maxsplit=1)
        return Include(path, True, (), region, ranges(numbers), language.partition(":")[0], title)
    if piece.name in ("include", "readfile") and (path := piece.value("file", "path", "key")):
        return Include(path, False) if is_markdown(path) else None
    return next(iter(includes_in(piece.written)), None)


@dataclass
class Files:
    """Reads what one page includes."""

    tree: Tree
    encodings: Encodings
    roots: Sequence[str] = ()
    """Folders to try besides those around the page."""
    _count: int = 0

    def read(self, include: Include, page: str) -> Included | None:
        """None if the file, or the part of it that is asked for, is not in the repository."""
        self._count += 1
        path = self._locate(include.path, page) if self._count <= _MOST else None
        text = None
        with suppress(Unreadable):
            text = read_text(self.tree, path, self.encodings) if path else None
        if path is None or text is None:
            return None
        texts = text.removesuffix("\n").split("\n")
        if include.region:
            texts = _region(texts, include.region)
        lines = [line for line in enumerate(texts, 1) if not include.lines or covers(include.lines, line[0])]
        return Included(path, lines) if lines else None

    def _locate(self, name: str, page: str) -> str | None:
        """Generators start from the page's folder, or from one above it. `@/` and `/` mean one above."""
        parts = page.split("/")
        folders = ["/".join(parts[:depth]) for depth in reversed(range(len(parts)))]
        plain = re.sub("^@?/", "", name)
        for folder in (*self.roots, *(folders if plain == name else reversed(folders))):
            path = posixpath.normpath(posixpath.join(folder, plain))
            if path in self.tree.paths:
                return path
        return None


def _region(lines: list[str], name: str) -> list[str]:
    """The lines between the marks of VS Code, PyMdown or mdBook."""
    named = rf"{re.escape(name)}(?![\w-])"
    opens = re.compile(rf"#\s?region\s+{named}|\[start:{named}|ANCHOR:\s*{named}")
    closes = re.compile(rf"#\s?endregion(?:\s+{named}|\W*$)|\[end:{named}|ANCHOR_END:\s*{named}")
    start = next((place + 1 for place, line in enumerate(lines) if opens.search(line)), len(lines))
    end = next((place for place in range(start, len(lines)) if closes.search(lines[place])), len(lines))
    return lines[start:end]
