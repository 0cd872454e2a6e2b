"""What the commands share: the project, and printing."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import click

from twinpage import check
from twinpage.project.project import Project
from twinpage.report.machine import json_text

T = TypeVar("T")

_WORTH_A_BAR = 100  # pairs

paths_argument = click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False))


def open_project() -> Project:
    return check.open_project(Path.cwd())


def print_json(value: object) -> None:
    click.echo(json_text(value))


def with_progress(pairs: Iterator[T], total: int) -> Iterator[T]:
    """Pass on the work for `total` pairs, with a bar if it is long and someone is watching."""
    hidden = total < _WORTH_A_BAR or not sys.stderr.isatty()
    with click.progressbar(pairs, total, "Checking", hidden=hidden, show_pos=True, file=sys.stderr) as bar:
        yield from bar
