"""What `land` and `release` share: showing the steps, and asking for the confirmation."""

import shlex
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn

import click

from twinpage.cli.context import is_interactive, print_json
from twinpage.landing.step_log import StepLog
from twinpage.landing.steps import describe_readiness
from twinpage.markdown.write.escape import literal
from twinpage.messages.wording import one_line, printable
from twinpage.report.digest import Extent
from twinpage.report.steps import (
    build_steps_object,
    format_steps_annotations,
    format_steps_markdown,
    format_steps_quality,
    format_steps_text,
)
from twinpage.report.translations import format_translations_markdown, format_translations_text

_EXIT_WAITING = 3
_FORMATS_FOR_PEOPLE = {"text": format_steps_text, "markdown": format_steps_markdown}
_FORMATS_FOR_PROGRAMS = {"github": format_steps_annotations, "gitlab": format_steps_quality}
_CONFIRMATIONS = ("go", "确认")

confirm_option = click.option(
    "--confirm", "token", metavar="TOKEN", help="Do what the gate showed, if nothing has changed since."
)
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Show the plan and the diff. Needs no network, changes nothing."
)


def build_extent(show_all: bool, arguments: Sequence[str]) -> Extent:
    """Say how much to print. `arguments` must show the same steps again, and change nothing."""
    return Extent(show_all, command=shlex.join(["twinpage", *arguments, "--all"]))


def report_and_exit(
    log: StepLog,
    output_format: str,
    extent: Extent,
    arguments: Sequence[str],
    confirm: Callable[[str], StepLog] | None = None,
) -> NoReturn:
    """Print the steps and exit. If they wait for a confirmation and there is a terminal, ask for it first.

    `arguments` repeat this command, and start with its name. `confirm` takes the token, and must read
    everything afresh, since the maintainer may have taken an hour.
    """
    has_only_an_error = log.error and all(step.status != "passed" for step in log.steps)
    if output_format == "json":
        _print_as_json(log)
    elif not has_only_an_error:  # it is raised below, and would be said twice
        _print_log(log, output_format, extent._replace(command="") if log.done else extent)
    if log.token and confirm and output_format == "text" and _ask_to_confirm():
        log = _confirm_and_print(log, log.token, confirm, arguments)
    if log.error:
        raise log.error
    if output_format == "gitlab":  # the report goes to a file, and the job's log must still say why it failed
        click.echo(format_steps_text(log.steps, log.shown or log.results, extent), err=True)
    if output_format != "json":
        click.echo(f"\n{_write_conclusion(log, arguments, output_format)}", err=output_format == "gitlab")
    if log.token:
        raise click.exceptions.Exit(_EXIT_WAITING)
    raise click.exceptions.Exit(0 if log.ready else 1)


def _print_as_json(log: StepLog) -> None:
    names = "description", "token", "title", "diff", "translations"
    extras = {name: getattr(log, name) or None for name in names}
    print_json(build_steps_object(log.steps, log.results) | extras)


def _print_log(log: StepLog, output_format: str, extent: Extent) -> None:
    if output_format == "text":
        _print_text_preamble(log)
    elif output_format == "markdown":
        _print_markdown_preamble(log)
    results = log.shown or log.results
    if output_format in _FORMATS_FOR_PEOPLE:
        click.echo(_FORMATS_FOR_PEOPLE[output_format](log.steps, results, extent))
    else:
        click.echo(_FORMATS_FOR_PROGRAMS[output_format](log.steps, results))


def _print_text_preamble(log: StepLog) -> None:
    """Print what comes before the steps. Whoever has confirmed has seen the description and the diff."""
    if log.description and not log.confirmed:
        click.secho(one_line(log.title or ""), bold=True)
        click.echo(f"\n{_quote(log.description)}\n")
    if log.diff and not log.confirmed:
        click.echo(printable(log.diff.replace("\r\n", "\n")))
    if log.translations:
        click.echo(f"{format_translations_text(log.translations)}\n")


def _print_markdown_preamble(log: StepLog) -> None:
    if log.description:
        click.echo(f"# {literal(log.title or '')}\n\n{printable(log.description)}\n")
    if log.translations:
        click.echo(f"{format_translations_markdown(log.translations)}\n")


def _quote(text: str) -> str:
    """Set a text off, so that nothing that a commit says can pass for a line of the gate."""
    return "\n".join(f"  | {line}".rstrip() for line in printable(text).split("\n"))


def _ask_to_confirm() -> bool:
    if not is_interactive(sys.stdout):
        return False
    click.echo("\nType go or 确认 to do this, or anything else to stop: ", nl=False)
    try:
        return sys.stdin.readline().strip().lower() in _CONFIRMATIONS
    except UnicodeDecodeError:
        return False


def _confirm_and_print(
    shown_log: StepLog, token: str, confirm: Callable[[str], StepLog], arguments: Sequence[str]
) -> StepLog:
    """Go on past the gate, and print only the steps that have not been shown yet."""
    shown_steps = set(shown_log.steps)
    log = confirm(token)
    new_steps = [step for step in log.steps if step not in shown_steps]
    click.echo("\n" + format_steps_text(new_steps, (), Extent(command="")))
    if any(step.name == "ci" and step.status == "blocked" for step in log.steps):
        click.echo(f"\nThe confirmation stays good: {_write_confirm_command(arguments, token)}")
    return log


def _write_conclusion(log: StepLog, arguments: Sequence[str], output_format: str) -> str:
    if log.token:
        command = _write_confirm_command(arguments, log.token)
        return f"Waiting for the maintainer. Once they confirm, run:\n\n    {command}"
    if log.done and log.ready:
        return literal(log.done) if output_format == "markdown" else one_line(log.done)
    return describe_readiness(log.steps, arguments[0])


def _write_confirm_command(arguments: Sequence[str], token: str) -> str:
    return one_line(shlex.join(["twinpage", *arguments, "--confirm", token]))
