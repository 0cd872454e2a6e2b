"""`twinpage sync`."""

from collections import Counter

import click

from twinpage.autosync.place import BRANCH
from twinpage.autosync.run import DEFAULT_LIMIT, SyncOutcome
from twinpage.cli.context import language_option, open_project
from twinpage.cli.engine_options import ask_approval, engine_options
from twinpage.cli.problems import print_problems
from twinpage.cli.progress import progress_bar
from twinpage.engines import EngineFlags
from twinpage.messages.findings import command as command_line
from twinpage.messages.wording import count, listing, one_line
from twinpage.translate.outcome import Translation

_SHOWN = 20


@click.command("sync")
@click.option("--direct", is_flag=True, help="Commit to the base, and open no pull request.")
@language_option
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=DEFAULT_LIMIT,
    metavar="BLOCKS",
    help=f"Ask for no more blocks than this. Default: {DEFAULT_LIMIT}.",
)
@engine_options
def command(direct: bool, languages: tuple[str, ...], limit: int, engine: EngineFlags) -> None:
    """Translate whatever the base is behind in, and keep one pull request for it.

    It works on the branch twinpage/sync, and leaves your checkout alone.
    """
    from twinpage.api.sync import by_engine, sync_project

    translate = by_engine(engine, ask_approval, progress_bar)
    outcome = sync_project(open_project(), translate, languages, limit, direct)
    made = outcome.offer.translation
    if note := _unseen_work(outcome):
        click.echo(one_line(f"note: {note}"), err=True)
    print_problems("warning", made.warnings)
    print_problems("error", made.failures)
    _print_rest(made)
    click.echo(one_line(_conclusion(outcome)))
    if made.failures:
        raise click.exceptions.Exit(1)


def _unseen_work(outcome: SyncOutcome) -> str | None:
    """Only what has reached the base is translated, which may surprise someone who has just edited a page."""
    place = outcome.place
    local = place.git.resolve(f"refs/heads/{place.base_name}")
    if place.remote and local and not place.git.is_ancestor(local, place.base):
        return (
            f"{place.base_name} has commits that {place.remote.name} lacks; push them to have them translated"
        )
    return None


def _print_rest(made: Translation) -> None:
    if made.sent:
        click.echo(f"Sent {count(made.sent, 'block')}: {made.usage}.")
    if made.postponed:
        click.echo(f"The limit left {count(made.postponed, 'more block')}; the next run goes on with them.")
    for update in made.proposals:
        apply = command_line("translate --apply", update.pair.name)
        click.echo(one_line(f"A mirrored pair is not committed unseen: {apply}"))
    if made.waiting:
        click.echo(f"No engine is set up, which leaves {count(len(made.waiting), 'block')} untranslated:")
        pages = Counter((each.path, each.languages[1].name) for each in made.waiting)
        for (path, language), blocks in list(pages.items())[:_SHOWN]:
            click.echo(one_line(f"  {path}: {count(blocks, 'block')} into {language}"))
        if len(pages) > _SHOWN:
            click.echo(f"  … and {count(len(pages) - _SHOWN, 'more page')}")
        click.echo("Set `engine` under [translate] in twinpage.toml, or pass --engine.")


def _conclusion(outcome: SyncOutcome) -> str:
    place, made = outcome.place, outcome.offer.translation
    pages = listing([change.path for change in outcome.pages]) or "only records"
    offer = outcome.pull or f"the branch {BRANCH}"
    if outcome.action == "committed":
        return f"Committed to {place.base_name}{f' on {place.remote.name}' if place.remote else ''}: {pages}."
    if outcome.action == "closed":
        return f"Nothing is left to offer, so {offer} is {'closed' if outcome.pull else 'deleted'}."
    if outcome.action == "unchanged":
        return f"Nothing new for {offer}"
    if outcome.action == "nothing":
        is_behind = made.failures or made.waiting or made.postponed or made.proposals
        return "No page could be written." if is_behind else f"Nothing to translate on {place.base_name}."
    if outcome.pull:
        return f"{outcome.action.capitalize()} {outcome.pull} with {pages}."
    return f"The branch {BRANCH} now has {pages}. Review it with `git diff {place.base[:12]} {BRANCH}`."
