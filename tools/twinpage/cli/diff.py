"""`twinpage diff`."""

from collections.abc import Iterator

import click

from twinpage.cli.context import open_project, paths_argument
from twinpage.report.drift import drift_text
from twinpage.report.terminal import one_line
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.history import History
from twinpage.sync.verdicts import fingerprints

_WHOLE_PAIR = {
    "missing": "{pair.source}: not translated yet",
    "orphan": "{pair.target}: has no source",
    "unverified": "{pair.source}: no record and no history, so nothing to compare with",
}


@click.command("diff")
@paths_argument
def command(paths: tuple[str, ...]) -> None:
    """Show what changed in a source since it was translated, beside today's translation."""
    project = open_project()
    comparer = Comparer(project)
    shown = False
    for comparison in map(comparer.compare, project.select(paths)):
        for paragraph in _paragraphs(comparison, comparer.history):
            click.echo(f"\n{paragraph}" if shown else paragraph)
            shown = True
    if not shown:
        click.echo("No source has changed since it was translated.")


def _paragraphs(comparison: Comparison, history: History) -> Iterator[str]:
    pair = comparison.pair
    if comparison.problem:
        path, error = comparison.problem
        yield one_line(f"{path} {error.message}")
    elif comparison.state in _WHOLE_PAIR:
        yield one_line(_WHOLE_PAIR[comparison.state].format(pair=pair))
    else:
        fine = ("synced", "edited") if pair.mode == "translated" else ("synced",)
        verdicts = [verdict for verdict in comparison.verdicts if verdict.state not in fine]
        entries = [(verdict, verdict.entry) for verdict in verdicts if verdict.entry]
        sources = {value for v, entry in entries for value in set(entry.source) - set(fingerprints(v.source))}
        targets = {value for v, entry in entries for value in set(entry.target) - set(fingerprints(v.target))}
        earlier = history.earlier_blocks(pair.source, sources) | history.earlier_blocks(pair.target, targets)
        yield from (drift_text(pair, verdict, earlier) for verdict in verdicts)
