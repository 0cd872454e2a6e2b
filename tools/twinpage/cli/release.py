"""`twinpage release`."""

import click

from twinpage.changelog.versions import Version
from twinpage.cli.context import all_option, open_project
from twinpage.cli.gate import conclude, confirm_option, dry_run_option, extent_of
from twinpage.messages.wording import one_line


@click.command("release")
@click.argument("version", required=False)
@click.option("--pre", metavar="LABEL", help="Cut the next pre-release with this label: alpha, beta or rc.")
@click.option(
    "--base", metavar="BRANCH", help="Cut a hotfix from this maintenance branch, after its own tags."
)
@confirm_option
@dry_run_option
@all_option
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="How to print.")
def command(
    version: str | None,
    pre: str | None,
    base: str | None,
    token: str | None,
    dry_run: bool,
    whole: bool,
    form: str,
) -> None:
    """Cut the changelog, date the dev notes, and, once confirmed, commit, tag and publish.

    VERSION follows PEP 440 or SemVer; by default the entries under Unreleased decide. It asks on a terminal,
    or else exits with 3 and a token for --confirm. After a failure, run it again and it continues.
    """
    from twinpage.release.request import ReleaseRequest
    from twinpage.release.run import Release

    if dry_run and token is not None:
        raise click.UsageError("choose one of --dry-run and --confirm")
    asked = None if version is None else Version.parse(version)
    if version is not None and asked is None:
        raise click.BadParameter(
            f"{version!r} is not a version, like 1.2.0 or 1.2.0rc1", param_hint="VERSION"
        )
    if pre is not None and not (pre.isascii() and pre.isalpha() and not (asked and asked.label)):
        raise click.BadParameter(
            "give a word such as rc, and no VERSION that has a label", param_hint="--pre"
        )

    if base == "":
        raise click.BadParameter("name a branch, such as 1.x", param_hint="--base")
    request = ReleaseRequest(asked, pre, base)

    def start() -> Release:
        return Release.start(open_project(), request, lambda news: click.echo(one_line(news), err=True))

    log = start().preview() if dry_run else start().run(token)
    extent = extent_of(whole, [*request.arguments, "--dry-run"])
    conclude(log, form, extent, request.arguments, lambda given: start().run(given))
