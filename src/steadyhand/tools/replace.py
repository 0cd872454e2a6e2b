"""The replace tool."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from steadyhand.errors import Refusal
from steadyhand.fs.base import WRITE_BITS
from steadyhand.fs.errors import read_only_error
from steadyhand.fs.steps import FileNode, FileStep
from steadyhand.text.encoding import body_start, encode, encode_text, to_displayed, to_editable, to_stored
from steadyhand.tools.call import Call
from steadyhand.tools.result import Result, limit_rows, plural, printable
from steadyhand.tools.schema import Tool, object_schema
from steadyhand.tools.search import (
    GLOB,
    PROPERTIES,
    depends_on_encoding,
    describe_skipped,
    find_files_to_search,
)
from steadyhand.tools.workspace import Workspace

if TYPE_CHECKING:
    from steadyhand.search.matcher import Substitute

MAX_LISTED = 200
_LEADING_FLAGS = r"\A(\(\?[a-zA-Z]+\))+"  # (?i)
_DOLLAR_GROUP = r"\$\{?\d"  # $1 or ${1}
_DOLLAR_ADVICE = r"a group is written \1, not $1; a dollar sign before a digit is written \044"


def build_tool() -> Tool:
    """Define the replace tool."""
    return Tool(
        "replace",
        "Replace every occurrence of a text in all the files that grep searches, or in none; prefer it to "
        "sed or to many edits. To rename something, set whole_word. Line endings are kept.",
        object_schema(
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
    """Replace every occurrence of a text in the files that grep would search, or in none."""
    workspace = call.workspace
    pattern = _build_pattern(old_text, whole_word, regex, ignore_case)
    template = _build_template(pattern, new_text, regex)
    candidates, notes = _find_candidates(call, pattern, workspace.locate_any(path), glob, ignored)
    counts: dict[str, int] = {}

    def plan() -> list[FileStep]:
        nonlocal counts
        on_cancel = call.cancellation.on_request
        with workspace.matcher.substituting(pattern, template, workspace.deadline(), on_cancel) as substitute:
            steps, counts = _plan_files(workspace, candidates, substitute)
        if not steps:
            raise Refusal("no_match", "\n".join(["nothing to replace. Check the text with grep.", *notes]))
        return steps

    call.transact(plan)
    call.notes[:0] = notes
    total = sum(counts.values())
    rows = [f"[replaced {plural(total, 'occurrence')} in {plural(len(counts), 'file')}]"]
    rows += limit_rows([f"{printable(name)}: {count}" for name, count in counts.items()], MAX_LISTED)
    return Result("\n".join(rows), paths=tuple(counts), counts=tuple(counts.values()), count=total)


def _build_pattern(old_text: str, whole_word: bool, regex: bool, ignore_case: bool) -> re.Pattern[str]:
    from steadyhand.search.matcher import compile_pattern

    if not old_text:
        raise Refusal("empty_old_text", "old_text is empty. Give the text to replace.")
    encode(old_text, "old_text")  # Refuses a lone surrogate.
    text = old_text.replace("\r\n", "\n")
    source = text if regex else re.escape(text)
    flags = compile_pattern(source, ignore_case).flags | re.MULTILINE
    if whole_word:
        source = re.sub(_LEADING_FLAGS, "", source)  # Such flags must come first, and are in `flags`.
        # An end that is no part of a word, as in `f(`, may touch one.
        before = r"(?<!\w)" if regex or re.match(r"\w", text[0]) else ""
        after = r"(?!\w)" if regex or re.match(r"\w", text[-1]) else ""
        end_of_comment = "\n" if flags & re.VERBOSE else ""
        source = f"{before}(?:{source}{end_of_comment}){after}"
    return re.compile(source, flags)


def _build_template(pattern: re.Pattern[str], new_text: str, regex: bool) -> str:
    """Check the new text, and return it as `re.sub` takes it."""
    encode_text(new_text, "new_text")  # Refuses a lone surrogate or a NUL.
    text = new_text.replace("\r\n", "\n")
    if not regex:
        return text.replace("\\", r"\\")
    try:
        if pattern.groups and re.search(_DOLLAR_GROUP, text):
            raise re.error(_DOLLAR_ADVICE)
        pattern.sub(text, "")  # Raises if the text names a group that the pattern lacks.
    except (re.error, IndexError) as error:
        raise Refusal(
            "invalid_pattern", f"new_text does not fit the pattern ({error}). Correct it."
        ) from None
    return text


def _find_candidates(
    call: Call, pattern: re.Pattern[str], top: str, glob: str | None, ignored: bool
) -> tuple[list[str], list[str]]:
    """Return the text files that hold what every match holds, and notes on those that were skipped."""
    from steadyhand.search.scan import Scan
    from steadyhand.search.sieve import find_required_bytes

    workspace = call.workspace
    required = find_required_bytes(pattern)
    # A search goes line by line, but the pattern may span lines. So it looks only for the required text.
    clue = re.compile(re.escape(required.decode()))
    walk = workspace.walk(top, ignoring=not ignored)
    check_encoding = depends_on_encoding(pattern)
    with workspace.matcher.matching(clue, walk.deadline, call.cancellation.on_request) as match:
        scan = Scan(workspace.open_text, match, required, max_hits=1, check_encoding=check_encoding)
        hits = scan.find_matches(find_files_to_search(workspace, walk, clue, glob, check_encoding))
        paths = list(dict.fromkeys(hit.path for hit in hits))
    return paths, describe_skipped(workspace, walk, scan)


def _plan_files(
    workspace: Workspace, paths: list[str], substitute: "Substitute"
) -> tuple[list[FileStep], dict[str, int]]:
    """Return the steps, and the number of replacements in each file that they change."""
    steps = []
    counts = {}
    room = max_bytes = workspace.limits.write_bytes
    for real_path in paths:
        name = workspace.name_of(real_path)
        try:
            old, new, count = _plan_file(workspace, real_path, substitute)
        except Refusal as refusal:
            problem = f"{printable(name)}: {refusal.message} A glob that begins with ! leaves a file out."
            raise Refusal(refusal.code, problem) from None
        if count:
            steps.append(FileStep(real_path, old, new))
            counts[name] = count
            room -= max(len(old.data), len(new.data))
        if room < 0:
            raise Refusal("too_large", f"the files hold over {max_bytes:,} bytes. Take them in parts.")
    return steps, counts


def _plan_file(
    workspace: Workspace, real_path: str, substitute: "Substitute"
) -> tuple[FileNode, FileNode, int]:
    """Return the file before and after, and the number of replacements."""
    stat = workspace.require(real_path)
    encoding = workspace.encoding_of(real_path)
    max_bytes = workspace.limits.write_bytes
    if stat.size > max_bytes:
        raise Refusal("too_large", f"the file is over the limit of {max_bytes:,} bytes.")
    old = FileNode("file", workspace.fs.read(real_path), mode=stat.mode)
    text = to_displayed(old.data, encoding)
    start = body_start(text)
    changed, count = substitute(text[start:])
    if not count:
        return old, old, 0
    if not stat.mode & WRITE_BITS:
        raise read_only_error(real_path)
    to_editable(old.data, encoding)  # Only a file that has a match must be fit for an edit.
    if b"\0" in changed:
        raise Refusal("unencodable", "new_text gives a NUL, which would make the file binary. Remove it.")
    return old, replace(old, data=to_stored(text[:start] + changed, encoding)), count
