"""`twinpage check`."""

import shlex

import click

from twinpage.check.result import findings_of
from twinpage.cli.checking import meaning_option, rule_option, run_check
from twinpage.cli.context import all_option, format_option, language_option, paths_argument, repeat_option
from twinpage.messages import findings
from twinpage.report.digest import Extent
from twinpage.report.github import format_check_annotations
from twinpage.report.gitlab import format_check_quality
from twinpage.report.machine import build_check_object, format_json
from twinpage.report.markdown import format_check_markdown
from twinpage.report.text import format_check_text

_FORMATS_FOR_PEOPLE = {"text": format_check_text, "markdown": format_check_markdown}
_FORMATS_FOR_PROGRAMS = {
    "json": lambda results: format_json(build_check_object(results)),
    "github": format_check_annotations,
    "gitlab": format_check_quality,
}


@click.command("check")
@paths_argument
@click.option("--base", metavar="REF", help="Report only what this branch brought in since REF.")
@rule_option
@language_option
@meaning_option
@format_option(*_FORMATS_FOR_PEOPLE, *_FORMATS_FOR_PROGRAMS)
@all_option
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
def command(
    paths: tuple[str, ...],
    base: str | None,
    rules: tuple[str, ...],
    languages: tuple[str, ...],
    meaning: bool,
    output_format: str,
    show_all: bool,
    strict: bool,
    no_cache: bool,
) -> None:
    """Report where a translation no longer matches its source.

    PATH is either file of a pair, or a folder. With none, every pair is checked. What would mislead a
    reader most comes first, and a long report is cut short.
    """
    _, results = run_check(paths, rules, languages, meaning=meaning, base=base, cached=not no_cache)
    if output_format in _FORMATS_FOR_PEOPLE:
        # A report that is cut short names the command that shows all of it.
        words = [
            *("check", "--all"),
            *repeat_option("--base", base),
            *repeat_option("--rule", *rules),
            *repeat_option("--language", *languages),
            *repeat_option("--meaning", meaning),
        ]
        extent = Extent(
            show_all, lists_backlog=bool(rules), command=findings.command(shlex.join(words), *paths)
        )
        click.echo(_FORMATS_FOR_PEOPLE[output_format](results, extent))
    else:
        click.echo(_FORMATS_FOR_PROGRAMS[output_format](results))
    if any(strict or finding.severity == "error" for finding in findings_of(results)):
        raise click.exceptions.Exit(1)
