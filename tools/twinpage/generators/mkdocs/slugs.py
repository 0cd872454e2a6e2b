"""Make heading ids as Python-Markdown's `toc` extension does, with its own functions or those of pymdownx."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple
from unicodedata import normalize

from twinpage.generators.settings import as_string, as_table
from twinpage.runtime.regex import lazy_regex

_DEFAULT_FUNCTION = "toc.slugify"
_KNOWN_FUNCTIONS = (_DEFAULT_FUNCTION, "toc.slugify_unicode", "slugs.slugify", "slugs.uslugify")
_SLUGIFY_LINE = lazy_regex(r"(?m)^[^#\n]*\bslugify: *(?P<tag>\S*)")
_EMOJI = lazy_regex(r":(?:[a-z][\w+-]*|[+-]1):")
_NUMBERED = lazy_regex(r"(?P<stem>.*)_(?P<number>[0-9]{1,9})")


class SlugRules(NamedTuple):
    """The settings that decide a heading's id."""

    function: str
    """The last two parts of its name, such as `slugs.slugify` for `pymdownx.slugs.slugify`."""
    arguments: Mapping[str, Any]
    separator: str
    has_emoji: bool
    """Whether `:smile:` becomes a picture, and so no part of the id."""

    @property
    def are_known(self) -> bool:
        """Whether `slug` can do what these settings ask for."""
        return self.function in _KNOWN_FUNCTIONS and self.arguments.keys() <= {"case"}

    def slug(self, words: str) -> str:
        """Return the id of the first heading with these words."""
        if self.has_emoji:
            words = _EMOJI.sub("", words)
        words = " ".join(words.split())
        if self.function.startswith("slugs."):
            words = _change_case(normalize("NFC", words), as_string(self.arguments.get("case")))
            return re.sub(r"[^\w\- ]", "", words).replace(" ", self.separator)
        if self.function == _DEFAULT_FUNCTION:
            words = normalize("NFKD", words).encode("ascii", "ignore").decode()
        words = re.sub(r"[^\w\s-]", "", words).strip().lower()
        return self.separator.join(re.split(rf"[{re.escape(self.separator)}\s]+", words))


def read_slug_rules(extensions: Mapping[str, Mapping[str, Any]], settings_text: str) -> SlugRules:
    """Read the rules from the Markdown extensions' options.

    The function is named in a YAML tag, as in `slugify: !!python/name:pymdownx.slugs.uslugify`. Parsing drops
    tags, so that one is read from the text.
    """
    toc = extensions.get("toc", {})
    function = _DEFAULT_FUNCTION
    if toc.get("slugify") is not None and (line := _SLUGIFY_LINE.search(settings_text)):
        full_name = line["tag"].rpartition(":")[2]
        function = ".".join(full_name.split(".")[-2:])
    arguments = as_table(as_table(toc.get("slugify")).get("kwds"))
    return SlugRules(
        function,
        arguments={"case": "lower"} if function == "slugs.uslugify" else arguments,
        separator=as_string(toc.get("separator", "-")),
        has_emoji="emoji" in extensions,
    )


def make_unique(slug: str, taken: set[str]) -> str:
    """Return an id that is not `taken`, and add it there.

    A repeated id counts on from `_1`. So does an empty one, which a Chinese heading has by default.
    """
    while not slug or slug in taken:
        if numbered := _NUMBERED.fullmatch(slug):
            slug = f"{numbered['stem']}_{int(numbered['number']) + 1}"
        else:
            slug = f"{slug}_1"
    taken.add(slug)
    return slug


def _change_case(words: str, case: str) -> str:
    if case == "lower-ascii":
        return words.encode().lower().decode()
    if case == "lower":
        return words.lower()
    return words.casefold() if case == "fold" else words
