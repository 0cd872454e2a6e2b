"""Write the notices of a translated page: its banner, and its language-switch line."""

import posixpath
import re
from urllib.parse import quote

from twinpage.language import Language
from twinpage.links.relative import rebase_link, resolve
from twinpage.markdown.blocks import Block, Document, Notice
from twinpage.markdown.parse.notices import GENERATED_MARK
from twinpage.markdown.parse.parser import parse_text
from twinpage.markdown.write.addresses import replace_urls
from twinpage.markdown.write.escape import literal
from twinpage.markdown.write.splicing import Edit, destination, quote_under_title
from twinpage.project.pairs import Pair


def plan_banner_edit(pair: Pair, page: Document, template: str | None) -> Edit | None:
    """Return the edit that gives the page a true banner, or None if it needs none.

    The page's own banner stays, unless one is configured or it links to another source.
    """
    old = next((block for notice, block in page.notices if notice is Notice.GENERATED), None)
    if old is None:
        if page.generated:  # The page says so in a paragraph that goes on to other things.
            return None
        return quote_under_title(page, _format_banner(pair, template))
    if template is None and not _is_misleading(old, pair):
        return None
    text = _format_banner(pair, template)
    if " ".join(old.source.split()) == text:
        return None
    return old.start, old.end, text


def translate_switch_line(pair: Pair, line: Block) -> str:
    """Return the source's switch line for the target: `[English](…) | 中文` becomes `English | [中文](…)`."""
    text = line.source
    urls = [link.url for link in line.links]
    urls_by_page = _index_links(line, pair.source)
    if pair.target in urls_by_page and pair.source not in urls_by_page:
        source_url = quote(posixpath.basename(pair.source))
        linked = _link_language_name(text, pair.source_language, source_url)
        if linked != text:
            text = _unlink(linked, urls_by_page[pair.target])
            urls.append(source_url)
    return replace_urls(text, {url: rebase_link(url, pair.source, pair.target) for url in urls})


def _link_language_name(text: str, language: Language, url: str) -> str:
    """Make a link of the first name of the language that is no link or path already."""
    names = "|".join(map(re.escape, sorted(language.labels, key=len, reverse=True)))
    link = f'<a href="{url}">\\1</a>' if "<a " in text else f"[\\1]({url})"
    return re.sub(rf"(?i)(?<![\[/\w-])({names})(?![\]/\w-])", link, text, count=1)


def _unlink(text: str, url: str) -> str:
    """Replace each link to this address with its text."""
    markdown_link = rf"\[([^\]]*)\]\({re.escape(url)}\)"
    html_link = rf"""<a href=["']{re.escape(url)}["']>([^<]*)</a>"""
    return re.sub(f"{markdown_link}|{html_link}", r"\1\2", text)


def _format_banner(pair: Pair, template: str | None) -> str:
    """Fill in the banner. A wording that twinpage would not recognise later gets an invisible mark."""
    path = posixpath.relpath(f"/{pair.source}", posixpath.dirname(f"/{pair.target}"))
    url = destination(path)
    language = pair.target_language.name_of(pair.source_language)
    text = " ".join((template or pair.target_language.banner).split()).removeprefix("> ")
    text = text.replace("]({link})", f"]({url})")
    text = text.replace("{language}", language).replace("{link}", f"[{literal(path)}]({url})")
    is_recognised = any(notice is Notice.GENERATED for notice, _ in parse_text(f"> {text}").notices)
    return text if is_recognised else f"{text} {GENERATED_MARK}"


def _is_misleading(banner: Block, pair: Pair) -> bool:
    """Return whether the banner links to another page than the source, as it does after a rename."""
    linked_pages = _index_links(banner, pair.target)
    return bool(linked_pages) and pair.source not in linked_pages


def _index_links(block: Block, page: str) -> dict[str, str]:
    """Return the relative links of a block in this page, by the path that they lead to."""
    urls = {}
    for link in block.links:
        if place := resolve(page, link.url):
            urls[place.path] = link.url
    return urls
