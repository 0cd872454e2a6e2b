"""Work out what a link of the source becomes in its translation.

A link to a page leads to that page's translation, its *twin*, and a fragment to the translated heading. A
link to any other file leads to the same file, or to the copy that the target's language has of it:

    in zh/a.md           in en/a.md
    b.md#安装            b.md#install
    /zh/b                /en/b
    images/flow.png      ../zh/images/flow.png, unless there is an en/images/flow.png

The new address is first derived from the paths of the files. If the site's generator is known, a few
addresses are then tried on it, and the first that leads to the right file is taken.
"""

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from twinpage.language import Language, language_of
from twinpage.links.relative import is_rooted, point_link, rebase_link, relative_path, resolve
from twinpage.links.resolver import locate
from twinpage.links.routes import follow, suggest_links
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.project.patterns import is_markdown
from twinpage.translate.assemble.twins import Twin


class Localiser(NamedTuple):
    """Points the links of one source at the pages and headings of its target's language."""

    pair: Pair
    pages: PageIndex
    future_pages: PageIndex
    """The same, once this run's pages are written."""
    twin_of: Callable[[str], Twin | None]
    """Gives the translation of a page of the source's language, if there is one."""

    def localise(self, url: str, is_html: bool = False) -> str:
        """Return what a link of the source becomes in the target. `is_html` says that it stands in a tag."""
        address, hash_sign, fragment = url.partition("#")
        served = follow(self.pages, self.pair.source, address, is_html)
        destination = served or locate(self.pages, self.pair.source, address)
        file = destination.path if destination else None
        twin = self.twin_of(file) if file else None
        if twin and (heading_id := twin.translate_fragment(unquote(fragment))):
            fragment = heading_id

        new_address = self._derive_from_paths(address, file, twin)
        if served:
            new_address = self._try_on_site(address, new_address, served.path, twin, is_html)
        return new_address + hash_sign + fragment

    def _derive_from_paths(self, address: str, file: str | None, twin: Twin | None) -> str:
        """Return the address for the target. `file` is what it leads to from the source, if that is known."""
        if not address:  # The link is only a fragment.
            return ""
        source, target = self.pair.source, self.pair.target
        is_relative = resolve(source, address) is not None
        if not is_relative:
            return _change_language_folder(address, file, twin.path, self.pair) if file and twin else address
        if file is None:  # The site may build such a file beside each language's pages.
            is_equally_deep = source.count("/") == target.count("/")
            return address if is_equally_deep else rebase_link(address, source, target)
        if twin is None:
            return address if self._reaches_file(address, file) else rebase_link(address, source, target)
        if self._reaches_twin(address, file, twin):
            return address
        return point_link(address, target, twin.path)

    def _reaches_file(self, address: str, file: str) -> bool:
        """Return whether a relative address leads from the target too to the file, or to a copy of it."""
        reached = locate(self.pages, self.pair.target, address)
        if reached is None:
            return False
        may_have_copy = not self.pages.page_of(file)  # An image may, and a page has a twin instead.
        return reached.path == file or may_have_copy

    def _reaches_twin(self, address: str, page: str, twin: Twin) -> bool:
        """Return whether a relative address of a page leads from the target to its twin, once that exists."""
        source, target = self.pair.source, self.pair.target
        from_source = resolve(source, address)
        if from_source and from_source.path == page:  # It names the file exactly, as `b.md` does.
            from_target = resolve(target, address)
            return from_target is not None and from_target.path == twin.path

        # It is a short form, such as `b` or `b/`.
        reached = locate(self.pages, target, address)
        if reached and reached.path == twin.path:
            return True
        return relative_path(page, source) == relative_path(twin.path, target)

    def _try_on_site(self, address: str, derived: str, file: str, twin: Twin | None, is_html: bool) -> str:
        """Return the first address that the generator leads to the right file, or else `derived`.

        The source's own address is tried first, then `derived`, and then those from `suggest_links`.
        """
        target = self.pair.target
        wanted = twin.path if twin else file
        as_html = self._works_unaided(address) or is_html
        suggestions = suggest_links(self.future_pages, target, address, file, wanted)
        for candidate in [address, derived, *suggestions]:
            destination = follow(self.future_pages, target, candidate, is_html=as_html)
            may_be_own_image = candidate == address and not is_markdown(file)
            if destination and (destination.path == wanted or may_be_own_image):
                return candidate
        return derived

    def _works_unaided(self, address: str) -> bool:
        """Return whether an address from the root works even in HTML, where no generator rewrites it.

        Its translation must do so too, since a theme may switch that rewriting off.
        """
        if not (is_rooted(address) and self.pages.generator_of(self.pair.target).knows_addresses):
            return False
        return follow(self.pages, self.pair.source, address, is_html=True) is not None


def _change_language_folder(address: str, page: str, twin_path: str, pair: Pair) -> str:
    """Turn an address of `page` that starts at the site's root into one of its twin.

    `/zh/guide` becomes `/en/guide`, or `/guide` if English has no folder; `/guide` becomes `/zh/guide`.
    """
    source_folder = _find_language_folder(page, pair.source_language)
    target_folder = _find_language_folder(twin_path, pair.target_language)
    if source_folder:
        return address.replace(f"/{source_folder}/", f"/{target_folder}/" if target_folder else "/", 1)
    if target_folder:
        return _insert_language_folder(address, page, twin_path, target_folder)
    return address


def _insert_language_folder(address: str, page: str, twin_path: str, folder: str) -> str:
    """Put the language's folder into an address, at the place where the twin's path has it.

    With `site/docs/a.md` and `site/docs/zh/a.md`, `/docs/a` becomes `/docs/zh/a`, and `/a` becomes `/zh/a`.
    """
    above, _, below = f"/{twin_path}".partition(f"/{folder}/")
    if f"{above}/{below}" != f"/{page}":  # The two paths differ in more than that folder.
        return address

    # The site's root is not known, so each is tried: the address may start with `/site/docs`, `/docs` or "".
    names_above = above.split("/")[1:]
    stem = address.partition("?")[0].removesuffix(".html").rstrip("/")
    for depth in range(len(names_above) + 1):
        prefix = "".join(f"/{name}" for name in names_above[depth:])
        names_the_page = f"{prefix}/{below}".startswith(stem)
        if names_the_page and f"{address}/".startswith(f"{prefix}/"):
            return f"{prefix}/{folder}{address.removeprefix(prefix)}"
    return address


def _find_language_folder(path: str, language: Language) -> str:
    return next((part for part in path.split("/") if language_of(part, [language])), "")
