"""A Toolbox behind the tools that the models' makers define. Each imports its maker's SDK only when used.

The adapters always guard writes, whatever the Toolbox was given.
"""

from steadyhand.adapters.agents_sdk import apply_patch_tool, shell_tool
from steadyhand.adapters.text_editor import TextEditor

__all__ = ["TextEditor", "apply_patch_tool", "shell_tool"]
