"""Explain a key that stands in the wrong table.

TOML gives a key to the table above it. So `base = "main"`, added at the end of the file, lands in the last
table, and "unknown key" would not tell the user what to do.
"""

from collections.abc import Collection
from dataclasses import is_dataclass
from typing import Any

from twinpage.project.config import CONFIG_FILE, Config, Layout
from twinpage.project.config.schema import BadSetting, keys_of
from twinpage.project.config.translate import TranslateSettings
from twinpage.project.patterns import is_markdown

_PLAIN_KEYS = [key for key, field in keys_of(Config).items() if isinstance(field.default, str | None)]
"""The top-level keys that are no tables."""


def refuse_misplaced_keys(settings: object, file: str) -> None:
    """Raise BadSetting for a key of the top level, or of `[translate]`, that stands in a table below it."""
    top_level = _as_table(settings)
    if isinstance(top_level.get("pairs"), list):
        for number, table in enumerate(top_level["pairs"], 1):
            _refuse_top_level_keys(f"pairs[{number}]", table, keys_of(Layout), file)
    for name, field in keys_of(Config).items():
        if name != "glossary":  # Any word can be a term.
            own_keys = keys_of(field.type) if is_dataclass(field.type) else {}
            _refuse_top_level_keys(name, top_level.get(name), own_keys, file)
    _refuse_translate_keys(_as_table(top_level.get("translate")))


def _refuse_top_level_keys(name: str, table: object, own_keys: Collection[str], file: str) -> None:
    for key, value in _as_table(table).items():
        # `[gate]` has a `changelog` of its own, which is never a path.
        if key in _PLAIN_KEYS and (key not in own_keys or is_markdown(str(value))):
            place = "above the first table" if file == CONFIG_FILE else "to just below [tool.twinpage]"
            raise BadSetting(
                f"`{name}.{key}` is a top-level key, but stands below a table", f"move its line up, {place}"
            )


def _refuse_translate_keys(translate: dict[str, Any]) -> None:
    for name in ("instructions", "avoid"):
        for key in _as_table(translate.get(name)):
            if key in keys_of(TranslateSettings):
                raise BadSetting(
                    f"`translate.{name}.{key}` is a key of [translate], but stands below another table",
                    "move its line up, to just below [translate]",
                )


def _as_table(value: object) -> dict[str, Any]:
    """Take any other value for an empty table. The schema reports it later."""
    return value if isinstance(value, dict) else {}
