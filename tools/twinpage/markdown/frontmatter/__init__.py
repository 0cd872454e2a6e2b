"""The values of YAML or TOML front matter, each with its place in the file."""

import json
import re
from itertools import islice

from twinpage.markdown.blocks import Block, Fault, Kind, Link, Role
from twinpage.markdown.elements.urls import BARE_URL
from twinpage.markdown.extensions.syntax import is_for_people, role_of
from twinpage.markdown.fingerprint import Hash, fingerprint, seen_prose
from twinpage.markdown.frontmatter import lines
from twinpage.markdown.frontmatter.entry import Entry, Invalid
from twinpage.markdown.limits import MAX_BLOCKS
from twinpage.runtime.regex import lazy_regex

_OPENING = lazy_regex(rb"(---|\+\+\+)[ \t]*\n(?=[\[{]|[^\n]*?(?:[:=]|\xef\xbc\x9a))")
_NEEDS_QUOTES = lazy_regex(
    r"""
    ^[-?:,\[\]{}#&*!|>'"%@`] | :\  | \ \# | :$                    # @home, a: b, a #b
    | ^(?i: true | false | yes | no | on | off | null | ~ | = | <<   # words that YAML reads as no text
          | [\d.+][\d._:-]* | 0[xob]\w+ | [\d.]+e[-+]?\d+ | \+?\.(?:inf|nan) )$   # 1.5, 0x1F, 1e3, .inf
    """,
    re.VERBOSE,
)
_COLLECTION = lazy_regex(r"\[.*\]|\{.*\}", re.DOTALL)
_SETTING_GROUPS = lazy_regex(r"(?i)(?:^|\.)(?:head|redirects?|aliases|authors?|build|sitemap)(?:\.|$)")


def matter_end(data: bytes) -> int:
    """Where the page's body starts: 0 if there is no front matter."""
    return lines.matter_end(data) or lines.matter_end(data, _OPENING)


def read(data: bytes, hashed: Hash) -> tuple[list[Block], list[Fault]]:
    """The blocks of front matter, given with its opening and closing lines. If invalid, it has none."""
    is_yaml = data.startswith(b"-")
    if is_yaml:
        from twinpage.markdown.frontmatter.yaml_values import entries
    else:
        from twinpage.markdown.frontmatter.toml_values import entries
    start, end = data.index(b"\n") + 1, data.rstrip().rindex(b"\n") + 1
    try:
        found = list(islice(entries(data[start:end].decode()), MAX_BLOCKS + 1))
    except Invalid as error:
        message = f"the front matter is not valid {'YAML' if is_yaml else 'TOML'}: {error.reason}"
        return [], [Fault("front matter", message, error.line + 1)]
    return _blocks(data, start, found, hashed), []


def list_keys(page: bytes) -> set[str]:
    """Return the keys of a page's front matter that have a value. It is quick, since nothing is validated."""
    matter = page[: matter_end(page)].decode(errors="replace").encode()
    return {entry.key for entry in lines.entries(matter)} if matter else set()


def read_by_line(data: bytes, hashed: Hash) -> list[Block]:
    """Read front matter as old records know it: all of it in version 1, and what is invalid in version 2."""
    return _blocks(data, 0, list(islice(lines.entries(data), MAX_BLOCKS + 1)), hashed)


def _blocks(data: bytes, offset: int, entries: list[Entry], hashed: Hash) -> list[Block]:
    blocks, line, counted = [], 1, 0
    for key, value, start, end in entries:
        if not value.strip():
            continue
        start, end = start + offset, end + offset
        line, counted = line + data.count(b"\n", counted, start), start
        source = value.strip() if data.startswith(b"|", start) else " ".join(value.split())
        mark, last = hashed("meta", key, seen_prose(source)), line + data.count(b"\n", start, end)
        links = tuple(Link(url, line) for url in BARE_URL.findall(source))
        text, setting = _prose(key, " ".join(BARE_URL.sub(" ", source).split()))
        blocks.append(
            Block(
                Kind.META, mark, line, last, start, end, source, text, (), links, label=key, setting=setting
            )
        )
    return blocks


def _prose(key: str, value: str) -> tuple[str, bool]:
    """What a reader sees of a value, and whether it is a setting. A figure or a short name may be either."""
    role = role_of(key, value)
    if role is Role.EXACT or (_SETTING_GROUPS.search(key) and not is_for_people(key)):
        return "" if any(map(str.isalpha, value)) else value, True
    if _COLLECTION.fullmatch(value):
        return value, value.isascii() and not is_for_people(key)
    return value, role is Role.UNSURE and len(value.split()) < 3 and not is_for_people(key)


def spell(value: str, like: str) -> str:
    """A value as front matter, in the place of the one that is spelled `like`."""
    header, _, body = like.partition("\n")
    if like.startswith("|") and "\n" in value:
        margin = body.lstrip("\n").removesuffix(body.lstrip())
        return "\n".join([header, *(line and margin + line for line in value.split("\n"))])
    value = " ".join(value.split())
    if like.startswith("'") and "'" not in value:
        return f"'{value}'"
    if like[:1].isdigit() and value[:1].isdigit() and value.replace(".", "").isdigit():
        return value
    if like.startswith(("[", "{")) and _COLLECTION.fullmatch(value):
        return value
    if like.startswith(("'", '"', "[", "{")) or _NEEDS_QUOTES.search(value):
        return json.dumps(value, ensure_ascii=False)
    return value


def fault_with(page: bytes, block: Block, value: str) -> Fault | None:
    """Why front matter would be invalid with this value for the block's. Nothing is quoted inside a list."""
    spelled = spell(value, page[block.start : block.end].decode())
    fence, key = ("---", "key:") if page.startswith(b"-") else ("+++", "key =")
    faults = read(f"{fence}\n{key} {spelled}\n{fence}\n".encode(), fingerprint)[1]
    return faults[0] if faults else None
