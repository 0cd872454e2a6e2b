"""`twinpage check`."""

import shlex

import click

from twinpage.check.result import findings_of
from twinpage.cli.checking import meaning_option, rule_option, run_check
from twinpage.cli.context import all_option, flags, language_option, paths_argument
from twinpage.messages import findings
from twinpage.report.digest import Extent
from twinpage.report.github import format_check_annotations
from twinpage.report.gitlab import format_check_quality
from twinpage.report.machine import build_check_object, format_json
from twinpage.report.markdown import format_check_markdown
from twinpage.report.text import format_check_text

_FORMATS = {
    "json": lambda results: format_json(build_check_object(results)),
    "github": format_check_annotations,
    "gitlab": format_check_quality,
}
_FOR_PEOPLE = {"text": format_check_text, "markdown": format_check_markdown}


@click.command("check")
@paths_argument
@click.option("--base", metavar="REF", help="Report only what this branch brought in since REF.")
@rule_option
@language_option
@meaning_option
@click.option(
    "--format", "form", type=click.Choice([*_FOR_PEOPLE, *_FORMATS]), default="text", help="How to print."
)
@all_option
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
def command(
    paths: tuple[str, ...],
    base: str | None,
    rules: tuple[str, ...],
    languages: tuple[str, ...],
    meaning: bool,
    form: str,
    whole: bool,
    strict: bool,
    no_cache: bool,
) -> None:
    """Report where a translation no longer matches its source.

    PATH is either file of a pair, or a folder. With none, every pair is checked. What would mislead a
    reader most comes first, and a long report is cut short.
    """
    _, results = run_check(paths, rules, languages, meaning, base, cached=not no_cache)
    options = ["--all", *flags("--base", base), *flags("--rule", *rules), *flags("--language", *languages)]
    again = findings.command(shlex.join(["check", *options, *["--meaning"] * meaning]), *paths)
    extent = Extent(whole, lists_backlog=bool(rules), command=again)
    click.echo(_FOR_PEOPLE[form](results, extent) if form in _FOR_PEOPLE else _FORMATS[form](results))
    if any(strict or finding.severity == "error" for finding in findings_of(results)):
        raise click.exceptions.Exit(1)
