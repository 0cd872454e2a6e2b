"""Applying a patch's hunks to a file. Each must fit exactly one place, and every other byte stays."""

from collections.abc import Sequence
from dataclasses import replace

from steadyhand.errors import Refusal
from steadyhand.text.encoding import body_start, encode_text
from steadyhand.text.lines import add_ending, drop_final_ending, first_ending, split_rows, strip_ending
from steadyhand.text.patch import Hunk
from steadyhand.text.placing import Cursor, HunkLocator


def build_new_file(hunk: Hunk) -> bytes:
    """Return the content of the file that a hunk of added lines creates."""
    data = encode_text("".join(f"{text}\n" for _, text in hunk.lines), "the patch")
    return data.removesuffix(b"\n") if hunk.final_newline is False else data


def apply_hunks(data: bytes, hunks: Sequence[Hunk], appends: bool) -> bytes:
    """Return a file's bytes with the hunks applied. `HunkLocator` explains `appends`.

    An added line takes the ending of the line before it in the old file.
    """
    bom = data[: body_start(data)]
    rows = split_rows(data[len(bom) :])
    locator = HunkLocator([strip_ending(row) for row in rows], appends)
    ending = first_ending(data)
    final_newline = not rows or rows[-1].endswith(b"\n")
    if not final_newline:
        rows[-1] = add_ending(rows[-1], ending)
    new: list[bytes] = []
    cursor = Cursor()
    for number, written_hunk in enumerate(hunks, 1):
        try:
            hunk, at = _place_hunk(locator, written_hunk, cursor)
        except Refusal as refusal:
            raise Refusal(refusal.code, f"hunk {number} {refusal.message}") from None
        new += rows[cursor.end_of_changes : at]
        # The rows before this one are dealt with. Context is copied only when a change follows it, since the
        # next hunk may begin in the context that closes this one.
        done = at
        for sign, text in hunk.lines:
            if sign == " ":
                at += 1
                continue
            new += rows[done:at]
            if sign == "+":
                new.append(_encode_line(text) + (first_ending(rows[at - 1]) if at else ending))
            else:
                at += 1
            done = at
        cursor = Cursor(end_of_changes=done, end_of_context=at, growth=len(new) - done, last_hunk=hunk)
        if hunk.final_newline is not None:
            final_newline = hunk.final_newline
    new += rows[cursor.end_of_changes :]
    if new and not final_newline:
        new[-1] = drop_final_ending(new[-1])
    return bom + b"".join(new)


def _place_hunk(locator: HunkLocator, hunk: Hunk, cursor: Cursor) -> tuple[Hunk, int]:
    """Return the hunk as it fits the file, and the index of the line where it begins.

    Empty lines at the start of a hunk may be context, or only spacing after its `@@`. They are tried as
    context first.
    """
    old = [_encode_line(text) for sign, text in hunk.lines if sign != "+"]
    try:
        return hunk, locator.locate(hunk, old, cursor)
    except Refusal as refusal:
        if refusal.code != "no_match" or not 0 < hunk.empty_first_lines < len(hunk.lines):
            raise
    return _place_hunk(
        locator, replace(hunk, lines=hunk.lines[hunk.empty_first_lines :], empty_first_lines=0), cursor
    )


def _encode_line(text: str) -> bytes:
    return encode_text(text, "the patch").removesuffix(b"\r")
