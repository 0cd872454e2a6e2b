"""File, search and shell tools for coding agents, which never damage a file."""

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
    from steadyhand.tools.public import (
        Environment,
        Hooks,
        Limits,
        Match,
        Mutation,
        Refusal,
        Result,
        TerminalStatus,
        Trash,
        log_tail,
        preview,
        replace_text,
    )
else:
    # Python calls this for a name that is missing here, and it imports that name.
    from steadyhand.tools.public import __getattr__ as __getattr__
