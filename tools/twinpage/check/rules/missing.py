"""A source has no translation.

Readers of the other language never see the page.

Example: `docs/zh-CN/cache.md` exists, and `docs/en/cache.md` does not.
"""

from twinpage.findings import Finding, Place, Severity, command
from twinpage.project.pairs import Pair

SEVERITY: Severity = "error"


def finding(pair: Pair) -> Finding:
    message = f"this page has no {pair.target_language.name} twin"
    help = command("translate", pair.source)
    return Finding("missing", SEVERITY, Place(pair.source), message, help, Place(pair.target), subject="page")
