"""File, search and shell tools for coding agents, which never damage a file."""

from importlib import import_module
from typing import TYPE_CHECKING

from steadyhand.tools.toolbox import Toolbox

__all__ = [
    "Environment",
    "Hooks",
    "Limits",
    "Match",
    "Mutation",
    "Refusal",
    "Result",
    "TerminalStatus",
    "Toolbox",
    "Trash",
    "log_tail",
    "preview",
    "replace_text",
]

if TYPE_CHECKING:
    from steadyhand.environment import Environment
    from steadyhand.errors import Refusal
    from steadyhand.fs import Trash
    from steadyhand.shell import TerminalStatus
    from steadyhand.text.replace import replace_text
    from steadyhand.tools.options import Hooks, Limits, Mutation
    from steadyhand.tools.output import log_tail
    from steadyhand.tools.preview import preview
    from steadyhand.tools.result import Match, Result
else:
    _HOMES = {
        "Environment": "environment",
        "Hooks": "tools.options",
        "Limits": "tools.options",
        "Match": "tools.result",
        "Mutation": "tools.options",
        "Refusal": "errors",
        "Result": "tools.result",
        "TerminalStatus": "shell",
        "Trash": "fs",
        "log_tail": "tools.output",
        "preview": "tools.preview",
        "replace_text": "text.replace",
    }

    def __getattr__(name: str) -> object:
        """Load on first use, so that a program which never opens a Toolbox does not pay for one."""
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
