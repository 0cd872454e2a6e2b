"""The home page of VitePress and Rspress, whose whole text is in its front matter."""

from collections.abc import Mapping
from html import escape
from typing import Any


def hero_html(meta: Mapping[str, Any]) -> str:
    hero = meta.get("hero")
    if not isinstance(hero, dict):
        return ""
    buttons = "".join(
        f'<a class="md-button{" md-button--primary" * (action.get("theme") == "brand")}" '
        f'href="{_text(action, "link")}">{_text(action, "text")}</a> '
        for action in _tables(hero, "actions")
    )
    cards = "".join(
        f"<li><strong>{_text(feature, 'title')}</strong><p>{_text(feature, 'details')}</p></li>"
        for feature in _tables(meta, "features")
    )
    return (
        f'<h1>{_text(hero, "name") or _text(hero, "text")}</h1>\n<div class="tp-hero">'
        f'<p class="tp-lead">{_text(hero, "text") if hero.get("name") else ""}</p>'
        f"<p>{_text(hero, 'tagline')}</p><p>{buttons}</p></div>\n"
    ) + (f'<div class="grid cards"><ul>{cards}</ul></div>\n' if cards else "")


def _text(table: Mapping[str, Any], key: str) -> str:
    return escape(str(table.get(key) or ""))


def _tables(table: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    items = table.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
