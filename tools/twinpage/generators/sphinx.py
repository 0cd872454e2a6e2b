"""Sphinx, with MyST for its Markdown."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from unicodedata import normalize

from twinpage.generators.profile import Generator, MenuItem, MenuReader, join_link, number_ids
from twinpage.markdown.blocks import Heading
from twinpage.markdown.extensions.directives import split_options, toctree_entries
from twinpage.runtime.regex import lazy_regex

_RST_TOCTREE = lazy_regex(
    r"""(?xm)
    ^ ([ ]*) \.\.[ ]toctree:: .* \n
    ( (?: \1 [ \t]+ .* (?:\n|\Z) | \n )* )    # the lines that are indented further, or empty
    """
)
_RST_TITLE = lazy_regex(
    r"""(?xm)
    ^ (?!\.\.[ ]) (?P<title> .*\w.* ) \n
    ([=\-~\#*^+]) \2+ [ ]* $                  # its underline: =====
    """
)
_MYST_TOCTREE = lazy_regex(r"(?ms)^(`{3,}|:{3,})\{toctree\}[^\n]*\n(.*?)^\1")
_AUTODOC_DIRECTIVE = lazy_regex(
    r"""(?xms)
    ^ (`{3,}|:{3,}) \{
    (?: eval-rst\} \s* \.\.[ ]+ )?            # ```{eval-rst}, and below it .. automodule::
    (?: auto | currentmodule ) .*? ^\1        # ```{autoclass}, up to the closing fence
    """
)
_NO_PROSE = lazy_regex(
    r"""(?xms)
      \A --- \n .*? \n --- \n                 # front matter
    | <!-- .*? -->
    | ^ \#+ [ ] [^\n]*                        # a heading
    | ^ \( \S+ \) =                           # (label)=
    """
)
_SIGN_OF_A_FILE = lazy_regex(r"[/#]|\.(?:md|rst|ipynb|html|png|jpe?g|gif|svg|pdf|py|txt)$")


class Sphinx(Generator):
    """A Sphinx project. A link names a heading by MyST's slug, which Sphinx turns into an id of docutils."""

    name = "sphinx"
    title = "Sphinx"
    settings_files = ("conf.py",)

    @property
    def roots(self) -> tuple[str, ...]:
        """The folder of `conf.py`, unless that file proves to be another program's."""
        is_other_program = self.settings.paths and not re.search(
            r"(?i)sphinx|myst|recommonmark", self.settings.text
        )
        return () if is_other_program else (self.settings.folder,)

    def is_page(self, path: str, text: str) -> bool:
        """Leave out a page that only names what autodoc is to document. It has nothing to translate."""
        rest, stub_count = _AUTODOC_DIRECTIVE.subn("", text)
        return not stub_count or bool(_NO_PROSE.sub("", rest).strip())

    @cached_property
    def knows_ids(self) -> bool:
        text = self.settings.text
        has_slugs = not self.settings.paths or re.search(r"(?m)^myst_heading_anchors *= *[1-9]", text)
        return bool(has_slugs) and "myst_heading_slug_func" not in text

    def heading_ids(self, headings: Sequence[Heading]) -> list[str]:
        """Return MyST's slugs, with `-1`, `-2` and so on for a repeated heading."""
        return number_ids(headings, self.slug)

    def slug(self, words: str) -> str:
        """Keep the letters, digits and underscores, and put a hyphen for each space."""
        return re.sub(r"[^\w\-]", "", words.lower().replace(" ", "-"))

    def other_ids(self, words: str) -> tuple[str, ...]:
        """Return the id that docutils makes, which a link to the built `.html` page needs."""
        ascii_words = normalize("NFKD", words.lower()).encode("ascii", "ignore").decode()
        hyphenated = re.sub("[^a-z0-9]+", "-", ascii_words)
        return (hyphenated.lstrip("-0123456789").rstrip("-"),)

    def is_reference(self, link: str) -> bool:
        """Take a bare name for a label or an object, which may be on any page or in another project."""
        return not _SIGN_OF_A_FILE.search(link)

    def files_for(self, page: str, link: str, is_html: bool) -> Iterator[str]:
        """Yield the path as it is and with a page's endings. A leading `/` means the folder of `conf.py`."""
        path = self.settings.folder + link[1:] if link.startswith("/") else join_link(page, link)
        return iter((path, f"{path}.md", f"{path}.rst"))

    @staticmethod
    def menu_reader(name: str) -> MenuReader | None:
        """Return the reader of toctrees, which any page may have."""
        return {"rst": _read_rst_menu, "md": _read_myst_menu}.get(name.rpartition(".")[2])


def _read_rst_menu(text: str) -> list[MenuItem]:
    match = _RST_TITLE.search(text)
    title = match["title"].strip() if match else ""
    toctrees = [_read_toctree(body) for _, body in _RST_TOCTREE.findall(text)]
    return [MenuItem(title), *toctrees]


def _read_myst_menu(text: str) -> list[MenuItem]:
    if "toctree" not in text:
        return []
    toctrees = [*_MYST_TOCTREE.findall(text), *_RST_TOCTREE.findall(text)]
    return [_read_toctree(body) for _, body in toctrees]


def _read_toctree(body: str) -> MenuItem:
    options, rest = split_options(body)
    members = [MenuItem(title, name) for title, name in toctree_entries(rest)]
    return MenuItem(options.get("caption", ""), members=members)
