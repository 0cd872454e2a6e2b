"""Replace the addresses in finished HTML."""

import re
from collections.abc import Callable
from html import escape, unescape

from twinpage.regex import lazy_regex

UNLINKED = "data-tp-unlinked"
"""Takes the place of an address that leads nowhere."""

_TAG = lazy_regex(
    r"<!--.*?(?:-->|\Z)|<(?P<name>a|img|source|video|audio)\s[^<>]*>", re.DOTALL | re.IGNORECASE
)
_ADDRESS = lazy_regex(r"""(?i)\s(href|src|poster|srcset)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
_CANDIDATE = lazy_regex(r"(?:^|(?<=,\s))(?!data:)[^\s,]+")


def replace_addresses(html: str, follow: Callable[[str, bool], str | None]) -> str:
    """Replace every address in the tags of `html`. Where `follow` has none, the attribute goes."""

    def attribute(found: re.Match[str]) -> str:
        name, url = found[1].lower(), unescape(found[found.lastindex or 2]).strip()
        if name == "srcset":
            new: str | None = _CANDIDATE.sub(lambda one: follow(one[0], True) or one[0], url)
        else:
            new = follow(url, name != "href")
        return f" {UNLINKED}" if new is None else f' {name}="{escape(new)}"'

    return _TAG.sub(lambda tag: _ADDRESS.sub(attribute, tag[0]) if tag["name"] else tag[0], html)
