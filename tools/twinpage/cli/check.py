"""`twinpage check`."""

import click

from twinpage.check.result import findings_of
from twinpage.cli.checking import meaning_option, rule_option, run_check
from twinpage.cli.context import language_option, paths_argument
from twinpage.report.github import check_annotations
from twinpage.report.gitlab import check_quality
from twinpage.report.machine import check_object, json_text
from twinpage.report.markdown import check_markdown
from twinpage.report.text import check_text

_FORMATS = {
    "text": check_text,
    "json": lambda results: json_text(check_object(results)),
    "github": check_annotations,
    "gitlab": check_quality,
    "markdown": check_markdown,
}


@click.command("check")
@paths_argument
@click.option("--base", metavar="REF", help="Report only what this branch brought in since REF.")
@rule_option
@language_option
@meaning_option
@click.option("--format", "form", type=click.Choice(list(_FORMATS)), default="text", help="How to print.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
def command(
    paths: tuple[str, ...],
    base: str | None,
    rules: tuple[str, ...],
    languages: tuple[str, ...],
    meaning: bool,
    form: str,
    strict: bool,
    no_cache: bool,
) -> None:
    """Report where a translation no longer matches its source.

    PATH is either file of a pair, or a folder. With none, every pair is checked.
    """
    _, results = run_check(paths, rules, languages, meaning, base, cached=not no_cache)
    click.echo(_FORMATS[form](results))
    if any(strict or finding.severity == "error" for finding in findings_of(results)):
        raise click.exceptions.Exit(1)
