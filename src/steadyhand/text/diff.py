"""Unified diffs of bytes, in the form that `git apply` and `patch` read."""

from collections.abc import Iterator

CONTEXT = 3
# difflib is quadratic at worst. Past this many lines a side, the changed region is shown as one hunk.
MOST_LINES_TO_MATCH = 4000

Opcode = tuple[str, int, int, int, int]


def unified_diff(name: str, before: bytes | None, after: bytes | None) -> str:
    """The change to one file, where None stands for no file. Empty when nothing changed."""
    if before == after:
        return ""
    old_name = "/dev/null" if before is None else f"a/{name}"
    new_name = "/dev/null" if after is None else f"b/{name}"
    before, after = before or b"", after or b""
    if b"\0" in before or b"\0" in after:
        return f"Binary files {old_name} and {new_name} differ\n"
    return f"--- {old_name}\n+++ {new_name}\n" + "".join(_hunks(_lines(before), _lines(after)))


def shared_ends(old: list[str], new: list[str]) -> tuple[int, int]:
    """How many lines the two have in common at the start, and then at the end."""
    head = _shared(old, new)
    return head, _shared(old[head:][::-1], new[head:][::-1])


def _lines(data: bytes) -> list[str]:
    *whole, last = data.decode(errors="replace").split("\n")
    return [line + "\n" for line in whole] + ([last + "\n\\ No newline at end of file\n"] if last else [])


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    head, tail = shared_ends(old, new)
    skipped, dropped = max(head - CONTEXT, 0), max(tail - CONTEXT, 0)
    old, new = old[skipped : len(old) - dropped], new[skipped : len(new) - dropped]
    for group in _groups(old, new, head - skipped, tail - dropped):
        first, last = group[0], group[-1]
        yield f"@@ -{_span(skipped, first[1], last[2])} +{_span(skipped, first[3], last[4])} @@\n"
        for tag, old_start, old_end, new_start, new_end in group:
            yield from ((" " if tag == "equal" else "-") + line for line in old[old_start:old_end])
            if tag != "equal":
                yield from ("+" + line for line in new[new_start:new_end])


def _groups(old: list[str], new: list[str], head: int, tail: int) -> list[list[Opcode]]:
    if max(len(old), len(new)) <= MOST_LINES_TO_MATCH:
        from difflib import SequenceMatcher

        return [list(group) for group in SequenceMatcher(None, old, new).get_grouped_opcodes(CONTEXT)]
    old_end, new_end = len(old) - tail, len(new) - tail
    middle = ("replace", head, old_end, head, new_end)
    return [[("equal", 0, head, 0, head), middle, ("equal", old_end, len(old), new_end, len(new))]]


def _shared(old: list[str], new: list[str]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))


def _span(skipped: int, start: int, end: int) -> str:
    first = skipped + start + (end > start)
    return str(first) if end - start == 1 else f"{first},{end - start}"
