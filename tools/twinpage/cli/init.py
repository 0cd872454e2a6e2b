"""`twinpage init`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from itertools import chain

import click

from twinpage.check.adoption import config_changes, record_changes
from twinpage.check.result import Result, findings_of
from twinpage.check.run import check_pairs
from twinpage.cli.context import open_project, with_progress
from twinpage.errors import TwinpageError
from twinpage.installation import install_command
from twinpage.landing.scaffold import ci_files, ci_notes, skill_files, skill_notes
from twinpage.project.changes import Change, apply, diff
from twinpage.project.discovery import find_pairs
from twinpage.project.project import RECORDS, Project
from twinpage.report.summary import by_severity, summary
from twinpage.report.terminal import count, one_line, printable
from twinpage.site.scaffold import site_files

_MOST_LAYOUTS = 12


@click.command("init")
@click.option("--site", is_flag=True, help="Also write a mkdocs.yml and a home page.")
@click.option("--skills", is_flag=True, help="Also install the land-pr and release skills for coding agents.")
@click.option("--ci", is_flag=True, help="Also write a workflow that gates pull requests.")
@click.option("--dry-run", is_flag=True, help="Show the diff, and write nothing.")
def command(site: bool, skills: bool, ci: bool, dry_run: bool) -> None:
    """Detect the layout, and write the configuration and the records.

    Records come from git history, so a stale page stays stale. Running it again adds only what is missing.
    """
    project = open_project()
    pairs = project.select() if project.pairs or not (site or skills or ci) else []
    changes = config_changes(project) if pairs else []
    changes += chain(*with_progress(record_changes(project, pairs), len(pairs)))
    notes = []
    for wanted, files, remarks in (
        (site, site_files, _site_notes),
        (skills, skill_files, skill_notes),
        (ci, ci_files, ci_notes),
    ):
        if wanted:
            changes += files(project)
            notes += remarks(project)
    if dry_run:
        click.echo(printable(diff(project.root, changes)), nl=False)
        return
    apply(project.root, changes)

    project = open_project()
    if home := set(project.pairs).difference(pairs):  # the site's home page
        records = list(chain(*record_changes(project, list(home))))
        apply(project.root, records)
        changes += records
    results = check_pairs(project, project.pairs, cached=True, progress=with_progress)
    sections = _layouts(project), [_written(changes), *notes], _counts(results), _next_steps(project, results)
    click.echo("\n\n".join(filter(None, ("\n".join(map(one_line, lines)) for lines in sections))))


def _layouts(project: Project) -> Iterator[str]:
    yield "Layout:" if project.layouts else "Found no pairs yet."
    unclaimed = set(project.pairs)
    for layout in project.layouts[:_MOST_LAYOUTS]:
        claimed = unclaimed.intersection(find_pairs([layout], project.tree.paths))
        unclaimed -= claimed
        yield f"  {layout.source} -> {layout.target}  ({layout.mode}, {count(len(claimed), 'pair')})"
    if len(project.layouts) > _MOST_LAYOUTS:
        yield f"  … and {len(project.layouts) - _MOST_LAYOUTS} more ({count(len(unclaimed), 'pair')})"


def _written(changes: Sequence[Change]) -> str:
    names = [change.path for change in changes if not change.path.startswith(f"{RECORDS}/")]
    if records := len(changes) - len(names):
        names.append(f"{count(records, 'record')} in {RECORDS}/")
    return f"Wrote {', '.join(names)}, for you to review and commit." if names else "Nothing to write."


def _site_notes(project: Project) -> list[str]:
    notes = [] if site_files(project) else ["Kept your MkDocs configuration: add `twinpage` to its plugins."]
    if not all(map(find_spec, ("material", "mkdocs_static_i18n", "jieba"))):
        notes.append(f"The site needs an extra: {install_command('site')}")
    return [
        *notes,
        "`mkdocs serve` shows the site. `mkdocs build` writes a folder that belongs in .gitignore.",
    ]


def _counts(results: Sequence[Result]) -> Iterator[str]:
    if results:
        yield summary(results)
    findings = findings_of(results)
    for rule, _ in Counter(finding.rule for finding in findings).most_common():
        yield f"  {rule:<15}{by_severity([finding for finding in findings if finding.rule == rule])}"


def _next_steps(project: Project, results: Sequence[Result]) -> Iterator[str]:
    if unverified := sum(result.state == "unverified" for result in results):
        yield f"{count(unverified, 'pair')} had no history to go by: compare, then `twinpage accept PATH`."
    if findings_of(results):
        try:
            base = project.branch().base
        except TwinpageError:
            base = "main"
        yield "`twinpage check PATH` shows the findings. They need not hold anyone up:"
        yield f"`twinpage check --base {base}` reports only what a branch brings in."
    elif results:
        yield "Before you merge a branch, run `land-pr --check` on it."
