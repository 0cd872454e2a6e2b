"""What `check` and `review` share: the options that choose findings, and the run that they describe."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import click

from twinpage.api.check import check_project, of_rules, with_meaning, with_rules_on
from twinpage.api.opening import in_languages
from twinpage.check.batch_options import BatchOptions
from twinpage.check.result import PairResult
from twinpage.check.rules import NAMES
from twinpage.cli.context import explain_detection, open_project
from twinpage.cli.progress import progress_bar, with_progress
from twinpage.meaning.access import ModelAccess
from twinpage.project.project import Project
from twinpage.project.selection import select_pairs

rule_option = click.option(
    "--rule",
    "rules",
    multiple=True,
    metavar="RULE",
    type=click.Choice(NAMES),
    help="Only this rule, even if it is off. May be repeated.",
)
meaning_option = click.option(
    "--meaning", is_flag=True, help="Judge meaning too, with a local model. The first run downloads it."
)


def run_check(
    paths: Sequence[str],
    rules: Sequence[str],
    languages: Sequence[str],
    meaning: bool,
    base: str | None = None,
    cached: bool = True,
) -> tuple[Project, Sequence[PairResult]]:
    """The project with the named rules on, and its results."""
    project = replace(open_project(), cached=cached)
    project = with_rules_on(with_meaning(project) if meaning else project, rules)
    asked = meaning or "meaning" in rules  # only this, and no setting, may start a download
    announce = partial(click.echo, err=True) if asked else None
    batches = BatchOptions(
        required=asked, access=ModelAccess(announce, partial(progress_bar, "Judging meaning"), cached)
    )
    pairs = in_languages(select_pairs(project, paths), languages)
    explain_detection(project)
    results = check_project(project, pairs, base, cached=cached, progress=with_progress, batches=batches)
    return project, of_rules(results, rules)
