"""The rules. Each module or folder here is one: its docstring documents it, and its `check` is a `Rule`."""

import importlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from twinpage.check.rule import Rule

_HERE = Path(__file__).parent
_MODULES = [*_HERE.glob("[a-z]*.py"), *(file.parent for file in _HERE.glob("*/__init__.py"))]
NAMES = tuple(sorted(module.stem.replace("_", "-") for module in _MODULES))
"""Listed without importing the rules, which a cached run never has to do."""


@cache
def all_rules() -> dict[str, "Rule"]:
    """Every rule, by name."""
    modules = {name: importlib.import_module(f"{__name__}.{name.replace('-', '_')}") for name in NAMES}
    return {name: module.check for name, module in modules.items()}


def waivable_rules() -> list[str]:
    return [name for name, rule in all_rules().items() if rule.waivable]


def batch_rules() -> list[str]:
    return [name for name, rule in all_rules().items() if rule.batch]
