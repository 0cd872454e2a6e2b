"""Unified diffs of bytes, in the form that `git apply` and `patch` read."""

from collections.abc import Iterator

from steadyhand.text.matching import Region, changed_regions

CONTEXT = 3


def unified_diff(name: str, before: bytes | None, after: bytes | None) -> str:
    """Return the diff of one file, where None stands for no file. It is empty when nothing changed."""
    if before == after:
        return ""
    old_name = "/dev/null" if before is None else f"a/{name}"
    new_name = "/dev/null" if after is None else f"b/{name}"
    return _format_body(old_name, new_name, before or b"", after or b"")


def rename_diff(old_name: str, new_name: str, before: bytes, after: bytes) -> str:
    """Return a file's move in git's form, with any change to its content."""
    header = f"diff --git a/{old_name} b/{new_name}\nrename from {old_name}\nrename to {new_name}\n"
    if before == after:
        return header
    return header + _format_body(f"a/{old_name}", f"b/{new_name}", before, after)


def _format_body(old_name: str, new_name: str, before: bytes, after: bytes) -> str:
    if b"\0" in before or b"\0" in after:
        return f"Binary files {old_name} and {new_name} differ\n"
    return f"--- {old_name}\n+++ {new_name}\n" + "".join(
        _format_hunks(_split_lines(before), _split_lines(after))
    )


def _split_lines(data: bytes) -> list[str]:
    *ended, last = data.decode(errors="replace").split("\n")
    lines = [line + "\n" for line in ended]
    if last:
        lines.append(last + "\n\\ No newline at end of file\n")
    return lines


def _format_hunks(old: list[str], new: list[str]) -> Iterator[str]:
    for group in _group_regions(changed_regions(old, new)):
        first, last = group[0], group[-1]
        above = min(CONTEXT, first.old_start)
        below = min(CONTEXT, len(old) - last.old_end)
        old_span = _format_span(first.old_start - above, last.old_end + below)
        new_span = _format_span(first.new_start - above, last.new_end + below)
        yield f"@@ -{old_span} +{new_span} @@\n"
        done = first.old_start - above
        for region in group:
            yield from (" " + line for line in old[done : region.old_start])
            yield from ("-" + line for line in old[region.old_start : region.old_end])
            yield from ("+" + line for line in new[region.new_start : region.new_end])
            done = region.old_end
        yield from (" " + line for line in old[done : done + below])


def _group_regions(regions: Iterator[Region]) -> list[list[Region]]:
    """Group the regions into hunks. Regions whose context would touch share one."""
    groups: list[list[Region]] = []
    for region in regions:
        if groups and region.old_start - groups[-1][-1].old_end <= 2 * CONTEXT:
            groups[-1].append(region)
        else:
            groups.append([region])
    return groups


def _format_span(start: int, end: int) -> str:
    first = start + 1 if end > start else start  # An empty span is named by the line before it.
    return str(first) if end - start == 1 else f"{first},{end - start}"
