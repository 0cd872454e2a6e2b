"""Checking requests and replies against GitHub's published OpenAPI description."""

import functools
import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft4Validator

FILE = (
    Path(__file__).parents[2] / ".tools/openapi/node_modules/@octokit/openapi/generated/api.github.com.json"
)
INSTALL = "npm install --prefix .tools/openapi @octokit/openapi@24.0.0"


def github_description():
    return _load() if FILE.exists() else pytest.skip(f"GitHub's OpenAPI description is missing: {INSTALL}")


@functools.cache
def _load():
    return Description(json.loads(FILE.read_bytes()))


class Description:
    """An OpenAPI description, by which requests are routed and validated."""

    def __init__(self, document):
        self._document = document
        self._expanded = {}
        paths = sorted(
            (path for path in document["paths"] if path.startswith(("/repos/", "/user"))), key=_wildcards
        )
        self._routes = [(re.sub(r"\{[^}]+\}", "([^/]+)", path), path) for path in paths]

    def find(self, method, path):
        """Return the operation that a request is for, and the values in its path."""
        for pattern, template in self._routes:
            operation = self._document["paths"][template].get(method.lower())
            match = re.fullmatch(pattern, path)
            if operation and match and template.count("/") == path.count("/"):
                return operation, match.groups()
        raise AssertionError(f"GitHub has no {method} {path}")

    def check_request(self, operation, query, body):
        """Validate a request. This is stricter than GitHub, which ignores a field that it does not know."""
        parameters = self._expand(operation.get("parameters", []))
        known = {}
        for parameter in parameters:
            if parameter["in"] == "query":
                known[parameter["name"]] = parameter["schema"]
        for name, value in query.items():
            assert name in known, f"no query parameter {name}"
            Draft4Validator(known[name]).validate(int(value) if known[name]["type"] == "integer" else value)
        if body is not None or "requestBody" in operation:
            schema = self._expand(operation["requestBody"]["content"]["application/json"]["schema"])
            Draft4Validator(schema.get("or-null", schema) | {"additionalProperties": False}).validate(body)

    def complete_reply(self, operation, status, reply):
        """Give the reply dummy values for the required fields that it leaves out, and validate it."""
        response = self._expand(operation["responses"][str(status)])
        schema = response["content"]["application/json"]["schema"]
        reply = _complete(schema, reply)
        Draft4Validator(schema).validate(reply)
        return reply

    def _expand(self, node):
        """Inline the references, and turn OpenAPI 3.0's `nullable` into JSON Schema."""
        if isinstance(node, list):
            return [self._expand(item) for item in node]
        if not isinstance(node, dict):
            return node
        if reference := node.get("$ref"):
            if reference not in self._expanded:
                target = functools.reduce(dict.get, reference.split("/")[1:], self._document)
                self._expanded[reference] = self._expand(target)
            return self._expanded[reference]
        node = {key: self._expand(value) for key, value in node.items() if key not in ("example", "examples")}
        return {"anyOf": [node, {"type": "null"}], "or-null": node} if node.get("nullable") is True else node


def _wildcards(path):
    return path.count("{")


_ABSENT = object()


def _complete(schema, value=_ABSENT):
    """Return the value with its required fields filled in, or a dummy if it is absent."""
    if "or-null" in schema:
        return None if value in (None, _ABSENT) else _complete(schema["or-null"], value)
    if "oneOf" in schema and "discriminator" in schema:  # The first kind of user is the one signed in.
        return _complete(schema["oneOf"][0], value)
    if isinstance(value, list):
        return [_complete(schema["items"], item) for item in value]
    if "properties" in schema and value is not None:
        given = {} if value is _ABSENT else value
        names = [*schema.get("required", []), *(name for name in given if name in schema["properties"])]
        return {name: _complete(schema["properties"][name], given.get(name, _ABSENT)) for name in names}
    if value is not _ABSENT:
        return value
    if "enum" in schema:
        return schema["enum"][0]
    return {"string": "x", "integer": 1, "boolean": False, "array": [], "object": {}}[schema["type"]]
