"""What the glob and grep tools share."""

from steadyhand.tools.result import listing
from steadyhand.tools.schema import Schema

PROPERTIES: dict[str, Schema] = {
    "path": {"type": "string", "description": "Where to look; default the working directory"},
    "ignored": {"type": "boolean", "description": "Include what .gitignore names"},
    "offset": {"type": "integer", "minimum": 0, "description": "Results to skip"},
    "limit": {"type": "integer", "minimum": 1, "description": "Most results to return"},
}


def unreadable_note(paths: list[str]) -> list[str]:
    return [f"[could not be read, so not searched: {listing(paths)}]"] if paths else []
