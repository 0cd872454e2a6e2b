"""Python-Markdown with the user's extensions, for what GitHub's Markdown lacks.

It renders only the *islands* of a page: the runs of blocks that use one of those extensions.
"""

import os
import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import markdown
from mkdocs.config.defaults import MkDocsConfig

from twinpage.markdown.elements.anchors import github_slug
from twinpage.project.project import Project
from twinpage.site.html.mkdocs_syntax import Extensions
from twinpage.site.mkdocs.symlinks import confine_snippets

_BLOCK_EXTENSIONS = (
    *("admonition", "pymdownx.details", "pymdownx.superfences", "pymdownx.tabbed", "pymdownx.tilde"),
    *("pymdownx.blocks.admonition", "pymdownx.blocks.details", "pymdownx.blocks.tab"),
)
"""These are always on for an island, since it may hold the boxes and tabs that twinpage reads elsewhere."""
_PROSE_SYNTAX = {
    "attr_list": r"\{:? *(?:[.#][\w-]|\w+=)[^{}]*\}",  # {: .wide }
    "def_list": r"^: +\S",  # : a definition
    "mkdocstrings": r"^::: ?\w",  # ::: package.Class
    "pymdownx.caret": r"\^\^\w",  # ^^inserted^^
    "pymdownx.critic": r"\{(?:\+\+|--|==|>>)",  # {++added++}
    "pymdownx.emoji": r":(?:material|fontawesome|octicons|simple)-[\w-]+:",  # :material-check:
    "pymdownx.keys": r"\+\+[a-z][\w+-]*\+\+",  # ++ctrl+c++
    "pymdownx.mark": r"==[^\s=][^=]*==",  # ==marked==
}
"""For each extension or plugin, what shows that a text needs it."""


@dataclass
class PythonMarkdown:
    """The user's Markdown settings for one edition."""

    config: MkDocsConfig
    project: Project
    everywhere: bool
    """Whether whole pages are left to Python-Markdown."""

    def make_extensions(self) -> Extensions:
        """Return the extensions for one page.

        Its islands share one converter, so that their tabs get distinct ids. Most pages never start it.
        """
        get_converter = cache(self._start_converter)
        return Extensions(
            convert=lambda text: get_converter().convert(text),
            prose=self._prose_pattern,
            code=self._fence_pattern,
            math="pymdownx.arithmatex" in self._enabled_names,
            everywhere=self.everywhere,
            snippet_roots=self._snippet_roots,
        )

    @cached_property
    def _enabled_names(self) -> set[str]:
        extensions = {name for name in self.config.markdown_extensions if isinstance(name, str)}
        return extensions.union(self.config.plugins)

    @cached_property
    def _prose_pattern(self) -> re.Pattern[str] | None:
        return _compile_any_of(
            [syntax for name, syntax in _PROSE_SYNTAX.items() if name in self._enabled_names]
        )

    @cached_property
    def _fence_pattern(self) -> re.Pattern[str] | None:
        fences = self.config.mdx_configs.get("pymdownx.superfences", {}).get("custom_fences", [])
        # The theme would fetch Mermaid from another host for such a fence.
        names = [re.escape(fence["name"]) for fence in fences if fence["name"] != "mermaid"]
        return _compile_any_of([rf"\A{name}(?:\s|$)" for name in names])

    @cached_property
    def _snippet_roots(self) -> tuple[str, ...]:
        """The `base_path` of `pymdownx.snippets`, as paths from the project's root."""
        base_paths = self.config.mdx_configs.get("pymdownx.snippets", {}).get("base_path", [])
        if not isinstance(base_paths, list):
            base_paths = [base_paths]
        roots = []
        for base_path in base_paths:
            folder = (Path(self.config.config_file_path).parent / base_path).resolve()
            roots.append(Path(os.path.relpath(folder, self.project.root)).as_posix())
        return tuple(roots)

    def _start_converter(self) -> markdown.Markdown:
        user_extensions = self.config.markdown_extensions
        added_extensions = [name for name in _BLOCK_EXTENSIONS if name not in user_extensions]
        converter = markdown.Markdown(
            extensions=[*user_extensions, *added_extensions],
            extension_configs={
                "pymdownx.tabbed": {"alternate_style": True},
                "pymdownx.blocks.tab": {"alternate_style": True},
                "pymdownx.tilde": {"subscript": False},
                **self.config.mdx_configs,
                "toc": {"slugify": lambda title, _: github_slug(title)},
            },
        )
        if "snippet" in converter.preprocessors:
            confine_snippets(self.project, converter.preprocessors["snippet"])
        return converter


def _compile_any_of(patterns: list[str]) -> re.Pattern[str] | None:
    return re.compile("|".join(patterns)) if patterns else None
