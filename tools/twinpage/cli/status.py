"""`twinpage status`."""

import click

from twinpage.api.opening import in_languages
from twinpage.api.status import status_of
from twinpage.cli.context import explain_detection, language_option, open_project, paths_argument
from twinpage.cli.progress import with_progress
from twinpage.project.selection import select_pairs
from twinpage.report.machine import format_json
from twinpage.report.status import format_status_markdown, format_status_text

_FORMATS = {
    "text": format_status_text,
    "json": lambda report: format_json({"version": 1, **vars(report)}),
    "markdown": format_status_markdown,
}


@click.command("status")
@paths_argument
@language_option
@click.option("--format", "form", type=click.Choice(list(_FORMATS)), default="text", help="How to print.")
def command(paths: tuple[str, ...], languages: tuple[str, ...], form: str) -> None:
    """Show how far each language and folder is in sync and reviewed, and the pages most worth attention.

    The JSON has the state and the lines of every block, for a site that marks stale text.
    """
    project = open_project()
    pairs = in_languages(select_pairs(project, paths), languages)
    explain_detection(project)
    click.echo(_FORMATS[form](status_of(project, pairs, with_progress)))
