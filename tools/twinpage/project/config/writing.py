"""Write the configuration for `init`: the detected layouts, and the settings that suit the project."""

import json
import re
import tomllib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from twinpage.markdown.encoding import decode, encode
from twinpage.messages.errors import TwinpageError
from twinpage.project.config import CONFIG_FILE, LANG, Layout

Settings = Mapping[tuple[str, str], tuple[str, str]]
"""For a table and a key, the value and the reason for it."""

_PREFACE = """\
# Detected by `twinpage init`; correct what is wrong. The first table that matches a file wins.
# mode: "generated" (twinpage writes the target), "translated" (people do), "mirrored" (either side may lead).
"""
_WIDTH = 100


def add_layouts(file: str, before: bytes | None, layouts: Iterable[Layout], settings: Settings) -> bytes:
    """The file with these layouts at its end. A setting that it already has is left as it is."""
    text, form = decode(before or b"")
    prefix = [] if file == CONFIG_FILE else ["tool", "twinpage"]
    tables = "\n".join(_table(layout, ".".join([*prefix, "pairs"])) for layout in merge_languages(layouts))
    text = f"{text.rstrip()}\n\n{_PREFACE}\n{tables}".lstrip("\n")
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        help = "remove the empty `pairs` key, or write the [[pairs]] tables yourself"
        raise TwinpageError(f"cannot add the detected pairs to {file}: {error}", help) from None
    for (table, key), (value, reason) in settings.items():
        text = _with_setting(text, [*prefix, table], key, value, reason)
    return encode(text, form)


def add_lag(file: str, before: bytes, modes: Collection[str]) -> bytes:
    """The file with `lag = true` in each table of pairs that has one of these modes and does not set it."""
    import tomlkit

    text, form = decode(before)
    document = tomlkit.parse(text)
    settings: Any = document
    for name in () if file == CONFIG_FILE else ("tool", "twinpage"):
        settings = settings[name]
    for table in settings["pairs"]:
        if "lag" in table or table.get("mode", Layout.mode) not in modes:
            continue
        if isinstance(table, tomlkit.items.InlineTable):
            table["lag"] = True
        else:  # tomlkit would add it at the very end, below the comment that introduces the next table.
            trivia = table.item("target").trivia
            trivia.trail = f"\n{trivia.indent}lag = true{trivia.trail}"
    return encode(tomlkit.dumps(document), form)


def merge_languages(layouts: Iterable[Layout]) -> Iterator[Layout]:
    """Layouts that differ only in the target's language become one, with `{lang}`."""
    groups: dict[Layout, list[Layout]] = {}
    for layout in layouts:
        tag = rf"(?<![^/._ -]){re.escape(layout.target_language)}(?![^/._ -])"
        shape = replace(layout, target=re.sub(tag, LANG, layout.target), target_language="")
        groups.setdefault(shape, []).append(layout)
    for shape, group in groups.items():
        tags = tuple(sorted(layout.target_language for layout in group))
        yield replace(shape, target_languages=tags) if len(group) > 1 else group[0]


def _table(layout: Layout, name: str) -> str:
    values = {
        "source": layout.source,
        "target": layout.target,
        "mode": layout.mode,
        "source-language": layout.source_language,
        "target-language": layout.target_language,
        "target-languages": layout.target_languages,
        "lag": layout.lag,
        "exclude": layout.exclude,
        "generator": layout.generator,
    }
    return f"[[{name}]]\n" + "".join(_line(key, value) for key, value in values.items() if value)


def _line(key: str, value: object) -> str:
    line = f"{key} = {json.dumps(value, ensure_ascii=False)}\n"
    return line if len(line) <= _WIDTH else f"{key} = {json.dumps(value, ensure_ascii=False, indent=4)}\n"


def _with_setting(text: str, tables: list[str], key: str, value: str, reason: str) -> str:
    table = tomllib.loads(text)
    for name in tables[:-1]:
        table = table[name]
    if tables[-1] not in table:
        return f"{text}\n[{'.'.join(tables)}]\n# {reason}\n{_line(key, value)}"
    import tomlkit

    document = tomlkit.parse(text)
    editable: Any = document
    for name in tables:
        editable = editable[name]
    editable.setdefault(key, value)
    return tomlkit.dumps(document)
