"""Syntax beyond GitHub's Markdown. Each file here is one dialect, and every `Dialect` in it is in use.

A dialect changes fingerprints, so a new one says `since` which record version it is read.
"""

import importlib
from functools import cache
from pathlib import Path

from twinpage.markdown.extensions.constructs import CURRENT_VERSION, Dialect


@cache
def dialects_for(is_mdx: bool, version: int = CURRENT_VERSION) -> tuple[Dialect, ...]:
    """Return the dialects that a record of this version reads. The newest come first, and so outrank."""
    dialects = []
    for file in sorted(Path(__file__).parent.glob("[a-z]*.py")):
        module = importlib.import_module(f"{__name__}.{file.stem}")
        for value in vars(module).values():
            if not isinstance(value, Dialect) or value.since > version:
                continue
            applies = value.in_mdx if is_mdx else value.in_markdown
            if applies:
                dialects.append(value)
    return tuple(sorted(dialects, key=lambda dialect: -dialect.since))
