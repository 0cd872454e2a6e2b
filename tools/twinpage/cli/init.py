"""`twinpage init`."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import click

from twinpage.api.init import InitPlan, PlanExtra, apply_init, plan_init
from twinpage.check.result import PairResult, findings_of, tally_by_severity
from twinpage.check.run import check_pairs
from twinpage.cli.context import is_interactive, open_project
from twinpage.cli.progress import track_pairs
from twinpage.landing.scaffold import (
    ci_notes,
    plan_ci_files,
    plan_skill_files,
    plan_sync_files,
    skill_notes,
    sync_notes,
)
from twinpage.messages.errors import TwinpageError
from twinpage.messages.wording import count, one_line, printable
from twinpage.project.config import CONFIG_FILE, split_by_language
from twinpage.project.config.writing import merge_languages
from twinpage.project.detection import Detection
from twinpage.project.discovery import find_pairs
from twinpage.project.pairs import RECORDS
from twinpage.project.project import Project
from twinpage.report.summary import summarize
from twinpage.site.scaffold import list_site_notes, plan_site_files
from twinpage.store.changes import FileChange, diff

_MOST_LISTED = 12
"""The report names no more layouts than this, and no more generators."""
_EITHER = "either"


class _Extra(NamedTuple):
    """Something that `init` writes on request, and what it then tells the user."""

    plan_files: PlanExtra
    list_notes: Callable[[Project], Iterable[str]]


@click.command("init")
@click.option("--source-language", metavar="TAG", help="The language that leads. Default: from the evidence.")
@click.option("--site", is_flag=True, help="Also write a mkdocs.yml and a home page.")
@click.option("--skills", is_flag=True, help="Also install the land-pr and release skills for coding agents.")
@click.option("--ci", is_flag=True, help="Also write a workflow that gates pull requests.")
@click.option(
    "--sync", is_flag=True, help="Also write workflows that gate, comment and translate, and set `lag`."
)
@click.option("--dry-run", is_flag=True, help="Show the diff, and write nothing.")
def command(
    source_language: str | None, site: bool, skills: bool, ci: bool, sync: bool, dry_run: bool
) -> None:
    """Detect the layout, and write the configuration and the records.

    Records come from git history, so a stale page stays stale. Running it again adds only what is missing.
    """
    extras = []
    if site:
        extras.append(_Extra(plan_site_files, list_site_notes))
    if skills:
        extras.append(_Extra(plan_skill_files, skill_notes))
    if ci or sync:  # on GitHub, the comment's workflow follows the gate's
        extras.append(_Extra(plan_ci_files, ci_notes))
    if sync:
        extras.append(_Extra(plan_sync_files, sync_notes))
    plan = plan_init(
        open_project(),
        [extra.plan_files for extra in extras],
        progress=track_pairs,
        source_language=source_language,
        ask_leader=_ask_leader if is_interactive(sys.stdout) else None,
        for_sync=sync,
    )
    if dry_run:
        for remark in plan.detection.remarks:
            click.echo(one_line(remark), err=True)
        click.echo(printable(diff(plan.project.root, plan.changes)), nl=False)
        return
    notes: list[str] = []
    for extra in extras:  # before anything is written, since they speak of what was there
        notes += extra.list_notes(plan.project)
    changes = apply_init(plan)
    _print_report(plan, changes, notes)


def _print_report(plan: InitPlan, changes: Sequence[FileChange], notes: Sequence[str]) -> None:
    """Say what was chosen, what was written, what `check` now finds, and what to do next."""
    project = open_project()
    results = check_pairs(project, project.pairs, cached=True, progress=track_pairs)
    chosen = [
        *_describe_choices(plan.detection, project),
        *_describe_layouts(project),
        *_describe_generators(project),
        *plan.detection.unchecked,
    ]
    reasons = [reason for _, reason in plan.settings.values()]
    written = [_describe_changes(changes), *reasons, *notes]
    sections = chosen, written, _count_findings(results), _suggest_next_steps(project, results)
    paragraphs = ["\n".join(map(one_line, lines)) for lines in sections]
    click.echo("\n\n".join(filter(None, paragraphs)))


def _ask_leader(tags: Sequence[str]) -> str | None:
    click.echo(f"Nothing shows which language is written first. Answer `{_EITHER}` if any may be.")
    answer: str = click.prompt(
        "Which one leads?",
        type=click.Choice([*tags, _EITHER], case_sensitive=False),
        default=_EITHER,
        prompt_suffix=" ",
    )
    return None if answer == _EITHER else answer


def _describe_choices(detection: Detection, project: Project) -> Iterator[str]:
    yield from detection.choices
    if detection.doubt:
        tables = CONFIG_FILE if project.config.file == CONFIG_FILE else "the [[pairs]] tables"
        again = f"twinpage init --source-language {detection.doubt}"
        yield f"If that is wrong, delete {tables} and {RECORDS}/, and run `{again}`."


def _describe_layouts(project: Project) -> Iterator[str]:
    """Yield a line for each `[[pairs]]` table. A pair counts for the first table that matches it."""
    yield "Layout:" if project.layouts else "Found no pairs yet."
    unclaimed = set(project.pairs)
    tables = list(merge_languages(project.layouts))
    for table in tables[:_MOST_LISTED]:
        claimed = unclaimed.intersection(find_pairs(split_by_language(table), project.tree.paths))
        unclaimed -= claimed
        tags = f" for {', '.join(table.target_languages)}" if table.target_languages else ""
        mode = f"{table.mode}, lag" if table.lag else table.mode
        yield f"  {table.source} -> {table.target}{tags}  ({mode}, {count(len(claimed), 'pair')})"
    if len(tables) > _MOST_LISTED:
        yield f"  … and {len(tables) - _MOST_LISTED} more ({count(len(unclaimed), 'pair')})"


def _describe_generators(project: Project) -> Iterator[str]:
    pair_counts = Counter(project.pages.generator_of(pair.source) for pair in project.pairs)
    commonest = pair_counts.most_common(_MOST_LISTED)
    known = [generator for generator, _ in commonest if not generator.is_guess]
    for generator in known:
        origin = generator.settings.paths[0] if generator.settings.paths else "`generator`"
        yield f"Generator: {generator.title}, from {origin} ({count(pair_counts[generator], 'pair')})"
    if pair_counts and not known:
        yield "Generator: none found, so links are read as on GitHub. Set `generator` to name one."


def _describe_changes(changes: Sequence[FileChange]) -> str:
    if not changes:
        return "Nothing to write."
    names = [change.path for change in changes if not change.path.startswith(f"{RECORDS}/")]
    if records := len(changes) - len(names):
        names.append(f"{count(records, 'record')} in {RECORDS}/")
    return f"Wrote {', '.join(names)}, for you to review and commit."


def _count_findings(results: Sequence[PairResult]) -> Iterator[str]:
    if results:
        yield summarize(results)
    findings = findings_of(results)
    for rule, _ in Counter(finding.rule for finding in findings).most_common():
        findings_of_rule = [finding for finding in findings if finding.rule == rule]
        yield f"  {rule:<15}{tally_by_severity(findings_of_rule)}"


def _suggest_next_steps(project: Project, results: Sequence[PairResult]) -> Iterator[str]:
    if unverified := sum(result.state == "unverified" for result in results):
        yield f"{count(unverified, 'pair')} had no history to go by: compare, then `twinpage accept PATH`."
    findings = findings_of(results)
    if debt := sum(finding.debt for finding in findings):
        until = "" if any(pair.lag for pair in project.pairs) else ", until its source changes again"
        yield f"Debt: {count(debt, 'block')} already behind. Debt only warns{until}."
    if findings:
        try:
            base = project.branch().base
        except TwinpageError:
            base = "main"
        yield "`twinpage status` gives an overview, and `twinpage review` goes through the findings."
        yield f"They hold no one up: `twinpage check --base {base}` reports only what a branch brings in."
    elif results:
        yield "Before you merge a branch, run `land-pr --check` on it."
