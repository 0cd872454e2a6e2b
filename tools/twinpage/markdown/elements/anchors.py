"""The ids that a `#fragment` can lead to."""

import re
from unicodedata import category, normalize

from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.runtime.regex import lazy_regex

_EXPLICIT_ID = lazy_regex(
    r"""
    \\?\{ (?: : | /\* )? [ \t]*                  # `{`, `{:` or `{/*`
    (?: \.[\w-]+ [ \t]+ )*                       # classes before the id
    \#( (?: [^\s{}*]++ | \*(?!/\}$) )++ )        # the id
    (?: [ \t][^{}]*+ | \*/ )? \}$                # other attributes or `*/`, and `}`
    """,
    re.VERBOSE,
)
_LONGEST_ATTRIBUTES = 200
_BRACKETED_ID = lazy_regex(r" ?\[#([^\W\d][\w-]*)\]$")
_NOT_IN_SLUG = lazy_regex(r"[^\w\- ]")
_MAYBE_NOT_IN_SLUG = lazy_regex(r"[^\w\- ]|[²³¹¼-¾\u09f4-\u0f33\u2070-\u2793\u3192-\u32bf]")
"""Also the ranges where Unicode keeps numbers such as ① and ½, which Python counts among `\\w`."""


def explicit_id(text: str) -> re.Match[str] | None:
    """Find the `{#id}`, `{ #id }`, `{: #id .class}` or `{/* #id */}` that ends a text. Group 1 is the id."""
    if not text.endswith("}"):
        return None
    backslash = text.rfind("{") - 1
    return _EXPLICIT_ID.search(text, max(backslash, len(text) - _LONGEST_ATTRIBUTES))


def bracketed_id(title: str) -> re.Match[str] | None:
    """Find the `[#id]` of Nextra and Fumadocs that ends a heading. Group 1 is the id; `[#12]` is none."""
    if not title.endswith("]"):
        return None
    return _BRACKETED_ID.search(title, max(title.rfind("[") - 1, 1))


def written_ids(page: Document) -> dict[Block, str]:
    """Return the explicit id of each heading that has one, as it is written and with the space before it."""
    data = page.text.encode() + b"\n"
    ids = {}
    for block in page.blocks:
        if block.kind is Kind.HEADING:
            rest_of_line = data[block.end : data.index(b"\n", block.end)].decode().rstrip(" \t#")
            if explicit_id(rest_of_line):
                ids[block] = rest_of_line
    return ids


def github_slug(text: str) -> str:
    """Return the id that GitHub gives the first heading with this text."""
    text = normalize("NFC", text).strip().lower()
    if text.isascii():
        return _NOT_IN_SLUG.sub("", text).replace(" ", "-")
    return _MAYBE_NOT_IN_SLUG.sub(_keep_if_letter, text).replace(" ", "-")


def _keep_if_letter(match: re.Match[str]) -> str:
    """Python takes ①, ² and ½ for letters and combining marks for none. GitHub has it the other way round."""
    kind = category(match[0])
    return match[0] if kind[0] in "LM" or kind in ("Nd", "Nl") else ""


def number_repeat(slug: str, taken: dict[str, int]) -> str:
    """Return the slug, or `slug-1`, `slug-2` and so on if the page has it already, and add it to `taken`."""
    unique = slug
    while unique in taken:
        taken[slug] += 1
        unique = f"{slug}-{taken[slug]}"
    taken[unique] = 0
    return unique
