"""No forge at all: pull requests are notes in the git directory, and merging is plain git."""

import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from urllib.parse import quote

from twinpage.forge.model import Check, Merge, Pull, Refused
from twinpage.project import state
from twinpage.project.git import Git


@dataclass(frozen=True, slots=True)
class _Note:
    branch: str
    base: str
    title: str
    body: str
    head: str = ""
    result: str = ""
    """Noted before the base moves, so it counts only once the base holds it."""


class Local:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._file = git.directory / "pulls.json"
        self._notes = state.load(self._file, lambda data: [_Note(**note) for note in data["pulls"]]) or []

    def sign_in(self) -> str:
        return "plain git in this repository; nothing is pushed"

    def open_pull(self, branch: str) -> Pull | None:
        latest = next(self._pulls(branch), None)
        return None if latest is None or latest.merge_commit else latest

    def merged_pulls(self, branch: str) -> Iterator[Pull]:
        return (pull for pull in self._pulls(branch) if pull.merge_commit)

    def create_pull(self, branch: str, base: str, title: str, body: str) -> Pull:
        self._notes.append(_Note(branch, base, title, body))
        return self.edit_pull(len(self._notes), title, body)

    def read_pull(self, number: int) -> Pull:
        note = self._notes[number - 1]
        label = f"the local pull request for {note.branch}"
        if note.result and self._git.is_ancestor(note.result, f"refs/heads/{note.base}"):
            return Pull(number, label, note.title, note.body, note.head, note.base, merge_commit=note.result)
        head = self._git.resolve(f"refs/heads/{note.branch}") or ""
        return Pull(number, label, note.title, note.body, head, note.base)

    def edit_pull(self, number: int, title: str, body: str) -> Pull:
        self._save(number, replace(self._notes[number - 1], title=title, body=body))
        return self.read_pull(number)

    def checks(self, commit: str) -> list[Check]:
        return []

    def vet(self, pull: Pull) -> None:
        """Plain git can merge any branch."""

    def merge(self, pull: Pull, approved: Merge) -> None:
        note = self._notes[pull.number - 1]
        result = self._rebase(approved) if approved.method == "rebase" else self._commit(note, approved)
        self._save(pull.number, replace(note, head=approved.head, result=result))
        self._advance(note.base, approved.base_commit, result)

    def publish(self, tag: str, notes: str) -> str:
        return f"the notes are in the tag: git show {tag}"

    def file_url(self, tag: str, path: str) -> str:
        return quote(path)

    def _pulls(self, branch: str) -> Iterator[Pull]:
        """Newest first."""
        numbered = reversed(list(enumerate(self._notes, 1)))
        return (self.read_pull(number) for number, note in numbered if note.branch == branch)

    def _save(self, number: int, note: _Note) -> None:
        self._notes[number - 1] = note
        state.save(self._file, {"pulls": [asdict(note) for note in self._notes]})

    def _commit(self, note: _Note, approved: Merge) -> str:
        tree = self._git.run("merge-tree", "--write-tree", approved.base_commit, approved.head)
        options, message = ["-p", approved.base_commit], f"{note.title}\n\n{note.body}\n"
        if approved.method == "merge":
            options += ["-p", approved.head]
            message = f"Merge branch '{note.branch}'\n\n{message}"
        if self._git.attempt("config", "--type=bool", "commit.gpgSign")[1] == "true":
            options.append("-S")  # commit-tree does not read that setting.
        return self._git.run("commit-tree", tree, *options, input=message)

    def _rebase(self, approved: Merge) -> str:
        """Replay the commits in a scratch work tree, so that the user's own is never left mid-rebase."""
        with tempfile.TemporaryDirectory() as folder:
            self._git.run("worktree", "add", "--detach", folder, approved.head)
            try:
                scratch = Git(Path(folder))
                if scratch.attempt("rebase", "--no-autosquash", "--no-update-refs", approved.base_commit)[0]:
                    raise Refused(
                        "the commits cannot be replayed one by one on the base",
                        'rebase the branch yourself, or set merge = "merge"',
                    )
                return scratch.run("rev-parse", "HEAD")
            finally:
                self._git.run("worktree", "remove", "--force", folder)

    def _advance(self, base: str, old: str, new: str) -> None:
        """Move the base from `old` to `new`, together with the files of any work tree that is on it."""
        ref = f"refs/heads/{base}"
        folder = self._git.run("for-each-ref", "--count=1", "--format=%(worktreepath)", ref)
        if folder:
            status, _, reason = Git(Path(folder)).attempt("merge", "--ff-only", new)
        else:
            status, _, reason = self._git.attempt("update-ref", "-m", "twinpage land", ref, new, old)
        if status:
            raise Refused(f"git did not move {base}: {reason}", "mend that, then run `twinpage land` again")
