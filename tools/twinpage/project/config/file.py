"""Read `twinpage.toml` or `[tool.twinpage]`, and write detected layouts down."""

import posixpath
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import is_dataclass, replace
from typing import Any

import webencodings

from twinpage.language import language_for
from twinpage.markdown.encoding import decode_utf8
from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.project.config import CONFIG_FILE, LANG, Config, Layout, split_by_language
from twinpage.project.config.schema import BadSetting, convert, keys_of, suggest
from twinpage.project.config.translate import TranslateSettings
from twinpage.project.patterns import Pattern, is_markdown
from twinpage.project.tree import Tree

_PLAIN_KEYS = [key for key, field in keys_of(Config).items() if isinstance(field.default, str | None)]
"""The top-level keys that are no tables."""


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
        _refuse_misplaced_keys(table, file)
        _refuse_misplaced_translate_keys(table)
        config: Config = convert(table, Config)
        for name in config.rules:
            if name not in rules:
                raise BadSetting(f"unknown rule `rules.{name}`", suggest(name, rules))
        layouts = tuple(
            _checked(each, f"pairs[{n + 1}]")
            for n, layout in enumerate(config.pairs)
            for each in _expanded(layout, table["pairs"][n], f"pairs[{n + 1}]")
        )
        changelog = config.changelog and _relative(config.changelog, "changelog")
        encodings = _checked_encodings(config.encodings)
    except BadSetting as error:
        message, help = error.args
        raise TwinpageError(f"{file}: {message}", help) from None
    return replace(config, pairs=layouts, changelog=changelog, encodings=encodings, file=file)


def misplaced_config_error(file: str) -> TwinpageError:
    """Return the error for a configuration file that is not at the root."""
    return TwinpageError(
        f"{file} would be ignored: the configuration is read only at the root of the repository",
        f"move it there, and start each of its paths with {posixpath.dirname(file)}/",
    )


def _read_toml(tree: Tree, path: str, mentioning: str = "") -> dict[str, Any] | None:
    try:
        data = tree.read(path)
        if data is None:
            return None
        text = decode_utf8(data)
        return tomllib.loads(text) if mentioning in text else None
    except Unreadable as error:
        raise TwinpageError(f"{path} {error.message}", error.help) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise TwinpageError(
            f"{path} is not valid TOML: {error}",
            'mend that line. Strings and Chinese keys need straight quotes ("…"), and paths use /',
        ) from None


def _refuse_misplaced_keys(top: object, file: str) -> None:
    """TOML gives a key to the table above it, so a top-level key that is added at the end lands there."""
    if not isinstance(top, dict):
        return
    pairs = top["pairs"] if isinstance(top.get("pairs"), list) else []
    tables: list[tuple[str, object, Any]] = [
        (f"pairs[{n}]", table, Layout) for n, table in enumerate(pairs, 1)
    ]
    tables += [(key, top.get(key), field.type) for key, field in keys_of(Config).items() if key != "glossary"]
    for name, table, shape in tables:
        own = keys_of(shape) if is_dataclass(shape) else {}
        for key, value in table.items() if isinstance(table, dict) else ():
            # `[gate]` has a `changelog` of its own, which is never a path.
            if key in _PLAIN_KEYS and (key not in own or is_markdown(str(value))):
                place = "above the first table" if file == CONFIG_FILE else "to just below [tool.twinpage]"
                raise BadSetting(
                    f"`{name}.{key}` is a top-level key, but stands below a table",
                    f"move its line up, {place}",
                )


def _refuse_misplaced_translate_keys(top: object) -> None:
    """The same happens to a key of `[translate]` that is added below one of its tables of languages."""
    translate = top.get("translate") if isinstance(top, dict) else None
    for name in ("instructions", "avoid"):
        table = translate.get(name) if isinstance(translate, dict) else None
        for key in table if isinstance(table, dict) else ():
            if key in keys_of(TranslateSettings):
                raise BadSetting(
                    f"`translate.{name}.{key}` is a key of [translate], but stands below another table",
                    "move its line up, to just below [translate]",
                )


def _expanded(layout: Layout, given: Collection[str], key: str) -> list[Layout]:
    """The layouts of one table. `given` are the keys of its table."""
    example = 'as in target-languages = ["zh", "ja"]'
    if "target-language" in given and "target-languages" in given:
        raise BadSetting(f"`{key}` has both target-language and target-languages", "keep only the list")
    if "target-languages" in given and not layout.target_languages:
        raise BadSetting(f"`{key}.target-languages` is empty", f"list the languages, {example}")
    if LANG in layout.target and "target-language" not in given and not layout.target_languages:
        raise BadSetting(f"`{key}.target` has {LANG}, but no language to fill in", f"list them, {example}")
    if LANG not in layout.target and len(layout.target_languages) > 1:
        raise BadSetting(
            f"`{key}` has several target languages, but one target",
            f'put {LANG} where the paths name the language, as in "docs/{LANG}/**/*.md"',
        )
    return split_by_language(layout)


def _checked(layout: Layout, key: str) -> Layout:
    source, target = _relative(layout.source, f"{key}.source"), _relative(layout.target, f"{key}.target")
    if source == target:
        raise BadSetting(f"`{key}` has the same source and target", "point the target at the translation")
    if Pattern(source).wildcards != Pattern(target).wildcards:
        raise BadSetting(
            f"the wildcards of `{key}` do not correspond: {source} and {target}",
            "use the same wildcards on both sides, in the same order",
        )
    for tag in (layout.source_language, layout.target_language):
        if language_for(tag) is None:
            raise BadSetting(
                f"`{key}` names the language {tag!r}, which is no language's tag",
                "use a BCP 47 tag, such as en, zh-CN, ja or pt-BR",
            )
    if language_for(layout.source_language) is language_for(layout.target_language):
        raise BadSetting(f"`{key}` has one language on both sides", "set source-language and target-language")
    exclude = tuple(_relative(pattern, f"{key}.exclude") for pattern in layout.exclude)
    return replace(layout, source=source, target=target, exclude=exclude)


def _checked_encodings(given: Mapping[str, str]) -> dict[str, str]:
    """Return the table with each pattern in its normal form, and each encoding under its standard name."""
    encodings: dict[str, str] = {}
    for pattern, label in given.items():
        key = f'encodings."{pattern}"'
        encoding = webencodings.lookup(label)
        if encoding is None or encoding.name == "replacement":  # the standard's name for those it dropped
            raise BadSetting(
                f"`{key}` names the encoding {label!r}, which twinpage does not know",
                "use a name that browsers know, such as gb18030, big5, shift_jis, euc-kr or windows-1252",
            )
        encodings.setdefault(_relative(pattern, key), encoding.name)
    return encodings


def _relative(path: str, key: str) -> str:
    normal = posixpath.normpath(path.replace("\\", "/"))
    if normal.startswith("/") or normal.split("/")[0] in (".", "..", ".git"):
        raise BadSetting(
            f"`{key}` is not a path inside the project: {path!r}", "make it relative to the root"
        )
    return normal
