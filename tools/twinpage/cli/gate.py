"""What `land` and `release` share: showing an outcome, and asking for the confirmation."""

import shlex
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn

import click

from twinpage.cli.context import print_json
from twinpage.landing.outcome import Outcome
from twinpage.report.markdown import literal
from twinpage.report.steps import steps_annotations, steps_markdown, steps_object, steps_text, verdict
from twinpage.report.terminal import one_line, printable

WAITING = 3

_FORMATS = {"text": steps_text, "markdown": steps_markdown, "github": steps_annotations}
_YES = ("go", "确认")

confirm_option = click.option(
    "--confirm", "token", metavar="TOKEN", help="Do what the gate showed, if nothing has changed since."
)


def conclude(
    outcome: Outcome, form: str, arguments: Sequence[str], confirm: Callable[[str], Outcome] | None = None
) -> NoReturn:
    """Print the outcome and exit. At a gate on a terminal, ask first.

    `arguments` repeat this command, and start with its name. `confirm` must read everything afresh:
    the maintainer may have taken an hour.
    """
    got_nowhere = outcome.error and all(step.status != "passed" for step in outcome.steps)
    if form == "json" or not got_nowhere:  # The error would only be said twice.
        _show(outcome, form)
    if outcome.token and confirm and form == "text" and _is_confirmed():
        token, shown = outcome.token, set(outcome.steps)
        outcome = confirm(token)
        click.echo(f"\n{steps_text([step for step in outcome.steps if step not in shown], ())}")
        if any(step.name == "ci" and step.status == "blocked" for step in outcome.steps):
            click.echo(f"\nThe confirmation stays good: {_command(arguments, token)}")
    if outcome.error:
        raise outcome.error
    if form != "json":
        click.echo(f"\n{_last_words(outcome, arguments, form)}")
    raise click.exceptions.Exit(WAITING if outcome.token else 0 if outcome.ready else 1)


def _show(outcome: Outcome, form: str) -> None:
    if form == "json":
        extras = {name: getattr(outcome, name) or None for name in ("description", "token", "title", "diff")}
        print_json(steps_object(outcome.steps, outcome.results) | extras)
        return
    if outcome.description and form == "text" and not outcome.confirmed:
        click.secho(one_line(outcome.title or ""), bold=True)
        click.echo(f"\n{_quoted(outcome.description)}\n")
    if outcome.description and form == "markdown":
        click.echo(f"# {literal(outcome.title or '')}\n\n{printable(outcome.description)}\n")
    if outcome.diff and form == "text" and not outcome.confirmed:
        click.echo(printable(outcome.diff.replace("\r\n", "\n")))
    click.echo(_FORMATS[form](outcome.steps, outcome.shown or outcome.results))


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


def _last_words(outcome: Outcome, arguments: Sequence[str], form: str) -> str:
    if outcome.token:
        line = _command(arguments, outcome.token)
        return f"Waiting for the maintainer. Once they confirm, run:\n\n    {line}"
    if outcome.done and outcome.ready:
        return literal(outcome.done) if form == "markdown" else one_line(outcome.done)
    return verdict(outcome.steps, arguments[0])


def _command(arguments: Sequence[str], token: str) -> str:
    return one_line(shlex.join(["twinpage", *arguments, "--confirm", token]))
