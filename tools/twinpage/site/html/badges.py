"""The translation status as an image, for a README."""

from collections.abc import Sequence
from html import escape

from twinpage.site.model.addresses import get_locale
from twinpage.site.model.status import SiteStatus, StatusRow, count_synced_pages

_GREEN = "#1a7f37"
_AMBER = "#9a6700"
_RED = "#cf222e"
_GREY = "#555"
# In pixels.
_LETTER_WIDTH = 6.2
_PADDING = 6


def draw_badges(status: SiteStatus) -> dict[str, str]:
    """Return an SVG badge for all languages together and one for each, by their paths in the site."""
    badges = {}
    all_rows = []
    for language, rows in status.items():
        locale = get_locale(language)
        badges[f"translation-status.{locale}.svg"] = _draw_badge(f"docs: {locale}", rows)
        all_rows += rows
    badges["translation-status.svg"] = _draw_badge("translations", all_rows)
    return badges


def _draw_badge(label: str, rows: Sequence[StatusRow]) -> str:
    synced = count_synced_pages(rows)
    value = f"{synced}/{len(rows)} in sync"
    width = _measure_part(label) + _measure_part(value)
    left_part = _draw_part(label, 0, _GREY)
    right_part = _draw_part(value, _measure_part(label), _choose_colour(synced, len(rows)))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="20" role="img" '
        f'font-family="Verdana,DejaVu Sans,sans-serif" font-size="11"><title>{escape(label)}: {value}</title>'
        f'<clipPath id="round"><rect width="{width}" height="20" rx="3"/></clipPath>'
        f'<g clip-path="url(#round)">{left_part}{right_part}</g></svg>\n'
    )


def _draw_part(text: str, left: int, colour: str) -> str:
    """Draw one half of a badge. `textLength` fits the text to it, whatever font the viewer has."""
    width = _measure_part(text)
    return (
        f'<rect x="{left}" width="{width}" height="20" fill="{colour}"/>'
        f'<text x="{left + _PADDING}" y="14" textLength="{width - 2 * _PADDING}" fill="#fff">'
        f"{escape(text)}</text>"
    )


def _measure_part(text: str) -> int:
    return round(_LETTER_WIDTH * len(text)) + 2 * _PADDING


def _choose_colour(synced: int, total: int) -> str:
    if synced == total:
        return _GREEN
    return _AMBER if synced >= total / 2 else _RED
