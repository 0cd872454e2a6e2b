"""`twinpage diff`."""

import click

from twinpage.api.diff import diff_pairs
from twinpage.cli.context import open_project, paths_argument
from twinpage.project.selection import select_pairs
from twinpage.report.drift import format_drift


@click.command("diff")
@paths_argument
@click.option("--base", metavar="REF", help="Only what this branch has put out of sync since REF.")
def command(paths: tuple[str, ...], base: str | None) -> None:
    """Show what changed in a source since it was translated, beside today's translation."""
    project = open_project()
    paragraphs: list[str] = []
    for pair_diff in diff_pairs(project, select_pairs(project, paths), base):
        paragraphs += format_drift(pair_diff)
    if paragraphs:
        click.echo("\n\n".join(paragraphs))
    elif base:
        click.echo("This branch has left no translation behind.")
    else:
        click.echo("No source has changed since it was translated.")
