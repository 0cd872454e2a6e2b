"""JSON, for programs."""

import json
from collections.abc import Sequence

from twinpage.check.result import PairResult
from twinpage.report.results import report_of


def json_text(value: object) -> str:
    """ASCII only, so that it is valid JSON whatever the console's encoding. A result becomes its fields."""
    return json.dumps(value, indent=2, default=vars)


def check_object(results: Sequence[PairResult]) -> dict[str, object]:
    return {"version": 1, **vars(report_of(results))}
