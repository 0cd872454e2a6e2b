"""Where a source's links must lead from its translation."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from twinpage.generators.ids import PageIds
from twinpage.language import language_of
from twinpage.links.addresses import names_language
from twinpage.links.anchors import Aligned, translated_anchors
from twinpage.links.paths import file_at, keep_leading_dot, paths_in
from twinpage.links.relative import LinkTarget, is_rooted, point_link, rebase_link, relative_path, resolve
from twinpage.links.resolver import locate
from twinpage.links.routes import dead_address, follow, is_in_html, suggest_links
from twinpage.markdown.blocks import Block, Document
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.project.patterns import is_markdown


@dataclass(frozen=True)
class Twin:
    """A translated page, as it is or as it is about to be."""

    path: str
    headings: Mapping[str, str]
    """From the anchor of each source heading to that of its translation."""
    source_ids: PageIds
    ids: PageIds

    @classmethod
    def of(
        cls, pages: PageIndex, pair: Pair, source: Document, target: Document, groups: Iterable[Aligned]
    ) -> "Twin":
        source_ids = PageIds(pages.generator_of(pair.source), source.outline)
        ids = PageIds(pages.generator_of(pair.target), target.outline)
        return cls(pair.target, translated_anchors(groups), source_ids, ids)

    def heading_for(self, fragment: str) -> str | None:
        """The id that a fragment of the source has here, if that is another."""
        anchor = self.source_ids.anchor_for(fragment) if fragment else None
        if anchor is None or anchor not in self.headings:
            return None
        own = self.ids.by_anchor.get(self.headings[anchor])
        is_shared = own == self.source_ids.by_anchor[anchor] and self.ids.has(fragment)
        return None if is_shared else own


@dataclass(frozen=True)
class Relinker:
    """Points the links of one translation at the pages and headings of its own language."""

    pair: Pair
    pages: PageIndex
    coming: PageIndex
    """The same, once this run's pages are written."""
    twin_of: Callable[[str], Twin | None]
    """The translation of a page of the source's language, if there is one."""

    def localised(self, url: str, is_html: bool = False) -> str:
        """What a link of the source becomes in the target."""
        address, sign, fragment = url.partition("#")
        reached = follow(self.pages, self.pair.source, address, is_html)
        found = reached or locate(self.pages, self.pair.source, address)
        page = found.path if found else None
        twin = self.twin_of(page) if page else None
        if twin and (heading := twin.heading_for(unquote(fragment))):
            fragment = heading
        by_path = self._address(address, page, twin)
        on_site = reached and self._on_site(address, by_path, reached.path, twin, is_html)
        return (on_site or by_path) + sign + fragment

    def changes(self, source: Sequence[Block], block: Block, kept: bool = False) -> dict[str, str]:
        """The links of a translation that must be rewritten. Of a `kept` one, only those gone wrong."""
        theirs = dict.fromkeys(link.url for link in block.links)
        ours = dict.fromkeys(link.url for each in source for link in each.links)
        spare: dict[str | None, list[str]] = {}
        for url in reversed([url for url in ours if url not in theirs]):
            spare.setdefault(self._identity(self.pair.source, url), []).append(url)
        changes = {}
        for url in theirs:
            identity = None if url in ours else self._identity(self.pair.target, url)
            origin = (
                url if url in ours else spare[identity].pop() if identity and spare.get(identity) else None
            )
            if origin is None:
                continue
            if names_language([block], url, self.pair.source_language, surely=True):
                wanted = (
                    rebase_link(url, self.pair.source, self.pair.target) if url in ours and not kept else url
                )
            elif (
                (kept or url not in ours)
                and self._is_sound(url)
                and not (kept and self._is_miscounted(url, origin))
            ):
                wanted = url
            else:
                wanted = self.localised(origin, is_in_html(block, url))
                if (kept or url not in ours) and not self._is_sound(wanted):
                    continue  # the source's own link is no better
            if wanted != url:
                changes[url] = wanted
        return changes

    def path_changes(self, source: Sequence[Block], block: Block) -> dict[str, str]:
        """The imports and includes that a translation has from its source, and that must be rewritten."""
        linked = {link.url.partition("#")[0] for link in block.links}
        changes = {}
        for path in paths_in(block):
            if path not in linked and any(path in paths_in(each) for each in source):
                changes[path] = keep_leading_dot(self._path(path), path)
        return {path: wanted for path, wanted in changes.items() if wanted != path}

    def _path(self, path: str) -> str:
        source, target = self.pair.source, self.pair.target
        file = file_at(self.pages, source, path)
        if file is None or self.pages.page_of(file):
            return self.localised(path)
        return path if file_at(self.pages, target, path) else rebase_link(path, source, target)

    def _on_site(self, address: str, by_path: str, file: str, twin: Twin | None, is_html: bool) -> str | None:
        """The first spelling that the generator is seen to lead from the target to the right file."""
        target, wanted = self.pair.target, twin.path if twin else file
        spellings = [address, by_path, *suggest_links(self.coming, target, address, file, wanted)]
        # An address that works with no help from the generator stays one, as a theme may withdraw that help.
        is_plain = is_rooted(address) and self.pages.generator_of(target).knows_addresses
        is_plain = is_plain and follow(self.pages, self.pair.source, address, True) is not None
        for each in spellings:
            found = follow(self.coming, target, each, is_html or is_plain)
            if found and (found.path == wanted or (each == address and not is_markdown(file))):
                return each  # an image may have a copy of its own
        return None

    def _address(self, address: str, page: str | None, twin: Twin | None) -> str:
        source, target = self.pair.source, self.pair.target
        if not address or (place := resolve(source, address)) is None:
            return self._rooted(address, page, twin) if address else ""
        there, _ = locate(self.pages, target, address) or (None, "")
        if page is None:  # nothing is known of it: a site may build it, beside each language's pages
            return address if source.count("/") == target.count("/") else rebase_link(address, source, target)
        if twin is None:  # an image may have a copy of its own beside the target
            same_file = there == page or (there and not self.pages.page_of(page))
            return address if same_file else rebase_link(address, source, target)
        if place.path == page:
            here = resolve(target, address)
            return address if here and here.path == twin.path else point_link(address, target, twin.path)
        if there == twin.path or relative_path(page, source) == relative_path(twin.path, target):
            return address
        return point_link(address, target, twin.path)

    def _rooted(self, address: str, page: str | None, twin: Twin | None) -> str:
        """A link from the site's root names its language in a folder, if at all."""
        if not (page and twin):
            return address
        ours, theirs = (
            next((part for part in path.split("/") if language_of(part, [language])), "")
            for path, language in zip((page, twin.path), self.pair.languages, strict=True)
        )
        if ours and f"/{ours}/" in address:
            return address.replace(f"/{ours}/", f"/{theirs}/" if theirs else "/", 1)
        above, _, below = f"/{twin.path}".partition(f"/{theirs}/")
        if ours or not theirs or f"{above}/{below}" != f"/{page}":
            return address
        # The link starts at some folder above the page. The language's folder must be at or below that one.
        for start in (above[end:] for end, char in enumerate(f"{above}/") if char == "/"):
            if f"{address}/".startswith(f"{start}/") and f"{start}/{below}".startswith(_stem(address)):
                return f"{start}/{theirs}{address.removeprefix(start)}"
        return address

    def _target(self, base: str, url: str) -> LinkTarget | None:
        """Where a link leads, or will once the page that it spells is written."""
        if reached := follow(self.coming, base, url):
            return reached
        place = resolve(base, url)
        return place if place and self.pages.page_of(place.path) else locate(self.pages, base, url) or place

    def _identity(self, base: str, url: str) -> str | None:
        """The same for every link to any version of a page."""
        place = self._target(base, url)
        return self.pages.source_of(place.path) if place else None

    def _is_sound(self, url: str) -> bool:
        """Whether a link of the target needs no mending: it is in its language, and its heading is there."""
        page, fragment = self._target(self.pair.target, url) or ("", "")
        if page != self.pair.source and self.twin_of(page):
            return False
        if not follow(self.coming, self.pair.target, url) and dead_address(
            self.coming, self.pair.target, url
        ):
            return False
        twin = self.twin_of(self.pages.twin(page, self.pair.source_language) or "")
        return not (twin and fragment) or twin.ids.has(fragment)

    def _is_miscounted(self, url: str, origin: str) -> bool:
        """Whether a counted id, such as `_2`, has passed to another heading since one was added above it."""
        if not re.search(r"#.*[-_][0-9]+$", url):
            return False
        return unquote(url.partition("#")[2]) != unquote(self.localised(origin).partition("#")[2])


def _stem(address: str) -> str:
    return address.partition("?")[0].removesuffix(".html").rstrip("/")
