"""Where links lead, and what is left of an address once its language is taken out."""

import posixpath
import re
from functools import cache, lru_cache
from urllib.parse import unquote

from twinpage.language import Language
from twinpage.project.pages import PageIndex, resolve
from twinpage.project.pairs import Pair

_PAGE_ENDINGS = ("", ".md", ".mdx", "/index.md", "/index.mdx", "/README.md")


def destination(pages: PageIndex, page: str, url: str) -> str | None:
    """The file or folder that a relative link leads to, if any, as a forge or a site generator reads it."""
    # A site serves guide/x.md at guide/x/, which puts its links one folder deeper.
    for base in (page, f"{posixpath.splitext(page)[0]}/index"):
        if (place := resolve(base, url)) and (found := page_at(pages, place.path)):
            return found
        if place is None or place.path.endswith(".md"):
            break
    return None


def page_at(pages: PageIndex, path: str) -> str | None:
    """The page that a site would serve at `path`, or else the file or folder of that name."""
    stem = path.removesuffix(".html")
    candidates = (*(stem + ending for ending in _PAGE_ENDINGS[1:]), path)
    return (
        path if path.endswith(".md") and pages.exists(path) else next(filter(pages.exists, candidates), None)
    )


def without_language(text: str, pair: Pair) -> str:
    """The text, less the language part of every path, host and query in it."""
    return _language_parts(pair.source_language, pair.target_language).sub("", text)


def neutral_code(code: str, pair: Pair) -> str:
    """Code less its language. A language folder also changes how far a path has to climb."""
    return re.sub(r"(?:\.\./)+", "../", without_language(code, pair))


def neutral(address: str, pair: Pair) -> str:
    """An address with no fragment, less its language and the spellings that lead to the same place."""
    address = without_language(unquote(address), pair)
    address = re.sub(r"^(?:https?:|/(?=/))/+(?:www)?\.?", "//", address)
    path, _, query = address.partition("?")
    path = re.sub(r"(?:(?:^|/)(?:index|README))?(?:\.mdx?|\.html?)?/?$", "", path.removeprefix("./"), count=1)
    return f"{path}?{query}".rstrip("?&").replace("?&", "?")


def edition(url: str) -> str | None:
    """The language of a Wikipedia article's address. Its title is translated, so says nothing more."""
    match = re.match(r"(?:https?:)?//([a-z-]+)\.(?:m\.)?wikipedia\.org/", url)
    return match[1] if match else None


@cache
def _language_parts(*languages: Language) -> re.Pattern[str]:
    tags = sorted((tag for language in languages for tag in language.tags), key=len, reverse=True)
    tag = f"(?:{'|'.join(tags).replace('-', '[-_]?')})"
    return re.compile(
        rf"(?ai)^{tag}/|[-_./]?(?<![a-z0-9]){tag}(?![a-z0-9(])"
        r"|(?<=[?&])(?:hl|lang|language|locale|lng|setlang)=[\w-]*&?"
    )


def has_anchor(pages: PageIndex, path: str, fragment: str) -> bool:
    """Whether a fragment leads somewhere under any generator's ids. True if that cannot be told."""
    anchors = pages.anchors(path) if fragment else None
    if anchors is None or fragment in anchors or re.fullmatch(r"top|L\d+(?:-L\d+)?|(?:_|id)\d+", fragment):
        return True
    return _letters(fragment) in _spellings(anchors)


@lru_cache(64)
def _spellings(anchors: frozenset[str]) -> set[str]:
    return set(map(_letters, anchors))


def _letters(anchor: str) -> str:
    """Generators disagree on case and punctuation, and on nothing else."""
    return re.sub(r"[\W_]+", "", anchor.lower())
