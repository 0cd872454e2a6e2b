"""Read `twinpage.toml` or `[tool.twinpage]`, and write detected layouts down."""

import json
import posixpath
import tomllib
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from twinpage.errors import TwinpageError, Unreadable
from twinpage.language import LANGUAGES, language_of
from twinpage.markdown.encoding import decode
from twinpage.project.config import CONFIG_FILE, Config, Layout
from twinpage.project.config.schema import BadSetting, convert, suggest
from twinpage.project.patterns import Pattern
from twinpage.project.tree import Tree


def load_config(tree: Tree, rules: Collection[str]) -> Config:
    """The project's configuration, or the defaults. `rules` are the valid rule names."""
    file, table = CONFIG_FILE, _read_toml(tree, CONFIG_FILE)
    if table is None:
        file = "pyproject.toml"
        tools = (_read_toml(tree, file, mentioning="twinpage") or {}).get("tool")
        table = tools.get("twinpage") if isinstance(tools, dict) else None
    if table is None:
        return Config()
    try:
        config: Config = convert(table, Config)
        for name in config.rules:
            if name not in rules:
                raise BadSetting(f"unknown rule `rules.{name}`", suggest(name, rules))
        layouts = tuple(_checked(layout, f"pairs[{n}]") for n, layout in enumerate(config.pairs, 1))
        changelog = config.changelog and _relative(config.changelog, "changelog")
    except BadSetting as error:
        message, help = error.args
        raise TwinpageError(f"{file}: {message}", help) from None
    return replace(config, pairs=layouts, changelog=changelog, file=file)


def layout_tables(layouts: Iterable[Layout], table: str = "pairs") -> str:
    """TOML for these layouts."""
    tables = []
    for layout in layouts:
        values: dict[str, object] = {"source": layout.source, "target": layout.target, "mode": layout.mode}
        if layout.exclude:
            values["exclude"] = layout.exclude
        lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())
        tables.append(f"[[{table}]]\n{''.join(lines)}")
    return "\n".join(tables)


def _read_toml(tree: Tree, path: str, mentioning: str = "") -> dict[str, Any] | None:
    try:
        data = tree.read(path)
        if data is None:
            return None
        text, _ = decode(data)
        return tomllib.loads(text) if mentioning in text else None
    except Unreadable as error:
        raise TwinpageError(f"{path} {error.message}", error.help) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise TwinpageError(
            f"{path} is not valid TOML: {error}",
            'mend that line. Strings and Chinese keys need straight quotes ("…"), and paths use /',
        ) from None


def _checked(layout: Layout, key: str) -> Layout:
    source, target = _relative(layout.source, f"{key}.source"), _relative(layout.target, f"{key}.target")
    if source == target:
        raise BadSetting(f"`{key}` has the same source and target", "point the target at the translation")
    if Pattern(source).wildcards != Pattern(target).wildcards:
        raise BadSetting(
            f"the wildcards of `{key}` do not correspond: {source} and {target}",
            "use the same wildcards on both sides, in the same order",
        )
    tags = {"source-language": layout.source_language, "target-language": layout.target_language}
    for name, tag in tags.items():
        if language_of(tag) is None:
            codes = [language.code for language in LANGUAGES]
            raise BadSetting(f"`{key}.{name}` cannot be {tag!r}", suggest(tag, codes))
    if language_of(layout.source_language) is language_of(layout.target_language):
        raise BadSetting(f"`{key}` has one language on both sides", "set source-language and target-language")
    exclude = tuple(_relative(pattern, f"{key}.exclude") for pattern in layout.exclude)
    return replace(layout, source=source, target=target, exclude=exclude)


def _relative(path: str, key: str) -> str:
    normal = posixpath.normpath(path.replace("\\", "/"))
    if normal.startswith("/") or normal.split("/")[0] in (".", "..", ".git"):
        raise BadSetting(
            f"`{key}` is not a path inside the project: {path!r}", "make it relative to the root"
        )
    return normal
