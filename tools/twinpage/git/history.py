"""Reading commits, and what they changed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from twinpage.git.repository import Git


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
    """A commit without its message."""

    id: str
    author: str
    time: int
    is_merge: bool
    edits: list[FileEdit]
    on_branch: bool = False


class FileStat(NamedTuple):
    path: str
    old_path: str | None
    lines: tuple[int, int] | None
    """Added and removed; None for a binary file."""


def commits_between(git: Git, base: str, head: str) -> list[LogEntry]:
    """The commits that `base` lacks, oldest first, without merges."""
    options = "--topo-order", "--no-merges", "--encoding=UTF-8", "--format=%H%x00%s%x00%b"
    return _log(git, *options, f"{base}..{head}", "--")


def commits_saying(git: Git, revisions: str, pattern: str) -> list[LogEntry]:
    """The commits whose message has a line that matches, in any case, oldest first and without messages."""
    options = "--diff-merges=first-parent", "--format=%H%x00%x00", "-i", "-E", f"--grep={pattern}"
    return _log(git, "--topo-order", *options, revisions, "--")


def pathspecs(endings: Iterable[str], paths: Iterable[str]) -> list[str]:
    return [*(f":(icase)*{ending}" for ending in endings), *(f":(literal){path}" for path in paths)]


def file_history(git: Git, revisions: str, files: Sequence[str], most: int | None = None) -> list[FileCommit]:
    """The first-parent commits that touched these pathspecs, or the last `most` of them, oldest first."""
    options = "--first-parent", "--diff-merges=first-parent", "--format=%H%x00%ct %P%x00%ae"
    commits = []
    for id, stamp, author, edits in _log(git, *options, f"--max-count={most or -1}", revisions, "--", *files):
        time, *parents = stamp.split()
        commits.append(FileCommit(id, author, int(time), len(parents) > 1, edits))
    return commits


def branch_history(git: Git, fork: str, tip: str, files: Sequence[str]) -> list[FileCommit]:
    """The same from `fork` on. All that a branch did before it last merged its base counts as one commit."""
    lines = git.run("rev-list", "--parents", "--topo-order", "--reverse", f"{fork}..{tip}", "--").splitlines()
    first_parents = {fork: fork}  # of the commits that descend from the fork
    for commit, *parents in map(str.split, lines):
        if not first_parents.keys().isdisjoint(parents):
            first_parents[commit] = parents[0]
    start = lines[-1].split()[0] if lines else fork
    while start != fork and first_parents.get(start) in first_parents:
        start = first_parents[start]
    commits = file_history(git, f"{start}..{tip}", files)
    if start != fork:
        fields = git.fields("diff-tree", "-r", "-z", "--no-abbrev", "-M", fork, start, "--", *files)
        commits.insert(0, FileCommit(start, "", 0, True, _entries([start, "", "", *fields])[0].edits))
    return [commit._replace(on_branch=True) for commit in commits]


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


def _log(git: Git, *arguments: str) -> list[LogEntry]:
    return _entries(git.fields("log", "-z", "--reverse", "--raw", "--root", "--no-abbrev", "-M", *arguments))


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
