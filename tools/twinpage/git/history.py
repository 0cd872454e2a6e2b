"""Reading commits, and what they changed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from twinpage.git.repository import Git

_RECENT_COMMITS = 50
_FIRST_PARENT = ("--first-parent", "--diff-merges=first-parent")


class FileEdit(NamedTuple):
    """What one commit did to one file. A blob is None where the file does not exist."""

    path: str
    old_path: str
    before: str | None
    after: str | None


class LogEntry(NamedTuple):
    """A commit with its message and what it changed."""

    id: str
    subject: str
    body: str
    edits: list[FileEdit]


class FileCommit(NamedTuple):
    """A commit without its message, author or date."""

    id: str
    edits: list[FileEdit]


class OwnChanges(NamedTuple):
    """A commit, with the files in which it differs from all of its parents."""

    id: str
    tree: str
    parents: list[str]
    message: str
    paths: list[str]


class FileStat(NamedTuple):
    """How much a file changed. It has an `old_path` only if it was renamed."""

    path: str
    old_path: str | None
    lines: tuple[int, int] | None
    """Added and removed; None for a binary file."""


def commits_between(git: Git, base: str, head: str) -> list[LogEntry]:
    """List the commits that `base` lacks, oldest first, without merges."""
    options = "--topo-order", "--no-merges", "--encoding=UTF-8", "--format=%H%x00%s%x00%b"
    return _log(git, *options, f"{base}..{head}", "--")


def read_own_changes(git: Git, tip: str, excluded: Iterable[str]) -> list[OwnChanges]:
    """List the commits that lead to `tip` and to none of `excluded`, oldest first.

    Merges are among them. A merge's own changes are only what it did not take from one of its parents.
    """
    options = "-z", "--reverse", "--topo-order", "--encoding=UTF-8", "--format=%H %T %P%n%B"
    commits = []
    for field in git.read_fields("log", *options, tip, *(f"^{commit}" for commit in excluded), "--"):
        names, _, message = field.partition("\n")
        commit, tree, *parents = names.split()
        paths = git.read_fields(
            "diff-tree", "-r", "-z", "-c", "--root", "--name-only", "--no-commit-id", commit
        )
        commits.append(OwnChanges(commit, tree, parents, message, paths))
    return commits


def find_commits_by_message(git: Git, revisions: Sequence[str], pattern: str) -> list[LogEntry]:
    """List the commits whose message has a line that matches, in any case, oldest first.

    The `body` of each is its whole message.
    """
    options = "--diff-merges=first-parent", "--encoding=UTF-8", "--format=%H%x00%x00%B", "-i", "-E"
    return _log(git, "--topo-order", *options, f"--grep={pattern}", *revisions, "--")


def read_edits(git: Git, commits: Iterable[str]) -> dict[str, list[FileEdit]]:
    """Map each of these commits to what it changed."""
    lines = "".join(f"{commit}\n" for commit in commits)
    if not lines:
        return {}
    entries = _log(git, "--no-walk", "--stdin", "--format=%H%x00%x00", input=lines)
    return {entry.id: entry.edits for entry in entries}


def read_parents(git: Git, revisions: Sequence[str]) -> dict[str, list[str]]:
    """Map each commit in a range to its parents."""
    lines = git.run("rev-list", "--parents", *revisions, "--").splitlines()
    return {commit: parents for commit, *parents in map(str.split, lines)}


def pathspecs(endings: Iterable[str], paths: Iterable[str]) -> list[str]:
    """Build the pathspecs for all files with one of these endings, in any case, and for these exact paths."""
    by_ending = [f":(icase)*{ending}" for ending in endings]
    return by_ending + [f":(literal){path}" for path in paths]


def file_history(git: Git, revisions: str, files: Sequence[str], most: int | None = None) -> list[FileCommit]:
    """List the first-parent commits that touched these pathspecs, or the last `most`, oldest first."""
    options = *_FIRST_PARENT, "--format=%H%x00%x00", f"--max-count={most or -1}"
    entries = _log(git, *options, revisions, "--", *files)
    return [FileCommit(entry.id, entry.edits) for entry in entries]


def recent_paths(git: Git, tip: str) -> set[str]:
    """Return the files of a commit, and those that the last commits before it held.

    The set is empty in a repository that has no commit yet.
    """
    current = git.attempt("ls-tree", "-rz", "--name-only", tip)
    options = "-z", "--name-only", "--format=", "--no-renames", *_FIRST_PARENT
    changed = git.attempt("log", *options, f"--max-count={_RECENT_COMMITS}", tip, "--")
    paths = set()
    for result in (current, changed):
        if not result.failed:
            paths.update(result.output.split("\0"))
    return paths - {""}


def find_child_with_tree(git: Git, parent: str, tree: str, branch: str) -> str | None:
    """Return the commit on `branch` that directly follows `parent`, if it holds exactly `tree`."""
    log = git.attempt("log", "--first-parent", "--format=%H %T %P", f"{parent}..refs/heads/{branch}", "--")
    oldest = log.output.rpartition("\n")[2]
    commit, _, tree_and_parents = oldest.partition(" ")
    return commit if tree_and_parents == f"{tree} {parent}" else None


def file_stats(git: Git, before: str, after: str) -> list[FileStat]:
    """Count the added and removed lines of each file that differs between two commits or trees."""
    fields = iter(git.read_fields("diff-tree", "-r", "-z", "--numstat", "-M", before, after))
    stats = []
    for field in fields:
        added, removed, path = field.split("\t", 2)
        old_path = None
        if not path:  # The two paths of a rename follow as fields of their own.
            old_path = next(fields)
            path = next(fields)
        lines = None if added == "-" else (int(added), int(removed))
        stats.append(FileStat(path, old_path, lines))
    return stats


def _log(git: Git, *arguments: str, input: str = "") -> list[LogEntry]:
    """Run `git log` and parse it. The `--format` must print three fields: the id, a subject and a body."""
    options = "-z", "--reverse", "--raw", "--root", "--no-abbrev", "-M"
    fields = iter(git.read_fields("log", *options, *arguments, input=input))
    entries: list[LogEntry] = []
    for field in fields:
        if field.lstrip().startswith(":"):  # ":<old mode> <new mode> <old blob> <new blob> <status>"
            _, _, before, after, status = field.split()
            old_path = next(fields)
            path = next(fields) if status.startswith("R") else old_path
            entries[-1].edits.append(FileEdit(path, old_path, _parse_blob(before), _parse_blob(after)))
        else:
            subject = next(fields, "")
            body = next(fields, "").strip()
            entries.append(LogEntry(field.strip(), subject, body, edits=[]))
    return entries


def _parse_blob(blob: str) -> str | None:
    """Return None for the id of all zeros, which git prints for a file that does not exist."""
    return blob if blob.strip("0") else None
