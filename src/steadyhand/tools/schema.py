"""A tool's definition, its form for each API, and checking arguments against it."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Any

from steadyhand.errors import Refusal
from steadyhand.tools.result import Result, printable

Schema = dict[str, Any]

PATH: Schema = {"type": "string", "description": "Absolute, or relative to the working directory"}
_TYPES: dict[str, Any] = {
    "string": str,
    "boolean": bool,
    "integer": int,
    "number": (int, float),
    "array": (list, tuple),
    "object": Mapping,
}


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Schema
    run: Callable[..., Result]  # Takes a Call, then the arguments by name.
    changes_file: bool = False
    read_only: bool = False

    def export(self, api: str) -> Schema:
        named = {"name": self.name, "description": self.description}
        parameters = json.loads(json.dumps(self.parameters))  # A copy, which the caller may change.
        if api == "anthropic":
            return {**named, "input_schema": parameters}
        if api == "openai":
            return {"type": "function", "function": {**named, "parameters": parameters}}
        if api == "mcp":
            hints = {
                "readOnlyHint": self.read_only,
                "destructiveHint": not self.read_only,
                "openWorldHint": not (self.read_only or self.changes_file),
            }
            return {**named, "inputSchema": parameters, "annotations": hints}
        raise ValueError(f"unknown API {api!r}: choose 'anthropic', 'openai' or 'mcp'")

    def check(self, arguments: object) -> dict[str, Any]:
        """The arguments as `run` takes them. They may come as JSON text, as OpenAI's API gives them."""
        if isinstance(arguments, str):
            try:
                arguments = json.loads(arguments)
            except (ValueError, RecursionError) as error:
                raise _invalid(f"the arguments are not valid JSON ({error})") from None
        checked: dict[str, Any] = _check(self.parameters, arguments, "arguments")
        return checked


def record(required: list[str], **properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _check(schema: Schema, value: Any, name: str) -> Any:
    kind = schema["type"]
    if kind == "integer" and isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, _TYPES[kind]) or (isinstance(value, bool) and kind != "boolean"):
        raise _invalid(f"{name} must be of type {kind}, not {type(value).__name__}")
    if "enum" in schema and value not in schema["enum"]:
        raise _invalid(f"{name} must be one of {', '.join(schema['enum'])}")
    if "minimum" in schema and (
        value < schema["minimum"] or (isinstance(value, float) and not isfinite(value))
    ):
        raise _invalid(f"{name} must be a number of at least {schema['minimum']}")
    if kind == "array":
        if len(value) < schema.get("minItems", 0):
            raise _invalid(f"{name} is empty")
        return [_check(schema["items"], item, f"{name}[{index}]") for index, item in enumerate(value)]
    return _check_record(schema, value, name) if kind == "object" else value


def _check_record(schema: Schema, value: Mapping[str, Any], name: str) -> dict[str, Any]:
    properties, prefix = schema["properties"], "" if name == "arguments" else f"{name}."
    given = {key: item for key, item in value.items() if item is not None}  # Models send null for "unset".
    for key in given:
        if key not in properties:
            raise _invalid(f"{prefix}{printable(str(key), 60)} is unknown (known: {', '.join(properties)})")
    for key in schema["required"]:
        if key not in given:
            raise _invalid(f"{prefix}{key} is required")
    return {key: _check(properties[key], item, prefix + key) for key, item in given.items()}


def _invalid(problem: str) -> Refusal:
    return Refusal("invalid_arguments", f"{problem}. Correct the arguments and call again.")
