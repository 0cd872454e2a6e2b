"""Work out what a link of the source becomes in its translation.

A link to a paired page leads to that page's twin, and its fragment to the translated heading. The address is
first worked out from the paths of the files. Where the site's generator is known to serve the link, the first
spelling that it is seen to lead to the right file is taken instead.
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
        """Return what a link of the source becomes in the target."""
        address, hash_sign, fragment = url.partition("#")
        served = follow(self.pages, self.pair.source, address, is_html)
        destination = served or locate(self.pages, self.pair.source, address)
        file = destination.path if destination else None
        twin = self.twin_of(file) if file else None
        if twin and (heading_id := twin.translate_fragment(unquote(fragment))):
            fragment = heading_id

        new_address = self._localise_by_path(address, file, twin)
        if served:
            new_address = self._localise_on_site(address, new_address, served.path, twin, is_html)
        return new_address + hash_sign + fragment

    def _localise_on_site(
        self, address: str, by_path: str, file: str, twin: Twin | None, is_html: bool
    ) -> str:
        """Return the first spelling that the generator leads to the right file, or else `by_path`."""
        target = self.pair.target
        wanted = twin.path if twin else file
        # An address that works with no help from the generator stays one, as a theme may withdraw that help.
        needs_no_help = (
            is_rooted(address)
            and self.pages.generator_of(target).knows_addresses
            and follow(self.pages, self.pair.source, address, True) is not None
        )
        for spelling in [address, by_path, *suggest_links(self.future_pages, target, address, file, wanted)]:
            destination = follow(self.future_pages, target, spelling, is_html or needs_no_help)
            may_be_own_image = spelling == address and not is_markdown(file)
            if destination and (destination.path == wanted or may_be_own_image):
                return spelling
        return by_path

    def _localise_by_path(self, address: str, file: str | None, twin: Twin | None) -> str:
        """Return the address for the target. `file` is what it leads to from the source, if that is known."""
        if not address:
            return ""
        source, target = self.pair.source, self.pair.target
        spelled = resolve(source, address)
        if spelled is None:
            return _localise_rooted(address, file, twin.path, self.pair) if file and twin else address

        if file is None:  # Nothing is known of it: a site may build it, beside each language's pages.
            is_equally_deep = source.count("/") == target.count("/")
            return address if is_equally_deep else rebase_link(address, source, target)

        located = locate(self.pages, target, address)
        file_from_target = located.path if located else None
        if twin is None:
            has_own_copy = file_from_target and not self.pages.page_of(file)  # as an image may have
            if file_from_target == file or has_own_copy:
                return address
            return rebase_link(address, source, target)

        if spelled.path == file:  # The address spells out the file's whole name.
            spelled_from_target = resolve(target, address)
            leads_to_twin = spelled_from_target is not None and spelled_from_target.path == twin.path
        else:
            is_placed_alike = relative_path(file, source) == relative_path(twin.path, target)
            leads_to_twin = file_from_target == twin.path or is_placed_alike
        return address if leads_to_twin else point_link(address, target, twin.path)


def _localise_rooted(address: str, page: str, twin_path: str, pair: Pair) -> str:
    """Return an address from the site's root, which names its language in a folder if at all.

    `/zh/guide` becomes `/en/guide`, or `/guide` if English has no folder; `/guide` becomes `/zh/guide`.
    """
    source_folder = _find_language_folder(page, pair.source_language)
    target_folder = _find_language_folder(twin_path, pair.target_language)
    if source_folder:
        return address.replace(f"/{source_folder}/", f"/{target_folder}/" if target_folder else "/", 1)
    if not target_folder:
        return address

    above, _, below = f"/{twin_path}".partition(f"/{target_folder}/")
    if f"{above}/{below}" != f"/{page}":
        return address
    # The site's root is some folder above the page, and the language's folder must be at or below it.
    stem = address.partition("?")[0].removesuffix(".html").rstrip("/")
    prefixes = [above[position:] for position, character in enumerate(f"{above}/") if character == "/"]
    for prefix in prefixes:
        if f"{address}/".startswith(f"{prefix}/") and f"{prefix}/{below}".startswith(stem):
            return f"{prefix}/{target_folder}{address.removeprefix(prefix)}"
    return address


def _find_language_folder(path: str, language: Language) -> str:
    return next((part for part in path.split("/") if language_of(part, [language])), "")
