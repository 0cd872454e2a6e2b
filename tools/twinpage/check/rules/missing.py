"""Finds a source that has no translation.

Where people translate, this is an error only if the language has all of the folder's other pages, or four in
five. A folder of under four pages is judged with those around it. Set `missing = "error"` to ask for every
page. With `lag`, or after `accept --later`, it is debt.

## Why it is bad

Readers of the other language never see the page.

## Example

`docs/zh-CN/cache.md` exists, and `docs/en/cache.md` does not.
"""

from collections.abc import Iterator

from twinpage.check.rule import Rule, Violation
from twinpage.messages.findings import Place, command
from twinpage.sync.comparison import Comparison


@Rule("error", reads="files", means_behind=True)
def check(comparison: Comparison) -> Iterator[Violation]:
    """Report a pair whose target does not exist."""
    pair = comparison.pair
    if comparison.state == "missing":
        message = f"this page has no {pair.target_language.name} twin"
        help = command("translate", pair.name)
        if comparison.is_postponed:
            message += " (debt: it may follow later)"
        yield Violation(message, Place(pair.source), Place(pair.target), subject="page", help=help)
