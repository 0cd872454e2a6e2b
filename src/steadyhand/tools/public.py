"""All that steadyhand exports besides `Toolbox`. Each name is imported when it is first used.

So a program that imports `Toolbox` but never opens one starts quickly. The annotations of `Toolbox` name
their types through this module, as in `public.Result`, which lets `typing.get_type_hints` resolve them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from steadyhand.environment import Environment as Environment
    from steadyhand.errors import Refusal as Refusal
    from steadyhand.fs import Trash as Trash
    from steadyhand.shell import TerminalStatus as TerminalStatus
    from steadyhand.text.replace import replace_text as replace_text
    from steadyhand.tools.options import Hooks as Hooks
    from steadyhand.tools.options import Limits as Limits
    from steadyhand.tools.options import Mutation as Mutation
    from steadyhand.tools.output import log_tail as log_tail
    from steadyhand.tools.preview import preview as preview
    from steadyhand.tools.result import Match as Match
    from steadyhand.tools.result import Result as Result
else:
    _MODULES = {
        "Environment": "steadyhand.environment",
        "Hooks": "steadyhand.tools.options",
        "Limits": "steadyhand.tools.options",
        "Match": "steadyhand.tools.result",
        "Mutation": "steadyhand.tools.options",
        "Refusal": "steadyhand.errors",
        "Result": "steadyhand.tools.result",
        "TerminalStatus": "steadyhand.shell",
        "Trash": "steadyhand.fs",
        "log_tail": "steadyhand.tools.output",
        "preview": "steadyhand.tools.preview",
        "replace_text": "steadyhand.text.replace",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'steadyhand' has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)
