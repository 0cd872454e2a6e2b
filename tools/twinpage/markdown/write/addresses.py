"""Rewrite the addresses in a piece of Markdown."""

import re
from collections.abc import Mapping
from functools import partial
from html import unescape
from urllib.parse import quote

from twinpage.markdown.dialects.mdn import replace_samples
from twinpage.markdown.elements.html import ADDRESS_NAMES, replace_in_srcset
from twinpage.markdown.elements.lines import DEFINITION
from twinpage.runtime.regex import lazy_regex

_ADDRESS_OR_CODE = lazy_regex(
    rf"""
    (?<![`\\]) (?P<code>`++) (?: [^`]++ | (?!(?P=code)(?!`))`++ )*+ (?P=code)  # `no [link](here)`
  | (?: \]\(\s*+ | ^[ ]*+{DEFINITION}\s*+ )                   # after `[text](` or `[label]:`
    (?: <(?P<angled>[^<>\n]*+)>                               # <my page.md>
      | (?P<bare>(?: [^\s()\\] | \\. | \([^\s()]*+\) )++) )   # page.md
  | \s(?i:{ADDRESS_NAMES})\s*+=\s*+                           # after ` href=`
    (?: "(?P<double>[^"]*+)" | '(?P<single>[^']*+)' | (?P<unquoted>[^\s"'<>{{}}`]++) )
    """,
    re.VERBOSE,
)
_ESCAPE = lazy_regex(r"\\(\W)")
_ENDS_A_BARE_ADDRESS = lazy_regex(r"[ ()]")
_ENDS_A_QUOTED_ADDRESS = lazy_regex(r"""[<>"']""")


def replace_urls(markdown: str, urls: Mapping[str, str]) -> str:
    """Replace each address that `urls` maps to a new one, in links, images, HTML and MDN's macros."""
    if not urls:
        return markdown
    markdown = _ADDRESS_OR_CODE.sub(partial(_replace_match, urls=urls), markdown)
    return replace_samples(markdown, urls)


def _replace_match(match: re.Match[str], urls: Mapping[str, str]) -> str:
    group = match.lastgroup
    if group is None or group == "code":
        return match[0]
    unsafe = _ENDS_A_BARE_ADDRESS if group == "bare" else _ENDS_A_QUOTED_ADDRESS

    def replace(written: str) -> str:
        url = urls.get(unescape(_ESCAPE.sub(r"\1", written)))
        if url is None:
            return written
        return unsafe.sub(lambda character: quote(character[0]), url)

    if match[0].lstrip().lower().startswith("srcset"):
        address = replace_in_srcset(match[group], replace)
    else:
        address = replace(match[group])
    before = match.string[match.start() : match.start(group)]
    after = match.string[match.end(group) : match.end()]
    return before + address + after
