"""Declaring a configuration key, with the text that documents it."""

from dataclasses import MISSING, field
from typing import Any


def setting(doc: str, default: Any = MISSING) -> Any:
    """Declare a dataclass field that is read from TOML. Its key is its name, with `-` for `_`."""
    if isinstance(default, dict):
        return field(default_factory=default.copy, metadata={"doc": doc})
    return field(default=default, metadata={"doc": doc})
