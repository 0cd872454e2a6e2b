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
_LINE_WIDTH = 100


def add_layouts(file: str, before: bytes | None, layouts: Iterable[Layout], settings: Settings) -> bytes:
    """Return a configuration file with these layouts at its end, and those settings that it lacks."""
    text, form = decode(before or b"")
    prefix = _tables_above(file)
    table_name = ".".join([*prefix, "pairs"])
    tables = "\n".join(_format_table(layout, table_name) for layout in merge_languages(layouts))
    text = f"{text.rstrip()}\n\n{_PREFACE}\n{tables}".lstrip("\n")
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        help = "remove the empty `pairs` key, or write the [[pairs]] tables yourself"
        raise TwinpageError(f"cannot add the detected pairs to {file}: {error}", help) from None
    for (table, key), (value, reason) in settings.items():
        text = _add_setting(text, [*prefix, table], key, value, reason)
    return encode(text, form)


def add_lag(file: str, before: bytes, modes: Collection[str]) -> bytes:
    """Return a configuration file with `lag = true` in each table of these modes that does not set `lag`."""
    import tomlkit

    text, form = decode(before)
    document = tomlkit.parse(text)
    for table in _look_up(document, [*_tables_above(file), "pairs"]):
        if "lag" in table or table.get("mode", Layout.mode) not in modes:
            continue
        if isinstance(table, tomlkit.items.InlineTable):
            table["lag"] = True
        else:  # tomlkit would add it at the very end, below the comment that introduces the next table.
            trivia = table.item("target").trivia
            trivia.trail = f"\n{trivia.indent}lag = true{trivia.trail}"
    return encode(tomlkit.dumps(document), form)


def merge_languages(layouts: Iterable[Layout]) -> Iterator[Layout]:
    """Merge the layouts that differ only in the target's language into one, with `{lang}`."""
    groups: dict[Layout, list[Layout]] = {}
    for layout in layouts:
        tag_as_word = rf"(?<![^/._ -]){re.escape(layout.target_language)}(?![^/._ -])"
        template = replace(layout, target=re.sub(tag_as_word, LANG, layout.target), target_language="")
        groups.setdefault(template, []).append(layout)
    for template, group in groups.items():
        if len(group) == 1:
            yield group[0]
        else:
            tags = sorted(layout.target_language for layout in group)
            yield replace(template, target_languages=tuple(tags))


def _tables_above(file: str) -> list[str]:
    """Return the names of the tables that twinpage's settings stand under in a file."""
    return [] if file == CONFIG_FILE else ["tool", "twinpage"]


def _look_up(document: Any, names: Iterable[str]) -> Any:
    for name in names:
        document = document[name]
    return document


def _format_table(layout: Layout, name: str) -> str:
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
    return f"[[{name}]]\n" + "".join(_format_line(key, value) for key, value in values.items() if value)


def _format_line(key: str, value: object) -> str:
    line = f"{key} = {json.dumps(value, ensure_ascii=False)}\n"
    if len(line) <= _LINE_WIDTH:
        return line
    return f"{key} = {json.dumps(value, ensure_ascii=False, indent=4)}\n"


def _add_setting(text: str, tables: list[str], key: str, value: str, reason: str) -> str:
    """Set a key in the last of these nested tables, unless it is set. A new table gets the reason too."""
    *outer_tables, table = tables
    if table not in _look_up(tomllib.loads(text), outer_tables):
        return f"{text}\n[{'.'.join(tables)}]\n# {reason}\n{_format_line(key, value)}"
    import tomlkit

    document = tomlkit.parse(text)
    _look_up(document, tables).setdefault(key, value)
    return tomlkit.dumps(document)
