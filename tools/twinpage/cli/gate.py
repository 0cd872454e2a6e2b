"""What `land` and `release` share: showing the steps, and asking for the confirmation."""

import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NoReturn

import click

from twinpage.cli.context import print_json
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

WAITING = 3

_FOR_PEOPLE = {"text": format_steps_text, "markdown": format_steps_markdown}
_FORMATS = {"github": format_steps_annotations, "gitlab": format_steps_quality}
_YES = ("go", "确认")

confirm_option = click.option(
    "--confirm", "token", metavar="TOKEN", help="Do what the gate showed, if nothing has changed since."
)
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Show the plan and the diff. Needs no network, changes nothing."
)


def extent_of(whole: bool, arguments: Sequence[str]) -> Extent:
    """`arguments` must show the same steps again, and change nothing."""
    return Extent(whole, command=shlex.join(["twinpage", *arguments, "--all"]))


def conclude(
    log: StepLog,
    form: str,
    extent: Extent,
    arguments: Sequence[str],
    confirm: Callable[[str], StepLog] | None = None,
) -> NoReturn:
    """Print the steps and exit. At a gate on a terminal, ask first.

    `arguments` repeat this command, and start with its name. `confirm` must read everything afresh:
    the maintainer may have taken an hour.
    """
    got_nowhere = log.error and all(step.status != "passed" for step in log.steps)
    if form == "json" or not got_nowhere:  # The error would only be said twice.
        _show(log, form, replace(extent, command="") if log.done else extent)
    if log.token and confirm and form == "text" and _is_confirmed():
        token, shown = log.token, set(log.steps)
        log = confirm(token)
        news = [step for step in log.steps if step not in shown]
        click.echo("\n" + format_steps_text(news, (), Extent(command="")))
        if any(step.name == "ci" and step.status == "blocked" for step in log.steps):
            click.echo(f"\nThe confirmation stays good: {_command(arguments, token)}")
    if log.error:
        raise log.error
    if form == "gitlab":  # The report goes to a file, and the job's log must still say why it failed.
        click.echo(format_steps_text(log.steps, log.shown or log.results, extent), err=True)
    if form != "json":
        click.echo(f"\n{_last_words(log, arguments, form)}", err=form == "gitlab")
    raise click.exceptions.Exit(WAITING if log.token else 0 if log.ready else 1)


def _show(log: StepLog, form: str, extent: Extent) -> None:
    if form == "json":
        names = "description", "token", "title", "diff", "translations"
        extras = {name: getattr(log, name) or None for name in names}
        print_json(build_steps_object(log.steps, log.results) | extras)
        return
    if log.description and form == "text" and not log.confirmed:
        click.secho(one_line(log.title or ""), bold=True)
        click.echo(f"\n{_quoted(log.description)}\n")
    if log.description and form == "markdown":
        click.echo(f"# {literal(log.title or '')}\n\n{printable(log.description)}\n")
    if log.diff and form == "text" and not log.confirmed:
        click.echo(printable(log.diff.replace("\r\n", "\n")))
    if log.translations and form in ("text", "markdown"):
        shown = format_translations_text if form == "text" else format_translations_markdown
        click.echo(f"{shown(log.translations)}\n")
    results = log.shown or log.results
    if form in _FOR_PEOPLE:
        click.echo(_FOR_PEOPLE[form](log.steps, results, extent))
    else:
        click.echo(_FORMATS[form](log.steps, results))


def _quoted(text: str) -> str:
    """Set off, so that nothing that a commit says can pass for a line of the gate."""
    return "\n".join(f"  | {line}".rstrip() for line in printable(text).split("\n"))


def _is_confirmed() -> bool:
    """Only a terminal is asked: a `go` in a pipe is nobody's consent."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    click.echo("\nType go or 确认 to do this, or anything else to stop: ", nl=False)
    try:
        return sys.stdin.readline().strip().lower() in _YES
    except UnicodeDecodeError:
        return False


def _last_words(log: StepLog, arguments: Sequence[str], form: str) -> str:
    if log.token:
        line = _command(arguments, log.token)
        return f"Waiting for the maintainer. Once they confirm, run:\n\n    {line}"
    if log.done and log.ready:
        return literal(log.done) if form == "markdown" else one_line(log.done)
    return describe_readiness(log.steps, arguments[0])


def _command(arguments: Sequence[str], token: str) -> str:
    return one_line(shlex.join(["twinpage", *arguments, "--confirm", token]))
