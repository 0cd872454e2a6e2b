"""The notices of a translated page: its banner, and its language-switch line."""

import posixpath
import re
from urllib.parse import quote

from twinpage.links.relative import rebase_link, resolve
from twinpage.markdown.blocks import Block, Document, Notice
from twinpage.markdown.parse.notices import GENERATED_MARK
from twinpage.markdown.parse.parser import parse_text
from twinpage.markdown.write.addresses import replace_urls
from twinpage.markdown.write.escape import literal
from twinpage.markdown.write.splicing import Edit, destination, quote_under_title
from twinpage.project.pairs import Pair


def banner_edit(pair: Pair, page: Document, template: str | None) -> Edit | None:
    """The span to replace so that the page has a true banner. Its own stays, if none is configured."""
    old = next((block for notice, block in page.notices if notice is Notice.GENERATED), None)
    if old is None and page.generated:  # said in a paragraph that goes on to other things
        return None
    if old and template is None and not _is_misleading(old, pair):
        return None
    text = _banner(pair, template)
    if old:
        return None if " ".join(old.source.split()) == text else (old.start, old.end, text)
    return quote_under_title(page, text)


def switch_line(pair: Pair, line: Block) -> str:
    """The source's switch line for the target: `[English](…) | 中文` becomes `English | [中文](…)`."""
    text = line.source
    leads = {place.path: link.url for link in line.links if (place := resolve(pair.source, link.url))}
    labels = "|".join(map(re.escape, sorted(pair.source_language.labels, key=len, reverse=True)))
    if pair.target in leads and pair.source not in leads:
        url = re.escape(leads[pair.target])
        own = quote(posixpath.basename(pair.source))
        form = f'<a href="{own}">\\1</a>' if "<a " in text else f"[\\1]({own})"
        linked, count = re.subn(rf"(?i)(?<![\[/\w-])({labels})(?![\]/\w-])", form, text, count=1)
        if count:
            text = re.sub(rf"""\[([^\]]*)\]\({url}\)|<a href=["']{url}["']>([^<]*)</a>""", r"\1\2", linked)
            leads[pair.source] = own
    urls = [*leads.values(), *(link.url for link in line.links)]
    return replace_urls(text, {url: rebase_link(url, pair.source, pair.target) for url in urls})


def _banner(pair: Pair, template: str | None) -> str:
    path = posixpath.relpath(f"/{pair.source}", posixpath.dirname(f"/{pair.target}"))
    url = destination(path)
    language = pair.target_language.name_of(pair.source_language)
    text = " ".join((template or pair.target_language.banner).split()).removeprefix("> ")
    text = text.replace("]({link})", f"]({url})")
    text = text.replace("{language}", language).replace("{link}", f"[{literal(path)}]({url})")
    is_known = any(notice is Notice.GENERATED for notice, _ in parse_text(f"> {text}").notices)
    return text if is_known else f"{text} {GENERATED_MARK}"


def _is_misleading(banner: Block, pair: Pair) -> bool:
    """Whether the banner links to another page than the source, as it does after a rename."""
    paths = [place.path for link in banner.links if (place := resolve(pair.target, link.url))]
    return bool(paths) and pair.source not in paths
