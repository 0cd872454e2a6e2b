"""The macros of MDN that link or embed: `{{Glossary("Term", "text")}}` and `{{EmbedLiveSample("Heading")}}`.

Its other macros take nothing that a translation changes, and read as Liquid's `{{ value }}`.
"""

import re
from collections import Counter
from collections.abc import Mapping

from twinpage.markdown.blocks import Document, Kind, Role, Syntax, Value
from twinpage.markdown.extensions.constructs import Dialect, Tag, TagReader
from twinpage.markdown.extensions.syntax import STRING, unquoted, written_at
from twinpage.runtime.regex import lazy_regex

_LINKS = "glossary|(?:dom|css|js)xref|(?:html|svg|mathml)element|http(?:header|method|status)|webextapiref"
"""Their second argument is the link's text. A translator adds it where the source shows the page's name."""
_SAMPLES = "embedlivesample|livesamplelink"
"""Their first argument names a heading of the page."""
_OPENING = rf"\{{\{{\s*+(?i:({_LINKS})|({_SAMPLES}))\s*+\("
_MACRO = lazy_regex(rf"""{_OPENING}((?:{STRING}|[^"'`(){{}}])*+)\)\s*+\}}\}}""".encode())
_ARGUMENT = lazy_regex(rf"{STRING}|[^\s,]++")
_SAMPLE_NAME = lazy_regex(rf"""(\{{\{{\s*+(?i:{_SAMPLES})\s*+\(\s*+)({STRING})""")
_NOT_IN_AN_ID = lazy_regex(r"""["#$%&'()*+,/:;=?@\[\\\]^`{|}~]""")
_NAMED_ON_A_FENCE = b"live-sample___"


def _read(data: bytes, start: int) -> Tag | None:
    if not (match := _MACRO.match(data, start)):
        return None
    name = (match[1] or match[2]).decode().lower()
    first, *others = [unquoted(each) for each in _ARGUMENT.findall(match[3].decode())] or [""]
    values, links = [], []
    if match[1]:
        values.append(Value("page", first.lower().replace("_", " "), Role.EXACT))
    elif first and _NAMED_ON_A_FENCE + first.encode() not in data:
        links.append(f"#{first}")
    if name != "embedlivesample":
        values.append(Value("text", " ".join(others.pop(0).split()) if others else "", Role.WORDS))
    values += (Value("setting", each, Role.EXACT) for each in others if each)
    syntax = Syntax(written_at(data, *match.span()), f"{{{{{name}}}}}", tuple(values))
    return Tag(start, match.end(), syntax, links=tuple(links))


def replace_samples(markdown: str, urls: Mapping[str, str], page: Document | None = None) -> str:
    """Point each live sample whose `#heading` is among `urls` at the new one, by its id in `page` on MDN."""

    def replaced(sample: re.Match[str]) -> str:
        if (url := urls.get(f"#{unquoted(sample[2])}")) is None:
            return sample[0]
        anchor = url.removeprefix("#")
        return f'{sample[1]}"{_ids(page).get(anchor, anchor) if page else anchor}"'

    return _SAMPLE_NAME.sub(replaced, markdown)


def _ids(page: Document) -> dict[str, str]:
    """Map each heading's anchor to MDN's id, which joins words with `_` and numbers repeats from 2."""
    ids, seen = {}, Counter[str]()
    for block in page.blocks:
        if block.kind is Kind.HEADING:
            name = "_".join(_NOT_IN_AN_ID.sub("", block.source).split())
            seen[name] += 1
            ids[block.anchor] = name if seen[name] == 1 else f"{name}_{seen[name]}"
    return ids


DIALECT = Dialect(tags=TagReader(b"{{", lazy_regex(_OPENING.encode()), _read), since=3, in_mdx=False)
