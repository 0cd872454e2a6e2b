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
    pairs = diff_pairs(project, select_pairs(project, paths), base)
    nothing = (
        "This branch has left no translation behind."
        if base
        else "No source has changed since it was translated."
    )
    click.echo("\n\n".join(text for pair in pairs for text in format_drift(pair)) or nothing)
