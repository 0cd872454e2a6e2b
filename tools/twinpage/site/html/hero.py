"""The home page of VitePress, Rspress and Starlight, whose whole text is in its front matter."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from twinpage.markdown.blocks import Block, Kind

Table = Mapping[str, Any]


class Hero:
    """Writes a title, buttons and cards, and ties each text to its line as the writer does for blocks."""

    def __init__(self, meta: Table, blocks: Iterable[Block], badges: Mapping[int, str]) -> None:
        """`badges` holds the HTML for each line whose value is stale."""
        self._meta, self._badges = meta, badges
        self._lines = defaultdict[tuple[str, str], list[int]](list)
        for block in blocks:
            if block.kind is Kind.META:
                self._lines[block.label, _one_line(block.source)].append(block.line)
        self.shown: set[int] = set()
        """The lines of the values that have been written."""

    def html(self) -> str:
        hero = self._meta.get("hero")
        opening = self._opening(hero) if isinstance(hero, dict) else ""
        if not opening and "home" not in (self._meta.get("layout"), self._meta.get("pageType")):
            return ""
        cards = "".join(map(self._card, _tables(self._meta, "features")))
        return opening + (f'<div class="grid cards"><ul>{cards}</ul></div>\n' if cards else "")

    def _opening(self, hero: Table) -> str:
        title = next((key for key in ("name", "title", "text") if hero.get(key)), "name")
        heading = self._element("h1", hero, f"hero.{title}")
        lead = "" if title == "text" else self._element("p", hero, "hero.text", ' class="tp-lead"')
        tagline = self._element("p", hero, "hero.tagline")
        buttons = " ".join(map(self._button, _tables(hero, "actions")))
        return f'{heading}\n<div class="tp-hero">{lead}{tagline}<p>{buttons}</p></div>\n'

    def _button(self, action: Table) -> str:
        style = "md-button md-button--primary" if action.get("theme") == "brand" else "md-button"
        return self._element("a", action, "hero.actions.text", f' class="{style}"{_address(action)}')

    def _card(self, feature: Table) -> str:
        tag = "a" if feature.get("link") else "span"
        title = self._element(tag, feature, "features.title", f' class="tp-card-title"{_address(feature)}')
        return f"<li>{title}{self._element('p', feature, 'features.details')}</li>"

    def _element(self, tag: str, table: Table, label: str, attributes: str = "") -> str:
        """The element for the value whose whole key is `label`, or nothing if there is no value."""
        text = _one_line(str(table.get(label.rpartition(".")[2]) or ""))
        if not text:
            return ""
        badge = ""
        if lines := self._lines[label, text]:
            line = lines.pop(0)
            self.shown.add(line)
            badge = self._badges.get(line, "")
            attributes += f' data-tp="{line}" data-tp-stale' if badge else f' data-tp="{line}"'
        return f"<{tag}{attributes}>{escape(text)}</{tag}>{badge}"


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _address(table: Table) -> str:
    return f' href="{escape(str(table["link"]))}"' if table.get("link") else ""


def _tables(table: Table, key: str) -> list[Table]:
    items = table.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
