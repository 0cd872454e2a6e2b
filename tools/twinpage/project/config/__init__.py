"""The configuration: every key, its default and what it means."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from twinpage.generators import GeneratorName
from twinpage.project.config.gate import GateSettings
from twinpage.project.config.landing import ForgeName, MergeMethod, ReleaseSettings
from twinpage.project.config.meaning import MeaningSettings
from twinpage.project.config.setting import setting
from twinpage.project.config.translate import TranslateSettings
from twinpage.project.modes import ModeName
from twinpage.project.pairs import PairKind

CONFIG_FILE = "twinpage.toml"
LANG = "{lang}"

Translations = str | tuple[str, ...]
Glossary = Mapping[str, Translations | Mapping[str, Translations]]
"""Terms with their translations, and under a language's tag the terms for that language alone."""


@dataclass(frozen=True)
class Layout:
    """One `[[pairs]]` table. Loading turns a table with `target-languages` into one layout for each."""

    source: str = setting("A path or pattern. `*` stays within a folder, and `**/` crosses folders.")
    target: str = setting(
        "The same for the translation. The wildcards correspond, in order. `{lang}` stands for its language."
    )
    mode: ModeName = setting("Who writes the target.", "translated")
    source_language: str = setting("The language of the source, as a BCP 47 tag.", "zh-CN")
    target_language: str = setting("The language of the target.", "en")
    target_languages: tuple[str, ...] = setting("Several languages for `{lang}`, spelt as in the paths.", ())
    lag: bool = setting("Translations may follow later: a change to the source alone is debt.", False)
    exclude: tuple[str, ...] = setting("Patterns to leave out. Either side's path may match.", ())
    kind: PairKind | None = setting("The gate's step for these pairs. Default: from each path.", None)
    generator: GeneratorName | None = setting("What builds these pages. Default: the top-level key.", None)


def split_by_language(table: Layout) -> list[Layout]:
    """Return one layout for each target language of a table, with `{lang}` filled in."""
    layouts = []
    for tag in table.target_languages or [table.target_language]:
        layout = replace(
            table,
            source=table.source.replace(LANG, table.source_language),
            target=table.target.replace(LANG, tag),
            target_language=tag,
            target_languages=(),
            exclude=tuple(pattern.replace(LANG, tag) for pattern in table.exclude),
        )
        layouts.append(layout)
    return layouts


@dataclass(frozen=True)
class Config:
    """The whole configuration. Each `setting` is a key, and its text goes into the reference."""

    base: str | None = setting(
        "The branch that work lands on. Default: the remote's default branch, else `main` or `master`.", None
    )
    changelog: str | None = setting(
        "`CHANGELOG.md`, or a path with `{series}`. Default: whichever exists, else "
        "`docs/changelogs/{series}.md`.",
        None,
    )
    forge: ForgeName | None = setting("Default: from the remote, where its host tells.", None)
    generator: GeneratorName | None = setting("What builds the site. Default: detected.", None)
    merge: MergeMethod = setting("How `land` merges.", "merge")
    pairs: tuple[Layout, ...] = setting("Which files are pairs. The first match wins.", ())
    encodings: Mapping[str, str] = setting(
        'The encoding of pages and changelogs that are not UTF-8, as in `"docs/zh/**" = "gb18030"`. '
        "The first pattern that fits wins.",
        {},
    )
    rules: Mapping[str, Literal["error", "warning", "off"]] = setting(
        "Severities, by rule or by kind of finding.", {}
    )
    glossary: Glossary = setting(
        "Terms, each with its translation or a list of them. `[glossary.ja]` holds those of one language.", {}
    )
    gate: GateSettings = setting("How much each step of the [gate](gate.md) counts.", GateSettings())
    translate: TranslateSettings = setting("The engine, instructions and the banner.", TranslateSettings())
    meaning: MeaningSettings = setting("The model of the [`meaning` rule](meaning.md).", MeaningSettings())
    release: ReleaseSettings = setting("What follows the tag.", ReleaseSettings())
    file: str | None = None
    """The file that this was read from, if any."""
