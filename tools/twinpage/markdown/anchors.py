"""The ids that a `#fragment` can lead to."""

import re
from unicodedata import category, normalize

EXPLICIT_ID = re.compile(r"\\?\{(?::|/\*)?[ \t]*(?:\.[\w-]+[ \t]+)*#([^\s{}]+?)(?:[ \t][^{}]*|\*/)?\}$")
"""`{#id}`, `{ #id }`, `{: #id .class}` or MDX's `{/* #id */}`, at the end of a heading or paragraph."""

_NOT_IN_SLUG = re.compile(r"[^\w\- ]")


def github_slug(text: str) -> str:
    """The id that GitHub gives the first heading with this text."""
    text = normalize("NFC", text).strip().lower()
    return _NOT_IN_SLUG.sub("" if text.isascii() else _keep_marks, text).replace(" ", "-")


def _keep_marks(match: re.Match[str]) -> str:
    return match[0] if category(match[0]).startswith("M") else ""


def numbered(slug: str, taken: dict[str, int]) -> str:
    """The slug, or `slug-1`, `slug-2` and so on if the page has it already. Adds it to `taken`."""
    unique = slug
    while unique in taken:
        taken[slug] += 1
        unique = f"{slug}-{taken[slug]}"
    taken[unique] = 0
    return unique
