"""JSON, for programs."""

import json
from collections.abc import Sequence

from twinpage.check.result import PairResult
from twinpage.report.results import build_report


def format_json(value: object) -> str:
    """ASCII only, so that it is valid JSON whatever the console's encoding. A result becomes its fields."""
    return json.dumps(value, indent=2, default=vars)


def build_check_object(results: Sequence[PairResult]) -> dict[str, object]:
    return {"version": 1, **vars(build_report(results))}
