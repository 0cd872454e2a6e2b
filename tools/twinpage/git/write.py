"""Operations that change a repository: commits, tags, refs and work trees. GitPython carries them."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from twinpage.git.repository import Git
from twinpage.messages.errors import Refused

_LISTED = ("--pathspec-from-file=-", "--pathspec-file-nul")
_ROLES = "AUTHOR", "COMMITTER"
_NOBODY = {f"GIT_{role}_{part}": "twinpage" for role in _ROLES for part in ("NAME", "EMAIL")}


def commit_paths(git: Git, paths: Sequence[str], message: str) -> str:
    """Commit these files and no others, with the user's hooks, and return the new commit."""
    _stage(git, paths)
    status, out, err = git.attempt_write(
        "commit", "-q", "--only", "-m", message, *_LISTED, input=_specs(paths)
    )
    if status:
        raise Refused(
            f"git did not commit: {err or out or 'a hook refused'}",
            "mend that, then run the same command again",
        )
    return git.head()


def unstage(git: Git, paths: Sequence[str]) -> None:
    git.write("reset", "-q", *_LISTED, input=_specs(paths))


def write_tree(git: Git, parent: str, files: Mapping[str, bytes | None]) -> str:
    """The tree of `parent` with these files replaced, or removed (None). No index or ref is touched."""
    entries: dict[str, str | None] = dict.fromkeys(files)
    for path, data in files.items():
        if data is not None:
            # `git add` leaves the endings of a file that was committed with CRLF.
            has_crlf = b"\r\n" in (git.blob(f"{parent}:{path}") or b"")
            filters = "--no-filters" if has_crlf else f"--path={path}"
            content = data.decode("utf-8", "surrogateescape")
            blob = git.write("hash-object", "-w", "--stdin", filters, input=content)
            entries[path] = f"{git.tree_entries(parent).get(path, '100644')[:6]} blob {blob}"
    return tree_with_entries(git, parent, entries)


def tree_with_entries(git: Git, parent: str, entries: Mapping[str, str | None]) -> str:
    """The same for files that git has already, each as `Git.tree_entries` gives it."""
    if not entries:
        return git.run("rev-parse", f"{parent}^{{tree}}")
    gone = f"0 {'0' * len(git.run('rev-parse', parent))}"
    lines = "".join(f"{entry or gone}\t{path}\0" for path, entry in entries.items())
    with tempfile.TemporaryDirectory() as folder:
        scratch = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
        git.write("read-tree", parent, env=scratch)
        git.write("update-index", "-z", "--index-info", input=lines, env=scratch)
        return git.write("write-tree", env=scratch)


def empty_tree(git: Git) -> str:
    return git.write("mktree")


def staged_tree(git: Git, paths: Sequence[str]) -> str:
    """Stage these files, and return the tree of the index."""
    _stage(git, paths)
    return git.write("write-tree")


def has_identity(git: Git) -> bool:
    """Whether git has been told whose commits these are. In CI it often has not."""
    asked = (git.attempt("-c", "user.useConfigOnly=true", "var", f"GIT_{role}_IDENT") for role in _ROLES)
    return not any(status for status, _, _ in asked)


def commit_tree(git: Git, tree: str, parents: Sequence[str], message: str, *, trial: bool = False) -> str:
    """Make a commit that no ref points to yet. A trial needs neither the user's name nor their key."""
    options = [word for parent in parents for word in ("-p", parent)]
    if not trial and git.setting("commit.gpgSign", "bool") == "true":
        options.append("-S")  # commit-tree does not read that setting.
    return git.write("commit-tree", tree, *options, input=message, env=_NOBODY if trial else None)


def create_tag(git: Git, name: str, commit: str, message: str) -> None:
    # `verbatim` keeps the lines that start with #.
    git.write("tag", "--annotate", "--cleanup=verbatim", "--file=-", name, commit, input=message)


def delete_tag(git: Git, name: str) -> None:
    git.write("update-ref", "-d", f"refs/tags/{name}")


def reset_branch(git: Git, commit: str) -> bool:
    """Move the checked-out branch to `commit`, unless that would lose an uncommitted change."""
    return git.attempt_write("reset", "--keep", commit)[0] == 0


def advance_branch(git: Git, name: str, old: str, new: str) -> None:
    """Move a branch from `old` to `new`, together with the files of any work tree that is on it."""
    ref = f"refs/heads/{name}"
    if folder := _checked_out_in(git, ref):
        status, _, reason = Git(Path(folder)).attempt_write("merge", "--ff-only", new)
    else:
        status, _, reason = git.attempt_write("update-ref", "-m", "twinpage", ref, new, old)
    if status:
        raise Refused(f"git did not move {name}: {reason}", "mend that, then run the same command again")


def set_ref(git: Git, ref: str, old: str | None, new: str | None) -> None:
    """Set a ref that still names `old`, or delete it. None stands for no such ref."""
    if folder := _checked_out_in(git, ref):
        raise Refused(f"{ref} is checked out in {folder}", "switch to another branch there")
    arguments = (ref, new, old or "") if new else ("-d", ref, old or "")
    status, _, reason = git.attempt_write("update-ref", "-m", "twinpage", *arguments)
    if status:
        raise Refused(f"git did not move {ref}: {reason}", "mend that, then run the same command again")


def _checked_out_in(git: Git, ref: str) -> str:
    return git.run("for-each-ref", "--count=1", "--format=%(worktreepath)", ref)


def fast_forward(git: Git, commit: str) -> None:
    """Move HEAD and the files to a descendant."""
    git.write("merge", "--quiet", "--ff-only", "--no-verify-signatures", commit)


@contextmanager
def temporary_worktree(git: Git, commit: str) -> Iterator[Git]:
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
    """The commits of `head` replayed on `onto`, or None on a conflict. The user's work tree is not used."""
    with temporary_worktree(git, head) as scratch:
        failed = scratch.attempt_write("rebase", "--no-autosquash", "--no-update-refs", onto)[0]
        return None if failed else scratch.head()


def _stage(git: Git, paths: Sequence[str]) -> None:
    git.write("update-index", "--add", "--remove", "-z", "--stdin", input="".join(f"{p}\0" for p in paths))


def _specs(paths: Sequence[str]) -> str:
    # Hooks would inherit `--literal-pathspecs`, and their own patterns would then match nothing.
    return "".join(f":(literal){path}\0" for path in paths)
