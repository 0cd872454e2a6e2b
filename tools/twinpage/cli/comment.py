"""`twinpage comment`."""

import re

import click

from twinpage.api.comment import comment
from twinpage.cli.context import PULL_NUMBER, open_project
from twinpage.messages.wording import one_line

_MESSAGES = {
    "post": "Commented on {}",
    "edit": "Updated the comment on {}",
    "keep": "The comment is up to date on {}",
    "stay silent": "There is nothing to say on {}",
    "skip closed": "Wrote nothing, because {} is closed.",
}


def _parse_commit(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    if value is None:
        return None
    commit = value.lower()
    if not re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", commit):  # SHA-1 or SHA-256
        raise click.BadParameter("give the commit's whole id, as `git rev-parse` prints it")
    return commit


@click.command("comment")
@click.option("--pr", "number", type=PULL_NUMBER, metavar="NUMBER", help="The pull request.")
@click.option(
    "--head", metavar="COMMIT", callback=_parse_commit, help="Find the open pull request by its last commit."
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
        if dry_run and outcome.text:
            click.echo(outcome.text)
        else:
            click.echo(_MESSAGES[outcome.action].format(one_line(outcome.pull.label)))
