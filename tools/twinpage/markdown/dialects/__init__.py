"""Syntax beyond GitHub's Markdown, one file a dialect. Adding one changes fingerprints."""

from twinpage.markdown.dialects import (
    alerts,
    colons,
    esm,
    hugo,
    includes,
    jsx,
    liquid,
    math,
    mdx,
    mkdocs,
    myst,
    slashes,
    vitepress,
)

VERSION_1 = tuple(module.DIALECT for module in (mkdocs, slashes, colons, myst, math, esm, includes))
"""What records of version 1 were made with."""
DIALECTS = (*VERSION_1, *(module.DIALECT for module in (alerts, hugo, liquid, vitepress, jsx)))
MDX_DIALECTS = (*VERSION_1, alerts.DIALECT, mdx.DIALECT)
"""In MDX every brace and angle bracket is JavaScript or JSX."""
