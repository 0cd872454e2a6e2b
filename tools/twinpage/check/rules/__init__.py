"""The rules. Each module here is one: its documentation, `SEVERITY`, and `check(case)`."""

import importlib
import os
from functools import cache
from types import ModuleType

NAMES = tuple(
    file.removesuffix(".py").replace("_", "-")
    for file in sorted(os.listdir(os.path.dirname(__file__)))
    if file.endswith(".py") and not file.startswith("_")
)
"""Listed without importing them, which a cached run never has to do."""

FILE_RULES = ("missing", "orphan", "unreadable")
"""These speak when a pair lacks two readable files, so they offer `finding(…)` and get no case."""

SYNC_RULES = ("stale", "hand-edited", "unrecorded")
"""These read the record's verdicts."""

FIDELITY_RULES = tuple(name for name in NAMES if name not in FILE_RULES + SYNC_RULES)
"""These compare the two texts, and can be waived."""


@cache
def rule(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
