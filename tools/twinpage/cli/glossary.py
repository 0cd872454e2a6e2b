"""`twinpage glossary suggest`."""

import click

from twinpage.api.glossary import suggest_glossary, write_glossary
from twinpage.api.opening import in_languages
from twinpage.check.terminology import Suggestion
from twinpage.cli.context import language_option, open_project
from twinpage.messages.wording import count, one_line
from twinpage.project.selection import select_pairs
from twinpage.report.tables import format_text_table


@click.group("glossary")
def command() -> None:
    """Find the terms that a glossary should hold."""


@command.command("suggest")
@language_option
@click.option(
    "--most", type=click.IntRange(1), default=30, show_default=True, help="Terms for each language."
)
@click.option(
    "--write", is_flag=True, help="Add each term, with its usual translation, to the configuration."
)
def suggest(languages: tuple[str, ...], most: int, write: bool) -> None:
    """List frequent terms and how this project translates them, the inconsistent ones first."""
    project = open_project()
    suggestions = suggest_glossary(project, in_languages(select_pairs(project), languages), most)
    for (source, target), terms in suggestions.items():
        if terms:
            rows = [(each.term, f"{each.blocks:,}", *_translations(each)) for each in terms]
            click.echo(
                format_text_table((source.name, "Blocks", f"Usual {target.name}", "Also"), rows, [1]) + "\n"
            )
    total = sum(map(len, suggestions.values()))
    if not total:
        click.echo(
            "No new term is in a heading and in five translated blocks, so there is nothing to suggest. "
            "Everyday words do not count."
        )
    elif write:
        file = write_glossary(project, suggestions)
        click.echo(one_line(f"Added {count(total, 'term')} to {file}. Remove those that are no terms."))
        click.echo("`twinpage check --rule glossary` shows where they are translated another way.")
    else:
        click.echo("help: add --write to put these in the glossary, each with its usual translation")


def _translations(suggestion: Suggestion) -> tuple[str, str]:
    usual, *others = (f"{' / '.join(each.forms)} ({each.blocks:,})" for each in suggestion.translations)
    return usual, ", ".join(others)
