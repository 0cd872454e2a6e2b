"""Keep a translation's addresses leading to the same places when it, or what they lead to, moves."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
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


class Relocated(NamedTuple):
    page: Document
    fingerprints: Mapping[str, str]
    """The new fingerprint of each block, by its old one."""

    def record(self, old: Record) -> Record:
        """Return the record that says of the new page what `old` said of the old one."""
        entries = []
        for entry in old:
            ahead = entry.ahead and self._renamed(entry.ahead)
            entries.append(entry._replace(target=self._renamed(entry.target), ahead=ahead))
        return tuple(entries)

    def _renamed(self, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(self.fingerprints.get(name, name) for name in names)


def addresses_in(page: Document) -> set[str]:
    """Return the addresses and paths of a page, without their fragments."""
    found: set[str] = set()
    for block in page.with_notices():
        found.update(link.url.partition("#")[0] for link in block.links)
        found.update(paths_in(block))
    return found


@dataclass(frozen=True)
class Relocation:
    pages: PageIndex
    """As they are before anything moves."""
    old_path: str
    new_path: str
    """Where the text stood, and where it will stand."""
    moves: Mapping[str, str]
    """The new path of each file that moves."""
    unchanged: frozenset[str] = frozenset()
    """Addresses to leave as they are."""

    def pad(self, page: Document) -> Relocated:
        data, edits = page.text.encode(), []
        for block in page.with_notices():
            if block.links or paths_in(block):
                edits.append(
                    (
                        block.start,
                        block.end,
                        self.rewrite_block(block, data[block.start : block.end].decode()),
                    )
                )
        text = splice(page.text, edits)
        edits = [
            (d.start, d.end, replace_urls(d.line, {d.url: self.address(d.url)}))
            for d in read_definitions(text).values()
        ]
        text = splice(text, edits)
        try:
            moved = page if text == page.text else parse_text(text, self.new_path)
        except Unreadable:
            moved = page
        if len(moved.blocks) != len(page.blocks):
            moved = page
        names = {old.fingerprint: new.fingerprint for old, new in zip(page.blocks, moved.blocks, strict=True)}
        return Relocated(moved, names)

    def address(self, url: str) -> str:
        """Return what leads from the new path to where `url` led, or to where that has moved."""
        written = url.partition("#")[0]
        file = file_at(self.pages, self.old_path, written) if written else None
        if file is None or written in self.unchanged:
            return url
        place = resolve(self.old_path, url)
        if file not in self.moves:
            return rebase_link(url, self.old_path, self.new_path) if place else url
        if place is None:
            return _from_the_root(url, file, self.moves[file])
        # An address may leave off `.md` or `/index.md`, or have `.html` in its place.
        stem, path = place.path.removesuffix(".html"), self.moves[file]
        left_off = file.removeprefix(stem)
        if path.endswith(left_off):
            path = path.removesuffix(left_off) + place.path.removeprefix(stem)
        return point_link(url, self.new_path, path)

    def rewrite_block(self, block: Block, written: str) -> str:
        """Return the text of a block with its addresses mended."""
        urls = {link.url: self.address(link.url) for link in block.links}
        paths = {
            path: keep_leading_dot(self.address(path), path) for path in paths_in(block) if path not in urls
        }
        urls = {url: new for url, new in urls.items() if new != url}
        return replace_urls(replace_paths(written, paths), urls)


def _from_the_root(url: str, old: str, new: str) -> str:
    """Replace the part of an address from the site's root in which two paths differ."""
    shared = posixpath.commonpath([old, new])
    before, after = (path[len(shared) :].rpartition(".")[0] for path in (old, new))
    if before.endswith("/index") and after.endswith("/index"):
        before, after = before.removesuffix("index"), after.removesuffix("index")
    head, found, _ = url.partition("#")[0].rpartition(before)
    return head + after + url[len(head + before) :] if found else url
