"""JSON, for programs."""

import json


def json_text(value: object) -> str:
    """ASCII only, so that it is valid JSON whatever the console's encoding."""
    return json.dumps(value, indent=2)
