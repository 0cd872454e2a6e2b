"""A page or its record cannot be read.

Nothing about the pair can be checked. A page must be UTF-8, GB18030, or UTF-16 with a BOM; stay within the
limits; hold no conflict markers; and not be a link that leaves the repository.

Example: a merge left `<<<<<<< HEAD` in the page.
"""

from twinpage.errors import Unreadable
from twinpage.findings import Finding, Place, Severity
from twinpage.project.pairs import Pair

SEVERITY: Severity = "error"


def finding(pair: Pair, path: str, error: Unreadable) -> Finding:
    other = Place(pair.target if path == pair.source else pair.source)
    message = f"this file {error.message}"
    return Finding(
        "unreadable", SEVERITY, Place(path, error.line), message, error.help, other, subject=message
    )
