"""Decide which links and paths of a translated block must be rewritten."""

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

        A link that a new answer has copied from the source is always turned. One that the answer has
        changed, and any link of a kept block, is touched only if it has gone wrong.
        """
        changes = {}
        for url, source_url in self._match_links(source, block).items():
            is_new_copy = url == source_url and not is_kept
            if names_language([block], url, self._pair.source_language, surely=True):
                # Its text says that it leads to the source's language, and so it must go on doing.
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
        """Return the source's link for each link of the block: the same one, or one to the same page."""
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
        """Return the link as it is, unless it has gone wrong and the source's own link gives a sound one."""
        if self._is_sound(url) and not (is_kept and self._is_miscounted(url, source_url)):
            return url
        new_url = self.localiser.localise(source_url, is_in_html(block, url))
        return new_url if self._is_sound(new_url) else url

    def _localise_path(self, path: str) -> str:
        """Return what an import or include of the source becomes. A page's is turned as a link is."""
        source, target = self._pair.source, self._pair.target
        file = file_at(self._pages, source, path)
        if file is None or self._pages.page_of(file):
            return self.localiser.localise(path)
        has_own_copy = file_at(self._pages, target, path)
        return path if has_own_copy else rebase_link(path, source, target)

    def _find_destination(self, page: str, url: str) -> LinkTarget | None:
        """Return where a link of a page leads, or will lead once the page that it spells is written."""
        if served := follow(self._future_pages, page, url):
            return served
        spelled = resolve(page, url)
        if spelled and self._pages.page_of(spelled.path):
            return spelled
        return locate(self._pages, page, url) or spelled

    def _identify_page(self, page: str, url: str) -> str | None:
        """Return a name that is the same for every link to any version of one page."""
        destination = self._find_destination(page, url)
        return self._pages.source_of(destination.path) if destination else None

    def _is_sound(self, url: str) -> bool:
        """Return whether a link of the target leads to its own language, and to a heading that is there."""
        pair, twin_of = self._pair, self.localiser.twin_of
        page, fragment = self._find_destination(pair.target, url) or ("", "")
        if page != pair.source and twin_of(page):  # It leads to a source that has a translation.
            return False
        is_served = follow(self._future_pages, pair.target, url)
        if not is_served and dead_address(self._future_pages, pair.target, url):
            return False
        twin = twin_of(self._pages.twin(page, pair.source_language) or "")
        return not (twin and fragment) or twin.ids.has(fragment)

    def _is_miscounted(self, url: str, source_url: str) -> bool:
        """Return whether an id such as `#options_2` now means another heading, as one was added above."""
        if not _COUNTED_FRAGMENT.search(url):
            return False
        return _fragment_of(url) != _fragment_of(self.localiser.localise(source_url))


def _fragment_of(url: str) -> str:
    return unquote(url.partition("#")[2])
