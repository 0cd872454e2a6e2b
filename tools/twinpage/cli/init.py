"""`twinpage init`."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence

import click

from twinpage.api.init import init, plan_init
from twinpage.check.result import PairResult, findings_of, tally_by_severity
from twinpage.check.run import check_pairs
from twinpage.cli.context import open_project
from twinpage.cli.progress import with_progress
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

_MOST_LAYOUTS = 12
_EITHER = "either"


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
    extras = (
        (site, plan_site_files, list_site_notes),
        (skills, plan_skill_files, skill_notes),
        (ci or sync, plan_ci_files, ci_notes),  # on GitHub, the comment's workflow follows the gate's
        (sync, plan_sync_files, sync_notes),
    )
    wanted = [(files, remarks) for is_wanted, files, remarks in extras if is_wanted]
    ask = _ask_leader if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() else None
    plan = plan_init(
        open_project(), [files for files, _ in wanted], with_progress, source_language, ask, lag=sync
    )
    if dry_run:
        click.echo("".join(f"{one_line(line)}\n" for line in plan.detection.remarks), nl=False, err=True)
        click.echo(printable(diff(plan.project.root, plan.changes)), nl=False)
        return
    notes = [note for _, remarks in wanted for note in remarks(plan.project)]
    changes = init(plan.project, plan.changes)
    project = open_project()
    results = check_pairs(project, project.pairs, cached=True, progress=with_progress)
    sections = (
        [
            *_choices(plan.detection, project),
            *_layouts(project),
            *_generators(project),
            *plan.detection.unchecked,
        ],
        [_written(changes), *(reason for _, reason in plan.settings.values()), *notes],
        _counts(results),
        _next_steps(project, results),
    )
    click.echo("\n\n".join(filter(None, ("\n".join(map(one_line, lines)) for lines in sections))))


def _ask_leader(tags: Sequence[str]) -> str | None:
    click.echo(f"Nothing shows which language is written first. Answer `{_EITHER}` if any may be.")
    answer: str = click.prompt(
        "Which one leads?",
        type=click.Choice([*tags, _EITHER], case_sensitive=False),
        default=_EITHER,
        prompt_suffix=" ",
    )
    return None if answer == _EITHER else answer


def _choices(detection: Detection, project: Project) -> Iterator[str]:
    yield from detection.choices
    if detection.doubt:
        tables = CONFIG_FILE if project.config.file == CONFIG_FILE else "the [[pairs]] tables"
        again = f"twinpage init --source-language {detection.doubt}"
        yield f"If that is wrong, delete {tables} and {RECORDS}/, and run `{again}`."


def _layouts(project: Project) -> Iterator[str]:
    yield "Layout:" if project.layouts else "Found no pairs yet."
    unclaimed = set(project.pairs)
    tables = [*merge_languages(project.layouts)]
    for table in tables[:_MOST_LAYOUTS]:
        claimed = unclaimed.intersection(find_pairs(split_by_language(table), project.tree.paths))
        unclaimed -= claimed
        tags = f" for {', '.join(table.target_languages)}" if table.target_languages else ""
        mode = f"{table.mode}, lag" if table.lag else table.mode
        yield f"  {table.source} -> {table.target}{tags}  ({mode}, {count(len(claimed), 'pair')})"
    if len(tables) > _MOST_LAYOUTS:
        yield f"  … and {len(tables) - _MOST_LAYOUTS} more ({count(len(unclaimed), 'pair')})"


def _generators(project: Project) -> Iterator[str]:
    sites = Counter(project.pages.generator_of(pair.source) for pair in project.pairs)
    known = [(site, pairs) for site, pairs in sites.most_common(_MOST_LAYOUTS) if not site.is_guess]
    for site, pairs in known:
        origin = site.settings.paths[0] if site.settings.paths else "`generator`"
        yield f"Generator: {site.title}, from {origin} ({count(pairs, 'pair')})"
    if sites and not known:
        yield "Generator: none found, so links are read as on GitHub. Set `generator` to name one."


def _written(changes: Sequence[FileChange]) -> str:
    names = [change.path for change in changes if not change.path.startswith(f"{RECORDS}/")]
    if records := len(changes) - len(names):
        names.append(f"{count(records, 'record')} in {RECORDS}/")
    return f"Wrote {', '.join(names)}, for you to review and commit." if names else "Nothing to write."


def _counts(results: Sequence[PairResult]) -> Iterator[str]:
    if results:
        yield summarize(results)
    findings = findings_of(results)
    for rule, _ in Counter(finding.rule for finding in findings).most_common():
        yield f"  {rule:<15}{tally_by_severity([finding for finding in findings if finding.rule == rule])}"


def _next_steps(project: Project, results: Sequence[PairResult]) -> Iterator[str]:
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
