"""What most commands share: their common options, the project, and printing JSON."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TextIO, TypeVar

import click

from twinpage.api import opening
from twinpage.messages.wording import one_line
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.project.selection import select_pairs
from twinpage.report.machine import format_json

_Command = TypeVar("_Command", bound=Callable[..., None])

PULL_NUMBER = click.IntRange(1, 2**31)

paths_argument = click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False))
language_option = click.option(
    "--language", "languages", multiple=True, metavar="TAG", help="Only this language. May be repeated."
)
all_option = click.option(
    "--all", "show_all", is_flag=True, help="Print every finding by itself, and leave nothing out."
)


def format_option(*formats: str) -> Callable[[_Command], _Command]:
    """Return the decorator that adds `--format` with these choices."""
    return click.option(
        "--format", "output_format", type=click.Choice(formats), default="text", help="How to print."
    )


def open_project() -> Project:
    """Open the project that holds the current folder."""
    return opening.open_project(Path.cwd())


def choose_pairs(project: Project, paths: Sequence[str], languages: Sequence[str]) -> Sequence[Pair]:
    """Return the pairs that the `PATH` arguments and the `--language` options name."""
    return opening.filter_by_language(select_pairs(project, paths), languages)


def explain_detection(project: Project) -> None:
    """With no configured pairs, say which language was taken to lead and why, and what is not checked."""
    if project.config.pairs:
        return
    for remark in project.detection.remarks:
        click.echo(f"note: {one_line(remark)}", err=True)


def is_interactive(output: TextIO) -> bool:
    """Return whether a person can read a question on `output` and answer it. A pipe gives no consent."""
    return bool(sys.stdin and sys.stdin.isatty() and output.isatty())


def repeat_option(name: str, *values: object) -> list[str]:
    """Return the words that give an option again, for a command that is printed.

    The option comes once for each value that is set. A flag, whose value is True, comes alone.
    """
    words = []
    for value in values:
        if value is True:
            words.append(name)
        elif value:
            words += [name, str(value)]
    return words


def print_json(value: object) -> None:
    """Print a value as every `--format json` does."""
    click.echo(format_json(value))
