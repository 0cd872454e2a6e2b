"""Small JSON files in the git directory that let a later run continue an earlier one."""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from twinpage.errors import TwinpageError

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
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps({"version": _FORMAT, "state": state}, indent=1), encoding="ascii")
    draft.replace(file)
