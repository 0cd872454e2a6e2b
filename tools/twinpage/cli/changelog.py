"""`twinpage changelog draft` and `twinpage changelog add`."""

from itertools import groupby

import click

from twinpage.api.changelog import build_draft, write_entries
from twinpage.changelog.entries import GROUPS, ChangelogEntry, to_single_line
from twinpage.cli.context import open_project, print_json
from twinpage.messages.errors import TwinpageError
from twinpage.messages.wording import one_line


@click.group("changelog")
def command() -> None:
    """Draft or add changelog entries."""


@command.command("draft")
@click.option("--base", metavar="REF", help="The branch that this one will merge into.")
@click.option("--write", is_flag=True, help="Put the entries under Unreleased.")
@click.option(
    "--format", "output_format", type=click.Choice(["text", "json"]), default="text", show_default=True
)
def draft_command(base: str | None, write: bool, output_format: str) -> None:
    """Describe this branch's net effect on users. Entries already written on the branch win."""
    project = open_project()
    draft = build_draft(project, base)
    changed_file = None
    if write and not draft.written:
        changed_file = write_entries(project, draft.entries)
    if output_format == "json":
        print_json({"version": 1, **vars(draft)})
        return
    if draft.reason:
        click.echo(f"none, because {one_line(draft.reason)}")
        return
    is_only_a_draft = not (write or draft.written)
    if is_only_a_draft:
        click.echo(f"Draft for {one_line(draft.file)}:")
    elif changed_file:
        click.echo(f"Written to {one_line(changed_file)}:")
    else:
        click.echo(f"Already written in {one_line(draft.file)}:")
    for group, entries in groupby(draft.entries, key=lambda entry: entry.group):
        click.secho(f"\n### {one_line(group)}" if group else "", bold=True)
        for entry in entries:
            click.echo(f"- {one_line(entry.text)}")
    if draft.notes or is_only_a_draft:
        click.echo()
    for note in draft.notes:
        _warn(note)
    if is_only_a_draft:
        click.echo("help: add --write to put this under Unreleased, then polish the wording there")


# An entry may well begin with the name of an option.
@command.command("add", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("group", metavar="GROUP", type=click.Choice(GROUPS, case_sensitive=False))
@click.argument("text")
def add_command(group: str, text: str) -> None:
    """Put TEXT under Unreleased. GROUP is Added, Changed, Deprecated, Removed, Fixed or Security."""
    entry = ChangelogEntry(group, to_single_line(text).removeprefix("- "))
    if not entry.text.strip("-*_ "):
        raise TwinpageError("the entry has no text", "say what changed for users, in quotes")
    path = write_entries(open_project(), [entry])
    click.echo(f"Written to {one_line(path)}, under {group}." if path else "Already under Unreleased.")
    if entry.needs_rewording:
        _warn("reword this Chinese entry, since the changelog is in English")


def _warn(note: str) -> None:
    click.echo(f"{click.style('warning', fg='yellow', bold=True)}: {one_line(note)}")
