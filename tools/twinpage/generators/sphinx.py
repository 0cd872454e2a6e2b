"""Sphinx, with MyST for its Markdown."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from unicodedata import normalize

from twinpage.generators.profile import Generator, MenuItem, MenuReader, counted_ids, joined
from twinpage.markdown.blocks import Heading
from twinpage.markdown.extensions.directives import split_options, toctree_entries
from twinpage.runtime.regex import lazy_regex

_RST_TOCTREE = lazy_regex(r"(?m)^( *)\.\. toctree::.*\n((?:\1[ \t]+.*(?:\n|\Z)|\n)*)")
_RST_TITLE = lazy_regex(r"(?m)^(?!\.\. )(.*\w.*)\n([=\-~#*^+])\2+ *$")
_MYST_TOCTREE = lazy_regex(r"(?ms)^(`{3,}|:{3,})\{toctree\}[^\n]*\n(.*?)^\1")
_GENERATED = lazy_regex(r"(?ms)^(`{3,}|:{3,})\{(?:eval-rst\}\s*\.\. +)?(?:auto|currentmodule).*?^\1")
_NO_PROSE = lazy_regex(r"(?s)\A---\n.*?\n---\n|<!--.*?-->|(?m:^#+ [^\n]*|^\(\S+\)=)")
_FILE = lazy_regex(r"[/#]|\.(?:md|rst|ipynb|html|png|jpe?g|gif|svg|pdf|py|txt)$")


class Sphinx(Generator):
    """A link names a heading by MyST's slug, which Sphinx then turns into an id of docutils."""

    name = "sphinx"
    title = "Sphinx"
    settings_files = ("conf.py",)

    @property
    def roots(self) -> tuple[str, ...]:
        """Other programs have a `conf.py` too."""
        is_other = self.settings.paths and not re.search(r"(?i)sphinx|myst|recommonmark", self.settings.text)
        return () if is_other else (self.settings.folder,)

    def is_page(self, path: str, text: str) -> bool:
        """A page that only names what autodoc is to document has nothing to translate."""
        rest, stubs = _GENERATED.subn("", text)
        return not stubs or bool(_NO_PROSE.sub("", rest).strip())

    @cached_property
    def knows_ids(self) -> bool:
        text = self.settings.text
        has_slugs = not self.settings.paths or re.search(r"(?m)^myst_heading_anchors *= *[1-9]", text)
        return bool(has_slugs) and "myst_heading_slug_func" not in text

    def heading_ids(self, headings: Sequence[Heading]) -> list[str]:
        return counted_ids(headings, self.slug)

    def slug(self, words: str) -> str:
        return re.sub(r"[^\w\-]", "", words.lower().replace(" ", "-"))

    def other_ids(self, words: str) -> tuple[str, ...]:
        """The id in the built page, which a link to its `.html` needs."""
        letters = normalize("NFKD", words.lower()).encode("ascii", "ignore").decode()
        return (re.sub("^[-0-9]+|-+$", "", re.sub("[^a-z0-9]+", "-", letters)),)

    def is_reference(self, link: str) -> bool:
        """A bare name is looked up among the labels and objects of all pages, and of other projects."""
        return not _FILE.search(link)

    def files_for(self, page: str, link: str, is_html: bool) -> Iterator[str]:
        path = self.settings.folder + link[1:] if link.startswith("/") else joined(page, link)
        return iter((path, f"{path}.md", f"{path}.rst"))

    @staticmethod
    def menu_reader(name: str) -> MenuReader | None:
        return {"rst": _rst_menu, "md": _myst_menu}.get(name.rpartition(".")[2])


def _rst_menu(text: str) -> list[MenuItem]:
    title = _RST_TITLE.search(text)
    return [
        MenuItem(title[1].strip() if title else ""),
        *(_toctree(body) for _, body in _RST_TOCTREE.findall(text)),
    ]


def _myst_menu(text: str) -> list[MenuItem]:
    found = [*_MYST_TOCTREE.findall(text), *_RST_TOCTREE.findall(text)] if "toctree" in text else []
    return [_toctree(body) for _, body in found]


def _toctree(body: str) -> MenuItem:
    options, rest = split_options(body)
    members = [MenuItem(title, name) for title, name in toctree_entries(rest)]
    return MenuItem(options.get("caption", ""), "", members)
