"""The home page of VitePress, Rspress and Starlight, whose whole text is in its front matter."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

from twinpage.markdown.blocks import Block, Kind

_Table = Mapping[str, Any]


class Hero(NamedTuple):
    """The title, buttons and cards of a home page."""

    html: str
    shown_lines: set[int]
    """The lines of the front matter whose values it shows."""


def write_hero(front_matter: _Table, blocks: Iterable[Block], badges: Mapping[int, str]) -> Hero:
    """Write the `hero` and `features` of a page's front matter. For any other page the HTML is empty.

    Each text is tied to its line, as a block is. `badges` holds the HTML for each line that is stale.
    """
    lines: dict[tuple[str, str], list[int]] = {}
    for block in blocks:
        if block.kind is Kind.META:
            lines.setdefault((block.label, _join_lines(block.source)), []).append(block.line)
    writer = _HeroWriter(lines, badges)
    hero = front_matter.get("hero")
    html = writer.write_opening(hero) if isinstance(hero, dict) else ""
    is_home = bool(html) or "home" in (front_matter.get("layout"), front_matter.get("pageType"))
    if is_home and (features := _list_tables(front_matter, "features")):
        cards = "".join(map(writer.write_card, features))
        html += f'<div class="grid cards"><ul>{cards}</ul></div>\n'
    return Hero(html, writer.shown_lines)


@dataclass
class _HeroWriter:
    unshown_lines: dict[tuple[str, str], list[int]]
    """For a label such as `hero.tagline` and a text, the lines that have them."""
    badges: Mapping[int, str]
    shown_lines: set[int] = field(default_factory=set)

    def write_opening(self, hero: _Table) -> str:
        title_key = next((key for key in ("name", "title", "text") if hero.get(key)), "name")
        heading = self._write_value("h1", hero, f"hero.{title_key}")
        lead = "" if title_key == "text" else self._write_value("p", hero, "hero.text", ' class="tp-lead"')
        tagline = self._write_value("p", hero, "hero.tagline")
        buttons = " ".join(map(self._write_button, _list_tables(hero, "actions")))
        return f'{heading}\n<div class="tp-hero">{lead}{tagline}<p>{buttons}</p></div>\n'

    def write_card(self, feature: _Table) -> str:
        tag = "a" if feature.get("link") else "span"
        attributes = f' class="tp-card-title"{_write_href(feature)}'
        title = self._write_value(tag, feature, "features.title", attributes)
        details = self._write_value("p", feature, "features.details")
        return f"<li>{title}{details}</li>"

    def _write_button(self, action: _Table) -> str:
        style = "md-button md-button--primary" if action.get("theme") == "brand" else "md-button"
        return self._write_value("a", action, "hero.actions.text", f' class="{style}"{_write_href(action)}')

    def _write_value(self, tag: str, table: _Table, label: str, attributes: str = "") -> str:
        """Return the element for a value of the table, or "". The last part of `label` is its key."""
        _, _, key = label.rpartition(".")
        text = _join_lines(str(table.get(key) or ""))
        if not text:
            return ""
        badge = ""
        if lines := self.unshown_lines.get((label, text)):
            line = lines.pop(0)
            self.shown_lines.add(line)
            attributes += f' data-tp="{line}"'
            if badge := self.badges.get(line, ""):
                attributes += " data-tp-stale"
        return f"<{tag}{attributes}>{escape(text)}</{tag}>{badge}"


def _join_lines(text: str) -> str:
    return " ".join(text.split())


def _write_href(table: _Table) -> str:
    link = table.get("link")
    return f' href="{escape(str(link))}"' if link else ""


def _list_tables(table: _Table, key: str) -> list[_Table]:
    items = table.get(key)
    if not isinstance(items, list):
        return []
    return [item for item in items if isinstance(item, dict)]
