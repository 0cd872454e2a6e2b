"""The rules. Each module or folder here is one: its docstring documents it, and its `check` is a `Rule`."""

import importlib
from collections.abc import Collection, Iterator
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
    """Import every rule, and return them by name."""
    modules = {name: importlib.import_module(f"{__name__}.{name.replace('-', '_')}") for name in NAMES}
    return {name: module.check for name, module in modules.items()}


def default_levels() -> dict[str, str]:
    """Return each name that `[rules]` may set, with its default where people translate."""
    levels: dict[str, str] = {}
    for name, rule in all_rules().items():
        levels[name] = rule.severity
        levels.update({rule.key(kind): kind.level(is_by_machine=False) for kind in rule.kinds})
    return levels


class _Settable(Collection[str]):
    """A collection that imports the rules only when asked for a kind, such as `code.prompt`, or a typo."""

    def __contains__(self, name: object) -> bool:
        return name in NAMES or name in default_levels()

    def __iter__(self) -> Iterator[str]:
        return iter(default_levels())

    def __len__(self) -> int:
        return len(default_levels())


SETTABLE = _Settable()
"""The names of the rules and of their kinds."""


def waivable_rules() -> list[str]:
    """Return the names of the rules that `accept --waive` takes."""
    return [name for name, rule in all_rules().items() if rule.waivable]


def batch_rules() -> list[str]:
    """Return the names of the rules that judge all pairs in one call."""
    return [name for name, rule in all_rules().items() if rule.batch]
