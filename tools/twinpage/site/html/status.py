"""The page that shows the translation status."""

from collections.abc import Sequence
from html import escape

from twinpage.language import Language
from twinpage.site.html.generated import GetTitle, write_page_link
from twinpage.site.model.addresses import get_locale
from twinpage.site.model.keys import STATUS
from twinpage.site.model.site import Site
from twinpage.site.model.status import SiteStatus, StatusRow, count_synced_pages
from twinpage.site.model.words import SiteWords, load_words


def write_status_page(site: Site, status: SiteStatus, reader: Language, get_title: GetTitle) -> str:
    """Return the body of the status page in the reader's edition.

    With one translation, both editions list its pages. With several, each edition lists its own under a
    table of all.
    """
    if len(status) <= 1:
        rows = next(iter(status.values()), [])
        if not rows:
            return f"<p>{load_words(reader).no_pairs}</p>"
        return _write_pages(site, rows, reader, get_title)
    html = _write_overview(site, status, reader)
    if own_rows := status.get(reader):
        html += f"<h2>{escape(site.addresses.get_language_name(reader))}</h2>"
        html += _write_pages(site, own_rows, reader, get_title)
    return html


def _write_overview(site: Site, status: SiteStatus, reader: Language) -> str:
    words = load_words(reader)
    table_rows = []
    for language, rows in status.items():
        url = site.addresses.get_twin_url(STATUS, reader, language)
        name = escape(site.addresses.get_language_name(language))
        link = f'<a href="{url}" lang="{get_locale(language)}">{name}</a>'
        share = f'<span dir="ltr">{count_synced_pages(rows)} / {len(rows)}</span>'
        table_rows.append((link, share, _write_bar(rows, words)))
    headings = words.translation, words.states["synced"], words.in_sync
    return _write_table(headings, table_rows, "tp-status tp-overview")


def _write_pages(site: Site, rows: Sequence[StatusRow], reader: Language, get_title: GetTitle) -> str:
    words = load_words(reader)
    summary = words.summary.format(pages=len(rows), synced=count_synced_pages(rows))
    without_twin = sum(row.lacks_twin for row in rows)
    remark = words.one_language.format(count=without_twin) if without_twin else ""
    table_rows = []
    for row in rows:
        name = _write_page_name(site, row, reader, get_title)
        table_rows.append((name, _write_state(row, words), _write_bar([row], words)))
    table = _write_table((words.page, words.state, words.in_sync), table_rows, "tp-status")
    return f"<p>{summary} {remark}</p>\n<p>{_write_bar(rows, words)}</p>\n{table}"


def _write_table(headings: Sequence[str], rows: Sequence[Sequence[str]], css_class: str) -> str:
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    body = ""
    for row in rows:
        cells = "".join(f"<td>{cell}</td>" for cell in row)
        body += f"<tr>{cells}</tr>\n"
    return f'<table class="{css_class}"><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table>\n'


def _write_page_name(site: Site, row: StatusRow, reader: Language, get_title: GetTitle) -> str:
    """Link to the page, or to its file in the repository if the site does not show it."""
    path = row.files.get(reader) or next(iter(row.files.values()))
    if path in site.files:
        key = site.files[path].page.key
        link = write_page_link(site, key, reader, text=get_title(key), from_key=STATUS)
        breakable_path = escape(path).replace("/", "/<wbr>")
        return f"{link}<small><bdi>{breakable_path}</bdi></small>"
    if site.repository:
        return f'<a href="{escape(site.repository.make_link("file", path))}">{escape(path)}</a>'
    return escape(path)


def _write_state(row: StatusRow, words: SiteWords) -> str:
    remark = ""
    if row.lacks_twin:
        [language] = row.files
        remark = words.only_in.format(language=words.language.name_of(language))
    elif row.debt:
        remark = words.debt.format(count=row.debt)
    state = f'<span class="tp-state" data-state="{row.state}">{words.states[row.state]}</span>'
    return f"{state}<small>{remark}</small>" if remark else state


def _write_bar(rows: Sequence[StatusRow], words: SiteWords) -> str:
    total = sum(row.total_blocks for row in rows)
    if not total:
        return "—"
    synced = sum(row.synced_blocks for row in rows)
    bar = f'<progress value="{synced}" max="{total}" aria-label="{words.in_sync}"></progress>'
    return f'<span class="tp-bar">{bar}<span dir="ltr">{synced} / {total}</span></span>'
