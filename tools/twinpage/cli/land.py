"""`twinpage land`, also installed as `land-pr`."""

from collections.abc import Mapping
from typing import get_args

import click

from twinpage.cli.context import PULL_NUMBER, all_option, format_option, open_project, repeat_option
from twinpage.cli.engine_options import ask_approval, engine_options
from twinpage.cli.gate import build_extent, confirm_option, dry_run_option, report_and_exit
from twinpage.cli.progress import progress_bar
from twinpage.engines import EngineFlags
from twinpage.landing.gate import run_gate
from twinpage.landing.step_log import StepLog
from twinpage.markdown.encoding import decode_utf8
from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.project.config.landing import MergeMethod
from twinpage.project.guards import verify_links
from twinpage.project.project import Project

_LONGEST_TITLE = 255
_LARGEST_SUMMARY = 1_000_000


def _clean_text(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    """Make a title or a reason one line of valid Unicode, and refuse it if it is empty or too long."""
    if value is None:
        return None
    text = " ".join(value.encode(errors="replace").decode().split())
    if not text:
        raise click.BadParameter("give a reason or a title, which the pull request will show")
    if option.name == "title" and len(text) > _LONGEST_TITLE:
        raise click.BadParameter(f"a title has at most {_LONGEST_TITLE} characters")
    return text


@click.command("land")
@click.option("--check", is_flag=True, help="Only judge the branch. Needs no network, changes nothing.")
@click.option(
    "--pr",
    "number",
    type=PULL_NUMBER,
    metavar="NUMBER",
    help="Land this pull request, anyone's, in a temporary work tree. It always needs the forge.",
)
@click.option("--base", metavar="REF", help="The branch to land on, such as main or upstream/main.")
@click.option(
    "--no-changelog",
    metavar="REASON",
    callback=_clean_text,
    help="Say why this change needs no changelog entry.",
)
@click.option("--title", metavar="TEXT", callback=_clean_text, help="The pull request's title.")
@click.option(
    "--body-file",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    help="Markdown for the description's summary; - reads standard input.",
)
@click.option(
    "--merge",
    "method",
    type=click.Choice(get_args(MergeMethod)),
    help="How to merge. Default: the `merge` key, or the only way that the forge allows.",
)
@click.option(
    "--later", is_flag=True, help="Record what the branch leaves untranslated as debt, which only warns."
)
@confirm_option
@dry_run_option
@all_option
@format_option("text", "json", "markdown", "github", "gitlab")
@engine_options
def command(
    check: bool,
    number: int | None,
    base: str | None,
    no_changelog: str | None,
    title: str | None,
    body_file: str | None,
    method: str | None,
    later: bool,
    token: str | None,
    dry_run: bool,
    show_all: bool,
    output_format: str,
    engine: EngineFlags,
) -> None:
    """Judge this branch on the result of its merge, open its pull request, and merge it once confirmed.

    It adds the changelog entry and stale translations, pushes, and writes the description. Then it asks
    on a terminal, or else exits with 3 and a token for --confirm. Running it again repeats nothing.
    """
    if sum([check, dry_run, token is not None]) > 1:
        raise click.UsageError("choose one of --check, --dry-run and --confirm")
    if output_format == "gitlab" and not check:
        raise click.UsageError("--format gitlab is a report of findings, so add --check")
    project = open_project()
    # The output names two commands: one that shows every finding, and one that confirms.
    gate_options = _repeat_options({"--pr": number, "--base": base, "--no-changelog": no_changelog})
    pull_options = _repeat_options({"--title": title, "--body-file": body_file, "--merge": method})
    later_flag = repeat_option("--later", later)
    extent = build_extent(
        show_all, ["land", "--dry-run" if dry_run else "--check", *gate_options, *later_flag]
    )
    arguments = ["land", *gate_options, *pull_options, *later_flag]
    if check and number is None and not later:
        gate = run_gate(project, project.branch(base), no_changelog)
        report_and_exit(StepLog(list(gate.steps), gate.results), output_format, extent, arguments)

    # Imported here because a plain --check needs no forge and no translator.
    from twinpage.landing import land
    from twinpage.landing.request import LandRequest
    from twinpage.landing.translator import Translator

    request = LandRequest(
        number=number,
        base=base,
        no_changelog=no_changelog,
        title=title,
        summary=_read_summary(project, body_file) if body_file else None,
        method=method,
        later=later,
    )
    translator = Translator(engine, ask_approval, progress_bar)
    if token is not None:
        log = land.confirm(project, request, token)
    elif check:
        log = land.check(project, request)
    elif dry_run:
        log = land.preview(project, request, translator)
    else:
        log = land.prepare(project, request, translator)

    def confirm(shown_token: str) -> StepLog:
        return land.confirm(open_project(), request, shown_token)

    report_and_exit(log, output_format, extent, arguments, confirm)


def _repeat_options(values: Mapping[str, object]) -> list[str]:
    words = []
    for name, value in values.items():
        words += repeat_option(name, value)
    return words


def _read_summary(project: Project, name: str) -> str:
    verify_links(project, name)
    with click.open_file(name, "rb") as stream:
        data = stream.read(_LARGEST_SUMMARY + 1)
    if len(data) > _LARGEST_SUMMARY:
        raise TwinpageError(f"{name} is over {_LARGEST_SUMMARY:,} bytes", "a summary is a few paragraphs")
    try:
        return decode_utf8(data).strip()
    except Unreadable as error:
        raise TwinpageError(f"{name} {error.message}", error.help) from None
