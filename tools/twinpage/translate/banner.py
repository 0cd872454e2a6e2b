"""The notices of a translated page: its banner, and its language-switch line."""

import posixpath
import re
from urllib.parse import quote

from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Block, Document, Kind, Notice
from twinpage.markdown.notices import GENERATED_MARK
from twinpage.markdown.parser import parse_text
from twinpage.project.pages import resolve
from twinpage.project.pairs import Pair
from twinpage.translate.links import rebased, replace_urls

_TITLE_REACH = 3


def banner_edit(pair: Pair, page: Document, template: str | None) -> tuple[int, int, str] | None:
    """The span to replace so that the page has a true banner. Its own stays, if none is configured."""
    old = next((block for notice, block in page.notices if notice is Notice.GENERATED), None)
    if old is None and page.generated:  # said in a paragraph that goes on to other things
        return None
    if old and template is None and not _is_misleading(old, pair):
        return None
    text = _banner(pair, template)
    if old:
        return None if " ".join(old.source.split()) == text else (old.start, old.end, text)
    data = page.text.encode()
    offset = _under_title(page, data)
    before = "" if not offset else "\n" if data[:offset].endswith(b"\n") else "\n\n"
    after = "" if data[offset : offset + 1] in (b"", b"\n") else "\n"
    return offset, offset, f"{before}{'' if text.startswith('<!--') else '> '}{text}\n{after}"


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
    return replace_urls(text, {url: rebased(url, pair.source, pair.target) for url in urls})


def _banner(pair: Pair, template: str | None) -> str:
    path = posixpath.relpath(f"/{pair.source}", posixpath.dirname(f"/{pair.target}"))
    url = re.sub(r"[\s()<>#?%\\]", lambda char: quote(char[0]), path)
    ticks = "``" if "`" in path else "`"
    language = pair.target_language.names.get(pair.source_language.code, pair.source_language.name)
    text = " ".join((template or pair.target_language.banner).split()).removeprefix("> ")
    text = text.replace("]({link})", f"]({url})")
    text = text.replace("{language}", language).replace("{link}", f"[{ticks}{path}{ticks}]({url})")
    is_known = any(notice is Notice.GENERATED for notice, _ in parse_text(f"> {text}").notices)
    return text if is_known else f"{text} {GENERATED_MARK}"


def _is_misleading(banner: Block, pair: Pair) -> bool:
    """After a rename, the banner still links to the old name."""
    paths = [place.path for link in banner.links if (place := resolve(pair.target, link.url))]
    return bool(paths) and pair.source not in paths


def _under_title(page: Document, data: bytes) -> int:
    body = [block for block in page.blocks if block.kind is not Kind.META]
    for number, block in enumerate(body[:_TITLE_REACH]):
        head = data[data.rfind(b"\n", 0, block.start) + 1 : block.start]
        if block.kind is Kind.HEADING and (block.level == 1 or not number) and not head.strip(b"# "):
            end = data.find(b"\n", block.end) + 1
            if end and not head.strip():  # its underline
                end = data.find(b"\n", end) + 1
            return end or len(data)
    return frontmatter.matter_end(data)
