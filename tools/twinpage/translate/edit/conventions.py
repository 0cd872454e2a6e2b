"""What a project's translations do that its sources do not: heading ids, imports and links of their own."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from twinpage.check.local import host_of
from twinpage.generators.ids import PageIds
from twinpage.generators.profile import Generator
from twinpage.links.addresses import strip_language
from twinpage.links.paths import file_at
from twinpage.links.substitution import learn_substitution
from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.dialects import esm
from twinpage.markdown.elements.anchors import explicit_id, github_slug, written_ids
from twinpage.markdown.elements.urls import BARE_URL
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.runtime.regex import lazy_regex

_IMPORT = lazy_regex(r"""(?m)^import\s++([^"';]*?)\bfrom\s++["']([^"'\n]++)["']""")
_IMPORTED = lazy_regex(r"""(\b(?:from|import)\s++["'])([^"'\n]++)""")
_ID = lazy_regex(rb"(?m)^#[^\n{]*+\{[^\n#]*+#")
_SAMPLE = 8
"""How many other pages are looked at."""
_ENOUGH = 2
"""With this many examples, a page's own habit counts and other pages are not asked."""


class PairConventions:
    """The habits of one pair, or where it shows none, those of other pairs in the same languages."""

    def __init__(self, pages: PageIndex, pair: Pair, source: Document, target: Document | None) -> None:
        self._pages, self.pair, self._source, self._target = pages, pair, source, target
        self._generator = pages.generator_of(pair.source)
        self._examples: dict[bool, str] = {}

    def heading_id(self, heading: Block) -> str:
        """Return what ends a new heading, if translated headings are given the id of their source."""
        is_title = heading.level == 1
        if is_title not in self._examples:
            self._examples[is_title] = self._usual_id(is_title)
        example = self._examples[is_title]
        match = explicit_id(example)
        if match is None:
            return ""
        own = self._source_ids.by_anchor.get(heading.anchor, heading.anchor)
        return example[: match.start(1)] + own + example[match.end(1) :]

    @cached_property
    def _source_ids(self) -> PageIds:
        return PageIds(self._generator, self._source.outline)

    def localised(self, block: Block, text: str) -> str:
        """Return text that is copied from a block, with its imports turned as the project turns them."""
        if not esm.is_statement(block):
            return text
        return _IMPORTED.sub(lambda found: found[1] + self._import_path(found[2]), text)

    def links_to_own_edition(self, url: str) -> bool:
        """Whether translations link to this site in their own language, which takes a translator to check."""
        return host_of(url) in self._sites_with_editions

    @cached_property
    def _sites_with_editions(self) -> set[str]:
        pages = [
            self._pages.data(pair.target).decode(errors="replace") for pair in (self.pair, *self._sample)
        ]
        urls = {url for page in pages for url in BARE_URL.findall(page)}
        return {host_of(url) for url in urls if strip_language(url, self.pair) != url}

    def _usual_id(self, is_title: bool) -> str:
        """Return an example of the ids that most translated headings have, or else nothing."""
        ids = _added_ids(self._generator, self._source, self._target, is_title)
        if len(ids) < _ENOUGH and any(_ID.search(self._pages.data(peer.target)) for peer in self._sample):
            for peer in self._sample:
                source, target = self._pages.document(peer.source), self._pages.document(peer.target)
                ids += _added_ids(self._generator, source, target, is_title)
        written = list(filter(None, ids))
        return written[0] if 2 * len(written) > len(ids) else ""

    @cached_property
    def _sample(self) -> list[Pair]:
        peers = self._pages.peers(self.pair)
        return [peer for peer in peers[:: len(peers) // _SAMPLE + 1] if peer != self.pair]

    def _import_path(self, path: str) -> str:
        if "/" not in path:
            return path
        own = list(_imports(self._source.text, self._target.text if self._target else "", path))
        if path in dict(own):
            return dict(own)[path]
        if path.startswith("."):  # The page's other paths are turned by looking for their files.
            guesses = filter(None, (learn_substitution(*example)(path) for example in own))
            return next((each for each in guesses if file_at(self._pages, self.pair.target, each)), path)
        votes: Counter[str | None] = Counter()
        for example in own or islice(self._imports_elsewhere(path), _SAMPLE):
            votes[learn_substitution(*example)(path)] += 1 + _shared_folders(example[0], path) ** 2
        del votes[None]
        return max(votes, key=votes.__getitem__, default=path) or path

    def _imports_elsewhere(self, path: str) -> Iterator[tuple[str, str]]:
        start = path.partition("/")[0].encode() + b"/"
        for peer in self._pages.peers(self.pair):
            if start in (source := self._pages.data(peer.source)):
                target = self._pages.data(peer.target)
                yield from _imports(source.decode(errors="replace"), target.decode(errors="replace"), path)


def _added_ids(
    generator: Generator, source: Document | None, target: Document | None, is_title: bool
) -> list[str]:
    """For each translated heading, the id that it was given to keep its source's, or else nothing."""
    if not (source and target):
        return []
    ours = [block for block in source.blocks if block.kind is Kind.HEADING]
    named, given = written_ids(source), written_ids(target)
    unnamed = {block.anchor for block in ours if block not in named}
    unnamed |= {
        own for anchor, own in PageIds(generator, source.outline).by_anchor.items() if anchor in unnamed
    }
    ids = []
    for block in target.blocks if unnamed else ():
        if block.kind is not Kind.HEADING or (block.level == 1) != is_title:
            continue
        written = given.get(block, "")
        if written and block.anchor in unnamed:
            ids.append(written)
        elif not written and github_slug(block.source) not in unnamed:
            ids.append("")
    return ids


def _imports(source: str, target: str, like: str) -> Iterator[tuple[str, str]]:
    """Yield the two paths of each name that both pages import, where the source's starts as `like` does."""
    theirs = dict(_IMPORT.findall(target))
    for names, path in _IMPORT.findall(source):
        if names in theirs and path.partition("/")[0] == like.partition("/")[0]:
            yield path, theirs[names]


def _shared_folders(one: str, other: str) -> int:
    return sum(a == b for a, b in zip(one.split("/"), other.split("/"), strict=False))
