"""What `translate`, `sync` and `land` share: the engine flags and the approval prompt."""

import functools
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from twinpage.cli.context import is_interactive
from twinpage.engines import ENGINES, EngineFlags

Result = TypeVar("Result")

_OPTIONS = (
    click.option("--engine", type=click.Choice(ENGINES), help="Who translates. Default: as configured."),
    click.option("--model", metavar="NAME", help="The model for the openai or anthropic engine."),
    click.option("--base-url", metavar="URL", help="The model server's address."),
    click.option("--api-key-env", metavar="VARIABLE", help="The environment variable that holds its key."),
    click.option("--extra-body", metavar="JSON", help="More fields for each request to the server."),
    click.option("--command", metavar="'PROGRAM ARGS'", help="A program that fills in a work packet."),
    click.option(
        "--approve-engine",
        "approve",
        is_flag=True,
        help="Trust the command or server that the configuration names, until it changes.",
    ),
)


def engine_options(function: Callable[..., Result]) -> Callable[..., Result]:
    """Add the engine flags to a command, which receives them as one argument, `engine: EngineFlags`."""

    @functools.wraps(function)
    def call_with_flags(*args: Any, **options: Any) -> Result:
        flags = EngineFlags(**{name: options.pop(name) for name in EngineFlags._fields})
        return function(*args, engine=flags, **options)

    command: Callable[..., Result] = call_with_flags
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def ask_approval(request: str) -> bool:
    """Ask whether to trust the configured engine. Without a terminal the answer is no."""
    if not is_interactive(sys.stderr):
        return False
    click.echo(f"{request[0].upper()}{request[1:]}.", err=True)
    return click.confirm("A pull request can change this setting. Approve it in this clone?", err=True)
