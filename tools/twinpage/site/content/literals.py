"""Find the literal values of a component, which a reader can use although the site cannot run it."""

import re
from textwrap import dedent
from typing import NamedTuple

from twinpage.markdown.blocks import Role, Syntax
from twinpage.markdown.dialects import esm, jsx
from twinpage.markdown.extensions.syntax import role_of

_COMMAND_KEYS = ("command", "commands", "cmd", "code")
_PACKAGE_MANAGERS = ("npm", "yarn", "pnpm", "bun", "deno")
_ADDRESS_KEYS = ("href", "to", "link", "url")


class ComponentCommand(NamedTuple):
    """A shell command that a component shows."""

    package_manager: str
    """Empty unless the component has a command for each one."""
    text: str


class Literals(NamedTuple):
    """The values of a component that are worth showing."""

    texts: list[str]
    commands: list[ComponentCommand]
    address: str
    """Empty unless the component has exactly one."""


def read_literals(component_name: str, syntax: Syntax) -> Literals:
    """Sort the values of a component into words for readers, commands and an address."""
    texts = []
    commands = []
    addresses = []
    for key, value in _list_values(syntax):
        if key in _COMMAND_KEYS or key in _PACKAGE_MANAGERS:
            package_manager = key if key in _PACKAGE_MANAGERS else ""
            command = dedent(value).strip()
            if component_name == "PackageManagerTabs" and not package_manager:
                command = f"{_choose_npm_program(syntax.written)} {command}"
            if command:
                commands.append(ComponentCommand(package_manager, command))
        elif key in _ADDRESS_KEYS:
            addresses.append(value)
        else:
            text = " ".join(value.split())
            if text and role_of(key, text) is Role.WORDS:
                texts.append(text)
    return Literals(texts, commands, addresses[0] if len(addresses) == 1 else "")


def _list_values(syntax: Syntax) -> list[tuple[str, str]]:
    """Return each key with its value, in the order that they are written in."""
    if syntax.written.startswith("<"):
        return [(name, esm.unescape_string(text)) for name, text in jsx.string_literals(syntax.written)]
    values = []
    for value in syntax.values:
        has_telling_name = value.name not in ("", "key")
        if has_telling_name or value.role is Role.WORDS:
            values.append(value)
    values.sort(key=lambda value: syntax.written.find(value.text))
    return [(value.name, value.text) for value in values]


def _choose_npm_program(component: str) -> str:
    """Return the program that Rspress puts before a command that is given once for all package managers."""
    outside_strings = re.sub(r""""[^"]*"|'[^']*'|`[^`]*`""", "", component)
    has_run_flag = re.search(r"(?:dlx|exec)(?![a-zA-Z=])", outside_strings)
    return "npx" if has_run_flag else "npm"
