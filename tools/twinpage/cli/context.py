"""What the commands share: the project, and printing."""

from pathlib import Path

import click

from twinpage import check
from twinpage.project.project import Project
from twinpage.report.machine import json_text

paths_argument = click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False))


def open_project() -> Project:
    return check.open_project(Path.cwd())


def print_json(value: object) -> None:
    click.echo(json_text(value))
