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
_NOT_LINKED = (Kind.META, Kind.HTML, Kind.CODE, Kind.MATH)


@Rule("error", waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    if not case.is_by_machine:
        return
    for source, target in case.prose:
        for start, end in _run_on(target.source, source):
            fault = "has an address that runs on into its text; put a space after it"
            yield report_fault(case, source, target, fault, target.source[start:end])


def separate_addresses(text: str, source: Block) -> str:
    """The translation of `source`, with a space after each address that would run on."""
    pieces, position = [], 0
    for _, end in _run_on(text, source):
        pieces.append(text[position:end])
        position = end
    return " ".join([*pieces, text[position:]])


def _run_on(text: str, source: Block) -> Iterator[tuple[int, int]]:
    """Where each such address starts, and where it is meant to end."""
    if text.isascii() or source.kind in _NOT_LINKED or ("://" not in text and "www." not in text):
        return
    ours = {each["ascii"]: each["letters"] for each in _ADDRESS.finditer(source.source) if each["ascii"]}
    last_marks = {start.rstrip(".,:;!?)*")[-1] for start, letters in ours.items() if not letters}
    for address in _ADDRESS.finditer(text):
        if not address["ascii"]:
            continue
        start, letters = address["ascii"], ours.get(address["ascii"], "")
        # As in https://ja.wikipedia.org/wiki/犬, unless an address of the source ends at such a mark too.
        is_translated = start[-1] in "/#=-_" and start[-1] not in last_marks
        if not (letters and address["letters"].startswith(letters)):
            letters = address["letters"] if is_translated else ""
        end = address.end("ascii") + len(letters)
        following = text[end : end + 1]
        if not following.isascii() and not following.isspace():
            yield address.start(), end
