"""Applying a patch's hunks to a file. Each must fit exactly one place, and every other byte stays."""

from collections import defaultdict
from collections.abc import Sequence
from io import BytesIO

from steadyhand.errors import Refusal
from steadyhand.text.encoding import body_start, encode_text
from steadyhand.text.lines import content_of, first_ending
from steadyhand.text.near_miss import near_miss
from steadyhand.text.patch import Hunk

MOST_LISTED = 10


def new_file(hunk: Hunk) -> bytes:
    data = encode_text("".join(f"{text}\n" for _, text in hunk.lines), "the patch")
    return data.removesuffix(b"\n") if hunk.final_newline is False else data


def apply_hunks(data: bytes, hunks: Sequence[Hunk]) -> bytes:
    """An added line takes the ending of the line before it in the old file."""
    bom = data[: body_start(data)]
    rows = BytesIO(data[len(bom) :]).readlines()
    file = _File([content_of(row) for row in rows])
    ending = first_ending(data)
    final_newline = not rows or rows[-1].endswith(b"\n")
    if not final_newline:
        rows[-1] += b"\r\n" if rows[-1].endswith(b"\r") else ending
    new: list[bytes] = []
    done = 0
    for number, hunk in enumerate(hunks, 1):
        lines = [(sign, encode_text(text, "the patch").removesuffix(b"\r")) for sign, text in hunk.lines]
        try:
            at = file.place(hunk, [text for sign, text in lines if sign != "+"], done)
        except Refusal as refusal:
            raise Refusal(refusal.code, f"hunk {number} {refusal.message}") from None
        new += rows[done:at]
        done = at
        for sign, text in lines:
            if sign == "+":
                new.append(text + (first_ending(rows[done - 1]) if done else ending))
            elif sign == " ":
                new.append(rows[done])
            done += sign != "+"
        if hunk.final_newline is not None:
            final_newline = hunk.final_newline
    new += rows[done:]
    if new and not final_newline:
        new[-1] = content_of(new[-1]) or new[-1]  # An empty last line exists only by its ending.
    return bom + b"".join(new)


class _File:
    """The lines of a file, without their endings. Lines are counted from 0."""

    def __init__(self, lines: list[bytes]) -> None:
        self._lines = lines
        self._places: dict[bytes, list[int]] = defaultdict(list)
        for index, line in enumerate(lines):
            self._places[line].append(index)

    def place(self, hunk: Hunk, old: list[bytes], first: int) -> int:
        """Where the hunk's old lines begin, which is not before `first`."""
        blocks = self._blocks(hunk.landmarks)
        if old:
            everywhere = self._find(old)
        else:
            under_landmark = blocks and not hunk.at_end
            everywhere = [block.start + 1 for block in blocks] if under_landmark else [len(self._lines)]
        places = [at for at in everywhere if at >= first]
        if hunk.at_end:
            places = [at for at in places if at + len(old) == len(self._lines)]
        if blocks:
            inside = {index for block in blocks for index in block}
            places = [at for at in places if at in inside] or [at for at in places if at >= blocks[0].start]
        if len(places) > 1:
            listed = ", ".join(str(at + 1) for at in places[:MOST_LISTED])
            raise Refusal(
                "ambiguous",
                f"fits {len(places)} places, at lines {listed}. "
                "Add context lines, or an @@ line that names the enclosing function or class.",
            )
        if not places:
            raise Refusal("no_match", self._explain(old, everywhere))
        return places[0]

    def _find(self, old: list[bytes]) -> list[int]:
        shift = min(range(len(old)), key=lambda index: len(self._places[old[index]]))  # Its rarest line.
        starts = (at - shift for at in self._places[old[shift]] if at >= shift)
        return [at for at in starts if self._lines[at : at + len(old)] == old]

    def _blocks(self, landmarks: list[str]) -> list[range]:
        """The blocks that the last landmark heads. Each landmark is looked for under the one before it."""
        blocks: list[range] = []
        for landmark in landmarks:
            wanted = encode_text(landmark, "the patch")
            below = range(blocks[0].start + 1 if blocks else 0, len(self._lines))
            starting = [index for index in below if self._lines[index].lstrip().startswith(wanted)]
            inside = {index for block in blocks for index in block}
            starting = [index for index in starting if index in inside] or starting
            whole = [index for index in starting if self._lines[index].strip() == wanted]
            blocks = [self._block(index) for index in whole or starting]
            if not blocks:
                raise Refusal(
                    "no_match",
                    f"names the landmark {landmark[:60]!r}, but no line there begins so. "
                    "Copy a line of the file after @@, or leave @@ bare.",
                )
        return blocks

    def _block(self, start: int) -> range:
        """A line and what is indented under it; for a `[section]` or `# heading`, all up to the next."""
        head = self._lines[start]
        for index in range(start + 1, len(self._lines)):
            line = self._lines[index]
            if head.startswith((b"[", b"#")):
                ends = line.startswith(head[:1])
            else:
                ends = _indent(line) <= _indent(head) and line.strip()[:1] not in (b"", b")", b"{")
            if ends:
                return range(start, max(index, start + 2))
        return range(start, len(self._lines) + 1)

    def _explain(self, old: list[bytes], elsewhere: list[int]) -> str:
        if elsewhere:
            return (
                f"fits only at line {elsewhere[0] + 1}, which is before the last hunk or its landmark, or "
                "not the end that End of File asks for. Put the hunks in file order, and check those lines."
            )
        advice = near_miss(b"\n".join(self._lines), b"\n".join(old))
        return f"does not match the file. {advice or 'Read the file again and copy its lines exactly.'}"


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())
