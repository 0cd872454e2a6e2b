"""What a component says in so many words, which a reader can use although the site cannot run it."""

import re
from textwrap import dedent
from typing import NamedTuple

from twinpage.markdown.blocks import Role, Syntax
from twinpage.markdown.dialects import esm, jsx
from twinpage.markdown.extensions.syntax import role_of

_COMMANDS = ("command", "commands", "cmd", "code")
_PACKAGE_MANAGERS = ("npm", "yarn", "pnpm", "bun", "deno")
_ADDRESSES = ("href", "to", "link", "url")


class Literals(NamedTuple):
    texts: list[str]
    commands: list[tuple[str, str]]
    """Each with the name of the program that it is for, if the component has one for each."""
    address: str


def literals_of(name: str, syntax: Syntax) -> Literals:
    texts, commands, addresses = [], [], []
    for key, text in _values(syntax):
        if key in _COMMANDS or key in _PACKAGE_MANAGERS:
            program = key if key in _PACKAGE_MANAGERS else ""
            command = dedent(text).strip()
            if name == "PackageManagerTabs":
                command = _with_program(command, program, syntax.written)
            commands += [(program, command)] if command else []
        elif key in _ADDRESSES:
            addresses.append(text)
        elif text.strip() and role_of(key, " ".join(text.split())) is Role.WORDS:
            texts.append(" ".join(text.split()))
    return Literals(texts, commands, addresses[0] if len(addresses) == 1 else "")


def _values(syntax: Syntax) -> list[tuple[str, str]]:
    """Return the values in the order that they are written in."""
    if syntax.written.startswith("<"):
        return [(name, esm.unescape_string(text)) for name, text in jsx.string_literals(syntax.written)]
    values = [value for value in syntax.values if value.name not in ("", "key") or value.role is Role.WORDS]
    values.sort(key=lambda value: syntax.written.find(value.text))
    return [(value.name, value.text) for value in values]


def _with_program(command: str, program: str, written: str) -> str:
    """Rspress puts the name of each package manager before a command that is given once for all."""
    if program:
        return command
    outside_strings = re.sub(r""""[^"]*"|'[^']*'|`[^`]*`""", "", written)
    return f"{'npx' if re.search(r'(?:dlx|exec)(?![a-zA-Z=])', outside_strings) else 'npm'} {command}"
