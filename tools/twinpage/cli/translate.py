"""`twinpage translate`."""

import os
import shlex
from itertools import groupby
from pathlib import Path

import click

from twinpage.api.opening import validate_waivers
from twinpage.cli.context import choose_pairs, language_option, open_project, paths_argument, repeat_option
from twinpage.cli.engine_options import ask_approval, engine_options
from twinpage.cli.problems import print_postponed, print_problems
from twinpage.cli.progress import progress_bar
from twinpage.engines import EngineFlags
from twinpage.messages import findings
from twinpage.messages.wording import clip, count, one_line, printable
from twinpage.project.guards import verify_links
from twinpage.store.changes import diff
from twinpage.translate.outcome import Options, Translation, Update

_FILE = click.Path(dir_okay=False, path_type=Path)
_EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_LONGEST_EXCERPT = 200


@click.command("translate")
@paths_argument
@click.option("--base", metavar="REF", help="Only what the branch has changed since it left REF.")
@language_option
@click.option(
    "--limit", type=click.IntRange(min=1), metavar="BLOCKS", help="Ask for no more blocks than this."
)
@click.option("--all", "afresh", is_flag=True, help="Translate every block again, not only what changed.")
@click.option("--export", type=_FILE, metavar="FILE", help="Write a work packet, and change no page.")
@click.option(
    "--import", "filled_packet", type=_EXISTING_FILE, metavar="FILE", help="Check and apply a filled packet."
)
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
    filled_packet: Path | None,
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

    names_an_engine = engine != EngineFlags()
    if sum([names_an_engine, bool(export), bool(filled_packet)]) > 1:
        raise click.UsageError("choose one of an engine, --export and --import")
    project = open_project()
    if meaning:
        from twinpage.api.check import enable_meaning

        project = enable_meaning(project)
    pairs = choose_pairs(project, paths, languages)
    options = Options(
        afresh=afresh,
        force=force,
        apply=apply,
        dry_run=dry_run,
        waive=validate_waivers(waive),
        skip_debt=skip_debt,
        base=base,
        limit=limit,
    )
    if export:
        outcome = run.export_packet(project, pairs, export, options)
    elif filled_packet:
        verify_links(project, filled_packet)
        outcome = run.import_packet(project, pairs, filled_packet.read_bytes(), str(filled_packet), options)
    else:
        outcome = run.translate(project, pairs, engine, options, ask=ask_approval, progress_bar=progress_bar)
    _print_updates(outcome, project.root, dry_run)
    print_problems("warning", outcome.warnings)
    print_problems("warning" if export else "error", outcome.failures)
    _print_conclusion(outcome, options, meaning)
    print_postponed(outcome.postponed)
    if outcome.failures and not export:
        raise click.exceptions.Exit(1)


def _print_updates(outcome: Translation, root: Path, dry_run: bool) -> None:
    for update in outcome.updates:
        click.echo(one_line(f"{_choose_verb(update, dry_run)} {_describe_update(update)}"))
        if dry_run and not (update.former or update.is_removal):
            _print_diff(root, update)
    for proposal in outcome.proposals:
        click.echo(one_line(f"proposed for {_describe_update(proposal)}"))
        _print_diff(root, proposal)
        apply_command = findings.command("translate --apply", proposal.pair.name)
        click.echo(one_line(f"A mirrored pair is written only on request: {apply_command}"))


def _choose_verb(update: Update, dry_run: bool) -> str:
    if update.is_removal:
        return "would remove" if dry_run else "removed"
    if update.former:
        return "would move" if dry_run else "moved"
    return "would write" if dry_run else "wrote"


def _describe_update(update: Update) -> str:
    if update.is_removal:
        return f"{update.pair.target}: its source is gone"
    blocks = {
        "translated": update.translated,
        "copied": update.copied,
        "moved": update.moved,
        "removed": update.removed,
    }
    summary = ", ".join(f"{count(number, 'block')} {verb}" for verb, number in blocks.items() if number)
    paths = " and ".join(change.path for change in update.pages or update.changes[:1])
    if update.former:
        return f"{update.former} to {paths}: {summary or 'its source was renamed'}"
    return f"{paths}: {summary or 'banner or links mended'}"


def _print_diff(root: Path, update: Update) -> None:
    click.echo(printable(diff(root, update.pages).replace("\r\n", "\n")), nl=False)


def _print_conclusion(outcome: Translation, options: Options, meaning: bool) -> None:
    if options.dry_run and outcome.waiting:
        _print_waiting_blocks(outcome)
    elif outcome.packet:
        _print_packet_steps(outcome, outcome.packet, options, meaning)
    elif outcome.sent:
        click.echo(f"Sent {count(outcome.sent, 'block')}: {outcome.usage}.")
    elif not (outcome.updates or outcome.proposals or outcome.failures or outcome.postponed):
        click.echo("Nothing to translate.")


def _print_waiting_blocks(outcome: Translation) -> None:
    has_several_directions = len({segment.languages for segment in outcome.waiting}) > 1
    pages = groupby(outcome.waiting, key=lambda segment: (segment.path, segment.languages))
    for (path, (_, target_language)), segments in pages:
        click.echo(one_line(f"{path}, into {target_language.name}" if has_several_directions else path))
        for segment in segments:
            click.echo(f"  {segment.kind}: {clip(one_line(segment.source), _LONGEST_EXCERPT)}")
    click.echo(f"Would send {_measure_waiting(outcome)}.")


def _print_packet_steps(outcome: Translation, packet: Path, options: Options, meaning: bool) -> None:
    """Say where the work packet is, and give the command that imports it with the same options."""
    path = os.path.relpath(packet)
    if path.startswith(".."):
        path = str(packet.resolve())
    click.echo(one_line(f"Wrote {_measure_waiting(outcome)} to {path}."))
    if outcome.carried:
        click.echo(f"It also keeps {count(outcome.carried, 'block')} that someone has begun to answer.")
    flags = [
        *repeat_option("--force", options.force),
        *repeat_option("--apply", options.apply),
        *repeat_option("--meaning", meaning),
        *(f"--waive={rule}" for rule in options.waive),
    ]
    import_command = shlex.join(["twinpage", "translate", *flags, "--import", path])
    if outcome.waiting:
        click.echo(one_line(f'Fill in each "translation", then run: {import_command}'))
    elif not outcome.failures:
        click.echo(one_line(f"Nothing needs an answer. Next: {import_command}"))


def _measure_waiting(outcome: Translation) -> str:
    characters = sum(len(segment.source) for segment in outcome.waiting)
    return f"{count(len(outcome.waiting), 'block')} ({count(characters, 'character')})"
