"""The files that a page includes. Only files that git would list are read, so none from outside."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, product, takewhile
from textwrap import dedent
from typing import NamedTuple

from twinpage.markdown.extensions.parts import Include, covers
from twinpage.messages.errors import Unreadable
from twinpage.project.encodings import Encodings, read_text
from twinpage.project.tree import Tree
from twinpage.runtime.regex import lazy_regex
from twinpage.site.content.listings import Listing, apply_notations

_ALIAS = lazy_regex(
    r"""
    (?: [@~\#$]
        (?: site(?=/)               # @site/
          | (?P<folder>[\w-]*)      # @en/, and also @/ or ~/
        )
    )?/                             # or just /
    """,
    re.VERBOSE,
)
_MAX_INCLUDES = 1000
"""For one page. Files that include each other many times over would otherwise never end."""


class Included(NamedTuple):
    """The part of a file that an include asks for."""

    path: str
    lines: list[tuple[int, str]]
    """Each line, after the number that `Include.highlighted` knows it by."""

    @property
    def text(self) -> str:
        return dedent("".join(f"{text}\n" for _, text in self.lines))


@dataclass
class IncludedFiles:
    """Reads what one page includes."""

    tree: Tree
    encodings: Encodings
    roots: Sequence[str] = ()
    """Folders to try before those around the page."""
    _count: int = 0

    def read(self, include: Include, page: str) -> Included | None:
        """Return the lines that `page` includes, or None if they are not in the repository."""
        self._count += 1
        if self._count > _MAX_INCLUDES:
            return None
        path = self.locate(include.path, page)
        if path is None:
            return None
        try:
            text = read_text(self.tree, path, self.encodings)
        except Unreadable:
            return None
        if text is None:
            return None
        lines = text.removesuffix("\n").split("\n")
        if include.region:
            lines = _cut_region(lines, include.region)
        numbered = list(enumerate(lines, 1))
        if include.lines:
            numbered = [(number, line) for number, line in numbered if covers(include.lines, number)]
        return Included(path, numbered) if numbered else None

    def locate(self, name: str, page: str) -> str | None:
        """Return the file that `page` means by this name, or None if there is none."""
        for folder, relative_path in self._propose_places(name, page):
            path = posixpath.normpath(posixpath.join(folder, relative_path))
            if path in self.tree.paths:
                return path
        return None

    def _propose_places(self, name: str, page: str) -> Iterator[tuple[str, str]]:
        """Yield a folder and a path from there for each place that a generator might mean, best first.

        Generators start from the page's folder, or from one above it. What an alias such as `@site/` or
        `@en/` means is set in a program, so it is tried as a folder, and then left out.
        """
        parts = page.split("/")
        nearest_first = ["/".join(parts[:depth]) for depth in reversed(range(len(parts)))]
        alias = _ALIAS.match(name)
        if not alias:
            yield from product([*self.roots, *nearest_first], [name])
            return
        rest = name[alias.end() :]
        if alias["folder"]:
            as_folder = f"{alias['folder']}/{rest}"
            yield from product(self.roots, [as_folder])
            relative_paths = [as_folder, f"src/{as_folder}", rest, f"src/{rest}"]
        else:  # it means the top of something, so the search starts at the root
            yield from product([*self.roots, *reversed(nearest_first)], [rest])
            relative_paths = [f"src/{rest}"]
        for relative_path in relative_paths:
            yield from product(nearest_first, [relative_path])


def build_listing(include: Include, included: Included) -> Listing:
    """Return the listing that shows an included file as code."""
    highlighted = []
    for position, (number, _) in enumerate(included.lines, 1):
        if covers(include.highlighted, number):
            highlighted.append((position, position))
    _, _, ending = posixpath.basename(included.path).rpartition(".")
    listing = Listing(included.text, include.language or ending.lower(), include.title, tuple(highlighted))
    return apply_notations(listing)


def _cut_region(lines: list[str], name: str) -> list[str]:
    """Return the lines between the marks that VS Code, PyMdown or mdBook put around a region."""
    whole_name = rf"{re.escape(name)}(?![\w-])"
    opening = re.compile(rf"#\s?region\s+{whole_name}|\[start:{whole_name}|ANCHOR:\s*{whole_name}")
    closing = re.compile(
        rf"#\s?endregion(?:\s+{whole_name}|\W*$)|\[end:{whole_name}|ANCHOR_END:\s*{whole_name}"
    )
    from_opening = list(dropwhile(lambda line: not opening.search(line), lines))
    return list(takewhile(lambda line: not closing.search(line), from_opening[1:]))
