"""The command line. Each command is a module here, loaded only when it runs."""

import gc
import importlib
import io
import os
import sys
from pathlib import Path
from typing import Any

import click

from twinpage.messages.errors import TwinpageError, from_os_error

COMMANDS = {
    "init": "Detect the layout, and write the configuration and records.",
    "check": "Report where a translation no longer matches its source.",
    "status": "Show how far each language and folder is in sync.",
    "review": "Go through the findings one at a time.",
    "diff": "Show what changed in a source, beside its translation.",
    "accept": "Record pairs as in sync.",
    "translate": "Regenerate the blocks whose source changed.",
    "sync": "Translate what the base lacks, and keep a pull request for it.",
    "glossary": "Find the terms that a glossary should hold.",
    "changelog": "Draft or add changelog entries.",
    "land": "Judge this branch, open its pull request and merge it.",
    "comment": "Tell a pull request's author what is stale.",
    "release": "Cut the changelog, tag and publish a release.",
}
"""What `--help` says of each command. The texts are here so that it need not load any."""

_EXIT_ERROR = 2
_EXIT_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""Blocks are many and hold no cycles, so frequent garbage collections only cost time."""


class _LazyCommands(click.Group):
    """Loads a command's module when it is asked for, and turns errors into messages and exit codes."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TwinpageError as error:
            _fail(error)
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            _fail(from_os_error(error))
        except (KeyboardInterrupt, click.Abort):
            click.echo("\ninterrupted", err=True)
            ctx.exit(_EXIT_INTERRUPTED)


def _fail(error: TwinpageError) -> None:
    from twinpage.messages.wording import printable

    click.echo(f"{click.style('error', fg='red', bold=True)}: {printable(error.message)}", err=True)
    click.echo(f"  help: {printable(error.help)}", err=True)
    raise click.exceptions.Exit(_EXIT_ERROR)


@click.group(cls=_LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C",
    "folder",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Run as if started in DIR.",
)
@click.version_option(package_name="twinpage", message="twinpage %(version)s")
@click.pass_context
def twinpage(ctx: click.Context, folder: Path | None) -> None:
    """Keep docs and their translations in step, block by block.

    Exit codes: 0 fine; 1 errors found, or the gate blocks; 2 wrong usage, configuration or environment;
    3 waiting for confirmation.
    """
    if os.environ.get("NO_COLOR"):
        ctx.color = False
    if folder:
        os.chdir(folder)


def main() -> None:
    """Run the `twinpage` program."""
    _run(sys.argv[1:])


def land_pr() -> None:
    """Run `land-pr …` as `twinpage land …`. One option of `twinpage` itself may come first."""
    match sys.argv[1:]:
        case ["-C", *rest]:
            _run(["-C", *rest[:1], "land", *rest[1:]])
        case ["--version", *rest]:
            _run(["--version", "land", *rest])
        case args:
            _run(["land", *args])


def _run(args: list[str]) -> None:
    # Git's paths are UTF-8, whatever the locale says, so start again in Python's UTF-8 mode.
    if sys.getfilesystemencoding() != "utf-8":
        os.environ.setdefault("PYTHONIOENCODING", sys.stdout.encoding)
        os.execv(sys.executable, [sys.executable, "-P", "-X", "utf8", "-m", "twinpage", *args])
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A console that lacks a character must not crash us.
            stream.reconfigure(errors="backslashreplace")
    twinpage.main(args, prog_name="twinpage")
