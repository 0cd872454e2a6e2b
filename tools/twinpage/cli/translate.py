"""`twinpage translate`."""

import os
import shlex
from itertools import groupby
from pathlib import Path

import click

from twinpage.api.opening import in_languages, waivable
from twinpage.cli.context import language_option, open_project, paths_argument
from twinpage.cli.engine_options import ask_approval, engine_options
from twinpage.cli.problems import print_problems
from twinpage.cli.progress import progress_bar
from twinpage.engines import EngineFlags
from twinpage.messages import findings
from twinpage.messages.wording import clip, count, one_line, printable
from twinpage.project.guards import verify_links
from twinpage.project.selection import select_pairs
from twinpage.store.changes import diff
from twinpage.translate.outcome import Options, Translation, Update

_FILE = click.Path(dir_okay=False, path_type=Path)
_EXISTING = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("translate")
@paths_argument
@click.option("--base", metavar="REF", help="Only what the branch has changed since it left REF.")
@language_option
@click.option(
    "--limit", type=click.IntRange(min=1), metavar="BLOCKS", help="Ask for no more blocks than this."
)
@click.option("--all", "afresh", is_flag=True, help="Translate every block again, not only what changed.")
@click.option("--export", type=_FILE, metavar="FILE", help="Write a work packet, and change no page.")
@click.option("--import", "filled", type=_EXISTING, metavar="FILE", help="Check and apply a filled packet.")
@click.option(
    "--force",
    is_flag=True,
    help="Overwrite hand edits, and redo blocks that break the glossary or, if generated, any rule.",
)
@click.option("--apply", is_flag=True, help="Write what is otherwise only proposed for a mirrored pair.")
@click.option(
    "--waive",
    multiple=True,
    metavar="RULE",
    help="Take an answer in spite of RULE, and record the waiver. May be repeated.",
)
@click.option(
    "--skip-debt", is_flag=True, help="Leave old debt as it is, and translate only what changed since."
)
@click.option("--meaning", is_flag=True, help="Hold each answer to the `meaning` rule too.")
@click.option("--dry-run", is_flag=True, help="Show what would be sent and written.")
@engine_options
def command(
    paths: tuple[str, ...],
    base: str | None,
    languages: tuple[str, ...],
    limit: int | None,
    afresh: bool,
    export: Path | None,
    filled: Path | None,
    force: bool,
    apply: bool,
    waive: tuple[str, ...],
    skip_debt: bool,
    meaning: bool,
    dry_run: bool,
    engine: EngineFlags,
) -> None:
    """Translate the blocks whose source changed, and write each page with its record.

    With no engine, the blocks go to a work packet: fill in each "translation", then import it.
    """
    from twinpage.translate import run

    if sum(map(bool, (export, filled, engine != EngineFlags()))) > 1:
        raise click.UsageError("choose one of an engine, --export and --import")
    project = open_project()
    if meaning:
        from twinpage.api.check import with_meaning

        project = with_meaning(project)
    pairs = in_languages(select_pairs(project, paths), languages)
    waived = waivable(waive) if waive else ()
    options = Options(afresh, force, apply, dry_run, waived, skip_debt, base=base, limit=limit)
    if export:
        outcome = run.export_packet(project, pairs, export, options)
    elif filled:
        verify_links(project, filled)
        outcome = run.import_packet(project, pairs, filled.read_bytes(), str(filled), options)
    else:
        outcome = run.translate(project, pairs, engine, options, ask_approval, progress_bar)
    _print_updates(outcome, project.root, dry_run)
    print_problems("warning", outcome.warnings)
    print_problems("warning" if export else "error", outcome.failures)
    _print_rest(outcome, options, meaning)
    if outcome.postponed:
        click.echo(
            f"The limit left {count(outcome.postponed, 'more block')}; the next run goes on with them."
        )
    if outcome.failures and not export:
        raise click.exceptions.Exit(1)


def _print_updates(outcome: Translation, root: Path, dry_run: bool) -> None:
    for update in outcome.updates:
        click.echo(one_line(f"{_verb(update, dry_run)} {_described(update)}"))
        if dry_run and not (update.former or update.is_removal):
            _print_diff(root, update)
    for update in outcome.proposals:
        click.echo(one_line(f"proposed for {_described(update)}"))
        _print_diff(root, update)
        apply = findings.command("translate --apply", update.pair.name)
        click.echo(one_line(f"A mirrored pair is written only on request: {apply}"))


def _verb(update: Update, dry_run: bool) -> str:
    if update.is_removal:
        return "would remove" if dry_run else "removed"
    if update.former:
        return "would move" if dry_run else "moved"
    return "would write" if dry_run else "wrote"


def _described(update: Update) -> str:
    if update.is_removal:
        return f"{update.pair.target}: its source is gone"
    numbers = {name: getattr(update, name) for name in ("translated", "copied", "moved", "removed")}
    parts = [f"{count(number, 'block')} {name}" for name, number in numbers.items() if number]
    names = " and ".join(change.path for change in update.pages or update.changes[:1])
    if update.former:
        return f"{update.former} to {names}: {', '.join(parts) or 'its source was renamed'}"
    return f"{names}: {', '.join(parts) or 'banner or links mended'}"


def _print_diff(root: Path, update: Update) -> None:
    click.echo(printable(diff(root, update.pages).replace("\r\n", "\n")), nl=False)


def _print_rest(outcome: Translation, options: Options, meaning: bool) -> None:
    size = count(sum(len(segment.source) for segment in outcome.waiting), "character")
    waiting = f"{count(len(outcome.waiting), 'block')} ({size})"
    if options.dry_run and outcome.waiting:
        several = len({segment.languages for segment in outcome.waiting}) > 1
        for (path, language), segments in groupby(outcome.waiting, key=lambda s: (s.path, s.languages[1])):
            click.echo(one_line(f"{path}, into {language.name}" if several else path))
            for segment in segments:
                click.echo(f"  {segment.kind}: {clip(one_line(segment.source), 200)}")
        click.echo(f"Would send {waiting}.")
    elif outcome.packet:
        name = os.path.relpath(outcome.packet)
        name = str(outcome.packet.resolve()) if name.startswith("..") else name
        flags = ["--force"] * options.force + ["--apply"] * options.apply + ["--meaning"] * meaning
        flags += [f"--waive={rule}" for rule in options.waive]
        step = 'Fill in each "translation", then run' if outcome.waiting else "Nothing needs an answer. Next"
        click.echo(one_line(f"Wrote {waiting} to {name}."))
        if outcome.carried:
            click.echo(f"It also keeps {count(outcome.carried, 'block')} that someone has begun to answer.")
        if outcome.waiting or not outcome.failures:
            click.echo(one_line(f"{step}: {shlex.join(['twinpage', 'translate', *flags, '--import', name])}"))
    elif outcome.sent:
        click.echo(f"Sent {count(outcome.sent, 'block')}: {outcome.usage}.")
    elif not (outcome.updates or outcome.proposals or outcome.failures or outcome.postponed):
        click.echo("Nothing to translate.")
