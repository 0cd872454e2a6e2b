"""A translation has no source.

Nothing keeps it up to date. Its source was usually deleted, or renamed without it.

Example: `docs/en/cache.md` exists, and `docs/zh-CN/cache.md` does not.
"""

from twinpage.findings import Finding, Place, Severity
from twinpage.project.pairs import Pair

SEVERITY: Severity = "warning"


def finding(pair: Pair) -> Finding:
    message = f"this page has no {pair.source_language.name} source"
    help = "restore the source, delete this page, or list it under `exclude` in twinpage.toml"
    return Finding("orphan", SEVERITY, Place(pair.target), message, help, Place(pair.source), subject="page")
