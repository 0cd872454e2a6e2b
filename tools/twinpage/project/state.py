"""Small JSON files in the git directory that let a later run continue an earlier one."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from twinpage.errors import TwinpageError
from twinpage.project.changes import overwrite

T = TypeVar("T")

_FORMAT = 1


def load(file: Path, convert: Callable[[Any], T]) -> T | None:
    try:
        stored = json.loads(file.read_bytes())
        if stored["version"] == _FORMAT:
            return convert(stored["state"])
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError):
        pass
    raise TwinpageError(
        f"{file} is damaged, or is from a newer twinpage", "delete it; it only remembers an earlier run"
    )


def save(file: Path, state: Mapping[str, object]) -> None:
    overwrite(file, json.dumps({"version": _FORMAT, "state": state}, indent=1).encode())
