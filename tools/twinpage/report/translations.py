"""Translations beside their sources, for a person to read before they count as reviewed or are merged."""

from collections.abc import Iterator, Sequence

from click import style

from twinpage.markdown.write.escape import literal
from twinpage.messages.wording import count, one_line, printable
from twinpage.report.markdown import table
from twinpage.sync.unreviewed import SideBySide, UnreviewedSide

_MOST_SHOWN = 100


def format_side_by_side(translation: SideBySide) -> str:
    return "\n".join([*_passage("-->", translation.source), *_passage(":::", translation.target)])


def format_translations_text(translations: Sequence[SideBySide]) -> str:
    shown = map(format_side_by_side, translations[:_MOST_SHOWN])
    return "\n\n".join([style(_title(translations), bold=True), *shown, *_rest(translations)])


def format_translations_markdown(translations: Sequence[SideBySide]) -> str:
    rows = []
    for each in translations[:_MOST_SHOWN]:
        cells = f"{each.target.path}:{each.target.line}", each.source.text, each.target.text
        rows.append([literal(" ".join(cell.split())) for cell in cells])
    shown = table(("Place", "Source", "Translation"), rows)
    return "\n\n".join([_title(translations), shown, *_rest(translations)])


def _passage(arrow: str, passage: UnreviewedSide) -> Iterator[str]:
    yield f"  {style(arrow, fg='blue')} {one_line(passage.path)}:{passage.line}"
    for line in printable(passage.text or "(nothing)").split("\n"):
        yield f"    | {line}".rstrip()


def _title(translations: Sequence[SideBySide]) -> str:
    return f"This branch brings {count(len(translations), 'translation')} that nobody has reviewed:"


def _rest(translations: Sequence[SideBySide]) -> list[str]:
    rest = len(translations) - _MOST_SHOWN
    return [f"… and {rest:,} more; --format json has all"] if rest > 0 else []
