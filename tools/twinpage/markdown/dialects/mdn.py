"""The macros of MDN that link or embed: `{{Glossary("Term", "text")}}` and `{{EmbedLiveSample("Heading")}}`.

Its other macros take nothing that a translation changes, and read as Liquid's `{{ value }}`.
"""

import re
from collections import Counter
from collections.abc import Mapping

from twinpage.markdown.blocks import Document, Kind, Role, Syntax, Value
from twinpage.markdown.extensions.constructs import Dialect, Tag, TagReader
from twinpage.markdown.extensions.syntax import STRING, strip_quotes, written_at
from twinpage.runtime.regex import lazy_regex

_LINKS = "glossary|(?:dom|css|js)xref|(?:html|svg|mathml)element|http(?:header|method|status)|webextapiref"
"""The second argument of these is the link's text. A translator adds it where the source has none."""
_SAMPLES = "embedlivesample|livesamplelink"
"""The first argument of these names a heading of the page."""
_OPENING = rf"\{{\{{\s*+(?i:({_LINKS})|({_SAMPLES}))\s*+\("
_MACRO = lazy_regex(rf"""{_OPENING}((?:{STRING}|[^"'`(){{}}])*+)\)\s*+\}}\}}""".encode())
_ARGUMENT = lazy_regex(rf"{STRING}|[^\s,]++")
_SAMPLE_NAME = lazy_regex(rf"""(?P<head>\{{\{{\s*+(?i:{_SAMPLES})\s*+\(\s*+)(?P<name>{STRING})""")
_NOT_IN_AN_ID = lazy_regex(r"""["#$%&'()*+,/:;=?@\[\\\]^`{|}~]""")
_NAMED_ON_A_FENCE = b"live-sample___"
"""A sample may also be named on the fences of its code, and then needs no heading."""


def _read(data: bytes, start: int) -> Tag | None:
    match = _MACRO.match(data, start)
    if not match:
        return None
    link_name, sample_name, written_arguments = match.groups(b"")
    name = (link_name or sample_name).decode().lower()
    arguments = [strip_quotes(argument) for argument in _ARGUMENT.findall(written_arguments.decode())]
    values = []
    links = []
    first = arguments.pop(0) if arguments else ""
    if link_name:
        values.append(Value("page", first.lower().replace("_", " "), Role.EXACT))
    elif first and _NAMED_ON_A_FENCE + first.encode() not in data:
        links.append(f"#{first}")
    if name != "embedlivesample":
        text = arguments.pop(0) if arguments else ""
        values.append(Value("text", " ".join(text.split()), Role.WORDS))
    values += [Value("setting", argument, Role.EXACT) for argument in arguments if argument]
    syntax = Syntax(written_at(data, *match.span()), "{{" + name + "}}", tuple(values))
    return Tag(start, match.end(), syntax, links=tuple(links))


def replace_samples(markdown: str, urls: Mapping[str, str], page: Document | None = None) -> str:
    """Point each live sample whose `#heading` is among `urls` at the new one, by its id in `page` on MDN."""

    def replace(sample: re.Match[str]) -> str:
        url = urls.get(f"#{strip_quotes(sample['name'])}")
        if url is None:
            return sample[0]
        anchor = url.removeprefix("#")
        if page:
            anchor = _heading_ids(page).get(anchor, anchor)
        return f'{sample["head"]}"{anchor}"'

    return _SAMPLE_NAME.sub(replace, markdown)


def _heading_ids(page: Document) -> dict[str, str]:
    """Map each heading's anchor to MDN's id, which joins words with `_` and numbers repeats from 2."""
    ids = {}
    seen = Counter[str]()
    for block in page.blocks:
        if block.kind is Kind.HEADING:
            name = "_".join(_NOT_IN_AN_ID.sub("", block.source).split())
            seen[name] += 1
            ids[block.anchor] = name if seen[name] == 1 else f"{name}_{seen[name]}"
    return ids


DIALECT = Dialect(tags=TagReader(b"{{", lazy_regex(_OPENING.encode()), _read), since=3, in_mdx=False)
