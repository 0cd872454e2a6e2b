"""No forge at all: pull requests are kept in the git directory, and merging is plain git."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from urllib.parse import quote

from twinpage.forge.model import ApprovedMerge, Check, Forge, Pull, PullSource
from twinpage.git.repository import Git
from twinpage.git.write import advance_branch, commit_tree, rebase_commits
from twinpage.messages.errors import Refused, TwinpageError
from twinpage.store import state


@dataclass(frozen=True, slots=True)
class _StoredPull:
    branch: str
    base: str
    title: str
    body: str
    head: str = ""
    result: str = ""
    """The merge commit. It is stored before the base moves, so it counts only once the base holds it."""
    closed: bool = False


class Local(Forge):
    def __init__(self, git: Git) -> None:
        self._git = git
        self._file = git.directory / "pulls.json"
        self._notes = (
            state.load(self._file, lambda data: [_StoredPull(**note) for note in data["pulls"]]) or []
        )

    def sign_in(self) -> str:
        return "plain git in this repository; nothing is pushed"

    def open_pull(self, source: PullSource) -> Pull | None:
        latest = next(self._pulls(source), None)
        return None if latest is None or latest.closed else latest

    def merged_pulls(self, source: PullSource) -> Iterator[Pull]:
        return (pull for pull in self._pulls(source) if pull.merge_commit)

    def create_pull(self, source: PullSource, base: str, title: str, body: str) -> Pull:
        self._notes.append(_StoredPull(source.ref, base, title, body))
        return self.edit_pull(len(self._notes), title, body)

    def read_pull(self, number: int) -> Pull:
        if not 0 < number <= len(self._notes):
            raise TwinpageError(
                f"there is no forge here, and no local pull request {number}",
                "switch to the branch and run `twinpage land`, or add the forge as a remote",
            )
        note = self._notes[number - 1]
        is_merged = note.result and self._git.is_ancestor(note.result, f"refs/heads/{note.base}")
        head = note.head if is_merged else self._git.resolve(f"refs/heads/{note.branch}") or ""
        label = f"the local pull request for {note.branch}"
        pull = Pull(number, label, note.title, note.body, PullSource(note.branch), head, note.base)
        if is_merged:
            return replace(pull, merge_commit=note.result, closed=True)
        return replace(pull, closed=note.closed)

    def edit_pull(self, number: int, title: str, body: str) -> Pull:
        self._save(number, replace(self._notes[number - 1], title=title, body=body))
        return self.read_pull(number)

    def close_pull(self, number: int) -> None:
        self._save(number, replace(self._notes[number - 1], closed=True))

    def checks(self, commit: str) -> list[Check]:
        return []

    def merge(self, pull: Pull, approved: ApprovedMerge) -> None:
        note = self._notes[pull.number - 1]
        result = self._merged(note, approved)
        self._save(pull.number, replace(note, head=approved.head, result=result))
        advance_branch(self._git, note.base, approved.base_commit, result)

    def publish(
        self, tag: str, notes: str, *, draft: bool = False, prerelease: bool = False, latest: bool = True
    ) -> str:
        return f"the notes are in the tag: git show {tag}"

    def file_url(self, tag: str, path: str) -> str:
        return quote(path)

    def _pulls(self, source: PullSource) -> Iterator[Pull]:
        """Newest first."""
        numbered = reversed(list(enumerate(self._notes, 1)))
        return (self.read_pull(number) for number, note in numbered if PullSource(note.branch) == source)

    def _save(self, number: int, note: _StoredPull) -> None:
        self._notes[number - 1] = note
        state.save(self._file, {"pulls": [asdict(note) for note in self._notes]})

    def _merged(self, note: _StoredPull, approved: ApprovedMerge) -> str:
        """The commit that the base will move to."""
        if approved.method == "rebase":
            if result := rebase_commits(self._git, approved.head, approved.base_commit):
                return result
            raise Refused(
                "the commits cannot be replayed one by one on the base",
                'rebase the branch yourself, or set merge = "merge"',
            )
        tree, _ = self._git.merge_trees(approved.base_commit, approved.head)  # The gate found no conflict.
        parents, message = [approved.base_commit], f"{note.title}\n\n{approved.credited(note.body)}\n"
        if approved.method == "merge":
            parents.append(approved.head)
            message = f"Merge branch '{note.branch}'\n\n{note.title}\n\n{note.body}\n"
        return commit_tree(self._git, tree, parents, message)
