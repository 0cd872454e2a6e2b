"""Findings as GitLab's Code Quality report."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from twinpage.check.result import PairResult
from twinpage.messages.findings import Place
from twinpage.report.machine import format_json

_SEVERITIES = {"error": "major", "warning": "minor"}


def format_check_quality(results: Sequence[PairResult]) -> str:
    """Return the findings as the JSON of a Code Quality report."""
    return format_json(build_quality_issues(results))


def build_quality_issues(results: Sequence[PairResult]) -> list[dict[str, object]]:
    """Return an issue for each finding.

    GitLab keeps one issue of each fingerprint, and tells new from fixed by it. So fingerprints are unique,
    and hold no line number.
    """
    issues = []
    seen: Counter[tuple[object, ...]] = Counter()
    for result in results:
        for finding in result.findings:
            identity = (result.pair.target, finding.rule, finding.subject, finding.blocks)
            seen[identity] += 1
            related = f" (see {finding.related.path}:{finding.related.line})" if finding.related else ""
            text = f"{finding.message}{related}; help: {finding.help}"
            severity = _SEVERITIES[finding.severity]
            issues.append(
                build_quality_issue(finding.rule, severity, text, finding.at, (identity, seen[identity]))
            )
    return issues


def build_quality_issue(
    name: str, severity: str, text: str, at: Place, identity: object
) -> dict[str, object]:
    """Return one issue of the report. Its fingerprint is a digest of `identity`."""
    return {
        "description": text,
        "check_name": name,
        "fingerprint": hashlib.sha256(ascii(identity).encode()).hexdigest(),
        "severity": severity,
        "location": {"path": at.path, "lines": {"begin": at.line}},
    }
