"""`twinpage land`, also installed as `land-pr`."""

from typing import get_args

import click

from twinpage.cli.context import all_option, flags, open_project
from twinpage.cli.engine_options import ask_approval, engine_options
from twinpage.cli.gate import conclude, confirm_option, dry_run_option, extent_of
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


def _one_line(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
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
    type=click.IntRange(1, 2**31),
    metavar="NUMBER",
    help="Land this pull request, anyone's, in a temporary work tree. It always needs the forge.",
)
@click.option("--base", metavar="REF", help="The branch to land on, such as main or upstream/main.")
@click.option(
    "--no-changelog",
    metavar="REASON",
    callback=_one_line,
    help="Say why this change needs no changelog entry.",
)
@click.option("--title", metavar="TEXT", callback=_one_line, help="The pull request's title.")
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
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "markdown", "github", "gitlab"]),
    default="text",
    help="How to print.",
)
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
    whole: bool,
    form: str,
    engine: EngineFlags,
) -> None:
    """Judge this branch on the result of its merge, open its pull request, and merge it once confirmed.

    It adds the changelog entry and stale translations, pushes, and writes the description. Then it asks
    on a terminal, or else exits with 3 and a token for --confirm. Running it again repeats nothing.
    """
    if check + dry_run + (token is not None) > 1:
        raise click.UsageError("choose one of --check, --dry-run and --confirm")
    if form == "gitlab" and not check:
        raise click.UsageError("--format gitlab is a report of findings, so add --check")
    project = open_project()
    judged = [*flags("--pr", number), *flags("--base", base), *flags("--no-changelog", no_changelog)]
    judged += ["--later"] * later
    extent = extent_of(whole, ["land", "--dry-run" if dry_run else "--check", *judged])
    if check and number is None and not later:
        gate = run_gate(project, project.branch(base), no_changelog)
        conclude(StepLog(list(gate.steps), gate.results), form, extent, ["land"])

    # Imported here because --check needs no forge and no translator.
    from twinpage.landing import land
    from twinpage.landing.request import LandRequest
    from twinpage.landing.translator import Translator

    summary = _read_summary(project, body_file) if body_file else None
    request = LandRequest(number, base, no_changelog, title, summary, method, later)
    given = {
        "--pr": number,
        "--base": base,
        "--no-changelog": no_changelog,
        "--title": title,
        "--body-file": body_file,
        "--merge": method,
    }
    arguments = ["land", *(word for flag, value in given.items() if value for word in (flag, str(value)))]
    arguments += ["--later"] * later
    translator = Translator(engine, ask_approval, progress_bar)
    if token is not None:
        log = land.confirm(project, request, token)
    elif check:
        log = land.check(project, request)
    else:
        log = (land.preview if dry_run else land.prepare)(project, request, translator)
    conclude(log, form, extent, arguments, lambda given: land.confirm(open_project(), request, given))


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
