"""Follow a link as the project's own site generator does.

A generator first tries to match a link with a file, as MkDocs does with `../setup.md`. It leaves any other
link to the browser, which asks for an *address* such as `/guide/setup/`. The host answers with the file that
is served there, or with the default language's page where a translation is missing.
"""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from twinpage.generators.profile import Generator
from twinpage.language import language_of
from twinpage.links.relative import LinkTarget, is_rooted, resolve, strip_query_and_fragment
from twinpage.markdown.blocks import Block
from twinpage.project.pages import PageIndex
from twinpage.runtime.regex import lazy_regex

_PAGE_OR_IMAGE = lazy_regex(
    r"""(?xi)
      (?:^|/) [^/.]* $                                 # guide/setup
    | \. (?:mdx?|html|png|jpe?g|gif|svg|webp|avif) $   # guide/setup.html, logo.png
    """
)
"""Only these links can be called dead. A feed, an archive or a script may be made while the site is built."""
_REDIRECT_FILES = ("_redirects", "_redirects.base")


def follow(pages: PageIndex, page: str, url: str, is_html: bool = False) -> LinkTarget | None:
    """Return the file that a reader of the built site reaches. None if there is none, or no known site."""
    generator = pages.generator_of(page)
    link = _local_path(url)
    if not (link and generator.builds(page)):
        return None
    path = next(filter(pages.is_file, generator.files_for(page, link, is_html)), None)
    if path is None:
        path = _find_served_file(pages, generator, page, link)
    return LinkTarget(path, unquote(url.partition("#")[2])) if path else None


def dead_address(pages: PageIndex, page: str, url: str) -> str | None:
    """Return the address that a link asks for, if it is surely dead. Ask only where `follow` gave None."""
    generator = pages.generator_of(page)
    link = _local_path(url)
    if not (link and generator.knows_addresses):
        return None
    page_address = pages.address_of(page)
    if page_address is None or not _PAGE_OR_IMAGE.search(link) or _has_redirects(pages, generator):
        return None
    address = next(generator.addresses_for(page, page_address, link), None)
    if address is None or address.startswith("/.."):
        return None
    if generator.lists_every_page or not _may_be_generated(pages, page, url, address):
        return address
    return None


def suggest_links(pages: PageIndex, page: str, url: str, old: str, new: str) -> Iterator[str]:
    """Yield links that lead from `page` to the file `new` by its address.

    `url` is a link that led to the file `old`. The link that is most like it comes first.
    """
    site = pages.generator_of(page)
    page_address = pages.address_of(page, site)
    old_address = pages.address_of(old, site) or ""
    new_address = pages.address_of(new, site)
    if not (page_address and new_address):
        return
    url_path = strip_query_and_fragment(url)
    if is_rooted(url):
        # From /guide/a.html to /zh/guide/a.html only the start differs, and the rest can stay as written.
        shared_end = posixpath.commonprefix([old_address[::-1], new_address[::-1]])[::-1]
        old_start = site.base + old_address.removesuffix(shared_end)
        new_start = site.base + new_address.removesuffix(shared_end)
        if url_path.startswith(old_start):
            yield new_start + url.removeprefix(old_start)
        link = site.base + new_address
    else:
        link = posixpath.relpath(new_address, posixpath.dirname(page_address))
        if new_address.endswith("/"):
            link += "/"
    yield link.replace(" ", "%20") + url.removeprefix(url_path)


def is_in_html(block: Block, url: str) -> bool:
    """Tell whether an address stands in a tag, where most generators leave it to the browser."""
    return f'="{url}"' in block.source or f"='{url}'" in block.source


def _local_path(url: str) -> str:
    """Return the part of a link that names a file or a page of this site, or "" if it leads elsewhere."""
    is_local = is_rooted(url) or resolve("", url) is not None
    return unquote(strip_query_and_fragment(url)) if is_local else ""


def _find_served_file(pages: PageIndex, generator: Generator, page: str, link: str) -> str | None:
    """Return the file that a browser gets for a link, or else the one that stands in for it."""
    page_address = pages.address_of(page)
    if not page_address:
        return None
    outputs: list[str] = []
    for address in generator.addresses_for(page, page_address, link):
        outputs += generator.outputs_for(address)
    for output in outputs:
        if path := pages.served_at(generator, output):
            return path
    for output in outputs:
        fallback = generator.fallback_for(output)
        if fallback and (path := pages.served_at(generator, fallback)):
            return path
    return None


def _may_be_generated(pages: PageIndex, page: str, url: str, address: str) -> bool:
    """Tell whether the generator may make a page of its own at an address that has no file.

    Such pages are a theme's home page, the list of a folder or a tag, and a blog.
    """
    generator = pages.generator_of(page)
    address = address.removesuffix(".html").rstrip("/")
    if not address or pages.serves_below(generator, address):
        return True
    folder = posixpath.dirname(address)
    is_top_level = (
        folder == "/"
        or generator.fallback_for(f"{folder}/") == "/"
        or _is_language_folder(pages, page, folder)
    )
    return is_rooted(url) and (is_top_level or not pages.serves_below(generator, folder))


def _is_language_folder(pages: PageIndex, page: str, folder: str) -> bool:
    """Tell whether an address such as `/zh` names the language of `page`."""
    language = pages.language_of(page)
    return language is not None and language_of(folder[1:], [language]) is not None


def _has_redirects(pages: PageIndex, generator: Generator) -> bool:
    """Tell whether the host is told of addresses that no file shows."""
    for folder in (generator.settings.folder, *generator.public_folders, *generator.roots[:1]):
        if any(pages.is_file(folder + name) for name in _REDIRECT_FILES):
            return True
    return False
