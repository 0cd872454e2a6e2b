"""What the commands share: the project, and printing JSON."""

from pathlib import Path

import click

from twinpage.api import opening
from twinpage.messages.wording import one_line
from twinpage.project.project import Project
from twinpage.report.machine import format_json

paths_argument = click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False))
language_option = click.option(
    "--language", "languages", multiple=True, metavar="TAG", help="Only this language. May be repeated."
)
all_option = click.option(
    "--all", "whole", is_flag=True, help="Print every finding by itself, and leave nothing out."
)


def open_project() -> Project:
    return opening.open_project(Path.cwd())


def explain_detection(project: Project) -> None:
    """With no configured pairs, say which language was taken to lead and why, and what is not checked."""
    for remark in () if project.config.pairs else project.detection.remarks:
        click.echo(f"note: {one_line(remark)}", err=True)


def flags(name: str, *values: object) -> list[str]:
    """Return the words that give an option again, once for each value that it had."""
    return [word for value in values if value for word in (name, str(value))]


def print_json(value: object) -> None:
    click.echo(format_json(value))
