"""Keep a translation's addresses leading to the same places when it, or what they lead to, moves."""

import posixpath
from collections.abc import Mapping
from typing import NamedTuple

from twinpage.links.paths import file_at, keep_leading_dot, paths_in, replace_paths
from twinpage.links.relative import point_link, rebase_link, resolve
from twinpage.markdown.blocks import Block, Document
from twinpage.markdown.parse.parser import parse_text
from twinpage.markdown.write.addresses import replace_urls
from twinpage.markdown.write.definitions import read_definitions
from twinpage.markdown.write.splicing import splice
from twinpage.messages.errors import Unreadable
from twinpage.project.pages import PageIndex
from twinpage.sync.record import Record


class RelocatedPage(NamedTuple):
    """A page whose addresses have been mended."""

    page: Document
    fingerprints: Mapping[str, str]
    """The new fingerprint of each block, by its old one."""

    def rewrite_record(self, record: Record) -> Record:
        """Return the record that says of the new page what `record` said of the old one."""
        entries = []
        for entry in record:
            ahead = None if entry.ahead is None else self._renew(entry.ahead)
            entries.append(entry._replace(target=self._renew(entry.target), ahead=ahead))
        return tuple(entries)

    def _renew(self, old_fingerprints: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(self.fingerprints.get(old, old) for old in old_fingerprints)


class Relocation(NamedTuple):
    """Mends the addresses in a text that moves, or that links to files that move."""

    pages: PageIndex
    """The pages as they are before anything moves."""
    old_path: str
    """Where the text stood."""
    new_path: str
    """Where it will stand."""
    moves: Mapping[str, str]
    """The new path of each file that moves."""
    unchanged: frozenset[str] = frozenset()
    """Addresses to leave as they are."""

    def rewrite_page(self, page: Document) -> RelocatedPage:
        """Mend a page's addresses. It stays the same object if none changes, or if that would break it."""
        text = self._rewrite_definitions(self._rewrite_blocks(page))
        try:
            new_page = page if text == page.text else parse_text(text, self.new_path)
        except Unreadable:
            new_page = page
        if len(new_page.blocks) != len(page.blocks):
            new_page = page
        old_and_new = zip(page.blocks, new_page.blocks, strict=True)
        return RelocatedPage(new_page, {old.fingerprint: new.fingerprint for old, new in old_and_new})

    def rewrite_block(self, block: Block, written: str) -> str:
        """Return the text of a block with its addresses mended."""
        urls = {link.url: self._rewrite_address(link.url) for link in block.links}
        paths = {}
        for path in paths_in(block):
            if path not in urls:
                paths[path] = keep_leading_dot(self._rewrite_address(path), path)
        changed_urls = {old: new for old, new in urls.items() if new != old}
        return replace_urls(replace_paths(written, paths), changed_urls)

    def _rewrite_blocks(self, page: Document) -> str:
        data = page.text.encode()
        edits = []
        for block in page.with_notices():
            if block.links or paths_in(block):
                written = data[block.start : block.end].decode()
                edits.append((block.start, block.end, self.rewrite_block(block, written)))
        return splice(page.text, edits)

    def _rewrite_definitions(self, text: str) -> str:
        edits = []
        for definition in read_definitions(text).values():
            line = replace_urls(definition.line, {definition.url: self._rewrite_address(definition.url)})
            edits.append((definition.start, definition.end, line))
        return splice(text, edits)

    def _rewrite_address(self, url: str) -> str:
        """Return what leads from the new path to where `url` led, or to where that has moved."""
        address = url.partition("#")[0]
        file = file_at(self.pages, self.old_path, address) if address else None
        if file is None or address in self.unchanged:
            return url
        place = resolve(self.old_path, url)
        if file not in self.moves:
            return rebase_link(url, self.old_path, self.new_path) if place else url
        new_file = self.moves[file]
        if place is None:
            return _rewrite_rooted_address(url, file, new_file)

        # An address may leave off `.md` or `/index.md`, or have `.html` in its place. The new one does too.
        stem = place.path.removesuffix(".html")
        file_ending = file.removeprefix(stem)
        written_ending = place.path.removeprefix(stem)
        if new_file.endswith(file_ending):
            new_file = new_file.removesuffix(file_ending) + written_ending
        return point_link(url, self.new_path, new_file)


def list_addresses(page: Document) -> set[str]:
    """Return the addresses and paths of a page, without their fragments."""
    addresses: set[str] = set()
    for block in page.with_notices():
        addresses.update(link.url.partition("#")[0] for link in block.links)
        addresses.update(paths_in(block))
    return addresses


def _rewrite_rooted_address(url: str, old_file: str, new_file: str) -> str:
    """Replace, in an address from the site's root, the part in which the two paths differ.

    If `docs/zh/a.md` moves to `docs/zh/guide/b.md`, then `/zh/a#top` becomes `/zh/guide/b#top`.
    """
    shared = len(posixpath.commonpath([old_file, new_file]))
    old_part = old_file[shared:].rpartition(".")[0]
    new_part = new_file[shared:].rpartition(".")[0]
    if old_part.endswith("/index") and new_part.endswith("/index"):
        old_part = old_part.removesuffix("index")
        new_part = new_part.removesuffix("index")
    head, match, _ = url.partition("#")[0].rpartition(old_part)
    if not match:
        return url
    return head + new_part + url.removeprefix(head + old_part)
