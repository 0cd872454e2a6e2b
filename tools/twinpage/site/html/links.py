"""Replace the addresses in finished HTML."""

import re
from collections.abc import Callable
from html import escape, unescape

from twinpage.markdown.elements.html import ADDRESS, replace_in_srcset
from twinpage.runtime.regex import lazy_regex

UNLINKED = "data-tp-unlinked"
"""Takes the place of an address that leads nowhere."""

_TAG = lazy_regex(
    r"<!--.*?(?:-->|\Z)|<(?P<name>a|img|source|video|audio)\s[^<>]*>", re.DOTALL | re.IGNORECASE
)


def replace_addresses(html: str, follow: Callable[[str, bool], str | None]) -> str:
    """Replace every address in the tags of `html`. Where `follow` has none, the attribute goes."""

    def attribute(found: re.Match[str]) -> str:
        name, url = found[1].lower(), unescape(found[found.lastindex or 2]).strip()
        if name == "srcset":
            new: str | None = replace_in_srcset(url, lambda one: follow(one, True) or one)
        else:
            new = follow(url, name != "href")
        return f" {UNLINKED}" if new is None else f' {name}="{escape(new)}"'

    return _TAG.sub(lambda tag: ADDRESS.sub(attribute, tag[0]) if tag["name"] else tag[0], html)
