"""Find what a link says about language, and take that out so that links can be compared.

`https://example.org/zh-CN/guide/?hl=zh` and `http://www.example.org/en/guide.html` are one link in two
languages. `normalize_address` turns both into `//example.org/guide`.
"""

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

_LONGEST_LABEL = 30
"""A link's text or a remark of this many characters may be about a language, and not a label for one."""
_TRACKING_PARAMETER = lazy_regex(r"(?:^|(?<=&))(?:utm_\w+|spm)=[^&]*&?")
_SCHEME_AND_WWW = lazy_regex(r"^(?:https?:|/(?=/))/+(?:www)?\.?")
_GITHUB_TREE = lazy_regex(r"^(//github\.com/[^/]+/[^/]+)/tree/")
_OPTIONAL_END = lazy_regex(
    r"""(?x)
    (?: (?:^|/) (?:_?index|README) )?    # guide/index
    (?: \.mdx? | \.html? )?              # guide.md
    /? $                                 # guide/
    """
)


def link_names(pages: PageIndex, pair: Pair, page: str, url: str) -> set[str]:
    """Return the names that a link on `page` keeps when it is translated.

    Two links that share a name are one link.
    """
    address = url.partition("#")[0]
    target = locate(pages, page, url)
    if target and pages.page_of(target.path):
        sources = [pages.source_of(target.path)]
    else:
        query = address.partition("?")[2]
        sources = [f"{pages.source_of(path)}?{query}" for path in possible_paths(pages, page, url)]
    names = {normalize_address(f"/{source}", pair) for source in sources}
    return {normalize_address(address, pair), *names}


def names_language(blocks: Sequence[Block], url: str, language: Language, surely: bool = False) -> bool:
    """Tell whether a link's text, or a remark right after it, says that it leads to `language`.

    `[中文](a.md)` and `[Guide](a.md) (in Chinese)` both do. A long text may only be about a language, and so
    may the prose that is searched when the link is not inline. With `surely`, neither of those counts.
    """
    label = _find_label(blocks, url, surely)
    if language_of(label.strip("()`* "), [language]) is language:
        return True
    return any(name in label.lower() for name in language.labels)


def strip_language(text: str, pair: Pair) -> str:
    """Remove the pair's languages from every path, host and query in a text."""
    return _compile_language_parts(pair.source_language, pair.target_language).sub("", text)


def normalize_code(code: str, pair: Pair) -> str:
    """Remove the pair's languages from code, and shorten `../../` to `../`.

    A language folder changes how far a path has to climb.
    """
    return re.sub(r"(?:\.\./)+", "../", strip_language(code, pair))


def normalize_address(address: str, pair: Pair) -> str:
    """Return an address without its language, spelt the same way as others that lead to the same place.

    The address must have no fragment.
    """
    address = strip_language(unquote(address), pair)
    address = _SCHEME_AND_WWW.sub("//", address)
    address = _GITHUB_TREE.sub(r"\1/blob/", address)
    path, _, query = address.partition("?")
    path = _OPTIONAL_END.sub("", path.removeprefix("./"), count=1)
    query = _TRACKING_PARAMETER.sub("", query)
    return f"{path}?{query}".rstrip("?&").replace("?&", "?")


def wikipedia_language(url: str) -> str | None:
    """Return the language in a Wikipedia address, whose translated title cannot be compared."""
    match = re.match(r"(?:https?:)?//([a-z-]+)\.(?:m\.)?wikipedia\.org/", url)
    return match[1] if match else None


def _find_label(blocks: Sequence[Block], url: str, surely: bool) -> str:
    """Return a link's text and the remark after it, as in `[Guide](a.md) (in Chinese)`."""
    markdown = "\n".join(block.source for block in blocks)
    destination = rf"\]\(<?{re.escape(url)}(?![^\s>)])\)?"
    remark = rf"[(（][^)）]{{1,{_LONGEST_LABEL}}}"
    match = re.search(f"{destination} ?(?P<remark>{remark})?", markdown)
    if match is None:
        return "" if surely else " ".join(block.text for block in blocks)
    text_start = markdown.rfind("[", 0, match.start()) + 1
    text = markdown[text_start : match.start()]
    if surely and len(text) >= _LONGEST_LABEL:
        text = ""
    return text + (match["remark"] or "")


@cache
def _compile_language_parts(*languages: Language) -> re.Pattern[str]:
    tags: list[str] = []
    for language in languages:
        tags += language.tags
    any_tag = "|".join(sorted(tags, key=len, reverse=True)).replace("-", "[-_]?")
    any_region = "[-_](?:(?-i:[A-Z][A-Z])|419)"  # Other sites name a language with any of its regions.
    tag = f"(?:{any_tag})(?:{any_region})?"
    return re.compile(
        rf"""
          ^ {tag} /                                      # zh/guide.md
        | [-_./]? (?<![a-z0-9]) {tag} (?![a-z0-9(])      # docs/zh/a.md, a.zh.md, zh.example.org
        | (?<=[?&]) (?:hl|lang|language|locale|lng|setlang) = [\w-]* &?    # ?hl=zh-CN
        """,
        re.VERBOSE | re.ASCII | re.IGNORECASE,
    )
