"""`twinpage accept`."""

import click

from twinpage.check.acceptance import Acceptance, plan_acceptance
from twinpage.check.rules import FIDELITY_RULES
from twinpage.cli.context import open_project
from twinpage.project.changes import apply
from twinpage.report.summary import by_rule
from twinpage.report.terminal import count, one_line
from twinpage.sync.comparison import Comparer


@click.command("accept")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(readable=False))
@click.option(
    "--waive",
    multiple=True,
    metavar="RULE",
    type=click.Choice(FIDELITY_RULES),
    help="Also excuse today's findings of RULE, each until its block changes. May be repeated.",
)
def command(paths: tuple[str, ...], waive: tuple[str, ...]) -> None:
    """Record pairs as in sync, once you have compared them.

    PATH is either file of a pair, or a folder. In a folder, pages that lack a twin are passed over.
    """
    project = open_project()
    comparer = Comparer(project)
    pairs = project.select(paths)
    complete = [pair for pair in pairs if {pair.source, pair.target} <= project.tree.paths]
    chosen = complete or pairs  # with nothing to accept, let the first pair say why
    plans = {pair: plan_acceptance(project, comparer.compare(pair), waive) for pair in chosen}
    apply(project.root, [change for plan in plans.values() for change in plan.changes])
    for pair in pairs:
        outcome = _outcome(plans[pair], waive) if pair in plans else "passed over, as one side is missing"
        click.echo(one_line(f"{pair.source}: {outcome}"))


def _outcome(plan: Acceptance, waive: tuple[str, ...]) -> str:
    parts = ["recorded as in sync" if plan.changes else "already recorded"]
    if plan.untranslated:
        parts.append(f"{count(plan.untranslated, 'stale block')} accepted with no change to the translation")
    parts += [f"{count(plan.waived[rule], f'{rule} finding')} waived" for rule in dict.fromkeys(waive)]
    if plan.remaining:
        parts.append(f"`twinpage check` still finds {by_rule(plan.remaining)}")
    return "; ".join(parts)
