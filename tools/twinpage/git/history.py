"""Reading commits, and what they changed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from twinpage.git.repository import Git

_RECENT = 50  # commits


class FileEdit(NamedTuple):
    """What one commit did to one file. A blob is None where the file does not exist."""

    path: str
    old_path: str
    before: str | None
    after: str | None


class LogEntry(NamedTuple):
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
    path: str
    old_path: str | None
    lines: tuple[int, int] | None
    """Added and removed; None for a binary file."""


def commits_between(git: Git, base: str, head: str) -> list[LogEntry]:
    """The commits that `base` lacks, oldest first, without merges."""
    options = "--topo-order", "--no-merges", "--encoding=UTF-8", "--format=%H%x00%s%x00%b"
    return _log(git, *options, f"{base}..{head}", "--")


def read_own_changes(git: Git, tip: str, excluded: Iterable[str]) -> list[OwnChanges]:
    """The commits that lead to `tip` and to none of `excluded`, oldest first. Merges are among them."""
    options = "-z", "--reverse", "--topo-order", "--encoding=UTF-8", "--format=%H %T %P%n%B"
    commits = []
    for field in git.fields("log", *options, tip, *(f"^{commit}" for commit in excluded), "--"):
        names, _, message = field.partition("\n")
        commit, tree, *parents = names.split()
        paths = git.fields("diff-tree", "-r", "-z", "-c", "--root", "--name-only", "--no-commit-id", commit)
        commits.append(OwnChanges(commit, tree, parents, message, paths))
    return commits


def find_commits_by_message(git: Git, revisions: Sequence[str], pattern: str) -> list[LogEntry]:
    """The commits whose message has a line that matches, in any case, oldest first.

    The `body` of each is its whole message.
    """
    options = "--diff-merges=first-parent", "--encoding=UTF-8", "--format=%H%x00%x00%B", "-i", "-E"
    return _log(git, "--topo-order", *options, f"--grep={pattern}", *revisions, "--")


def read_edits(git: Git, commits: Iterable[str]) -> dict[str, list[FileEdit]]:
    """What each of these commits changed."""
    lines = "".join(f"{commit}\n" for commit in commits)
    entries = _log(git, "--no-walk", "--stdin", "--format=%H%x00%x00", input=lines) if lines else []
    return {entry.id: entry.edits for entry in entries}


def read_parents(git: Git, revisions: Sequence[str]) -> dict[str, list[str]]:
    """The parents of each commit in a range."""
    lines = git.run("rev-list", "--parents", *revisions, "--").splitlines()
    return {commit: parents for commit, *parents in map(str.split, lines)}


def pathspecs(endings: Iterable[str], paths: Iterable[str]) -> list[str]:
    return [*(f":(icase)*{ending}" for ending in endings), *(f":(literal){path}" for path in paths)]


def file_history(git: Git, revisions: str, files: Sequence[str], most: int | None = None) -> list[FileCommit]:
    """The first-parent commits that touched these pathspecs, or the last `most` of them, oldest first."""
    options = "--first-parent", "--diff-merges=first-parent", "--format=%H%x00%x00"
    entries = _log(git, *options, f"--max-count={most or -1}", revisions, "--", *files)
    return [FileCommit(entry.id, entry.edits) for entry in entries]


def recent_paths(git: Git, tip: str) -> set[str]:
    """Return the files of a commit, and those that the last commits before it held. None before the first."""
    log = (
        "log",
        "-z",
        "--name-only",
        "--format=",
        "--no-renames",
        "--first-parent",
        "--diff-merges=first-parent",
    )
    answers = (
        git.attempt("ls-tree", "-rz", "--name-only", tip),
        git.attempt(*log, f"--max-count={_RECENT}", tip, "--"),
    )
    return {path for status, out, _ in answers if not status for path in out.split("\0") if path}


def child_with_tree(git: Git, parent: str, tree: str, branch: str) -> str | None:
    """The commit on `branch` that directly follows `parent`, if it holds exactly `tree`."""
    log = git.attempt("log", "--first-parent", "--format=%H %T %P", f"{parent}..refs/heads/{branch}", "--")[1]
    commit, _, rest = log.rpartition("\n")[2].partition(" ")
    return commit if rest == f"{tree} {parent}" else None


def file_stats(git: Git, before: str, after: str) -> list[FileStat]:
    fields = iter(git.fields("diff-tree", "-r", "-z", "--numstat", "-M", before, after))
    stats = []
    for field in fields:
        added, removed, path = field.split("\t", 2)
        old_path, path = (None, path) if path else (next(fields), next(fields))
        stats.append(FileStat(path, old_path, None if added == "-" else (int(added), int(removed))))
    return stats


def _log(git: Git, *arguments: str, input: str = "") -> list[LogEntry]:
    options = "-z", "--reverse", "--raw", "--root", "--no-abbrev", "-M"
    return _entries(git.fields("log", *options, *arguments, input=input))


def _entries(output: Iterable[str]) -> list[LogEntry]:
    fields = iter(output)
    entries: list[LogEntry] = []
    for field in fields:
        if field.lstrip().startswith(":"):
            _, _, before, after, status = field.split()
            old_path = next(fields)
            path = next(fields) if status.startswith("R") else old_path
            blobs = (blob if blob.strip("0") else None for blob in (before, after))
            entries[-1].edits.append(FileEdit(path, old_path, *blobs))
        else:
            entries.append(LogEntry(field.strip(), next(fields, ""), next(fields, "").strip(), []))
    return entries
