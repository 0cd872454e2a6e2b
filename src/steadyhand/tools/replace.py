"""The replace tool."""

import re
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from steadyhand.errors import Refusal
from steadyhand.fs.commit import Step
from steadyhand.fs.errors import read_only
from steadyhand.fs.memory import Node
from steadyhand.text.encoding import as_shown, body_start, encode, encode_text, to_editable, to_stored
from steadyhand.tools.call import Call
from steadyhand.tools.result import Result, first_rows, plural, printable
from steadyhand.tools.schema import Tool, record
from steadyhand.tools.search import GLOB, PROPERTIES, depends_on_encoding, files_to_search, skipped_notes
from steadyhand.tools.workspace import Workspace

if TYPE_CHECKING:
    from steadyhand.search.matcher import Substitute

MOST_LISTED = 200


def tool() -> Tool:
    return Tool(
        "replace",
        "Replace every occurrence of a text in all the files that grep searches, or in none; prefer it to "
        "sed or to many edits. To rename something, set whole_word. Line endings are kept.",
        record(
            ["old_text", "new_text"],
            old_text={"type": "string"},
            new_text={"type": "string", "description": r"With regex, \1 or \g<name> stands for a group"},
            path=PROPERTIES["path"],
            glob=GLOB,
            whole_word={"type": "boolean", "description": "Leave it where it is part of a longer word"},
            regex={"type": "boolean", "description": "old_text is a Python regex; ^ and $ fit at each line"},
            ignore_case={"type": "boolean"},
            ignored=PROPERTIES["ignored"],
        ),
        run,
        changes_file=True,
        reach="tree",
    )


def run(
    call: Call,
    old_text: str,
    new_text: str,
    path: str = ".",
    glob: str | None = None,
    whole_word: bool = False,
    regex: bool = False,
    ignore_case: bool = False,
    ignored: bool = False,
) -> Result:
    space = call.space
    pattern = _pattern(old_text, whole_word, regex, ignore_case)
    template = _template(pattern, new_text, regex)
    candidates, notes = _candidates(call, pattern, space.locate_any(path), glob, ignored)
    counts: dict[str, int] = {}

    def plan() -> list[Step]:
        nonlocal counts
        on_cancel = call.cancellation.on_request
        with space.matcher.substituting(pattern, template, space.deadline(), on_cancel) as substitute:
            steps, counts = _plan(space, candidates, substitute)
        if not steps:
            raise Refusal("no_match", "\n".join(["nothing to replace. Check the text with grep.", *notes]))
        return steps

    call.transact(plan)
    call.notes[:0] = notes
    total = sum(counts.values())
    rows = [f"[replaced {plural(total, 'occurrence')} in {plural(len(counts), 'file')}]"]
    rows += first_rows([f"{printable(name)}: {count}" for name, count in counts.items()], MOST_LISTED)
    return Result("\n".join(rows), paths=tuple(counts), counts=tuple(counts.values()), count=total)


def _pattern(old_text: str, whole_word: bool, regex: bool, ignore_case: bool) -> re.Pattern[str]:
    from steadyhand.search.matcher import compile_pattern

    if not old_text:
        raise Refusal("empty_old_text", "old_text is empty. Give the text to replace.")
    encode(old_text, "old_text")
    text = old_text.replace("\r\n", "\n")
    source = text if regex else re.escape(text)
    flags = compile_pattern(source, ignore_case).flags | re.MULTILINE
    if whole_word:
        source = re.sub(
            r"\A(\(\?[a-zA-Z]+\))+", "", source
        )  # Such flags must come first, and are in `flags`.
        # An end that is no part of a word, as in `f(`, may touch one.
        before = r"(?<!\w)" if regex or re.match(r"\w", text[0]) else ""
        after = r"(?!\w)" if regex or re.match(r"\w", text[-1]) else ""
        end_of_comment = "\n" if flags & re.VERBOSE else ""
        source = f"{before}(?:{source}{end_of_comment}){after}"
    return re.compile(source, flags)


def _template(pattern: re.Pattern[str], new_text: str, regex: bool) -> str:
    """The new text as `re.sub` takes it."""
    encode_text(new_text, "new_text")
    text = new_text.replace("\r\n", "\n")
    if not regex:
        return text.replace("\\", r"\\")
    try:
        if pattern.groups and re.search(r"\$\{?\d", text):
            raise re.error(r"a group is written \1, not $1; a dollar sign before a digit is written \044")
        pattern.sub(text, "")
    except (re.error, IndexError) as error:
        raise Refusal(
            "invalid_pattern", f"new_text does not fit the pattern ({error}). Correct it."
        ) from None
    return text


def _candidates(
    call: Call, pattern: re.Pattern[str], top: str, glob: str | None, ignored: bool
) -> tuple[list[str], list[str]]:
    """The text files that hold what every match holds, and notes on those that were skipped."""
    from steadyhand.search.scan import Scan
    from steadyhand.search.sieve import required_bytes

    space, required = call.space, required_bytes(pattern)
    clue = re.compile(re.escape(required.decode()))  # The pattern itself may span lines, and a search cannot.
    walk, check_encoding = space.walk(top, ignoring=not ignored), depends_on_encoding(pattern)
    with space.matcher.matching(clue, walk.deadline, call.cancellation.on_request) as match:
        scan = Scan(space.open_text, match, required, 1, check_encoding)
        hits = scan.matches(files_to_search(space, walk, clue, glob, check_encoding))
        paths = [path for path, _ in groupby(hit.path for hit in hits)]
    return paths, skipped_notes(space, walk, scan)


def _plan(space: Workspace, paths: list[str], substitute: "Substitute") -> tuple[list[Step], dict[str, int]]:
    """The steps, and the number of replacements in each file that they change."""
    steps, counts = [], {}
    room = largest = space.limits.write_bytes
    for real in paths:
        name = space.name_of(real)
        try:
            old, new, count = _plan_file(space, real, substitute)
        except Refusal as refusal:
            problem = f"{printable(name)}: {refusal.message} A glob that begins with ! leaves a file out."
            raise Refusal(refusal.code, problem) from None
        if count:
            steps.append(Step(real, old, new))
            counts[name] = count
            room -= max(len(old.data), len(new.data))
        if room < 0:
            raise Refusal("too_large", f"the files hold over {largest:,} bytes. Take them in parts.")
    return steps, counts


def _plan_file(space: Workspace, real: str, substitute: "Substitute") -> tuple[Node, Node, int]:
    """The file before and after, and the number of replacements."""
    stat, encoding = space.require(real), space.encoding_of(real)
    if stat.size > space.limits.write_bytes:
        raise Refusal(
            "too_large",
            f"the file is over the limit of {space.limits.write_bytes:,} bytes.",
        )
    old = Node("file", space.fs.read(real), mode=stat.mode)
    text = as_shown(old.data, encoding)
    start = body_start(text)
    changed, count = substitute(text[start:])
    if not count:
        return old, old, 0
    if not stat.mode & 0o222:
        raise read_only(real)
    to_editable(old.data, encoding)  # Only a file that has a match must be fit for an edit.
    if b"\0" in changed:
        raise Refusal("unencodable", "new_text gives a NUL, which would make the file binary. Remove it.")
    return old, replace(old, data=to_stored(text[:start] + changed, encoding)), count
