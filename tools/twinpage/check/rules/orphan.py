"""Finds a translation that has no source.

## Why it is bad

Nothing keeps it up to date. Its source was usually deleted, or renamed without it.

## Example

`docs/en/cache.md` exists, and `docs/zh-CN/cache.md` does not.
"""

import shlex
from collections.abc import Iterator

from twinpage.check.rule import Rule, Violation
from twinpage.messages.findings import Place, command
from twinpage.sync.comparison import Comparison


@Rule("warning", reads="files")
def check(comparison: Comparison) -> Iterator[Violation]:
    """Report a pair whose source does not exist."""
    pair = comparison.pair
    if comparison.state == "orphan":
        message = f"this page has no {pair.source_language.name} source"
        translate = command("translate")
        if pair.mode.owns_target:
            help = f"`{translate}` moves it after a renamed source, or else removes it"
        else:
            help = f"if the source was deleted, run `{removal_command(comparison)}`; "
            help += f"if it was renamed, `{translate}` moves this page too"
        help += "; to keep it, list it under `exclude` in twinpage.toml"
        yield Violation(message, Place(pair.target), Place(pair.source), subject="page", help=help)


def removal_command(comparison: Comparison) -> str:
    """Return the command that removes an orphan and its record, from any folder of the repository."""
    paths = [comparison.pair.target]
    if comparison.stored:
        paths.append(comparison.stored.path)
    return shlex.join(["git", "rm", "--", *(f":/{path}" for path in paths)])
