"""Reading a patch in the format that OpenAI's models write, from `*** Begin Patch` to `*** End Patch`."""

import re
from dataclasses import dataclass, field

from steadyhand.errors import Refusal

BEGIN, END, END_OF_FILE, MOVE = "*** Begin Patch", "*** End Patch", "*** End of File", "*** Move to:"
_NO_NEWLINE = "\\ No newline at end of file"
_HEADER = r"\*\*\* (Add|Delete|Update) File:(.*)"
_LINE_NUMBERS = (
    r"^-\d+(,\d+)? \+\d+(,\d+)? @@"  # Of a unified diff. Models miscount them, so they are unused.
)


@dataclass
class Hunk:
    landmarks: list[str] = field(default_factory=list)
    lines: list[tuple[str, str]] = field(default_factory=list)  # Each is " ", "-" or "+", and a text.
    at_end: bool = False
    final_newline: bool | None = None  # None: as the file has it.


@dataclass
class Section:
    """What a patch does to one file. An added file has one hunk, of added lines."""

    action: str  # "Add", "Delete" or "Update".
    path: str
    move_to: str | None = None
    hunks: list[Hunk] = field(default_factory=list)


def parse_patch(text: str) -> list[Section]:
    text = text.removeprefix("\ufeff").strip()
    if text.startswith(BEGIN + "\r\n"):
        text = text.replace("\r\n", "\n")
    lines = text.split("\n")
    if lines[0].rstrip() != BEGIN:
        raise _invalid(f"it must begin with the line {BEGIN}")
    if lines[-1] != END:
        raise _invalid(f"it must end with the line {END}, so it may have been cut short")
    starts = [index for index, line in enumerate(lines) if re.match(_HEADER, line)]
    if not starts or any(map(str.strip, lines[1 : starts[0]])):
        raise _invalid("line 2 must be *** Add File:, *** Delete File: or *** Update File: with a path")
    sections = []
    for start, end in zip(starts, [*starts[1:], len(lines) - 1], strict=True):
        [(action, path)] = re.findall("^" + _HEADER, lines[start])
        sections.append(parse_section(action, path.strip(), lines[start + 1 : end], start + 2))
    return sections


def parse_section(action: str, path: str, body: list[str], first_number: int = 1) -> Section:
    section = Section(action, path, hunks=[Hunk()] if action == "Add" else [])
    while body and not body[-1]:  # Empty lines that set the sections apart.
        body = body[:-1]
    for number, line in enumerate(body, first_number):
        if action == "Update" and number == first_number and line.startswith(MOVE):
            section.move_to = line.removeprefix(MOVE).strip()
        elif problem := _add_line(section, line):
            raise _invalid(f"line {number} ({line[:60]!r}) {problem}")
    if action == "Update":
        if section.move_to is None and all(sign == " " for hunk in section.hunks for sign, _ in hunk.lines):
            raise _invalid(f"the update of {path!r} has no line that begins with - or +")
        if not all(hunk.lines for hunk in section.hunks):
            raise _invalid(f"the update of {path!r} has a hunk with no lines")
    return section


def _add_line(section: Section, line: str) -> str | None:
    """Returns what is wrong with the line, if anything."""
    hunks = section.hunks
    if section.action == "Delete":
        return "follows Delete File, which takes no lines"
    if line == _NO_NEWLINE and hunks and hunks[-1].lines:
        hunks[-1].at_end, hunks[-1].final_newline = True, hunks[-1].lines[-1][0] == "-"
    elif line.rstrip() == END_OF_FILE and hunks:
        hunks[-1].at_end = True
    elif section.action == "Add" and not line.startswith("+"):
        return "must begin with +, as every line of an added file does"
    elif line.startswith("@@"):
        if not hunks or hunks[-1].lines:
            hunks.append(Hunk())
        if landmark := re.sub(_LINE_NUMBERS + ".*", "", line[2:].strip()):
            hunks[-1].landmarks.append(landmark)
    elif line[:1] in " -+":  # An empty line is context whose space was dropped.
        if not hunks:
            hunks.append(Hunk())
        hunks[-1].lines.append((line[:1] or " ", line[1:]))
    else:
        return "must begin with a space, - or +"
    return None


def _invalid(problem: str) -> Refusal:
    return Refusal(
        "invalid_patch", f"the patch is malformed: {problem}. Correct it and send all of it again."
    )
