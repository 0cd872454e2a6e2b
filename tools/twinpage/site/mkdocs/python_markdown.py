"""Python-Markdown with the user's extensions, for what GitHub's Markdown lacks."""

import os
import re
from functools import cache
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
_PROSE_SYNTAX = {
    "attr_list": r"\{:? *(?:[.#][\w-]|\w+=)[^{}]*\}",
    "def_list": r"^: +\S",
    "mkdocstrings": r"^::: ?\w",
    "pymdownx.caret": r"\^\^\w",
    "pymdownx.critic": r"\{(?:\+\+|--|==|>>)",
    "pymdownx.emoji": r":(?:material|fontawesome|octicons|simple)-[\w-]+:",
    "pymdownx.keys": r"\+\+[a-z][\w+-]*\+\+",
    "pymdownx.mark": r"==[^\s=][^=]*==",
}


class PythonMarkdown:
    """The converter for one edition. It starts on demand."""

    def __init__(self, config: MkDocsConfig, everywhere: bool, project: Project) -> None:
        self._config, self._everywhere, self._project = config, everywhere, project
        self._on = {name for name in config.markdown_extensions if isinstance(name, str)} | set(
            config.plugins
        )
        self._prose = _any_of([syntax for name, syntax in _PROSE_SYNTAX.items() if name in self._on])
        fences = config.mdx_configs.get("pymdownx.superfences", {}).get("custom_fences", [])
        # The theme would fetch Mermaid from another host for such a fence.
        names = [re.escape(fence["name"]) for fence in fences if fence["name"] != "mermaid"]
        self._code = _any_of([rf"\A{name}(?:\s|$)" for name in names])
        bases = config.mdx_configs.get("pymdownx.snippets", {}).get("base_path", [])
        folders = (
            Path(config.config_file_path).parent / base
            for base in (bases if isinstance(bases, list) else [bases])
        )
        self._roots = tuple(
            Path(os.path.relpath(folder.resolve(), project.root)).as_posix() for folder in folders
        )

    def extensions(self) -> Extensions:
        """For one page. Its blocks share one converter, so that their tabs get distinct ids."""
        start = cache(self._start)
        math = "pymdownx.arithmatex" in self._on
        return Extensions(
            lambda text: start().convert(text), self._prose, self._code, math, self._everywhere, self._roots
        )

    def _start(self) -> markdown.Markdown:
        own = self._config.markdown_extensions
        more = [name for name in _BLOCK_EXTENSIONS if name not in own]
        settings = self._config.mdx_configs
        converter = markdown.Markdown(
            extensions=[*own, *more],
            extension_configs={
                "pymdownx.tabbed": {"alternate_style": True},
                "pymdownx.blocks.tab": {"alternate_style": True},
                "pymdownx.tilde": {"subscript": False},
                **settings,
                "toc": {"slugify": lambda title, _: github_slug(title)},
            },
        )
        if "snippet" in converter.preprocessors:
            confine_snippets(self._project, converter.preprocessors["snippet"])
        return converter


def _any_of(patterns: list[str]) -> re.Pattern[str] | None:
    return re.compile("|".join(patterns)) if patterns else None
