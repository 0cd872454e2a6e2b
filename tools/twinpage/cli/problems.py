"""Printing what kept `translate` or `sync` from writing a page."""

from collections.abc import Sequence
from itertools import groupby

import click

from twinpage.messages.wording import count, one_line
from twinpage.translate.outcome import Problem

_SHOWN = 30


def print_problems(severity: str, problems: Sequence[Problem]) -> None:
    label = click.style(severity, fg="red" if severity == "error" else "yellow", bold=True)
    for help, alike in groupby(problems[:_SHOWN], key=lambda problem: problem.help):
        for problem in alike:
            click.echo(f"{label}: {one_line(str(problem))}", err=True)
        if help:
            click.echo(f"  help: {one_line(help)}", err=True)
    if len(problems) > _SHOWN:
        click.echo(f"… and {count(len(problems) - _SHOWN, f'more {severity}')}", err=True)
