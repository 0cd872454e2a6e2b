"""Follow a link as the project's own site generator does."""

import posixpath
import re
from collections.abc import Iterator
from itertools import chain
from urllib.parse import unquote

from twinpage.generators.profile import Generator
from twinpage.language import language_of
from twinpage.links.relative import LinkTarget, is_rooted, resolve
from twinpage.markdown.blocks import Block
from twinpage.project.pages import PageIndex
from twinpage.runtime.regex import lazy_regex

_PAGE_OR_IMAGE = lazy_regex(r"(?i)(?:^|/)[^/.]*$|\.(?:mdx?|html|png|jpe?g|gif|svg|webp|avif)$")
"""A feed, an archive or a script may be made while the site is built."""
_REDIRECTS = ("_redirects", "_redirects.base")


def follow(pages: PageIndex, page: str, url: str, is_html: bool = False) -> LinkTarget | None:
    """Return the file that a reader of the built site reaches. None if there is none, or no known site."""
    generator, link = pages.generator_of(page), _path_in(url)
    if not (link and generator.builds(page)):
        return None
    found = next(filter(None, _candidates(pages, generator, page, link, is_html)), None)
    return LinkTarget(found, unquote(url.partition("#")[2])) if found else None


def dead_address(pages: PageIndex, page: str, url: str) -> str | None:
    """For a link that `follow` leads nowhere, return the address that it asks for, if that is surely dead."""
    generator, link = pages.generator_of(page), _path_in(url)
    here = pages.address_of(page) if link and generator.knows_addresses else None
    if here is None or not _PAGE_OR_IMAGE.search(link) or _has_redirects(pages, generator):
        return None
    address = next(generator.addresses_for(page, here, link), None)
    if address is None or address.startswith("/.."):
        return None
    if generator.lists_every_page:
        return address
    # A generator makes pages of its own: the list of a folder or a tag, a blog, a theme's home page.
    bare = address.removesuffix(".html").rstrip("/")
    if not bare or pages.serves_below(generator, bare):
        return None
    folder = posixpath.dirname(bare)
    is_top = folder == "/" or generator.fallback_for(f"{folder}/") == "/" or _is_language(pages, page, folder)
    return address if not is_rooted(url) or (not is_top and pages.serves_below(generator, folder)) else None


def suggest_links(pages: PageIndex, page: str, url: str, old: str, new: str) -> Iterator[str]:
    """Yield links by address from `page` to the file `new`, the most like `url` first, which led to `old`."""
    site = pages.generator_of(page)
    here, was, there = (pages.address_of(path, site) for path in (page, old, new))
    if not (here and there):
        return
    written = re.split("[#?]", url)[0]
    base, tail = site.base, url[len(written) :]
    if is_rooted(url):
        shared = len(posixpath.commonprefix([(was or "")[::-1], there[::-1]]))
        start, new_start = (base + each[: len(each) - shared] for each in (was or "", there))
        if written.startswith(start):
            yield new_start + url.removeprefix(start)
        yield (base + there).replace(" ", "%20") + tail
    else:
        link = posixpath.relpath(there, posixpath.dirname(here)) + "/" * there.endswith("/")
        yield link.replace(" ", "%20") + tail


def is_in_html(block: Block, url: str) -> bool:
    """Whether an address stands in a tag, where most generators leave it to the browser."""
    return f'="{url}"' in block.source or f"='{url}'" in block.source


def _path_in(url: str) -> str:
    """The part of a link that names a file or a page of this site, if any."""
    is_ours = is_rooted(url) or resolve("", url) is not None
    return unquote(re.split("[#?]", url)[0]) if is_ours else ""


def _candidates(
    pages: PageIndex, generator: Generator, page: str, link: str, is_html: bool
) -> Iterator[str | None]:
    """The files that the generator links to, those that the browser finds, and then their stand-ins."""
    yield from filter(pages.is_file, generator.files_for(page, link, is_html))
    here = pages.address_of(page)
    asked = generator.addresses_for(page, here, link) if here else ()
    outputs = [output for address in asked for output in generator.outputs_for(address)]
    for address in chain(outputs, filter(None, map(generator.fallback_for, outputs))):
        yield pages.served_at(generator, address)


def _is_language(pages: PageIndex, page: str, folder: str) -> bool:
    language = pages.language_of(page)
    return language is not None and language_of(folder[1:], [language]) is not None


def _has_redirects(pages: PageIndex, generator: Generator) -> bool:
    """Whether the host is told of addresses that no file shows."""
    folders = (generator.settings.folder, *generator.public_folders, *generator.roots[:1])
    return any(pages.is_file(folder + name) for folder in folders for name in _REDIRECTS)
