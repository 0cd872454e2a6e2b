"""JSON, for programs."""

import json
from collections.abc import Sequence

from twinpage.check.result import PairResult
from twinpage.report.results import build_report


def format_json(value: object) -> str:
    """Return a value as JSON, in which a result becomes its fields.

    The text is ASCII, so that it is valid JSON whatever the console's encoding.
    """
    return json.dumps(value, indent=2, default=vars)


def build_check_object(results: Sequence[PairResult]) -> dict[str, object]:
    """Return the object that `check --format json` prints."""
    return {"version": 1, **vars(build_report(results))}
