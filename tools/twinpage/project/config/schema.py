"""Turn parsed TOML into the dataclass that describes it, or say which key is wrong."""

from collections.abc import Collection, Mapping
from dataclasses import MISSING, Field, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

_NAMES = {str: "a string", int: "a whole number", float: "a number", bool: "true or false", tuple: "a list"}


class BadSetting(Exception):
    """Carries a message and a help text. The caller adds the file's name."""


def keys_of(shape: Any) -> dict[str, Field[Any]]:
    return {field.name.replace("_", "-"): field for field in fields(shape) if "doc" in field.metadata}


def convert(value: object, shape: Any, key: str = "") -> Any:
    """`value` as the type `shape`."""
    if shape is Any:
        return value
    origin, parts = get_origin(shape), get_args(shape)
    if origin in (Union, UnionType):
        options = [part for part in parts if part is not NoneType]
        return convert(value, next((part for part in options if _fits(value, part)), options[0]), key)
    if not _fits(value, shape):
        wanted = _NAMES.get(str if origin is Literal else origin or shape, "a table")
        hint = "start each with [[pairs]]" if key == "pairs" else f"make it {wanted}"
        raise BadSetting(f"`{key}` must be {wanted}", hint)
    if origin is Literal and value not in parts:
        raise BadSetting(f"`{key}` cannot be {value!r}", suggest(str(value), parts))
    if isinstance(value, list):
        return tuple(convert(item, parts[0], f"{key}[{number}]") for number, item in enumerate(value, 1))
    if isinstance(value, dict):
        if is_dataclass(shape):
            return _table(value, shape, f"{key}." if key else "")
        return {name: convert(item, parts[1], f"{key}.{name}") for name, item in value.items()}
    return value


def suggest(word: str, valid: Collection[str]) -> str:
    """The help for a misspelt name: the nearest valid one, or else all of them."""
    import difflib

    nearest = difflib.get_close_matches(word.lower(), valid, n=1)
    return f"did you mean `{nearest[0]}`?" if nearest else "use one of " + ", ".join(sorted(valid))


def _fits(value: object, shape: Any) -> bool:
    origin = get_origin(shape) or shape
    if origin is Mapping or origin is dict or is_dataclass(origin):
        return isinstance(value, dict)
    accepted: dict[object, tuple[type, ...]] = {Literal: (str,), tuple: (list,), float: (int, float)}
    return type(value) in accepted.get(origin, (origin,))


def _table(table: dict[str, object], shape: Any, prefix: str) -> Any:
    known = keys_of(shape)
    for key in table:
        if key not in known:
            raise BadSetting(f"unknown key `{prefix}{key}`", suggest(key, known))
    for key, field in known.items():
        if key not in table and field.default is MISSING and field.default_factory is MISSING:
            raise BadSetting(f"`{prefix}{key}` is missing", f"add it. {field.metadata['doc']}")
    return shape(
        **{known[key].name: convert(item, known[key].type, prefix + key) for key, item in table.items()}
    )
