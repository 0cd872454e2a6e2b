"""`twinpage release`."""

import click

from twinpage.changelog.versions import Version
from twinpage.cli.context import all_option, format_option, open_project
from twinpage.cli.gate import build_extent, confirm_option, dry_run_option, report_and_exit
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
@format_option("text", "json")
def command(
    version: str | None,
    pre: str | None,
    base: str | None,
    token: str | None,
    dry_run: bool,
    show_all: bool,
    output_format: str,
) -> None:
    """Cut the changelog, date the dev notes, and, once confirmed, commit, tag and publish.

    VERSION follows PEP 440 or SemVer; by default the entries under Unreleased decide. It asks on a terminal,
    or else exits with 3 and a token for --confirm. After a failure, run it again and it continues.
    """
    from twinpage.release.request import ReleaseRequest
    from twinpage.release.run import Release

    if dry_run and token is not None:
        raise click.UsageError("choose one of --dry-run and --confirm")
    requested_version = None if version is None else _parse_version(version)
    if pre is not None:
        _validate_label(pre, requested_version)
    if base == "":
        raise click.BadParameter("name a branch, such as 1.x", param_hint="--base")
    request = ReleaseRequest(requested_version, pre, base)

    def open_release() -> Release:
        return Release.start(open_project(), request, lambda news: click.echo(one_line(news), err=True))

    log = open_release().preview() if dry_run else open_release().run(token)
    extent = build_extent(show_all, [*request.arguments, "--dry-run"])
    report_and_exit(
        log, output_format, extent, request.arguments, lambda shown_token: open_release().run(shown_token)
    )


def _parse_version(text: str) -> Version:
    version = Version.parse(text)
    if version is None:
        raise click.BadParameter(f"{text!r} is not a version, like 1.2.0 or 1.2.0rc1", param_hint="VERSION")
    return version


def _validate_label(label: str, version: Version | None) -> None:
    is_word = label.isascii() and label.isalpha()
    if not is_word or (version and version.label):
        message = "give a word such as rc, and no VERSION that has a label"
        raise click.BadParameter(message, param_hint="--pre")
