"""A translation has no source.

Nothing keeps it up to date. Its source was usually deleted, or renamed without it.

Example: `docs/en/cache.md` exists, and `docs/zh-CN/cache.md` does not.
"""

from collections.abc import Iterator

from twinpage.check.rule import Rule, Violation
from twinpage.findings import Place
from twinpage.sync.comparison import Comparison


@Rule("warning", reads="files")
def check(comparison: Comparison) -> Iterator[Violation]:
    pair = comparison.pair
    if comparison.state == "orphan":
        message = f"this page has no {pair.source_language.name} source"
        help = "restore the source, delete this page, or list it under `exclude` in twinpage.toml"
        yield Violation(message, Place(pair.target), Place(pair.source), subject="page", help=help)
