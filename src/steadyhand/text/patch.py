"""Reading a patch in the format that OpenAI's models write, from `*** Begin Patch` to `*** End Patch`."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from steadyhand.errors import Refusal

BEGIN, END, END_OF_FILE, MOVE = "*** Begin Patch", "*** End Patch", "*** End of File", "*** Move to:"
_NO_NEWLINE = "\\ No newline at end of file"
_HEADER = r"(\s*)\*\*\* (Add|Delete|Update) File:(.*)"
_WRAPPER = r"""(?x)
      (?:apply_?patch\s*)? <<-?\s* (['"]?) (?P<word>\w+) \1    # apply_patch <<'EOF'
    | (?P<fence>```+) \w*                                      # ```diff
"""
_LINE_NUMBERS = r"-(\d{1,18})(?:,(\d{1,18}))? \+(\d{1,18})(?:,\d+)?(?: @@|$)"


class HunkNumbers(NamedTuple):
    """Of a unified diff. Models miscount them, so they never choose between two places."""

    old_start: int
    old_count: int
    new_start: int


@dataclass
class Hunk:
    landmarks: list[str] = field(default_factory=list)
    lines: list[tuple[str, str]] = field(default_factory=list)  # Each is " ", "-" or "+", and a text.
    numbers: HunkNumbers | None = None
    gap: int = 0  # How many of its first lines were wholly empty, without even the space of context.
    at_end: bool = False
    final_newline: bool | None = None  # None: as the file has it.

    @property
    def changes_anything(self) -> bool:
        return any(sign != " " for sign, _ in self.lines)

    @property
    def stated_start(self) -> int | None:
        """From 0."""
        return self.numbers.old_start - 1 if self.numbers else None


@dataclass
class FilePatch:
    """What a patch does to one file. An added file has one hunk, of added lines."""

    action: str  # "Add", "Delete" or "Update".
    path: str
    move_to: str | None = None
    hunks: list[Hunk] = field(default_factory=list)
    appends: bool = True  # Whether added lines that nothing places go to the end, as in Codex.


def parse_patch(text: str) -> list[FilePatch]:
    lines = _unwrapped(text)
    if not lines or lines[0].strip() != BEGIN:
        raise _invalid(f"it must begin with the line {BEGIN}")
    if lines[-1].strip() != END:
        raise _invalid(f"it must end with the line {END}, so it may have been cut short")
    headers = _headers(lines)
    starts = list(headers)
    if not starts or any(map(str.strip, lines[1 : starts[0]])):
        raise _invalid("line 2 must be *** Add File:, *** Delete File: or *** Update File: with a path")
    sections = []
    for start, end in zip(starts, [*starts[1:], len(lines) - 1], strict=True):
        padding, action, path = headers[start].groups()
        body = [
            END_OF_FILE if line.rstrip() == padding + END_OF_FILE else line for line in lines[start + 1 : end]
        ]
        sections.append(parse_section(action, path.strip(), body, start + 2))
    return sections


def parse_section(action: str, path: str, body: list[str], first_number: int = 1) -> FilePatch:
    section = FilePatch(action, path, hunks=[Hunk()] if action == "Add" else [])
    start = _read_preamble(section, body)
    empty = 0  # Empty lines are context whose space was dropped, unless they only set two parts apart.
    for number, line in enumerate(body[start:], first_number + start):
        hunk = section.hunks[-1] if section.hunks else None
        takes_context = action == "Update" and not (hunk and hunk.at_end)
        if not line or (line.isspace() and not takes_context):
            empty += 1
            continue
        if empty and hunk and line[0] in " -+":
            if action == "Add":
                raise _invalid(
                    f"line {number - 1} is empty, but every line of an added file must begin with +"
                )
            hunk.gap += 0 if hunk.lines else empty
            hunk.lines += [(" ", "")] * empty
        empty = 0
        if problem := _add_line(section, line):
            raise _invalid(f"line {number} ({line[:60]!r}) {problem}")
    if action == "Update":
        if section.hunks and section.hunks[-1] == Hunk():  # A bare @@ that closes the last hunk.
            section.hunks.pop()
        if section.move_to is None and not any(hunk.changes_anything for hunk in section.hunks):
            raise _invalid(f"the update of {path!r} has no line that begins with - or +")
        if not all(hunk.lines for hunk in section.hunks):
            raise _invalid(f"the update of {path!r} has a hunk with no lines")
    return section


def _unwrapped(text: str) -> list[str]:
    """The lines, without a heredoc or a code fence around them, or an indent that they all share."""
    text = text.removeprefix("\ufeff").rstrip()
    if re.match(r"\s*\S[^\n]*\r\n", text):
        text = text.replace("\r\n", "\n")
    lines = re.sub(r"\A\s*\n", "", text).split("\n")
    wrapper = re.fullmatch(_WRAPPER, lines[0].strip())
    if wrapper and lines[-1].strip() == (wrapper["word"] or wrapper["fence"]):
        lines = re.sub(r"\A\s*\n", "", "\n".join(lines[1:-1]).rstrip()).split("\n")
    indent = lines[0].removesuffix(lines[0].lstrip())
    if all(line.startswith(indent) for line in lines if line.strip()):
        return [line.removeprefix(indent) for line in lines]
    return lines


def _headers(lines: list[str]) -> dict[int, re.Match[str]]:
    """In an update, a line that begins with a space is context, unless it is padded as the header before."""
    headers: dict[int, re.Match[str]] = {}
    last = None
    for index, line in enumerate(lines):
        header = re.match(_HEADER, line)
        if header and not (last and last[2] == "Update" and line[0] == " " and header[1] != last[1]):
            headers[index] = last = header
    return headers


def _read_preamble(section: FilePatch, body: list[str]) -> int:
    """Takes Move to, and passes over blank lines and a unified diff's header. Returns the lines used."""
    at = 0
    while at < len(body):
        line, following = body[at], body[at + 1] if at + 1 < len(body) else ""
        if section.action == "Update" and section.move_to is None and line.lstrip().startswith(MOVE):
            section.move_to = line.lstrip().removeprefix(MOVE).strip()
        elif _names_file(section, "--- ", line) and _names_file(section, "+++ ", following):
            at += 1
        elif line.isspace() and section.action == "Update" and following.startswith((" ", "-", "+")):
            break  # Context, in a first hunk without @@.
        elif line.strip() and not line.startswith(("diff --git ", "index ")):
            break
        at += 1
    return at


def _names_file(section: FilePatch, prefix: str, line: str) -> bool:
    """The name tells such a header from a hunk that turns `-- one comment` into `++ another`."""
    name = line.removeprefix(prefix).partition("\t")[0].strip()
    own = [path.rpartition("/")[2] for path in (section.path, section.move_to) if path]
    return line.startswith(prefix) and (name == "/dev/null" or name.rpartition("/")[2] in own)


def _add_line(section: FilePatch, line: str) -> str | None:
    """Returns what is wrong with the line, if anything."""
    hunks = section.hunks
    if section.action == "Delete":
        return "follows Delete File, which takes no lines"
    if line == _NO_NEWLINE and hunks and hunks[-1].lines:
        hunks[-1].at_end, hunks[-1].final_newline = True, hunks[-1].lines[-1][0] == "-"
    elif line.rstrip() == END_OF_FILE and hunks:
        hunks[-1].at_end = True
    elif line.startswith("@@") and section.action == "Update":
        if not hunks or hunks[-1].lines:
            hunks.append(Hunk())
        _read_hunk_header(hunks[-1], line)
    elif section.action == "Add" and line.startswith("@@") and not hunks[0].lines:
        pass  # As in a unified diff of a new file.
    elif section.action == "Add" and not line.startswith("+"):
        return "must begin with +, as every line of an added file does"
    elif line[0] in " -+":
        if not hunks:
            hunks.append(Hunk())
        hunks[-1].lines.append((line[0], line[1:]))
    else:
        return "must begin with a space, - or +"
    return None


def _read_hunk_header(hunk: Hunk, line: str) -> None:
    text = line[2:].strip()
    if numbers := re.match(_LINE_NUMBERS, text):
        hunk.numbers = HunkNumbers(int(numbers[1]), int(numbers[2] or 1), int(numbers[3]))
        text = text[numbers.end() :]
    landmark = re.sub(r"^\s*(\.\.\.|…)?\s*(@@|$)", "", text).removesuffix("@@").strip()
    if landmark:
        hunk.landmarks.append(landmark)


def _invalid(problem: str) -> Refusal:
    return Refusal(
        "invalid_patch", f"the patch is malformed: {problem}. Correct it and send all of it again."
    )
