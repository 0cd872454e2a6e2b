"""Where a source's links must lead from its translation."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import unescape
from urllib.parse import quote, unquote

from twinpage.check.addresses import destination, page_at
from twinpage.language import language_of
from twinpage.markdown.blocks import Block
from twinpage.project.pages import PageIndex, resolve
from twinpage.project.pairs import Pair

_WRITTEN = re.compile(
    r"(?<![`\\])(`++)(?:[^`]++|(?!\1(?!`))`++)*+\1"  # a code span, in which nothing is a link
    r"|(?:\]\(\s*+|^ *+\[[^\]\n]++\]:\s*+)(?:<([^<>\n]*+)>|((?:[^\s()\\]|\\.|\([^\s()]*+\))++))"
    r"""|\s(?:href|src)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')"""
)


@dataclass(frozen=True)
class Twin:
    """A translated page, as it is or as it is about to be."""

    path: str
    headings: Mapping[str, str]
    """From the id of each source heading to that of its translation."""
    anchors: frozenset[str]

    def heading_for(self, fragment: str) -> str | None:
        """The id that a fragment of the source has here, if that is another."""
        found = fragment if fragment in self.headings else self._by_letters.get(_letters(fragment))
        return (
            self.headings[found] if fragment and found is not None and self.headings[found] != found else None
        )

    def has(self, fragment: str) -> bool:
        return fragment in self.anchors or _letters(fragment) in self._own_letters

    @cached_property
    def _by_letters(self) -> dict[str, str]:
        return {_letters(anchor): anchor for anchor in reversed(list(self.headings))}

    @cached_property
    def _own_letters(self) -> set[str]:
        return set(map(_letters, self.anchors))


def replace_urls(markdown: str, urls: Mapping[str, str]) -> str:
    def replaced(match: re.Match[str]) -> str:
        group = match.lastindex or 1
        url = urls.get(unescape(re.sub(r"\\(\W)", r"\1", match[group]))) if group > 1 else None
        if url is None:
            return match[0]
        url = re.sub(r"[ ()]" if group == 3 else r"""[<>"']""", lambda char: quote(char[0]), url)
        return markdown[match.start() : match.start(group)] + url + markdown[match.end(group) : match.end()]

    return _WRITTEN.sub(replaced, markdown) if urls else markdown


def rebased(url: str, old_page: str, new_page: str) -> str:
    """The link that leads from `new_page` to where `url` leads from `old_page`."""
    place, now = resolve(old_page, url), resolve(new_page, url)
    return (
        url if place is None or place == now or url.startswith("#") else _pointed(url, new_page, place.path)
    )


@dataclass(frozen=True)
class Relinker:
    pair: Pair
    pages: PageIndex
    twin_of: Callable[[str], Twin | None]
    """The translation of a page of the source's language, if there is one."""

    def localised(self, url: str) -> str:
        """What a link of the source becomes in the target."""
        address, sign, fragment = url.partition("#")
        page = self._page(self.pair.source, address)
        twin = self.twin_of(page) if page else None
        if twin and (heading := twin.heading_for(unquote(fragment))):
            fragment = heading
        return self._address(address, page, twin) + sign + fragment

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
            if self._names_source_language(block, url):
                wanted = rebased(url, self.pair.source, self.pair.target) if url in ours and not kept else url
            elif (kept or url not in ours) and self._is_sound(url):
                wanted = url
            else:
                wanted = self.localised(origin)
                if (kept or url not in ours) and not self._is_sound(wanted):
                    continue  # the source's own link is no better
            if wanted != url:
                changes[url] = wanted
        return changes

    def _address(self, address: str, page: str | None, twin: Twin | None) -> str:
        source, target = self.pair.source, self.pair.target
        if not address or (place := resolve(source, address)) is None:
            return self._rooted(address, page, twin) if address else ""
        there = destination(self.pages, target, address)
        if page is None:  # nothing is known of it: a site may build it, beside each language's pages
            return address if source.count("/") == target.count("/") else rebased(address, source, target)
        if twin is None:  # an image may have a copy of its own beside the target
            same_file = there == page or (there and not self.pages.pair_of(page))
            return address if same_file else rebased(address, source, target)
        if place.path == page:
            here = resolve(target, address)
            return address if here and here.path == twin.path else _pointed(address, target, twin.path)
        if there == twin.path or _relative(page, source) == _relative(twin.path, target):
            return address
        return _pointed(address, target, twin.path)

    def _rooted(self, address: str, page: str | None, twin: Twin | None) -> str:
        """A link from the site's root names its language in a folder, if at all."""
        if not (page and twin):
            return address
        ours, theirs = (next(filter(language_of, path.split("/")), "") for path in (page, twin.path))
        if not ours or f"/{ours}/" not in address:
            return address
        return address.replace(f"/{ours}/", f"/{theirs}/" if theirs else "/", 1)

    def _page(self, base: str, url: str) -> str | None:
        if not url.startswith("/"):
            return destination(self.pages, base, url) if url.partition("#")[0] else base
        if url.startswith("//"):
            return None
        path = unquote(re.split("[#?]", url)[0]).strip("/")
        folders = base.split("/")[:-1]
        roots = ("/".join([*folders[:depth], path]) for depth in range(len(folders) + 1))
        return next(filter(None, (page_at(self.pages, root) for root in roots)), None)

    def _identity(self, base: str, url: str) -> str | None:
        """The same for every link to a page or to its twin."""
        place = resolve(base, url)
        path = self._page(base, url) or (place.path if place else None)
        pair = self.pages.pair_of(path) if path else None
        return pair.source if pair else path

    def _is_sound(self, url: str) -> bool:
        """Whether a link of the target needs no mending: it is in its language, and its heading is there."""
        place = resolve(self.pair.target, url)
        page = self._page(self.pair.target, url) or (place.path if place else "")
        if page != self.pair.source and self.twin_of(page):
            return False
        twin = self.twin_of(self.pages.twin(page) or "")
        return not (twin and place and place.fragment) or twin.has(place.fragment)

    def _names_source_language(self, block: Block, url: str) -> bool:
        """A link that reads "Chinese original" means to lead there."""
        position = block.source.find(f"]({url}")
        words = (
            block.source[block.source.rfind("[", 0, position) + 1 : position].lower() if position > 0 else ""
        )
        return len(words) < 30 and any(label in words for label in self.pair.source_language.labels)


def _letters(anchor: str) -> str:
    """Site generators disagree on case and punctuation."""
    return re.sub(r"[\W_]+", "", anchor.lower())


def _relative(path: str, page: str) -> str:
    # Anchored at the root, or `relpath` would consult the current folder. The padding keeps a leading `..`.
    root = "/_" * (path.count("../") + 1)
    return posixpath.relpath(f"{root}/{path}", f"{root}/{posixpath.dirname(page)}")


def _pointed(url: str, page: str, path: str) -> str:
    """`url`, with its query and fragment, turned to lead from `page` to `path`."""
    written = re.split("[#?]", url)[0]
    relative = _relative(path, page) + "/" * written.endswith("/") * (not path.endswith(".md"))
    if written.startswith("./") and not relative.startswith("."):
        relative = f"./{relative}"
    escaped = quote(relative) if "%" in written else re.sub("[#?%]", lambda char: quote(char[0]), relative)
    return escaped + url[len(written) :]
