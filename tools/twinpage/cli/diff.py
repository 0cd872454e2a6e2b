"""`twinpage diff`."""

import click

from twinpage.api.diff import diff_pairs
from twinpage.cli.context import open_project, paths_argument
from twinpage.report.drift import drift_text


@click.command("diff")
@paths_argument
def command(paths: tuple[str, ...]) -> None:
    """Show what changed in a source since it was translated, beside today's translation."""
    project = open_project()
    paragraphs = [text for pair in diff_pairs(project, project.select(paths)) for text in drift_text(pair)]
    click.echo("\n\n".join(paragraphs) or "No source has changed since it was translated.")
