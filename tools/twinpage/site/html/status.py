"""The translation status, as a page and as a badge for a README."""

from collections.abc import Mapping, Sequence
from html import escape

from twinpage.language import Language
from twinpage.site.html.generated import Title, page_link
from twinpage.site.model.paths import locale
from twinpage.site.model.site import STATUS, Site
from twinpage.site.model.status import StatusRow, pages_in_sync
from twinpage.site.model.words import SiteWords, words_for

BADGE = "translation-status.svg"

_COLOURS = ((1.0, "#1a7f37"), (0.5, "#9a6700"), (0.0, "#cf222e"))
"""From this share of pages in sync, a badge has this colour."""


def status_page(
    site: Site, status: Mapping[Language, list[StatusRow]], reader: Language, title: Title
) -> str:
    """With several translations, each has its pages in its own edition, under a table of all."""
    words = words_for(reader)
    rows = status.get(reader) or ([] if len(status) > 1 else next(iter(status.values()), []))
    overview = _overview(site, status, reader) if len(status) > 1 else ""
    if not rows:
        return overview or f"<p>{words.no_pairs}</p>"
    alone = sum(len(row.files) < 2 for row in rows)
    summary = words.summary.format(pages=len(rows), synced=pages_in_sync(rows))
    cells = [(_name(site, row, reader, title), _state(row, words), _bar([row], words)) for row in rows]
    return (
        f"{overview}{f'<h2>{escape(site.addresses.name(reader))}</h2>' if overview else ''}"
        f"<p>{summary} {words.one_language.format(count=alone) if alone else ''}</p>\n"
        f"<p>{_bar(rows, words)}</p>\n{_table((words.page, words.state, words.in_sync), cells)}"
    )


def badge(label: str, rows: Sequence[StatusRow]) -> str:
    """A flat two-part badge. `textLength` fits the text to it, whatever font the viewer has."""
    synced = pages_in_sync(rows)
    colour = next(colour for least, colour in _COLOURS if synced >= least * len(rows))
    value = f"{synced}/{len(rows)} in sync"
    left, right = (round(6.2 * len(text)) + 12 for text in (label, value))
    parts = "".join(
        f'<rect x="{x}" width="{width}" height="20" fill="{fill}"/>'
        f'<text x="{x + 6}" y="14" textLength="{width - 12}" fill="#fff">{escape(text)}</text>'
        for x, width, fill, text in ((0, left, "#555", label), (left, right, colour, value))
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img" '
        f'font-family="Verdana,DejaVu Sans,sans-serif" font-size="11"><title>{escape(label)}: {value}</title>'
        f'<clipPath id="round"><rect width="{left + right}" height="20" rx="3"/></clipPath>'
        f'<g clip-path="url(#round)">{parts}</g></svg>\n'
    )


def _overview(site: Site, status: Mapping[Language, list[StatusRow]], reader: Language) -> str:
    words = words_for(reader)
    cells = [
        (
            f'<a href="{site.addresses.twin(STATUS, reader, language)}" lang="{locale(language)}">'
            f"{escape(site.addresses.name(language))}</a>",
            f'<span dir="ltr">{pages_in_sync(rows)} / {len(rows)}</span>',
            _bar(rows, words),
        )
        for language, rows in status.items()
    ]
    return _table((words.translation, words.states["synced"], words.in_sync), cells, "tp-status tp-overview")


def _table(names: Sequence[str], rows: Sequence[Sequence[str]], classes: str = "tp-status") -> str:
    head = "".join(f'<th scope="col">{name}</th>' for name in names)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>\n" for row in rows)
    return f'<table class="{classes}"><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table>\n'


def _name(site: Site, row: StatusRow, reader: Language, title: Title) -> str:
    path = row.files.get(reader) or next(iter(row.files.values()))
    if path in site.by_path:
        key = site.by_path[path][0].key
        breakable = escape(path).replace("/", "/<wbr>")
        return f"{page_link(site, key, STATUS, reader, title(key))}<small><bdi>{breakable}</bdi></small>"
    if site.repository:
        return f'<a href="{escape(site.repository.link("file", path))}">{escape(path)}</a>'
    return escape(path)


def _state(row: StatusRow, words: SiteWords) -> str:
    remark = words.debt.format(count=row.debt) if row.debt else ""
    if len(row.files) < 2:
        remark = words.only_in.format(language=words.language.name_of(*row.files))
    state = f'<span class="tp-state" data-state="{row.state}">{words.states[row.state]}</span>'
    return f"{state}<small>{remark}</small>" if remark else state


def _bar(rows: Sequence[StatusRow], words: SiteWords) -> str:
    done, total = sum(row.done for row in rows), sum(row.total for row in rows)
    bar = f'<progress value="{done}" max="{total}" aria-label="{words.in_sync}"></progress>'
    return f'<span class="tp-bar">{bar}<span dir="ltr">{done} / {total}</span></span>' if total else "—"
