"""`twinpage glossary suggest`."""

import click

from twinpage.api.glossary import Direction, suggest_glossary, write_glossary
from twinpage.check.terminology import Suggestion
from twinpage.cli.context import choose_pairs, language_option, open_project
from twinpage.messages.wording import count, one_line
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
    suggestions = suggest_glossary(project, choose_pairs(project, (), languages), most)
    for direction, terms in suggestions.items():
        if terms:
            click.echo(_format_table(direction, terms) + "\n")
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


def _format_table(direction: Direction, suggestions: list[Suggestion]) -> str:
    source_language, target_language = direction
    rows = []
    for suggestion in suggestions:
        translations = []
        for translation in suggestion.translations:
            translations.append(f"{' / '.join(translation.forms)} ({translation.blocks:,})")
        usual, *others = translations
        rows.append((suggestion.term, f"{suggestion.blocks:,}", usual, ", ".join(others)))
    headings = source_language.name, "Blocks", f"Usual {target_language.name}", "Also"
    return format_text_table(headings, rows, [headings.index("Blocks")])
