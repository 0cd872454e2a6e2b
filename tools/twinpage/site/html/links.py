"""Replace the addresses in finished HTML."""

import re
from collections.abc import Callable
from html import escape, unescape

from twinpage.markdown.elements.html import ADDRESS, replace_in_srcset
from twinpage.runtime.regex import lazy_regex

UNLINKED = "data-tp-unlinked"
"""Takes the place of an address that leads nowhere."""

_TAG_OR_COMMENT = lazy_regex(
    r"""
      <!--.*?(?:-->|\Z)                                     # a comment, which may hide a tag
    | <(?P<name>a|img|source|video|audio) \s [^<>]* >       # <img src="a.png">
    """,
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)


def replace_addresses(html: str, rewrite: Callable[[str, bool], str | None]) -> str:
    """Replace every address in the tags of `html`.

    `rewrite` takes an address and whether it is embedded, as an image is. If it returns None, the attribute
    goes.
    """

    def replace_attribute(attribute: re.Match[str]) -> str:
        written_name, *spellings = attribute.groups("")  # one group for each way to quote the value
        name = written_name.lower()
        value = unescape("".join(spellings)).strip()
        if name == "srcset":
            new_value: str | None = replace_in_srcset(value, lambda url: rewrite(url, True) or url)
        else:
            new_value = rewrite(value, name != "href")
        return f" {UNLINKED}" if new_value is None else f' {name}="{escape(new_value)}"'

    def replace_in_tag(match: re.Match[str]) -> str:
        return ADDRESS.sub(replace_attribute, match[0]) if match["name"] else match[0]

    return _TAG_OR_COMMENT.sub(replace_in_tag, html)
