"""A tool's definition, its form for each API, and checking arguments against it."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Any

from steadyhand.errors import Refusal
from steadyhand.tools.order import Reach
from steadyhand.tools.result import Result, printable

Schema = dict[str, Any]

PATH: Schema = {"type": "string"}
_APIS = ("anthropic", "openai", "openai-responses", "gemini", "mcp")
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
    """A tool's definition, and the function that runs it."""

    name: str
    description: str
    parameters: Schema
    run: Callable[..., Result]  # Takes a Call, then the arguments by name.
    changes_file: bool = False
    read_only: bool = False
    reach: Reach = "file"  # With "file", the argument `path` names it.

    def reach_of(self, arguments: Mapping[str, Any]) -> Reach | None:
        """Return what a call reaches, or None for an action on a terminal, which waits for no other call."""
        starts_nothing = self.reach == "command" and "command" not in arguments
        return None if starts_nothing else self.reach

    def export(self, api: str, strict: bool = False) -> Schema:
        """Return the tool's definition in the form that an API takes."""
        if api not in _APIS:
            raise ValueError(f"unknown API {api!r}: choose among {', '.join(map(repr, _APIS))}")
        if strict and not api.startswith("openai"):
            raise ValueError("strict is for 'openai' and 'openai-responses'")
        named = {"name": self.name, "description": self.description}
        parameters = json.loads(json.dumps(self.parameters))  # A copy, which the caller may change.
        if strict:
            parameters = _to_strict(parameters)
        if api == "anthropic":
            return {**named, "input_schema": parameters}
        if api == "openai":
            function = {**named, "parameters": parameters}
            if strict:
                function["strict"] = True
            return {"type": "function", "function": function}
        if api == "openai-responses":
            return {"type": "function", **named, "parameters": parameters, "strict": strict}
        if api == "gemini":  # It refuses an object with no properties.
            return {**named, "parameters": _to_gemini(parameters)} if parameters["properties"] else named
        hints = {
            "readOnlyHint": self.read_only,
            "destructiveHint": not self.read_only,
            "openWorldHint": not (self.read_only or self.changes_file),
        }
        return {**named, "inputSchema": parameters, "annotations": hints}

    def check(self, arguments: object) -> dict[str, Any]:
        """Check the arguments, and return them as `run` takes them. They may come as JSON text."""
        if isinstance(arguments, str):
            try:
                arguments = json.loads(arguments or "{}")
            except (ValueError, RecursionError) as error:
                raise _invalid(f"the arguments are not valid JSON ({error})") from None
        checked: dict[str, Any] = _check(self.parameters, arguments, "arguments")
        return checked


def object_schema(required: list[str], **properties: Schema) -> Schema:
    """Return the schema of an object that has these properties and no others."""
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _to_strict(schema: Schema, optional: bool = False) -> Schema:
    """Convert a schema to OpenAI's strict mode, where every property is required but may be null."""
    schema = dict(schema)
    if "items" in schema:
        schema["items"] = _to_strict(schema["items"])
    if "properties" in schema:
        required = schema["required"]
        properties = {}
        for key, item in schema["properties"].items():
            properties[key] = _to_strict(item, optional=key not in required)
        schema["properties"] = properties
        schema["required"] = list(properties)
    if optional:
        schema["type"] = [schema["type"], "null"]
        if "enum" in schema:
            schema["enum"] = [*schema["enum"], None]
    return schema


def _to_gemini(schema: Schema) -> Schema:
    """Convert a schema to Gemini's subset of OpenAPI, which has no `additionalProperties` or empty lists."""
    schema = {key: value for key, value in schema.items() if value != []}
    schema.pop("additionalProperties", None)
    if "items" in schema:
        schema["items"] = _to_gemini(schema["items"])
    if "properties" in schema:
        schema["properties"] = {key: _to_gemini(item) for key, item in schema["properties"].items()}
    return schema


def _check(schema: Schema, value: Any, name: str) -> Any:
    kind = schema["type"]
    if kind == "integer" and isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, _TYPES[kind]) or (isinstance(value, bool) and kind != "boolean"):
        raise _invalid(f"{name} must be of type {kind}, not {type(value).__name__}")
    if "enum" in schema and value not in schema["enum"]:
        raise _invalid(f"{name} must be one of {', '.join(schema['enum'])}")
    is_not_finite = isinstance(value, float) and not isfinite(value)
    if "minimum" in schema and (value < schema["minimum"] or is_not_finite):
        raise _invalid(f"{name} must be a number of at least {schema['minimum']}")
    if kind == "array":
        if len(value) < schema.get("minItems", 0):
            raise _invalid(f"{name} is empty")
        return [_check(schema["items"], item, f"{name}[{index}]") for index, item in enumerate(value)]
    return _check_object(schema, value, name) if kind == "object" else value


def _check_object(schema: Schema, value: Mapping[str, Any], name: str) -> dict[str, Any]:
    properties = schema["properties"]
    prefix = "" if name == "arguments" else f"{name}."
    given = {key: item for key, item in value.items() if item is not None}  # Models send null for "unset".
    for key in given:
        if key not in properties:
            known = ", ".join(properties) or "none"
            raise _invalid(f"{prefix}{printable(str(key), 60)} is unknown (known: {known})")
    for key in schema["required"]:
        if key not in given:
            raise _invalid(f"{prefix}{key} is required")
    return {key: _check(properties[key], item, prefix + key) for key, item in given.items()}


def _invalid(problem: str) -> Refusal:
    return Refusal("invalid_arguments", f"{problem}. Correct the arguments and call again.")
