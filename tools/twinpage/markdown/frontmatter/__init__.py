"""The values of YAML or TOML front matter, each with its place in the file."""

import json
import re
from itertools import islice

from twinpage.markdown.blocks import Block, Fault, Kind, Link, Role
from twinpage.markdown.elements.margins import indent
from twinpage.markdown.elements.urls import BARE_URL
from twinpage.markdown.extensions.syntax import is_for_people, role_of
from twinpage.markdown.fingerprint import Hash, fingerprint, normalise_prose
from twinpage.markdown.frontmatter import lines
from twinpage.markdown.frontmatter.entry import Entry, InvalidFrontMatter
from twinpage.markdown.limits import MAX_BLOCKS
from twinpage.runtime.regex import lazy_regex

_LOOSE_OPENING = lazy_regex(rb"(---|\+\+\+)[ \t]*\n(?=[\[{]|[^\n]*?(?:[:=]|\xef\xbc\x9a))")
"""Also opens front matter that is mistyped, as with a full-width colon, so that its fault is reported."""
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
_MOST_WORDS_IN_A_SETTING = 2


def matter_end(data: bytes) -> int:
    """Return where the page's body starts, which is 0 if there is no front matter."""
    return lines.matter_end(data) or lines.matter_end(data, _LOOSE_OPENING)


def read(data: bytes, hash: Hash) -> tuple[list[Block], list[Fault]]:
    """Read front matter, given with its opening and closing lines. If it is invalid, it has no blocks."""
    is_yaml = data.startswith(b"-")
    if is_yaml:  # each parser is loaded only for a page that needs it
        from twinpage.markdown.frontmatter.yaml_values import read_entries
    else:
        from twinpage.markdown.frontmatter.toml_values import read_entries
    start = data.index(b"\n") + 1
    end = data.rstrip().rindex(b"\n") + 1
    try:
        entries = list(islice(read_entries(data[start:end].decode()), MAX_BLOCKS + 1))
    except InvalidFrontMatter as error:
        message = f"the front matter is not valid {'YAML' if is_yaml else 'TOML'}: {error.reason}"
        return [], [Fault("front matter", message, error.line + 1)]
    return _build_blocks(data, start, entries, hash), []


def list_keys(page: bytes) -> set[str]:
    """Return the keys of a page's front matter that have a value. It is quick, since nothing is validated."""
    matter = page[: matter_end(page)].decode(errors="replace").encode()
    return {entry.key for entry in lines.read_entries(matter)} if matter else set()


def read_by_line(data: bytes, hash: Hash) -> list[Block]:
    """Read front matter as old records know it: all of it in version 1, and what is invalid in version 2."""
    entries = list(islice(lines.read_entries(data), MAX_BLOCKS + 1))
    return _build_blocks(data, 0, entries, hash)


def _build_blocks(data: bytes, offset: int, entries: list[Entry], hash: Hash) -> list[Block]:
    """Make a block of each entry that has a value. The entries' spans count from `offset`."""
    blocks = []
    line = 1
    counted_up_to = 0
    for entry in entries:
        if not entry.value.strip():
            continue
        start = entry.start + offset
        end = entry.end + offset
        line += data.count(b"\n", counted_up_to, start)
        counted_up_to = start
        keeps_lines = data.startswith(b"|", start)
        source = entry.value.strip() if keeps_lines else " ".join(entry.value.split())
        text, is_setting = _classify_value(entry.key, " ".join(BARE_URL.sub(" ", source).split()))
        block = Block(
            kind=Kind.META,
            fingerprint=hash("meta", entry.key, normalise_prose(source)),
            line=line,
            end_line=line + data.count(b"\n", start, end),
            start=start,
            end=end,
            source=source,
            text=text,
            links=tuple(Link(url, line) for url in BARE_URL.findall(source)),
            label=entry.key,
            setting=is_setting,
        )
        blocks.append(block)
    return blocks


def _classify_value(key: str, value: str) -> tuple[str, bool]:
    """Return what a reader sees of a value, and whether it is a setting.

    A figure or a short name may be either, so it counts as a setting but keeps its text.
    """
    role = role_of(key, value)
    is_for_machines = not is_for_people(key)
    if role is Role.EXACT or (is_for_machines and _SETTING_GROUPS.search(key)):
        has_letters = any(map(str.isalpha, value))
        return "" if has_letters else value, True
    if _COLLECTION.fullmatch(value):
        return value, is_for_machines and value.isascii()
    is_short = len(value.split()) <= _MOST_WORDS_IN_A_SETTING
    return value, is_for_machines and role is Role.UNSURE and is_short


def spell(value: str, like: str) -> str:
    """Write a value as front matter, in the style of the value `like` whose place it takes."""
    if like.startswith("|") and "\n" in value:
        header, _, body = like.partition("\n")
        margin = body.lstrip("\n").removesuffix(body.lstrip())
        return indent(f"{header}\n{value}", margin)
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
    """Return the fault that front matter would have with this value in the place of the block's.

    That can happen inside a list in brackets, where `spell` quotes nothing.
    """
    spelled = spell(value, page[block.start : block.end].decode())
    matter = f"---\nkey: {spelled}\n---\n" if page.startswith(b"-") else f"+++\nkey = {spelled}\n+++\n"
    _, faults = read(matter.encode(), fingerprint)
    return faults[0] if faults else None
