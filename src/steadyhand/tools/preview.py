"""A call folded into a few lines for a terminal."""

from collections.abc import Mapping

from steadyhand.text.matching import shared_ends
from steadyhand.tools.result import limit_rows, printable

_WIDTH = 100


def preview(name: str, arguments: object, lines: int = 4) -> str:
    """Return `[edit] path`, then up to `lines` removed and `lines` added. The arguments may be invalid."""
    given = arguments if isinstance(arguments, Mapping) else {}
    subject, details = _describe_subject(given)
    rows = [f"[{name}] {subject}".rstrip(), *limit_rows(details, 2 * lines)]
    old = _split_lines(given.get("old_text"))
    new = _split_lines(given.get("new_text") or given.get("content"))
    head, tail = shared_ends(old, new)  # Lines given only to make the match unique.
    rows += limit_rows([f"- {line}" for line in old[head : len(old) - tail]], lines)
    rows += limit_rows([f"+ {line}" for line in new[head : len(new) - tail]], lines)
    rows += limit_rows(_format_edits(given.get("edits")), 2 * lines)
    return "\n".join(printable(row, _WIDTH) for row in rows)


def _describe_subject(given: Mapping[str, object]) -> tuple[str, list[str]]:
    """Return what the call is about, and the rows that go under that."""
    if command := _split_lines(given.get("command")):
        if len(command) > 1 and command[0].startswith("#") and not command[0].startswith("#!"):
            return command[0].lstrip("# "), [f"$ {line}" for line in command[1:]]
        return str(given["command"]), []
    if patch := _split_lines(given.get("patch")):
        headers = [line for line in patch if line.startswith("*** ") and " File: " in line]
        paths = [header.partition(" File: ")[2] for header in headers]
        return ", ".join(paths), [f"{line[0]} {line[1:]}" for line in patch if line.startswith(("+", "-"))]
    if "source" in given:
        return f"{given['source']} -> {given.get('destination')}", []
    keys = ("action", "id", "pattern", "glob", "path", "mark", "input")
    return " ".join(str(given[key]) for key in keys if given.get(key)), []


def _format_edits(edits: object) -> list[str]:
    if not isinstance(edits, list):
        return []
    rows = []
    for edit in edits:
        if isinstance(edit, Mapping):
            rows.append(f"@ {edit.get('op')} {edit.get('at')}")
            rows += [f"+ {line}" for line in _split_lines(edit.get("text"))]
    return rows


def _split_lines(text: object) -> list[str]:
    if not text or not isinstance(text, str):
        return []
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")
