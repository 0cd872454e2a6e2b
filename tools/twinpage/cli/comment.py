"""`twinpage comment`."""

import re

import click

from twinpage.api.comment import comment
from twinpage.cli.context import open_project
from twinpage.messages.wording import one_line

_SAID = {
    "post": "Commented on {}",
    "edit": "Updated the comment on {}",
    "keep": "The comment is up to date on {}",
    "stay silent": "There is nothing to say on {}",
    "skip closed": "Wrote nothing, because {} is closed.",
}


def _commit_id(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    if value is not None and not re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", value.lower()):
        raise click.BadParameter("give the commit's whole id, as `git rev-parse` prints it")
    return value and value.lower()


@click.command("comment")
@click.option("--pr", "number", type=click.IntRange(1, 2**31), metavar="NUMBER", help="The pull request.")
@click.option(
    "--head", metavar="COMMIT", callback=_commit_id, help="Find the open pull request by its last commit."
)
@click.option("--dry-run", is_flag=True, help="Print the comment, and write nothing on the forge.")
def command(number: int | None, head: str | None, dry_run: bool) -> None:
    """Keep one comment on a pull request that tells its author what is stale and how to mend it.

    The pull request is read as data, under the settings of its base, and nothing from it is run.
    Findings do not change the exit code: `twinpage land --check` is the gate.
    """
    if (number is None) == (head is None):
        raise click.UsageError("name the pull request with either --pr NUMBER or --head COMMIT")
    outcomes = comment(open_project(), number, head, dry_run=dry_run)
    if not outcomes:
        click.echo(f"No open pull request ends at {head}. It may have been closed, or pushed to since.")
    for outcome in outcomes:
        said = _SAID[outcome.action].format(one_line(outcome.pull.label))
        click.echo(outcome.text if dry_run and outcome.text else said)
