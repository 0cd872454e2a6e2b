"""Finds a page or a record that cannot be read.

A page must be UTF-8, start with a byte order mark, or be in the encoding that `[encodings]` names for it. It
must stay within the limits and hold no conflict markers. A symbolic link must lead to a file in the
repository that is outside `.git` and not ignored. A page in a submodule, or with a version that a partial
clone cannot fetch, cannot be read either.

## Why it is bad

Nothing about the pair can be checked.

## Example

A merge left `<<<<<<< HEAD` in the page.
"""

from collections.abc import Iterator

from twinpage.check.rule import Rule, Violation
from twinpage.messages.findings import Place
from twinpage.sync.comparison import Comparison


@Rule("error", reads="files")
def check(comparison: Comparison) -> Iterator[Violation]:
    """Report the file that stopped the comparison, with the reason."""
    if comparison.problem:
        pair = comparison.pair
        path, error = comparison.problem
        other_file = Place(pair.target if path == pair.source else pair.source)
        message = f"this file {error.message}"
        yield Violation(message, Place(path, error.line), other_file, subject=message, help=error.help)
