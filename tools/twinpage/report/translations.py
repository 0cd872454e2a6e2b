"""Translations beside their sources, for a person to read before they count as reviewed or are merged."""

from collections.abc import Iterator, Sequence

from click import style

from twinpage.markdown.write.escape import literal
from twinpage.messages.wording import count, printable
from twinpage.report.markdown import table
from twinpage.report.text import format_place_line
from twinpage.sync.unreviewed import SideBySide, UnreviewedSide

_MOST_SHOWN = 100


def format_side_by_side(translation: SideBySide) -> str:
    """Show a source block above its translation, each with its place."""
    return "\n".join([*_format_side("-->", translation.source), *_format_side(":::", translation.target)])


def format_translations_text(translations: Sequence[SideBySide]) -> str:
    """List a branch's unreviewed translations for a terminal. Past a limit they are only counted."""
    title = style(_format_title(translations), bold=True)
    shown = map(format_side_by_side, translations[:_MOST_SHOWN])
    return "\n\n".join([title, *shown, *_count_the_rest(translations)])


def format_translations_markdown(translations: Sequence[SideBySide]) -> str:
    """List a branch's unreviewed translations in a table. Past a limit they are only counted."""
    rows = []
    for translation in translations[:_MOST_SHOWN]:
        cells = (
            f"{translation.target.path}:{translation.target.line}",
            translation.source.text,
            translation.target.text,
        )
        rows.append([literal(" ".join(cell.split())) for cell in cells])
    shown = table(("Place", "Source", "Translation"), rows)
    return "\n\n".join([_format_title(translations), shown, *_count_the_rest(translations)])


def _format_side(arrow: str, side: UnreviewedSide) -> Iterator[str]:
    yield format_place_line(arrow, side.path, side.line)
    for line in printable(side.text or "(nothing)").split("\n"):
        yield f"    | {line}".rstrip()


def _format_title(translations: Sequence[SideBySide]) -> str:
    return f"This branch brings {count(len(translations), 'translation')} that nobody has reviewed:"


def _count_the_rest(translations: Sequence[SideBySide]) -> list[str]:
    rest = len(translations) - _MOST_SHOWN
    return [f"… and {rest:,} more; --format json has all"] if rest > 0 else []
