"""`twinpage status`."""

import click

from twinpage.api.status import compute_status
from twinpage.cli.context import (
    choose_pairs,
    explain_detection,
    format_option,
    language_option,
    open_project,
    paths_argument,
)
from twinpage.cli.progress import track_pairs
from twinpage.report.machine import format_json
from twinpage.report.status_tables import format_status_markdown, format_status_text

_FORMATS = {
    "text": format_status_text,
    "json": lambda report: format_json({"version": 1, **vars(report)}),
    "markdown": format_status_markdown,
}


@click.command("status")
@paths_argument
@language_option
@format_option(*_FORMATS)
def command(paths: tuple[str, ...], languages: tuple[str, ...], output_format: str) -> None:
    """Show how far each language and folder is in sync and reviewed, and the pages most worth attention.

    The JSON has the state and the lines of every block, for a site that marks stale text.
    """
    project = open_project()
    pairs = choose_pairs(project, paths, languages)
    explain_detection(project)
    report = compute_status(project, pairs, track_pairs)
    click.echo(_FORMATS[output_format](report))
