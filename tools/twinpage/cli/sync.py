"""`twinpage sync`."""

from collections import Counter

import click

from twinpage.autosync.place import BRANCH
from twinpage.autosync.run import DEFAULT_LIMIT, SyncOutcome
from twinpage.cli.context import language_option, open_project
from twinpage.cli.engine_options import ask_approval, engine_options
from twinpage.cli.problems import print_postponed, print_problems
from twinpage.cli.progress import progress_bar
from twinpage.engines import EngineFlags
from twinpage.messages.findings import command as command_line
from twinpage.messages.wording import count, listing, one_line
from twinpage.translate.outcome import Translation

_MOST_PAGES_SHOWN = 20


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
    from twinpage.api.sync import sync_project, use_engine

    translate = use_engine(engine, ask_approval, progress_bar)
    outcome = sync_project(open_project(), translate, languages, limit=limit, direct=direct)
    translation = outcome.offer.translation
    _warn_of_unpushed_commits(outcome)
    print_problems("warning", translation.warnings)
    print_problems("error", translation.failures)
    if translation.sent:
        click.echo(f"Sent {count(translation.sent, 'block')}: {translation.usage}.")
    print_postponed(translation.postponed)
    for proposal in translation.proposals:
        apply_command = command_line("translate --apply", proposal.pair.name)
        click.echo(one_line(f"A mirrored pair is not committed unseen: {apply_command}"))
    if translation.waiting:
        _print_waiting_pages(translation)
    click.echo(one_line(_write_conclusion(outcome)))
    if translation.failures:
        raise click.exceptions.Exit(1)


def _warn_of_unpushed_commits(outcome: SyncOutcome) -> None:
    """Say that only what was pushed is translated, which may surprise someone who has just edited a page."""
    place = outcome.place
    local_base = place.git.resolve(f"refs/heads/{place.base_name}")
    if place.remote and local_base and not place.git.is_ancestor(local_base, place.base):
        fact = f"{place.base_name} has commits that {place.remote.name} lacks"
        click.echo(one_line(f"note: {fact}; push them to have them translated"), err=True)


def _print_waiting_pages(translation: Translation) -> None:
    click.echo(f"No engine is set up, which leaves {count(len(translation.waiting), 'block')} untranslated:")
    blocks_per_page: Counter[tuple[str, str]] = Counter()
    for segment in translation.waiting:
        _, target_language = segment.languages
        blocks_per_page[segment.path, target_language.name] += 1
    for (path, language), blocks in list(blocks_per_page.items())[:_MOST_PAGES_SHOWN]:
        click.echo(one_line(f"  {path}: {count(blocks, 'block')} into {language}"))
    if len(blocks_per_page) > _MOST_PAGES_SHOWN:
        click.echo(f"  … and {count(len(blocks_per_page) - _MOST_PAGES_SHOWN, 'more page')}")
    click.echo("Set `engine` under [translate] in twinpage.toml, or pass --engine.")


def _write_conclusion(outcome: SyncOutcome) -> str:
    place = outcome.place
    translation = outcome.offer.translation
    pages = listing([change.path for change in outcome.pages]) or "only records"
    offer = outcome.pull or f"the branch {BRANCH}"
    if outcome.action == "committed":
        on_remote = f" on {place.remote.name}" if place.remote else ""
        return f"Committed to {place.base_name}{on_remote}: {pages}."
    if outcome.action == "closed":
        return f"Nothing is left to offer, so {offer} is {'closed' if outcome.pull else 'deleted'}."
    if outcome.action == "unchanged":
        return f"Nothing new for {offer}"
    if outcome.action == "nothing":
        if translation.failures or translation.waiting or translation.postponed or translation.proposals:
            return "No page could be written."
        return f"Nothing to translate on {place.base_name}."
    if outcome.pull:
        return f"{outcome.action.capitalize()} {outcome.pull} with {pages}."
    return f"The branch {BRANCH} now has {pages}. Review it with `git diff {place.base[:12]} {BRANCH}`."
