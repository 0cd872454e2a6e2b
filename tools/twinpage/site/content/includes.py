"""The files that a page includes. Only files that git would list are read, so none from outside."""

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from textwrap import dedent
from typing import NamedTuple

from twinpage.markdown.extensions.parts import Include, covers
from twinpage.messages.errors import Unreadable
from twinpage.project.encodings import Encodings, read_text
from twinpage.project.tree import Tree
from twinpage.runtime.regex import lazy_regex

_ALIAS = lazy_regex(r"(?:[@~#$](?:site(?=/)|([\w-]*)))?/")
_MOST = 1000
"""Includes for one page. Files that include each other many times over would otherwise never end."""


class Included(NamedTuple):
    path: str
    lines: list[tuple[int, str]]
    """Each with the number that `Include.highlighted` knows it by."""

    @property
    def text(self) -> str:
        return dedent("".join(f"{text}\n" for _, text in self.lines))


@dataclass
class IncludedFiles:
    """Reads what one page includes."""

    tree: Tree
    encodings: Encodings
    roots: Sequence[str] = ()
    """Folders to try besides those around the page."""
    _count: int = 0

    def read(self, include: Include, page: str) -> Included | None:
        """None if the file, or the part of it that is asked for, is not in the repository."""
        self._count += 1
        path = self.locate(include.path, page) if self._count <= _MOST else None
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

    def locate(self, name: str, page: str) -> str | None:
        """Return the file that `page` means by this name.

        Generators start from the page's folder, or from one above it. `@/` and `/` mean one above. What an
        alias such as `@site/` or `@en/` means is set in a program, so it is tried as a folder, and left out.
        """
        parts = page.split("/")
        folders = ["/".join(parts[:depth]) for depth in reversed(range(len(parts)))]
        if alias := _ALIAS.match(name):
            rest = name[alias.end() :]
            names = [f"{alias[1]}/{rest}", f"src/{alias[1]}/{rest}"] if alias[1] else [rest]
            tries = [(folder, each) for each in names for folder in (folders if alias[1] else folders[::-1])]
            tries += [(folder, each) for each in (rest, f"src/{rest}") for folder in folders]
        else:
            tries = [(folder, name) for folder in folders]
        for folder, plain in [*((root, tries[0][1]) for root in self.roots), *tries]:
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
