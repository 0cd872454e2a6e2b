"""Operations that change a repository: commits, tags, refs and work trees. GitPython carries them."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from twinpage.git.repository import Git
from twinpage.messages.errors import Refused

_PATHS_FROM_STDIN = ("--pathspec-from-file=-", "--pathspec-file-nul")
_TRIAL_IDENTITY = dict.fromkeys(
    ("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"), "twinpage"
)
_PLAIN_FILE_MODE = "100644"
_TRY_AGAIN = "mend that, then run the same command again"


def commit_paths(git: Git, paths: Sequence[str], message: str) -> str:
    """Commit these files and no others, with the user's hooks, and return the new commit."""
    _stage(git, paths)
    options = "-q", "--only", "-m", message, *_PATHS_FROM_STDIN
    result = git.attempt_write("commit", *options, input=_join_pathspecs(paths))
    if result.failed:
        reason = result.errors or result.output or "a hook refused"
        raise Refused(f"git did not commit: {reason}", _TRY_AGAIN)
    return git.head()


def unstage(git: Git, paths: Sequence[str]) -> None:
    """Reset these files in the index to HEAD. The files on disk stay as they are."""
    git.write("reset", "-q", *_PATHS_FROM_STDIN, input=_join_pathspecs(paths))


def write_tree(git: Git, parent: str, files: Mapping[str, bytes | None]) -> str:
    """Write the tree of `parent` with these files replaced, or removed (None), and return its id.

    No index or ref is touched.
    """
    entries: dict[str, str | None] = {}
    for path, data in files.items():
        entries[path] = None if data is None else _write_file_entry(git, parent, path, data)
    return tree_with_entries(git, parent, entries)


def tree_with_entries(git: Git, parent: str, entries: Mapping[str, str | None]) -> str:
    """Write a tree as `write_tree` does, from entries as `Git.tree_entries` gives them."""
    if not entries:
        return git.run("rev-parse", f"{parent}^{{tree}}")
    null_id = "0" * len(git.run("rev-parse", parent))  # Its length depends on the repository's hash.
    removal = f"0 {null_id}"
    lines = "".join(f"{entry or removal}\t{path}\0" for path, entry in entries.items())
    with tempfile.TemporaryDirectory() as folder:
        scratch = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
        git.write("read-tree", parent, env=scratch)
        git.write("update-index", "-z", "--index-info", input=lines, env=scratch)
        return git.write("write-tree", env=scratch)


def empty_tree(git: Git) -> str:
    """Write the tree that has no files, and return its id."""
    return git.write("mktree")


def staged_tree(git: Git, paths: Sequence[str]) -> str:
    """Stage these files, and return the tree of the index."""
    _stage(git, paths)
    return git.write("write-tree")


def has_identity(git: Git) -> bool:
    """Tell whether git has been told whose commits these are. In CI it often has not."""
    for variable in ("GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"):
        if git.attempt("-c", "user.useConfigOnly=true", "var", variable).failed:
            return False
    return True


def commit_tree(git: Git, tree: str, parents: Sequence[str], message: str, *, trial: bool = False) -> str:
    """Make a commit that no ref points to yet.

    A `trial` commit is made in twinpage's name and is never signed, so it works where git knows no user.
    """
    options = []
    for parent in parents:
        options += ["-p", parent]
    if not trial and git.setting("commit.gpgSign", "bool") == "true":
        options.append("-S")  # commit-tree does not read that setting.
    return git.write("commit-tree", tree, *options, input=message, env=_TRIAL_IDENTITY if trial else None)


def create_tag(git: Git, name: str, commit: str, message: str) -> None:
    """Make an annotated tag. Its message keeps the lines that start with #, such as headings."""
    git.write("tag", "--annotate", "--cleanup=verbatim", "--file=-", name, commit, input=message)


def delete_tag(git: Git, name: str) -> None:
    """Delete a local tag, if it exists."""
    git.write("update-ref", "-d", f"refs/tags/{name}")


def reset_branch(git: Git, commit: str) -> bool:
    """Move the checked-out branch to `commit`, unless that would lose a change. Return whether it moved."""
    return not git.attempt_write("reset", "--keep", commit).failed


def advance_branch(git: Git, name: str, old: str, new: str) -> None:
    """Move a branch from `old` to `new`, together with the files of any work tree that is on it."""
    ref = f"refs/heads/{name}"
    if folder := _find_worktree(git, ref):
        result = Git(Path(folder)).attempt_write("merge", "--ff-only", new)
    else:
        result = git.attempt_write("update-ref", "-m", "twinpage", ref, new, old)
    if result.failed:
        raise Refused(f"git did not move {name}: {result.errors}", _TRY_AGAIN)


def set_ref(git: Git, ref: str, old: str | None, new: str | None) -> None:
    """Set a ref that still names `old`, or delete it. None stands for no such ref."""
    if folder := _find_worktree(git, ref):
        raise Refused(f"{ref} is checked out in {folder}", "switch to another branch there")
    arguments = (ref, new, old or "") if new else ("-d", ref, old or "")
    result = git.attempt_write("update-ref", "-m", "twinpage", *arguments)
    if result.failed:
        raise Refused(f"git did not move {ref}: {result.errors}", _TRY_AGAIN)


def fast_forward(git: Git, commit: str) -> None:
    """Move HEAD and the files to a descendant."""
    git.write("merge", "--quiet", "--ff-only", "--no-verify-signatures", commit)


@contextmanager
def temporary_worktree(git: Git, commit: str) -> Iterator[Git]:
    """Check a commit out in a temporary folder, and yield the repository there."""
    with tempfile.TemporaryDirectory() as folder, worktree_in(git, Path(folder), commit):
        yield Git(Path(folder))


@contextmanager
def worktree_in(git: Git, folder: Path, commit: str) -> Iterator[None]:
    """Check a commit out for a while, in the place of whatever a killed run left in `folder`."""
    shutil.rmtree(folder, ignore_errors=True)
    git.write("worktree", "add", "--force", "--force", "--detach", str(folder), commit)
    try:
        yield
    finally:
        git.write("worktree", "remove", "--force", str(folder))


def rebase_commits(git: Git, head: str, onto: str) -> str | None:
    """Replay the commits of `head` on `onto`, and return the last one, or None on a conflict.

    The user's work tree is not used.
    """
    with temporary_worktree(git, head) as scratch:
        result = scratch.attempt_write("rebase", "--no-autosquash", "--no-update-refs", onto)
        return None if result.failed else scratch.head()


def _write_file_entry(git: Git, parent: str, path: str, data: bytes) -> str:
    """Store a file's content as `git add` would, and return its tree entry, with its mode in `parent`."""
    # `git add` leaves the endings of a file that was committed with CRLF.
    has_crlf = b"\r\n" in (git.blob(f"{parent}:{path}") or b"")
    filters = "--no-filters" if has_crlf else f"--path={path}"
    content = data.decode("utf-8", "surrogateescape")
    blob = git.write("hash-object", "-w", "--stdin", filters, input=content)
    old_entry = git.tree_entries(parent).get(path)
    mode = old_entry.split()[0] if old_entry else _PLAIN_FILE_MODE
    return f"{mode} blob {blob}"


def _find_worktree(git: Git, ref: str) -> str:
    """Return the folder in which a ref is checked out, or ""."""
    return git.run("for-each-ref", "--count=1", "--format=%(worktreepath)", ref)


def _stage(git: Git, paths: Sequence[str]) -> None:
    listing = "".join(f"{path}\0" for path in paths)
    git.write("update-index", "--add", "--remove", "-z", "--stdin", input=listing)


def _join_pathspecs(paths: Sequence[str]) -> str:
    # Hooks would inherit `--literal-pathspecs`, and their own patterns would then match nothing.
    return "".join(f":(literal){path}\0" for path in paths)
