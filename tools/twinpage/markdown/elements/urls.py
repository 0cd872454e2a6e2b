"""Find the bare addresses in prose, which are links without any markup."""

from twinpage.runtime.regex import lazy_regex


def _address_pattern(scheme: str, letters: str = "") -> str:
    """Return the pattern of an address. `letters` are those that it may hold beside ASCII's."""
    inside = rf"[!#-&(-;=?-\\^_a-z~{letters}]"  # printable ASCII less quotes, <>, ], `, { | }
    last = rf"[#$%&(+\-/-9=@-Z_a-z{letters}]"  # no punctuation that may end a sentence
    return rf"{scheme}{inside}*{last}\)?"


BARE_URL = lazy_regex(_address_pattern("https?://"))
"""An address in prose. It ends where ASCII ends, since Chinese text follows without a space."""
AUTOLINK = _address_pattern(r"(?:https?://|www\.)(?=[\w-])", letters=r"\w")
"""An address as GitHub links it: also from `www.`, and on through the letters of any script."""


def trim_stray_bracket(url: str) -> str:
    """Take a closing bracket off the end of a bare address that did not open it."""
    if url.endswith(")") and "(" not in url:
        return url[:-1]
    return url
