"""What `check` and `review` share: the options that choose findings, and the run that they describe."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import click

from twinpage.api.check import check_project, enable_meaning, enable_rules, filter_by_rule
from twinpage.check.batch_options import BatchOptions
from twinpage.check.result import PairResult
from twinpage.check.rules import NAMES
from twinpage.cli.context import choose_pairs, explain_detection, open_project
from twinpage.cli.progress import progress_bar, track_pairs
from twinpage.meaning.access import ModelAccess
from twinpage.project.project import Project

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
    *,
    meaning: bool,
    base: str | None,
    cached: bool = True,
) -> tuple[Project, Sequence[PairResult]]:
    """Run the check that the options describe. Return the project with its rules turned on, and results."""
    project = replace(open_project(), cached=cached)
    if meaning:
        project = enable_meaning(project)
    project = enable_rules(project, rules)
    asks_for_meaning = meaning or "meaning" in rules  # only this, and no setting, may start a download
    announce_download = partial(click.echo, err=True) if asks_for_meaning else None
    access = ModelAccess(announce_download, partial(progress_bar, "Judging meaning"), cached)
    batches = BatchOptions(required=asks_for_meaning, access=access)
    pairs = choose_pairs(project, paths, languages)
    explain_detection(project)
    results = check_project(project, pairs, base, batches=batches, cached=cached, progress=track_pairs)
    return project, filter_by_rule(results, rules)
