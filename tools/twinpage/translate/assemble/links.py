"""Decide which links and paths of a translated block must be rewritten.

`Localiser` knows what a link of the source becomes. This module decides whether to use that, since a link
that someone has chosen should stay. Say that `zh/a.md` links to `b.md#安装`, and `en/b.md` has the headings
Install and Usage:

    in en/a.md     becomes         because
    b.md#安装      b.md#install    it is a copy of the source's link
    b.md#usage     b.md#usage      it differs from the source's, but it works
    b.md#gone      b.md#install    it is broken, and the source's link gives one that works

A link to a page that the source does not link to is left alone.
"""

from collections.abc import Sequence
from urllib.parse import unquote

from twinpage.links.addresses import names_language
from twinpage.links.paths import file_at, keep_leading_dot, paths_in
from twinpage.links.relative import LinkTarget, rebase_link, resolve
from twinpage.links.resolver import locate
from twinpage.links.routes import dead_address, follow, is_in_html
from twinpage.markdown.blocks import Block
from twinpage.runtime.regex import lazy_regex
from twinpage.translate.assemble.localising import Localiser

_COUNTED_FRAGMENT = lazy_regex(r"#.*[-_][0-9]+$")
"""The id of a heading that a page has several times, such as `#options_2`."""


class Relinker:
    """Finds the links of one translation that do not yet lead to its own language's pages and headings."""

    def __init__(self, localiser: Localiser) -> None:
        self.localiser = localiser
        self._pair = localiser.pair
        self._pages = localiser.pages
        self._future_pages = localiser.future_pages

    def find_link_changes(self, source: Sequence[Block], block: Block, is_kept: bool) -> dict[str, str]:
        """Return the new address for each link of a block that needs one. `source` is what it translates.

        `is_kept` says that the block was in the target already, and is not a new translation. A link that a
        new one has copied from the source is always localised. Any other is touched only if it is broken.
        """
        changes = {}
        for url, source_url in self._match_links(source, block).items():
            is_new_copy = url == source_url and not is_kept
            if names_language([block], url, self._pair.source_language, surely=True):
                # A link such as "Chinese version" is meant to lead to the source's language.
                new_url = rebase_link(url, self._pair.source, self._pair.target) if is_new_copy else url
            elif is_new_copy:
                new_url = self.localiser.localise(source_url, is_in_html(block, url))
            else:
                new_url = self._mend_link(block, url, source_url, is_kept)
            if new_url != url:
                changes[url] = new_url
        return changes

    def find_path_changes(self, source: Sequence[Block], block: Block) -> dict[str, str]:
        """Return the new path for each of the source's imports and includes that must change in the block."""
        linked = {link.url.partition("#")[0] for link in block.links}
        changes = {}
        for path in paths_in(block):
            if path not in linked and any(path in paths_in(source_block) for source_block in source):
                new_path = keep_leading_dot(self._localise_path(path), path)
                if new_path != path:
                    changes[path] = new_path
        return changes

    def _match_links(self, source: Sequence[Block], block: Block) -> dict[str, str]:
        """Map each link of the block to the source's link that it stands for, if there is one.

        That is the same link, or else the first that is left of those to the same page, in any language.
        """
        urls = dict.fromkeys(link.url for link in block.links)
        source_urls: dict[str, None] = {}
        for source_block in source:
            source_urls |= dict.fromkeys(link.url for link in source_block.links)
        unmatched_by_page: dict[str, list[str]] = {}
        for url in source_urls:
            if url not in urls and (page := self._identify_page(self._pair.source, url)):
                unmatched_by_page.setdefault(page, []).append(url)

        matches = {}
        for url in urls:
            if url in source_urls:
                matches[url] = url
                continue
            page = self._identify_page(self._pair.target, url)
            if page and unmatched_by_page.get(page):
                matches[url] = unmatched_by_page[page].pop(0)
        return matches

    def _mend_link(self, block: Block, url: str, source_url: str, is_kept: bool) -> str:
        """Return the source's link, localised, if `url` is broken and that one is not. Else return `url`."""
        is_broken = not self._is_sound(url) or (is_kept and self._is_miscounted(url, source_url))
        if not is_broken:
            return url
        new_url = self.localiser.localise(source_url, is_in_html(block, url))
        return new_url if self._is_sound(new_url) else url

    def _localise_path(self, path: str) -> str:
        """Return what an import or include of the source becomes. A page's path is localised like a link."""
        source, target = self._pair.source, self._pair.target
        file = file_at(self._pages, source, path)
        if file is None or self._pages.page_of(file):
            return self.localiser.localise(path)
        has_own_copy = file_at(self._pages, target, path)
        return path if has_own_copy else rebase_link(path, source, target)

    def _find_destination(self, page: str, url: str) -> LinkTarget | None:
        """Return where a link of a page leads, or will lead once this run's pages are written.

        It is read as an address on the site, then as the path of a page, and then as that of any file.
        """
        if on_site := follow(self._future_pages, page, url):
            return on_site
        as_path = resolve(page, url)
        if as_path and self._pages.page_of(as_path.path):
            return as_path
        return locate(self._pages, page, url) or as_path

    def _identify_page(self, page: str, url: str) -> str | None:
        """Return a name that is the same for every link to any version of one page."""
        destination = self._find_destination(page, url)
        return self._pages.source_of(destination.path) if destination else None

    def _is_sound(self, url: str) -> bool:
        """Return whether a link of the target leads to its own language, and to a heading that is there."""
        pair = self._pair
        page, fragment = self._find_destination(pair.target, url) or ("", "")
        bypasses_translation = page != pair.source and self.localiser.twin_of(page)
        if bypasses_translation:
            return False
        is_on_site = follow(self._future_pages, pair.target, url)
        if not is_on_site and dead_address(self._future_pages, pair.target, url):
            return False
        # A translation is looked up by its source, so go from the page to that and back.
        source_page = self._pages.twin(page, pair.source_language)
        translation = self.localiser.twin_of(source_page or "")
        if translation and fragment:
            return translation.ids.has(fragment)
        return True

    def _is_miscounted(self, url: str, source_url: str) -> bool:
        """Return whether an id such as `#options_2` now means another heading, as one was added above."""
        if not _COUNTED_FRAGMENT.search(url):
            return False
        return _fragment_of(url) != _fragment_of(self.localiser.localise(source_url))


def _fragment_of(url: str) -> str:
    return unquote(url.partition("#")[2])
