"""JSON, for programs."""

import json
from collections.abc import Sequence

from twinpage.check.result import Result, findings_of
from twinpage.findings import Finding


def json_text(value: object) -> str:
    """ASCII only, so that it is valid JSON whatever the console's encoding."""
    return json.dumps(value, indent=2)


def check_object(results: Sequence[Result]) -> dict[str, object]:
    pairs = [
        {
            "source": result.pair.source,
            "target": result.pair.target,
            "blocks": result.blocks,
            "state": result.state,
        }
        for result in results
    ]
    return {"version": 1, "pairs": pairs, "findings": list(map(_finding, findings_of(results)))}


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": finding.at.path,
        "line": finding.at.line,
        "message": finding.message,
        "help": finding.help,
        "related": finding.related and {"path": finding.related.path, "line": finding.related.line},
    }
