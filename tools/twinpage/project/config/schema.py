"""Turn parsed TOML into the dataclass that describes it, or say which key is wrong."""

from collections.abc import Collection, Mapping
from dataclasses import MISSING, Field, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

_TYPE_NAMES = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    tuple: "a list",
}


class BadSetting(Exception):
    """A wrong setting, raised with a message and a help text. The caller adds the file's name."""


def keys_of(shape: Any) -> dict[str, Field[Any]]:
    """Return the settings of a dataclass by their TOML keys."""
    settings = [field for field in fields(shape) if "doc" in field.metadata]
    return {field.name.replace("_", "-"): field for field in settings}


def convert(value: object, shape: Any, key: str = "") -> Any:
    """Return a TOML value as the type `shape`, or raise BadSetting. `key` is its name in messages.

    A list becomes a tuple, and a table a dataclass or a dict.
    """
    if shape is Any:
        return value
    origin = get_origin(shape)
    arguments = get_args(shape)
    if origin in (Union, UnionType):
        return convert(value, _choose_option(value, arguments), key)
    if not _has_type(value, shape):
        expected = _name_type(shape)
        help = "start each with [[pairs]]" if key == "pairs" else f"make it {expected}"
        raise BadSetting(f"`{key}` must be {expected}", help)
    if origin is Literal and value not in arguments:
        raise BadSetting(f"`{key}` cannot be {value!r}", suggest(str(value), arguments))
    if isinstance(value, list):
        item_type, _ = arguments
        return tuple(convert(item, item_type, f"{key}[{number}]") for number, item in enumerate(value, 1))
    if isinstance(value, dict):
        if is_dataclass(shape):
            return _convert_table(value, shape, prefix=f"{key}." if key else "")
        _, item_type = arguments
        return {name: convert(item, item_type, f"{key}.{name}") for name, item in value.items()}
    return value


def suggest(word: str, valid: Collection[str]) -> str:
    """Return the help for a misspelt name: the nearest valid one, or else all of them."""
    import difflib

    nearest = difflib.get_close_matches(word.lower(), valid, n=1)
    return f"did you mean `{nearest[0]}`?" if nearest else "use one of " + ", ".join(sorted(valid))


def _choose_option(value: object, options: tuple[Any, ...]) -> Any:
    """Return the member of a union that a value fits, or else the first, for the error to name."""
    types = [option for option in options if option is not NoneType]
    return next((shape for shape in types if _has_type(value, shape)), types[0])


def _name_type(shape: Any) -> str:
    origin = get_origin(shape) or shape
    return _TYPE_NAMES.get(str if origin is Literal else origin, "a table")


def _has_type(value: object, shape: Any) -> bool:
    origin = get_origin(shape) or shape
    if origin is Mapping or origin is dict or is_dataclass(origin):
        return isinstance(value, dict)
    accepted: dict[object, tuple[type, ...]] = {Literal: (str,), tuple: (list,), float: (int, float)}
    return type(value) in accepted.get(origin, (origin,))


def _convert_table(table: dict[str, object], shape: Any, prefix: str) -> Any:
    known = keys_of(shape)
    for key in table:
        if key not in known:
            raise BadSetting(f"unknown key `{prefix}{key}`", suggest(key, known))
    for key, field in known.items():
        if key not in table and field.default is MISSING and field.default_factory is MISSING:
            raise BadSetting(f"`{prefix}{key}` is missing", f"add it. {field.metadata['doc']}")
    values = {}
    for key, item in table.items():
        values[known[key].name] = convert(item, known[key].type, prefix + key)
    return shape(**values)
