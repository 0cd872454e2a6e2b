"""Every tool there is, and those that one Toolbox offers to a model."""

import dataclasses
import re
from collections.abc import Iterable

from steadyhand.tools import (
    apply_patch,
    checkpoints,
    edit,
    edit_lines,
    glob,
    grep,
    move,
    read,
    replace,
    shell,
    write,
)
from steadyhand.tools.schema import Tool
from steadyhand.tools.workspace import Workspace

DEFAULT_TOOLS = ("read", "write", "edit", "shell")


def build_all_tools(
    workspace: Workspace, *, fold: bool, background: bool, shell_name: str
) -> dict[str, Tool]:
    """Define every tool, by its usual name. The shell is among them where there is one."""
    tools = [
        read.build_tool(workspace.limits),
        write.build_tool(),
        edit.build_tool(fold),
        edit_lines.build_tool(),
        replace.build_tool(),
        glob.build_tool(),
        grep.build_tool(),
        *move.build_tools(),
        apply_patch.build_tool(),
        *checkpoints.build_tools(),
    ]
    named = {tool.name: tool for tool in tools}
    if shell_name in named or not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]{0,63}", shell_name):
        raise ValueError(f"{shell_name!r} cannot name the shell tool: give a new name, such as 'bash'")
    if workspace.terminals:
        shell_tool = shell.build_tool(workspace.terminals, workspace.limits, background)
        named["shell"] = dataclasses.replace(shell_tool, name=shell_name)
    return named


def choose_tools(tools: dict[str, Tool], names: Iterable[str] | None) -> list[Tool]:
    """Return the tools that `names` asks for: a list of names, "all", or None for the default ones."""
    if names is None:
        return [tool for name, tool in tools.items() if name in DEFAULT_TOOLS]
    if names == "all":
        return list(tools.values())
    if isinstance(names, str):
        raise TypeError(f"tools must be a list of names or 'all': give [{names!r}]")
    known = tools | {tool.name: tool for tool in tools.values()}
    chosen = {}
    for name in names:
        if name not in known:
            raise ValueError(f"there is no tool {name!r} here: choose among {', '.join(tools)}")
        chosen[known[name].name] = known[name]
    return list(chosen.values())
