"""What twinpage asks of a site generator, and the answers that hold where none is known: GitHub's."""

import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple
from urllib.parse import urlsplit

from twinpage.generators.script import UNREAD_ENTRIES
from twinpage.generators.settings import GeneratorSettings
from twinpage.markdown.blocks import Heading
from twinpage.markdown.elements.anchors import github_slug, number_repeat

PAGE_ENDINGS = (".md", ".mdx", ".markdown")

Matter = Mapping[str, str]
"""The values of a page's front matter that can move it to another address."""


class MenuItem(NamedTuple):
    """An entry of a menu file. A page or folder has a `name`, and a section has `members`.

    The name is a path from the menu file's folder. A first item with neither gives the file's own title.
    """

    title: str = ""
    name: str = ""
    members: Sequence["MenuItem"] = ()
    weight: float | None = None
    """Where it stands among its neighbours, if its place in the file does not say."""


MenuReader = Callable[[str], list[MenuItem]]
"""Reads the text of a menu file. Raises ValueError for one that is not valid."""


class Generator:
    """One site of a project, as its generator builds it. A subclass says where its generator differs.

    A *path* is a file's, from the project's root. An *address* starts at the site's root, with `/`.
    """

    name: ClassVar[str] = "github"
    """The value of the `generator` key."""
    title: ClassVar[str] = "GitHub"
    settings_files: ClassVar[tuple[str, ...]] = ()
    """From the site's folder. A name that ends in `/` stands for every file in that folder."""
    moving_keys: ClassVar[tuple[str, ...]] = ()
    """The front-matter keys that `addresses_of` reads."""
    lists_every_page: ClassVar[bool] = False
    """Whether each page of the site has a file, so that an address without one is dead."""

    def __init__(self, settings: GeneratorSettings, *, is_guess: bool = False) -> None:
        self.settings = settings
        self.is_guess = is_guess
        """Whether it stands in for a generator that nothing names."""

    # Which pages it builds

    def inputs(self) -> Sequence[str]:
        """Return the path of each file that the answers below depend on."""
        return self.settings.paths

    @property
    def roots(self) -> tuple[str, ...]:
        """The folders that hold its pages. There are none if the settings prove to be another program's."""
        return ()

    @cached_property
    def reach(self) -> str:
        """The folder that `roots` lie in, told without parsing. A site in `website/` may name `../docs`."""
        folder = self.settings.folder
        may_reach_up = folder and "../" in self.settings.text
        return self.settings.resolve_folder("..") if may_reach_up else folder

    def builds(self, path: str) -> bool:
        """Tell whether a file belongs to this site."""
        return bool(self.settings.paths) and path.startswith(self.roots)

    def is_page(self, path: str, text: str) -> bool:
        """Tell whether a file is a page with words of its own, and no partial or stub of an API reference."""
        return True

    @property
    def default_language(self) -> str:
        """The tag of the language that the others fall back to, if the settings state it."""
        return ""

    @property
    def languages(self) -> tuple[str, ...]:
        """The tags of all the languages that are published, if the settings list them plainly."""
        return ()

    # Heading ids

    @property
    def knows_ids(self) -> bool:
        """Whether `heading_ids` is exact. If not, a fragment's case and punctuation are forgiven."""
        return not self.is_guess

    @property
    def reads_explicit_ids(self) -> bool:
        """Whether `{#id}` after a heading sets its id."""
        return True

    def heading_ids(self, headings: Sequence[Heading]) -> list[str]:
        """Return the id of each of a page's headings."""
        return [heading.anchor for heading in headings]

    def slug(self, words: str) -> str:
        """Return the id of the first heading with these words."""
        return github_slug(words)

    def other_ids(self, words: str) -> tuple[str, ...]:
        """Return the further ids that a heading with these words answers to."""
        return ()

    def spellings(self, fragment: str) -> tuple[str, ...]:
        """Return the ids that a link with this fragment reaches."""
        if self.name == Generator.name:  # GitHub forgives capitals in a link, and the others do not.
            return fragment, fragment.lower()
        return (fragment,)

    # Where links lead

    @property
    def knows_addresses(self) -> bool:
        """Whether a link that `files_for` and `addresses_for` lead nowhere is dead."""
        return False

    @property
    def public_folders(self) -> tuple[str, ...]:
        """The folders whose files are served from the site's root as they are."""
        return ()

    @property
    def base(self) -> str:
        """What an author must write before an address, such as `/project`."""
        return ""

    def addresses_of(self, path: str, matter: Matter) -> Sequence[str]:
        """Return where a file under `roots` is served, and then the addresses that redirect to it."""
        return ()

    def is_reference(self, link: str) -> bool:
        """Tell whether a link may name something other than a file or an address, such as a label."""
        return False

    def files_for(self, page: str, link: str, is_html: bool) -> Iterator[str]:
        """Yield the paths that the generator tries for a link, before it leaves the link to the browser."""
        return iter(())

    def addresses_for(self, page: str, address: str, link: str) -> Iterator[str]:
        """Yield the addresses that a link may ask for, from the page that is served at `address`."""
        if not link.startswith("/"):
            yield join_link(address, link)
        elif f"{link}/".startswith(f"{self.base}/"):
            yield link.removeprefix(self.base) or "/"

    def outputs_for(self, address: str) -> Iterator[str]:
        """Yield the addresses of the files that may answer a request, as a static host tries them."""
        yield address
        if not address.endswith("/"):
            yield from (f"{address}.html", f"{address}/")

    def fallback_for(self, address: str) -> str | None:
        """Return the address whose page is shown at this one too, when a translation is missing."""
        return None

    # Menus

    @staticmethod
    def menu_reader(name: str) -> MenuReader | None:
        """Return what reads a file of this name, if it may hold a menu."""
        return None


def number_ids(headings: Sequence[Heading], slug: Callable[[str], str]) -> list[str]:
    """Return the ids of a generator that tells headings with the same words apart by `-1`, `-2` and so on."""
    taken: dict[str, int] = {}
    ids = []
    for heading in headings:
        if heading.is_explicit:
            taken.setdefault(heading.anchor, 0)
            ids.append(heading.anchor)
        else:
            ids.append(number_repeat(slug(heading.words), taken))
    return ids


def join_link(base: str, link: str) -> str:
    """Return where a relative link leads from a path or an address. A final `/` is kept."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(base), link))
    is_folder = posixpath.basename(link) in ("", ".", "..")
    return f"{path.rstrip('/')}/" if is_folder else path


def is_page_file(path: str) -> bool:
    """Tell whether a path ends as generators expect of Markdown, which is in lower case."""
    return path.endswith(PAGE_ENDINGS)


def page_address(name: str, ending: str, indexes: Sequence[str] = ("index",)) -> str:
    """Return a page's address: with the ending `.html`, `a/b.md` is `/a/b.html` and `a/index.md` is `/a/`."""
    without_extension, _, _ = f"/{name}".rpartition(".")
    folder, _, stem = without_extension.rpartition("/")
    return f"{folder}/" if stem in indexes else f"{folder}/{stem}{ending}"


def is_underscored(name: str) -> bool:
    """Tell whether a file, or a folder above it, starts with `_`."""
    return "/_" in f"/{name}"


def base_path_of(url: str) -> str:
    """Return the path of a site's public address: `/project` for `https://example.org/project/`."""
    try:
        path = urlsplit(url).path
    except ValueError:
        return ""
    return f"/{path.removeprefix('/')}".rstrip("/")


def list_locale_tags(locales: Mapping[str, str]) -> tuple[str, ...]:
    """Return the languages of a VitePress or Starlight site, or none if its settings hide some.

    `locales` has the `lang` of each language's folder. The folder's name is its tag, except for "root".
    """
    if UNREAD_ENTRIES in locales or locales.get("root") == "":
        return ()
    tags = []
    for folder, tag in locales.items():
        tags.append(tag if folder == "root" else folder)
    return tuple(tags)
