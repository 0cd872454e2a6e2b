"""Finds a bare address that runs on into the text after it.

The rule leaves alone what people write.

## Why it is bad

GitHub ends a bare address only at a space. Chinese, Japanese or Korean text that follows at once, a full stop
included, becomes part of the link, which then leads nowhere.

## Example

```markdown
Open https://example.com/login and sign in.
```

```markdown
https://example.com/loginを開いてサインインします。
```
"""

import re
from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.passages import report_fault
from twinpage.check.rule import Rule, Violation
from twinpage.markdown.blocks import Block, Kind
from twinpage.runtime.regex import lazy_regex

_ADDRESS = lazy_regex(
    r"""
    `[^`]*+` | <[^<>]*+> | \{[^{}]*+\}                  # no address is bare in code or in a tag,
    | \[[^\[\]]*+\](?=[(\[]) | \]?\((?<=\]\()[^\s)]*+   # or in [a link](https://example.com)
    | (?P<ascii>(?:https?://|(?<![\w./])www\.)[!-;=?-_a-~]++)(?P<letters>\w*+)
    """,
    re.VERBOSE,
)
"""A bare address is its `ascii` part and the other `letters` that follow. The other branches skip text."""
_NEVER_LINKED = (Kind.META, Kind.HTML, Kind.CODE, Kind.MATH)
_SEPARATORS = "/#=-_"  # after one of these, an address may go on in other letters


@Rule("error", waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    """Report each such address in a generated page. `translate` puts the space into an answer itself."""
    if not case.is_by_machine:
        return
    for source, target in case.prose:
        for start, end in _find_run_on_addresses(target.source, source):
            fault = "has an address that runs on into its text; put a space after it"
            yield report_fault(case, source, target, fault, target.source[start:end])


def separate_addresses(text: str, source: Block) -> str:
    """Return a translation of `source` with a space after each address that would run on."""
    pieces = []
    position = 0
    for _, end in _find_run_on_addresses(text, source):
        pieces.append(text[position:end])
        position = end
    return " ".join([*pieces, text[position:]])


def _find_run_on_addresses(text: str, source: Block) -> Iterator[tuple[int, int]]:
    """Yield where each address that runs on starts, and where it is meant to end."""
    if text.isascii() or source.kind in _NEVER_LINKED or ("://" not in text and "www." not in text):
        return
    source_addresses = {match["ascii"]: match["letters"] for match in _find_addresses(source.source)}
    for address in _find_addresses(text):
        end = address.end("ascii") + len(_find_own_letters(address, source_addresses))
        following = text[end : end + 1]
        if not following.isascii() and not following.isspace():
            yield address.start(), end


def _find_addresses(text: str) -> list[re.Match[str]]:
    return [match for match in _ADDRESS.finditer(text) if match["ascii"]]


def _find_own_letters(address: re.Match[str], source_addresses: dict[str, str]) -> str:
    """Return those of the letters after an address's ASCII part that belong to the address."""
    letters_in_source = source_addresses.get(address["ascii"])
    if letters_in_source and address["letters"].startswith(letters_in_source):
        return letters_in_source
    # The address may have been translated, as in https://ja.wikipedia.org/wiki/犬,
    separator = address["ascii"][-1]
    if separator not in _SEPARATORS:
        return ""
    # unless an address of the source ends at the same separator.
    for ascii_part, letters in source_addresses.items():
        if not letters and ascii_part.rstrip(".,:;!?)*").endswith(separator):
            return ""
    return address["letters"]
