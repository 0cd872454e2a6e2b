"""`twinpage check`."""

from dataclasses import replace

import click

from twinpage.check.baseline import without_old_debt
from twinpage.check.result import findings_of
from twinpage.check.run import check_pairs
from twinpage.cli.context import open_project, paths_argument, with_progress
from twinpage.project.branch import changed_files
from twinpage.report.github import check_annotations
from twinpage.report.machine import check_object, json_text
from twinpage.report.markdown import check_markdown
from twinpage.report.text import check_text

_FORMATS = {
    "text": check_text,
    "json": lambda results: json_text(check_object(results)),
    "github": check_annotations,
    "markdown": check_markdown,
}


@click.command("check")
@paths_argument
@click.option("--base", metavar="REF", help="Report only what this branch brought in since REF.")
@click.option("--format", "form", type=click.Choice(list(_FORMATS)), default="text", help="How to print.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
def command(paths: tuple[str, ...], base: str | None, form: str, strict: bool, no_cache: bool) -> None:
    """Report where a translation no longer matches its source.

    PATH is either file of a pair, or a folder. With none, every pair is checked.
    """
    project = open_project()
    branch = project.branch(base) if base else None
    if branch:
        project = replace(project, tip=branch.tip)
    results = check_pairs(project, project.select(paths), cached=not no_cache, progress=with_progress)
    if branch:
        changes = changed_files(project.repository, branch.fork)
        results = without_old_debt(results, project.at(branch.fork), changes, cached=not no_cache)
    click.echo(_FORMATS[form](results))
    if any(strict or finding.severity == "error" for finding in findings_of(results)):
        raise click.exceptions.Exit(1)
