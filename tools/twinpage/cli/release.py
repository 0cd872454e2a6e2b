"""`twinpage release`."""

import click

from twinpage.changelog.versions import Version
from twinpage.cli.context import open_project
from twinpage.cli.gate import conclude, confirm_option
from twinpage.report.terminal import one_line


@click.command("release")
@click.argument("version", required=False)
@confirm_option
@click.option(
    "--dry-run", is_flag=True, help="Show the plan and the diff. Needs no network, changes nothing."
)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="How to print.")
def command(version: str | None, token: str | None, dry_run: bool, form: str) -> None:
    """Cut the changelog, date the dev notes, and, once confirmed, commit, tag and publish.

    VERSION is X.Y.Z; by default the entries under Unreleased decide. It asks on a terminal, or else
    exits with 3 and a token for --confirm. After a failure, run it again and it continues.
    """
    from twinpage.landing.release import Release

    if dry_run and token is not None:
        raise click.UsageError("choose one of --dry-run and --confirm")
    asked = None if version is None else Version.parse(version)
    if version is not None and asked is None:
        raise click.BadParameter(f"{version!r} is not three numbers, like 1.2.0", param_hint="VERSION")

    def start() -> Release:
        return Release(open_project(), asked, lambda news: click.echo(one_line(news), err=True))

    outcome = start().preview() if dry_run else start().run(token)
    conclude(outcome, form, ["release", *([str(asked)] if asked else [])], lambda given: start().run(given))
