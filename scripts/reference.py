"""Write the reference pages that come from the code: commands, configuration and rules."""

import inspect
import json
from collections.abc import Iterator
from dataclasses import MISSING, is_dataclass
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import click

from twinpage.check.rule import Rule
from twinpage.check.rules import all_rules
from twinpage.cli import twinpage
from twinpage.project.config import Config, Layout
from twinpage.project.config.landing import ReleaseSettings
from twinpage.project.config.schema import keys_of
from twinpage.project.config.translate import TranslateSettings
from twinpage.report.markdown import table
from twinpage.store.changes import FileChange, apply

ROOT = Path(__file__).parent.parent
NOTICE = "<!-- Written by `make reference` from the code. Change the code, not this page. -->"

COMMANDS = """\
`land-pr …` is `twinpage land …`. A `PATH` is looked for from the current folder, and then from the root.
`NO_COLOR` turns colour off, and Ctrl-C exits with 130. [Checking](checking.md#json) describes the JSON.

For shell completion, put this in `~/.bashrc` (or the same with `zsh_source` or `fish_source`):

```sh
eval "$(_TWINPAGE_COMPLETE=bash_source twinpage)"
```"""

CONFIGURATION = """\
Settings go in `twinpage.toml` at the root of the repository, or under `[tool.twinpage]` in `pyproject.toml`.
All are optional. With no `[[pairs]]`, the layout is [detected](detection.md).

```toml
[[pairs]]
source = "docs/*/zh-CN/**/*.md"
target = "docs/*/en/**/*.md"
mode = "generated"

[rules]
length = "off"

[glossary]
"回退" = "fallback"
```"""

RULES = """\
`[rules]` in the [configuration](configuration.md) sets any rule to `"error"`, `"warning"` or `"off"`.
In a mirrored pair every finding is a warning. `twinpage accept PATH --waive RULE` excuses today's findings of
a fidelity rule, each until its block changes.

A rule may tell kinds of finding apart. Where people translate, only a kind with [strong
evidence](accuracy.md#are-the-errors-real) is an error. A convention is a warning that the report gives
once if three pages have it. Answers to `translate` count as generated. A rule's setting holds for each of its
kinds that is reported at all, and a kind's own setting comes first: `"code.prompt" = "off"`."""


def pages() -> dict[str, str]:
    parts = {"commands": _commands(), "configuration": _configuration(), "rules": _rules()}
    return {
        f"docs/reference/{name}.md": "\n\n".join([f"# {name.capitalize()}", NOTICE, *body]) + "\n"
        for name, body in parts.items()
    }


def _commands() -> Iterator[str]:
    yield COMMANDS
    yield from _command(twinpage, "twinpage", None)


def _command(command: click.Command, name: str, parent: click.Context | None) -> Iterator[str]:
    context = click.Context(command, parent, name, terminal_width=100, **command.context_settings)
    yield f"## {context.command_path}"
    yield f"```text\n{command.get_help(context)}\n```"
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            if found := command.get_command(context, child):
                yield from _command(found, child, context)


def _configuration() -> Iterator[str]:
    yield CONFIGURATION
    tables = {"Top level": Config, "`[[pairs]]`": Layout, "`[translate]`": TranslateSettings}
    for title, shape in (tables | {"`[release]`": ReleaseSettings}).items():
        yield f"## {title}"
        rows = [
            (f"`{key}`", _default(field.default), field.metadata["doc"] + _choices(field.type))
            for key, field in keys_of(shape).items()
        ]
        yield table(("Key", "Default", "Meaning"), rows)


def _default(value: object) -> str:
    is_plain = value not in (MISSING, None, ()) and not is_dataclass(value)
    return f"`{json.dumps(value)}`" if is_plain else ""


def _choices(shape: Any) -> str:
    if get_origin(shape) is Literal:
        return " One of " + ", ".join(f"`{choice}`" for choice in get_args(shape)) + "."
    return "".join(map(_choices, get_args(shape)))


def _rules() -> Iterator[str]:
    yield RULES
    for reads, title in {"files": "Files", "verdicts": "Sync", "texts": "Fidelity"}.items():
        yield f"## {title}"
        for rule in (rule for rule in all_rules().values() if rule.reads == reads):
            facts = [f"Default: {rule.severity}.", *(f"Reads `{name}`." for name in rule.settings)]
            facts += ["Can be waived."] * rule.waivable + [
                "Judges answers to `translate`."
            ] * rule.judges_answers
            yield f"### {rule.name}\n\n{' '.join(facts)}\n\n{inspect.getdoc(inspect.getmodule(rule.check))}"
            if rule.kinds.__members__:
                yield "\n".join(_kinds(rule))


def _kinds(rule: Rule) -> Iterator[str]:
    yield "| Kind | By people | Generated | What it finds |\n|---|---|---|---|"
    for kind in rule.kinds:
        yield f"| `{rule.key(kind)}` | {kind.evidence.value} | {kind.by_machine} | {kind.about} |"


if __name__ == "__main__":
    old = {path: (ROOT / path).read_bytes() if (ROOT / path).exists() else None for path in pages()}
    apply(ROOT, [FileChange(path, old[path], text.encode()) for path, text in pages().items()])
