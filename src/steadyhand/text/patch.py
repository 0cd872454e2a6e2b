"""Reading a patch in the format that OpenAI's models write, from `*** Begin Patch` to `*** End Patch`."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from steadyhand.errors import Refusal

BEGIN = "*** Begin Patch"
END = "*** End Patch"
END_OF_FILE = "*** End of File"
MOVE = "*** Move to:"
_NO_NEWLINE = "\\ No newline at end of file"
_HEADER = r"(?P<padding>\s*)\*\*\* (?P<action>Add|Delete|Update) File:(?P<path>.*)"
_WRAPPER = r"""(?x)
      (?:apply_?patch\s*)? <<-?\s* (['"]?) (?P<word>\w+) \1    # apply_patch <<'EOF'
    | (?P<fence>```+) \w*                                      # ```diff
"""
_LINE_NUMBERS = r"""(?x)
    - (?P<old_start>\d{1,18}) (?: , (?P<old_count>\d{1,18}) )?      # -12,3
    [ ] \+ (?P<new_start>\d{1,18}) (?: ,\d+ )?                      # +12,4
    (?: [ ]@@ | $ )
"""
_EMPTY_LANDMARK = r"^\s*(\.\.\.|…)?\s*(@@|$)"  # What follows the first @@ in `@@ ... @@`.


class HunkNumbers(NamedTuple):
    """The line numbers of a unified diff. Models miscount them, so they never choose between two places."""

    old_start: int
    old_count: int
    new_start: int


@dataclass
class Hunk:
    """A run of context, removed and added lines.

    `landmarks` are the texts after its `@@` lines, each of which names a line that the hunk lies under.
    """

    landmarks: list[str] = field(default_factory=list)
    lines: list[tuple[str, str]] = field(default_factory=list)  # Each is " ", "-" or "+", and a text.
    numbers: HunkNumbers | None = None
    empty_first_lines: int = 0  # How many lines at its start lacked even the space that marks context.
    at_end: bool = False
    final_newline: bool | None = None  # None: as the file has it.

    @property
    def changes_anything(self) -> bool:
        return any(sign != " " for sign, _ in self.lines)

    @property
    def stated_start(self) -> int | None:
        """The index, from 0, of the line at which its numbers say that it begins."""
        return self.numbers.old_start - 1 if self.numbers else None


@dataclass
class FilePatch:
    """What a patch does to one file. An added file has one hunk, of added lines."""

    action: str  # "Add", "Delete" or "Update".
    path: str
    move_to: str | None = None
    hunks: list[Hunk] = field(default_factory=list)
    appends: bool = True  # Whether added lines with no context go to the end of the file, as in Codex.


def parse_patch(text: str) -> list[FilePatch]:
    """Parse a whole patch into what it does to each file. Refuses one that is malformed."""
    lines = _unwrap(text)
    if not lines or lines[0].strip() != BEGIN:
        raise _invalid(f"it must begin with the line {BEGIN}")
    if lines[-1].strip() != END:
        raise _invalid(f"it must end with the line {END}, so it may have been cut short")
    headers = _find_headers(lines)
    starts = list(headers)
    if not starts or any(map(str.strip, lines[1 : starts[0]])):
        raise _invalid("line 2 must be *** Add File:, *** Delete File: or *** Update File: with a path")
    sections = []
    for start, end in zip(starts, [*starts[1:], len(lines) - 1], strict=True):
        padding, action, path = headers[start].groups()
        body = []
        for line in lines[start + 1 : end]:
            is_padded_marker = line.rstrip() == padding + END_OF_FILE
            body.append(END_OF_FILE if is_padded_marker else line)
        sections.append(parse_section(action, path.strip(), body, start + 2))
    return sections


def parse_section(action: str, path: str, body: list[str], first_number: int = 1) -> FilePatch:
    """Parse the lines under one file's header, which begin at line `first_number` of the patch."""
    section = FilePatch(action, path, hunks=[Hunk()] if action == "Add" else [])
    start = _read_preamble(section, body)
    empty_lines = 0  # Empty lines are context whose space was dropped, unless they only set two parts apart.
    for number, line in enumerate(body[start:], first_number + start):
        hunk = section.hunks[-1] if section.hunks else None
        takes_context = action == "Update" and not (hunk and hunk.at_end)
        if not line or (line.isspace() and not takes_context):
            empty_lines += 1
            continue
        if empty_lines and hunk and line[0] in " -+":
            if action == "Add":
                raise _invalid(
                    f"line {number - 1} is empty, but every line of an added file must begin with +"
                )
            if not hunk.lines:
                hunk.empty_first_lines += empty_lines
            hunk.lines += [(" ", "")] * empty_lines
        empty_lines = 0
        if problem := _add_line(section, line):
            raise _invalid(f"line {number} ({line[:60]!r}) {problem}")
    if action == "Update":
        _finish_update(section)
    return section


def _finish_update(section: FilePatch) -> None:
    """Drop a bare @@ that closes the last hunk, and refuse an update that does nothing."""
    if section.hunks and section.hunks[-1] == Hunk():
        section.hunks.pop()
    if section.move_to is None and not any(hunk.changes_anything for hunk in section.hunks):
        raise _invalid(f"the update of {section.path!r} has no line that begins with - or +")
    if not all(hunk.lines for hunk in section.hunks):
        raise _invalid(f"the update of {section.path!r} has a hunk with no lines")


def _unwrap(text: str) -> list[str]:
    """Return the lines of a patch, without a heredoc or code fence around them or a shared indent."""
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


def _find_headers(lines: list[str]) -> dict[int, re.Match[str]]:
    """Return the header of each file, by the index of its line."""
    headers: dict[int, re.Match[str]] = {}
    last = None
    for index, line in enumerate(lines):
        header = re.match(_HEADER, line)
        if header is None:
            continue
        # In an update, a line that begins with a space is context, unless it is padded as the header before.
        if last and last["action"] == "Update" and line[0] == " " and header["padding"] != last["padding"]:
            continue
        headers[index] = last = header
    return headers


def _read_preamble(section: FilePatch, body: list[str]) -> int:
    """Read a Move to line, and skip blank lines and a unified diff's header. Return the lines used."""
    at = 0
    while at < len(body):
        line = body[at]
        following = body[at + 1] if at + 1 < len(body) else ""
        if section.action == "Update" and section.move_to is None and line.lstrip().startswith(MOVE):
            section.move_to = line.lstrip().removeprefix(MOVE).strip()
        elif _is_diff_header(section, "--- ", line) and _is_diff_header(section, "+++ ", following):
            at += 1
        elif line.isspace() and section.action == "Update" and following.startswith((" ", "-", "+")):
            break  # Context, in a first hunk without @@.
        elif line.strip() and not line.startswith(("diff --git ", "index ")):
            break
        at += 1
    return at


def _is_diff_header(section: FilePatch, prefix: str, line: str) -> bool:
    """Return whether a line is a `---` or `+++` header for this file.

    The name tells such a header from a hunk that turns `-- one comment` into `++ another`.
    """
    name = line.removeprefix(prefix).partition("\t")[0].strip()
    own_names = [path.rpartition("/")[2] for path in (section.path, section.move_to) if path]
    return line.startswith(prefix) and (name == "/dev/null" or name.rpartition("/")[2] in own_names)


def _add_line(section: FilePatch, line: str) -> str | None:
    """Add a line to the section, or return what is wrong with it."""
    hunks = section.hunks
    if section.action == "Delete":
        return "follows Delete File, which takes no lines"
    if line == _NO_NEWLINE and hunks and hunks[-1].lines:
        last_sign, _ = hunks[-1].lines[-1]
        hunks[-1].at_end = True
        hunks[-1].final_newline = last_sign == "-"  # Then only the old text lacked it.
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
        hunk.numbers = HunkNumbers(
            int(numbers["old_start"]), int(numbers["old_count"] or 1), int(numbers["new_start"])
        )
        text = text[numbers.end() :]
    landmark = re.sub(_EMPTY_LANDMARK, "", text).removesuffix("@@").strip()
    if landmark:
        hunk.landmarks.append(landmark)


def _invalid(problem: str) -> Refusal:
    return Refusal(
        "invalid_patch", f"the patch is malformed: {problem}. Correct it and send all of it again."
    )
