"""Read the configuration from `twinpage.toml` or `[tool.twinpage]`, and check it."""

import posixpath
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import webencodings

from twinpage.language import language_for
from twinpage.markdown.encoding import decode_utf8
from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.project.config import CONFIG_FILE, LANG, Config, Layout, split_by_language
from twinpage.project.config.misplaced import refuse_misplaced_keys
from twinpage.project.config.schema import BadSetting, convert, suggest
from twinpage.project.patterns import Pattern
from twinpage.project.tree import Tree

_PYPROJECT = "pyproject.toml"


def load_config(tree: Tree, rules: Collection[str]) -> Config:
    """Return the project's configuration, or the defaults. `rules` are the valid rule names."""
    file = CONFIG_FILE
    table = _read_toml(tree, file)
    if table is None:
        file = _PYPROJECT
        pyproject = _read_toml(tree, file, only_if_it_mentions="twinpage") or {}
        tools = pyproject.get("tool")
        table = tools.get("twinpage") if isinstance(tools, dict) else None
    if table is None:
        return Config()
    try:
        return _build_config(table, file, rules)
    except BadSetting as error:
        message, help = error.args
        raise TwinpageError(f"{file}: {message}", help) from None


def misplaced_config_error(file: str) -> TwinpageError:
    """Return the error for a configuration file that is not at the root."""
    return TwinpageError(
        f"{file} would be ignored: the configuration is read only at the root of the repository",
        f"move it there, and start each of its paths with {posixpath.dirname(file)}/",
    )


def _read_toml(tree: Tree, path: str, only_if_it_mentions: str = "") -> dict[str, Any] | None:
    try:
        data = tree.read(path)
        if data is None:
            return None
        text = decode_utf8(data)
        return tomllib.loads(text) if only_if_it_mentions in text else None
    except Unreadable as error:
        raise TwinpageError(f"{path} {error.message}", error.help) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise TwinpageError(
            f"{path} is not valid TOML: {error}",
            'mend that line. Strings and Chinese keys need straight quotes ("…"), and paths use /',
        ) from None


def _build_config(table: dict[str, Any], file: str, rules: Collection[str]) -> Config:
    refuse_misplaced_keys(table, file)
    config: Config = convert(table, Config)
    for name in config.rules:
        if name not in rules:
            raise BadSetting(f"unknown rule `rules.{name}`", suggest(name, rules))
    layouts = []
    for index, pairs_table in enumerate(config.pairs):
        key = f"pairs[{index + 1}]"
        _check_target_languages(pairs_table, table["pairs"][index].keys(), key)
        layouts += [_normalize_layout(layout, key) for layout in split_by_language(pairs_table)]
    changelog = _normalize_path(config.changelog, "changelog") if config.changelog else config.changelog
    encodings = _normalize_encodings(config.encodings)
    return replace(config, pairs=tuple(layouts), changelog=changelog, encodings=encodings, file=file)


def _check_target_languages(layout: Layout, given: Collection[str], key: str) -> None:
    """Check that a table's languages agree with its use of `{lang}`. `given` are the keys that it sets."""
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


def _normalize_layout(layout: Layout, key: str) -> Layout:
    """Check a layout's patterns and languages, and return it with each pattern in its normal form."""
    source = _normalize_path(layout.source, f"{key}.source")
    target = _normalize_path(layout.target, f"{key}.target")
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
    exclude = tuple(_normalize_path(pattern, f"{key}.exclude") for pattern in layout.exclude)
    return replace(layout, source=source, target=target, exclude=exclude)


def _normalize_encodings(given: Mapping[str, str]) -> dict[str, str]:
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
        encodings.setdefault(_normalize_path(pattern, key), encoding.name)
    return encodings


def _normalize_path(path: str, key: str) -> str:
    normal = posixpath.normpath(path.replace("\\", "/"))
    if normal.startswith("/") or normal.split("/")[0] in (".", "..", ".git"):
        raise BadSetting(
            f"`{key}` is not a path inside the project: {path!r}", "make it relative to the root"
        )
    return normal
