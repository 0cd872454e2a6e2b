"""What a link says about language, and what is left of it once that is taken out."""

import re
from collections.abc import Sequence
from functools import cache
from urllib.parse import unquote

from twinpage.language import Language, language_of
from twinpage.links.resolver import locate, possible_paths
from twinpage.markdown.blocks import Block
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.runtime.regex import lazy_regex

_BRIEF = 30
"""A link's text or a remark of this many characters may be about a language, and not a label for one."""
_TRACKING = lazy_regex(r"(?:^|(?<=&))(?:utm_\w+|spm)=[^&]*&?")


def link_names(pages: PageIndex, pair: Pair, page: str, url: str) -> set[str]:
    """What stays the same when a link on `page` is translated. Two links that share a name are one link."""
    address = url.partition("#")[0]
    found = locate(pages, page, url)
    if found and pages.page_of(found.path):
        places = [pages.source_of(found.path)]
    else:
        query = address.partition("?")[2]
        places = [f"{pages.source_of(path)}?{query}" for path in possible_paths(pages, page, url)]
    return {normalize_address(address, pair), *(normalize_address(f"/{place}", pair) for place in places)}


def names_language(blocks: Sequence[Block], url: str, language: Language, surely: bool = False) -> bool:
    """Whether a link's text, or a remark right after it, says that it leads to `language`.

    A long text may name a language as its subject, and so may the prose around a link that is not inline.
    With `surely`, neither counts.
    """
    markdown = "\n".join(block.source for block in blocks)
    if link := re.search(rf"\]\(<?{re.escape(url)}(?![^\s>)])\)? ?([(（][^)）]{{1,{_BRIEF}}})?", markdown):
        text = markdown[markdown.rfind("[", 0, link.start()) + 1 : link.start()]
        words = ("" if surely and len(text) >= _BRIEF else text) + (link[1] or "")
    else:
        words = "" if surely else " ".join(block.text for block in blocks)
    tagged = language_of(words.strip("()`* "), [language])
    return tagged is language or any(label in words.lower() for label in language.labels)


def strip_language(text: str, pair: Pair) -> str:
    """The text, less the language part of every path, host and query in it."""
    return _language_parts(pair.source_language, pair.target_language).sub("", text)


def normalize_code(code: str, pair: Pair) -> str:
    """Code less its language. A language folder also changes how far a path has to climb."""
    return re.sub(r"(?:\.\./)+", "../", strip_language(code, pair))


def normalize_address(address: str, pair: Pair) -> str:
    """An address with no fragment, less its language and the spellings that lead to the same place."""
    address = strip_language(unquote(address), pair)
    address = re.sub(r"^(?:https?:|/(?=/))/+(?:www)?\.?", "//", address)
    address = re.sub(r"^(//github\.com/[^/]+/[^/]+)/tree/", r"\1/blob/", address)
    path, _, query = address.partition("?")
    path = re.sub(
        r"(?:(?:^|/)(?:_?index|README))?(?:\.mdx?|\.html?)?/?$", "", path.removeprefix("./"), count=1
    )
    return f"{path}?{_TRACKING.sub('', query)}".rstrip("?&").replace("?&", "?")


def wikipedia_language(url: str) -> str | None:
    """The language of a Wikipedia article's address. Its title is translated, so says nothing more."""
    match = re.match(r"(?:https?:)?//([a-z-]+)\.(?:m\.)?wikipedia\.org/", url)
    return match[1] if match else None


@cache
def _language_parts(*languages: Language) -> re.Pattern[str]:
    tags = sorted((tag for language in languages for tag in language.tags), key=len, reverse=True)
    # Other sites name a language with any of its regions.
    tag = f"(?:{'|'.join(tags).replace('-', '[-_]?')})(?:[-_](?:(?-i:[A-Z][A-Z])|419))?"
    return re.compile(
        rf"(?ai)^{tag}/|[-_./]?(?<![a-z0-9]){tag}(?![a-z0-9(])"
        r"|(?<=[?&])(?:hl|lang|language|locale|lng|setlang)=[\w-]*&?"
    )
