"""Shortcodes, template tags and JSX in a page's tree, where each stands in the text as a numbered token."""

import re
from typing import NamedTuple

from twinpage.markdown.extensions.constructs import Tag
from twinpage.markdown.fingerprint import MASK
from twinpage.runtime.regex import lazy_regex

TOKEN = lazy_regex(f"{MASK}([0-9]+){MASK}*x")
"""A component's number, padded with `MASK` to the length of its tag."""
_NAME = lazy_regex(r"[\w.-]+")


class Component(NamedTuple):
    """A tag that only the project's own generator can run."""

    tag: Tag
    written: str

    @property
    def name(self) -> str:
        """`Tab` for `<Tab>`, and `include` for `{% include %}`."""
        match = _NAME.search(self.written.lstrip("{%-"))
        return match[0] if match else ""


class Components:
    """The components of a page and of the files that it includes, each found by a match of `TOKEN`."""

    def __init__(self) -> None:
        self._all: list[Component] = []

    def __getitem__(self, token: re.Match[str]) -> Component:
        return self._all[int(token[1])]

    def token(self, component: Component, width: int = 0) -> str:
        """Add a component, and return the token that stands for it, at least `width` characters long."""
        self._all.append(component)
        return f"{MASK}{len(self._all) - 1}".ljust(width - 1, MASK) + "x"

    def restored(self, text: str) -> str:
        """Put each component, as it is written, in the place of its token."""
        return TOKEN.sub(lambda token: self[token].written, text)
