"""A call folded into a few lines for a terminal."""

from collections.abc import Mapping

from steadyhand.text.matching import shared_ends
from steadyhand.tools.result import plural, printable

_WIDTH = 100


def preview(name: str, arguments: object, lines: int = 4) -> str:
    """`[edit] path`, then up to `lines` removed and `lines` added. Takes unchecked arguments."""
    given = arguments if isinstance(arguments, Mapping) else {}
    subject = given.get("path") or given.get("command") or f"{given.get('action', '')} {given.get('id', '')}"
    rows = [f"[{name}] {subject}".rstrip()]
    old, new = _lines(given.get("old_text")), _lines(given.get("new_text") or given.get("content"))
    head, tail = shared_ends(old, new)  # Lines given only to make the match unique.
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    rows += _fold([f"- {line}" for line in old], lines) + _fold([f"+ {line}" for line in new], lines)
    if isinstance(edits := given.get("edits"), list):
        rows += _fold([row for edit in edits if isinstance(edit, Mapping) for row in _edit(edit)], 2 * lines)
    return "\n".join(printable(row, _WIDTH) for row in rows)


def _edit(edit: Mapping[str, object]) -> list[str]:
    return [f"@ {edit.get('op')} {edit.get('at')}", *(f"+ {line}" for line in _lines(edit.get("text")))]


def _lines(text: object) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text and isinstance(text, str) else []


def _fold(rows: list[str], most: int) -> list[str]:
    return rows if len(rows) <= most else [*rows[:most], f"  ... {plural(len(rows) - most, 'more line')}"]
