"""`twinpage accept`."""

from collections import Counter

import click

from twinpage.api.accept import AcceptedPair, accept_paths
from twinpage.check.rules import waivable_rules
from twinpage.cli.context import open_project
from twinpage.messages.wording import count, one_line, tally


@click.command("accept")
@click.argument("paths", nargs=-1, metavar="[PATH[:LINE]]...", type=click.Path(readable=False))
@click.option("--base", metavar="REF", help="Only the blocks that this branch has put out of sync since REF.")
@click.option("--later", is_flag=True, help="Record them as debt, which only warns, and not as in sync.")
@click.option(
    "--waive",
    multiple=True,
    metavar="RULE",
    type=click.Choice(waivable_rules()),
    help="Also excuse today's findings of RULE, each until its block changes. May be repeated.",
)
def command(paths: tuple[str, ...], base: str | None, later: bool, waive: tuple[str, ...]) -> None:
    """Record pairs as in sync and reviewed, once you have compared them.

    PATH is either file of a pair, or a folder. In a folder, pages that lack a twin are passed over.
    With a LINE, only the block on that line is accepted. With --later and no PATH, it takes what this branch
    has left behind.
    """
    pairs = accept_paths(open_project(), paths, waive, base=base, later=later).pairs
    if not pairs:
        click.echo("This branch has left no translation behind, so nothing was recorded.")
    pairs_per_source = Counter(pair.source for pair in pairs)
    for pair in pairs:
        name = pair.source if pairs_per_source[pair.source] == 1 else pair.target
        click.echo(one_line(f"{name}: {_describe_outcome(pair, waive, later)}"))


def _describe_outcome(pair: AcceptedPair, waive: tuple[str, ...], later: bool) -> str:
    if pair.state == "skipped":
        return "passed over, as one side is missing"
    if later:
        return f"{count(pair.debt, 'block')} recorded as debt" if pair.debt else "nothing new is behind"
    parts = ["recorded as in sync" if pair.state == "recorded" else "already recorded"]
    if pair.stale:
        parts.append(f"{count(pair.stale, 'stale block')} accepted with no change to the translation")
    for rule in dict.fromkeys(waive):
        waived = count(pair.waived.count(rule), f"{rule} finding")
        parts.append(f"{waived} waived")
    if pair.findings:
        parts.append(f"`twinpage check` still finds {tally(finding.rule for finding in pair.findings)}")
    return "; ".join(parts)
