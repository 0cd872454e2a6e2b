"""Learn what a project's translations do that its sources do not: heading ids, imports and links."""

from collections.abc import Iterator
from functools import cached_property

from twinpage.check.local import host_of
from twinpage.generators.ids import PageIds
from twinpage.generators.profile import Generator
from twinpage.links.addresses import strip_language
from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.dialects import esm
from twinpage.markdown.elements.anchors import explicit_id, github_slug, written_ids
from twinpage.markdown.elements.urls import BARE_URL
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.runtime.regex import lazy_regex
from twinpage.translate.edit.imports import localise_import_paths

_HEADING_WITH_ID = lazy_regex(rb"(?m)^#[^\n{]*+\{[^\n#]*+#")
"""The start of a line such as `## Install {#install}`."""
_SAMPLE_SIZE = 8
"""How many other pairs are looked at."""
_ENOUGH_HEADINGS = 2
"""With this many headings to go by, a page's own convention counts and other pages are not read."""


class PairConventions:
    """The conventions of one pair, or where it shows none, those of other pairs in the same languages."""

    def __init__(self, pages: PageIndex, pair: Pair, source: Document, target: Document | None) -> None:
        self.pair = pair
        self._pages = pages
        self._source = source
        self._target = target
        self._generator = pages.generator_of(pair.source)
        self._example_ids: dict[bool, str] = {}
        """What `_find_example_id` has returned: for a page's title, and for other headings."""

    def build_heading_id(self, heading: Block) -> str:
        """Return the explicit id for a new heading, such as `{#install}`, or "" if it gets none.

        It gets one if translated headings are usually given the id of their source.
        """
        is_title = heading.level == 1
        if is_title not in self._example_ids:
            self._example_ids[is_title] = self._find_example_id(is_title)
        example = self._example_ids[is_title]
        match = explicit_id(example)
        if match is None:
            return ""
        source_id = self._source_ids.by_anchor.get(heading.anchor, heading.anchor)
        return example[: match.start(1)] + source_id + example[match.end(1) :]

    def localise_imports(self, block: Block, text: str) -> str:
        """Return text that is copied from a block, with its imports turned as the project turns them."""
        if not esm.is_statement(block):
            return text
        target_text = self._target.text if self._target else ""
        return localise_import_paths(text, self._pages, self.pair, self._source.text, target_text)

    def links_to_own_edition(self, url: str) -> bool:
        """Return whether translations link to this address's site in their own language."""
        return host_of(url) in self._sites_with_editions

    @cached_property
    def _source_ids(self) -> PageIds:
        return PageIds(self._generator, self._source.outline)

    @cached_property
    def _sample(self) -> list[Pair]:
        """A few other pairs in the same languages, taken at even steps."""
        peers = self._pages.peers(self.pair)
        step = len(peers) // _SAMPLE_SIZE + 1
        return [peer for peer in peers[::step] if peer != self.pair]

    @cached_property
    def _sites_with_editions(self) -> set[str]:
        urls: set[str] = set()
        for pair in (self.pair, *self._sample):
            urls.update(BARE_URL.findall(self._pages.data(pair.target).decode(errors="replace")))
        return {host_of(url) for url in urls if strip_language(url, self.pair) != url}

    def _find_example_id(self, is_title: bool) -> str:
        """Return one of the ids that translated headings were given, if most were given one, or else ""."""
        ids = list(_list_added_ids(self._generator, self._source, self._target, is_title))
        if len(ids) < _ENOUGH_HEADINGS and self._sample_has_ids():
            for peer in self._sample:
                source = self._pages.document(peer.source)
                target = self._pages.document(peer.target)
                ids += _list_added_ids(self._generator, source, target, is_title)
        added = [written for written in ids if written]
        return added[0] if 2 * len(added) > len(ids) else ""

    def _sample_has_ids(self) -> bool:
        """Return whether the sample is worth parsing, which its bytes tell far sooner."""
        return any(_HEADING_WITH_ID.search(self._pages.data(peer.target)) for peer in self._sample)


def _list_added_ids(
    generator: Generator, source: Document | None, target: Document | None, is_title: bool
) -> Iterator[str]:
    """Yield an id for each translated heading that was given its source's, and "" for each that was not.

    `## 安装 {#install}` under the source `## Install` yields `{#install}`, and a bare `## 安装` yields "".
    """
    if not (source and target):
        return
    implicit_ids = _list_implicit_ids(generator, source)
    if not implicit_ids:
        return
    explicit_ids = written_ids(target)
    for block in target.blocks:
        if block.kind is not Kind.HEADING or (block.level == 1) != is_title:
            continue
        written = explicit_ids.get(block, "")
        if written and block.anchor in implicit_ids:
            yield written
        elif not written and github_slug(block.source) not in implicit_ids:
            yield ""


def _list_implicit_ids(generator: Generator, page: Document) -> set[str]:
    """Return the ids of the headings that have none written out, as GitHub and as the generator make them."""
    explicit_ids = written_ids(page)
    headings = [block for block in page.blocks if block.kind is Kind.HEADING]
    anchors = {heading.anchor for heading in headings if heading not in explicit_ids}
    site_ids = PageIds(generator, page.outline).by_anchor
    return anchors | {site_ids[anchor] for anchor in anchors if anchor in site_ids}
