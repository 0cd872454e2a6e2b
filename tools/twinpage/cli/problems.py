"""Printing what kept `translate` or `sync` from writing a page."""

from collections.abc import Sequence
from itertools import groupby

import click

from twinpage.messages.wording import count, one_line
from twinpage.translate.outcome import Problem

_MOST_SHOWN = 30


def print_problems(severity: str, problems: Sequence[Problem]) -> None:
    """Print the first problems as errors or warnings. Neighbours with the same help share one line of it."""
    label = click.style(severity, fg="red" if severity == "error" else "yellow", bold=True)
    for help, neighbours in groupby(problems[:_MOST_SHOWN], key=lambda problem: problem.help):
        for problem in neighbours:
            click.echo(f"{label}: {one_line(str(problem))}", err=True)
        if help:
            click.echo(f"  help: {one_line(help)}", err=True)
    if len(problems) > _MOST_SHOWN:
        rest = count(len(problems) - _MOST_SHOWN, f"more {severity}")
        click.echo(f"… and {rest}", err=True)


def print_postponed(blocks: int) -> None:
    """Say how many blocks `--limit` held back, if any."""
    if blocks:
        click.echo(f"The limit left {count(blocks, 'more block')}; the next run goes on with them.")
