"""The configuration: every key, its default and what it means."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from twinpage.project.config.landing import ForgeName, MergeMethod, ReleaseSettings
from twinpage.project.config.setting import setting
from twinpage.project.config.translate import TranslateSettings
from twinpage.project.pairs import Mode, PairKind

CONFIG_FILE = "twinpage.toml"


@dataclass(frozen=True)
class Layout:
    """One `[[pairs]]` table."""

    source: str = setting("A path or pattern. `*` stays within a folder, and `**/` crosses folders.")
    target: str = setting("The same for the translation. The wildcards correspond, in order.")
    mode: Mode = setting("Who writes the target.", "translated")
    source_language: str = setting("The language of the source.", "zh-CN")
    target_language: str = setting("The language of the target.", "en")
    exclude: tuple[str, ...] = setting("Patterns to leave out. Either side's path may match.", ())
    kind: PairKind | None = setting("The gate's step for these pairs. Default: from each path.", None)


@dataclass(frozen=True)
class Config:
    base: str | None = setting(
        "The branch that work lands on. Default: the remote's default branch, else `main` or `master`.", None
    )
    changelog: str | None = setting(
        "`CHANGELOG.md`, or a path with `{series}`. Default: whichever exists, else "
        "`docs/changelogs/{series}.md`.",
        None,
    )
    forge: ForgeName | None = setting("Default: from the remote, where its host tells.", None)
    merge: MergeMethod = setting("How `land` merges.", "merge")
    pairs: tuple[Layout, ...] = setting("Which files are pairs. The first match wins. Default: detected.", ())
    rules: Mapping[str, Literal["error", "warning", "off"]] = setting("Severities, by rule name.", {})
    glossary: Mapping[str, str] = setting("Terms, each with the translation that it must get.", {})
    translate: TranslateSettings = setting("The engine and the banner.", TranslateSettings())
    release: ReleaseSettings = setting("What follows the tag.", ReleaseSettings())
    file: str | None = None
    """The file that this was read from, if any."""
