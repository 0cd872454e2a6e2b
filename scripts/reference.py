"""Write the reference pages that come from the code: commands, configuration and rules."""

import inspect
import json
from collections import Counter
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

HelpRow = tuple[str, str]
"""An option as `--help` shows it: its usage and its help."""
COMMANDS_THAT_SHARE = 3
"""An option that this many commands have word for word is described once."""

COMMANDS = """\
Every command takes `--help`. `land-pr …` is `twinpage land …`. A `PATH` is looked for from the current
folder, and then from the root.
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

[glossary]
"回退" = "fallback"
```"""

RULES = """\
Set a rule, or one kind of its findings, to `"error"`, `"warning"` or `"off"` in the
[configuration](configuration.md). A kind's own setting comes first.

```toml
[rules]
length = "off"
"code.prompt" = "error"
```

The tables give each kind's severity where people translate. A *convention* is a warning that the report gives
once if three pages have it. A kind that is *not reported* stays off until you set it by name.
In a generated page, and in an answer to `translate`, every kind is an error, except that those marked † are
warnings. In a mirrored README every finding is a warning."""

FIDELITY = """\
These rules compare the two texts. `twinpage accept PATH --waive RULE` excuses today's findings, each until
its block changes. `translate` holds every answer to them, except {exceptions}.
Each example shows a fault. Where it has two parts, the source comes first."""


def pages() -> dict[str, str]:
    parts = {"commands": _commands(), "configuration": _configuration(), "rules": _rules()}
    return {
        f"docs/reference/{name}.md": "\n\n".join([f"# {name.capitalize()}", NOTICE, *body]) + "\n"
        for name, body in parts.items()
    }


def _commands() -> Iterator[str]:
    yield COMMANDS
    contexts = list(_walk_commands(twinpage, "twinpage", None))
    uses: Counter[HelpRow] = Counter()
    for context in contexts:
        uses.update(_list_options(context))
    shared = [option for option, commands in uses.items() if commands >= COMMANDS_THAT_SHARE]
    for context in contexts:
        yield f"## {context.command_path}"
        yield _write_help(context, shared)
    yield "## Shared options"
    formatter = contexts[0].make_formatter()
    formatter.write_dl(shared)
    yield f"```text\n{formatter.getvalue()}```"


def _walk_commands(
    command: click.Command, name: str, parent: click.Context | None
) -> Iterator[click.Context]:
    """Yield a context for each command. Of the groups, only `twinpage` itself has anything to say."""
    context = click.Context(command, parent, name, terminal_width=100, **command.context_settings)
    if parent is None or not isinstance(command, click.Group):
        yield context
    if isinstance(command, click.Group):
        for child_name in command.list_commands(context):
            if child := command.get_command(context, child_name):
                yield from _walk_commands(child, child_name, context)


def _list_options(context: click.Context) -> list[HelpRow]:
    """Return the rows of a command's own options, which leaves out `--help`."""
    options = [parameter for parameter in context.command.params if isinstance(parameter, click.Option)]
    rows = [option.get_help_record(context) for option in options]
    return [row for row in rows if row]


def _write_help(context: click.Context, shared: list[HelpRow]) -> str:
    """Return what `--help` prints, with the shared options only named."""
    command = context.command
    formatter = context.make_formatter()
    command.format_usage(context, formatter)
    command.format_help_text(context, formatter)
    options = _list_options(context)
    if own_options := [option for option in options if option not in shared]:
        with formatter.section("Options"):
            formatter.write_dl(own_options)
    if isinstance(command, click.Group):
        command.format_commands(context, formatter)
    text = f"```text\n{formatter.getvalue()}```"
    if names := [f"`{usage.split()[0]}`" for usage, help in options if (usage, help) in shared]:
        text += f"\n\n[Shared options](#shared-options): {', '.join(names)}."
    return text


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
        rules = [rule for rule in all_rules().values() if rule.reads == reads]
        yield f"## {title}"
        if reads == "texts":
            *names, last_name = [f"`{rule.name}`" for rule in rules if not rule.judges_answers]
            yield FIDELITY.format(exceptions=f"{', '.join(names)} and {last_name}")
        for rule in rules:
            yield f"### {rule.name}"
            if rule.kinds.__members__:
                yield _describe_rule(rule)
                yield _tabulate_kinds(rule)
            else:
                yield f"Default: {rule.severity}."
                yield _describe_rule(rule)


def _describe_rule(rule: Rule) -> str:
    """Return a rule's docstring without the section "Why it is bad", which is for readers of the code."""
    docstring = inspect.getdoc(inspect.getmodule(rule.check)) or ""
    description, _, example = docstring.partition("\n\n## Example\n\n")
    description = description.partition("\n\n## Why it is bad")[0]
    if example.startswith("```"):
        return f"{description}\n\n{example}"
    return f"{description}\n\nExample: {example}" if example else description


def _tabulate_kinds(rule: Rule) -> str:
    lines = ["| Kind | Severity | Meaning |", "|---|---|---|"]
    for kind in rule.kinds:
        dagger = "†" if kind.by_machine == "warning" else ""
        lines.append(f"| `{rule.key(kind)}` | {kind.evidence.value}{dagger} | {kind.about} |")
    return "\n".join(lines)


if __name__ == "__main__":
    old = {path: (ROOT / path).read_bytes() if (ROOT / path).exists() else None for path in pages()}
    apply(ROOT, [FileChange(path, old[path], text.encode()) for path, text in pages().items()])
