"""A call folded into a few lines for a terminal."""

from collections.abc import Mapping

from steadyhand.text.matching import shared_ends
from steadyhand.tools.result import limit_rows, printable

_WIDTH = 100


def preview(name: str, arguments: object, lines: int = 4) -> str:
    """`[edit] path`, then up to `lines` removed and `lines` added. Takes unchecked arguments."""
    given = arguments if isinstance(arguments, Mapping) else {}
    subject, details = _subject(given)
    rows = [f"[{name}] {subject}".rstrip(), *limit_rows(details, 2 * lines)]
    old, new = _lines(given.get("old_text")), _lines(given.get("new_text") or given.get("content"))
    head, tail = shared_ends(old, new)  # Lines given only to make the match unique.
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    rows += limit_rows([f"- {line}" for line in old], lines) + limit_rows(
        [f"+ {line}" for line in new], lines
    )
    if isinstance(edits := given.get("edits"), list):
        rows += limit_rows(
            [row for edit in edits if isinstance(edit, Mapping) for row in _edit(edit)], 2 * lines
        )
    return "\n".join(printable(row, _WIDTH) for row in rows)


def _subject(given: Mapping[str, object]) -> tuple[str, list[str]]:
    """What the call is about, and the rows that go under that."""
    if command := _lines(given.get("command")):
        if len(command) > 1 and command[0].startswith("#") and not command[0].startswith("#!"):
            return command[0].lstrip("# "), [f"$ {line}" for line in command[1:]]
        return str(given["command"]), []
    if patch := _lines(given.get("patch")):
        paths = [
            line.partition(" File: ")[2] for line in patch if line.startswith("*** ") and " File: " in line
        ]
        return ", ".join(paths), [f"{line[0]} {line[1:]}" for line in patch if line.startswith(("+", "-"))]
    if "source" in given:
        return f"{given['source']} -> {given.get('destination')}", []
    keys = ("action", "id", "pattern", "glob", "path", "mark", "input")
    return " ".join(str(given[key]) for key in keys if given.get(key)), []


def _edit(edit: Mapping[str, object]) -> list[str]:
    return [f"@ {edit.get('op')} {edit.get('at')}", *(f"+ {line}" for line in _lines(edit.get("text")))]


def _lines(text: object) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text and isinstance(text, str) else []
