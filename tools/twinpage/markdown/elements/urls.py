"""Find bare addresses in prose, and rewrite the addresses in a piece of Markdown."""

import re
from collections.abc import Mapping
from html import unescape
from urllib.parse import quote

from twinpage.markdown.dialects.mdn import replace_samples
from twinpage.markdown.elements.html import ADDRESS_NAMES, replace_in_srcset
from twinpage.markdown.elements.lines import DEFINITION
from twinpage.runtime.regex import lazy_regex

_BARE = r"{scheme}[!#-&(-;=?-\\^_a-z~{more}]*[#$%&(+\-/-9=@-Z_a-z{more}]\)?"
BARE_URL = lazy_regex(_BARE.format(scheme="https?://", more=""))
"""An address in prose. It ends with its ASCII, since Chinese text follows without a space."""
AUTOLINK = _BARE.format(scheme=r"(?:https?://|www\.)(?=[\w-])", more=r"\w")
"""The same as GitHub links it: also from `www.`, and on through the letters of any script."""
_WRITTEN = lazy_regex(
    r"(?<![`\\])(`++)(?:[^`]++|(?!\1(?!`))`++)*+\1"  # a code span, in which nothing is a link
    rf"|(?:\]\(\s*+|^ *+{DEFINITION}\s*+)(?:<([^<>\n]*+)>|((?:[^\s()\\]|\\.|\([^\s()]*+\))++))"
    rf"""|\s(?i:{ADDRESS_NAMES})\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'<>{{}}`]++))"""
)


def trim_stray_bracket(url: str) -> str:
    """A closing bracket belongs to a bare address only if the address opened it."""
    return url[:-1] if url.endswith(")") and "(" not in url else url


def replace_urls(markdown: str, urls: Mapping[str, str]) -> str:
    def replaced(match: re.Match[str]) -> str:
        group = match.lastindex or 1
        if group == 1:
            return match[0]

        def new(written: str) -> str:
            url = urls.get(unescape(re.sub(r"\\(\W)", r"\1", written)))
            unsafe = r"[ ()]" if group == 3 else r"""[<>"']"""
            return written if url is None else re.sub(unsafe, lambda char: quote(char[0]), url)

        is_srcset = match[0].lstrip().lower().startswith("srcset")
        url = replace_in_srcset(match[group], new) if is_srcset else new(match[group])
        return markdown[match.start() : match.start(group)] + url + markdown[match.end(group) : match.end()]

    return replace_samples(_WRITTEN.sub(replaced, markdown), urls) if urls else markdown
