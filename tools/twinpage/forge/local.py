"""No forge at all: pull requests are kept in the git directory, and merging is plain git."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from urllib.parse import quote

from twinpage.forge.model import ApprovedMerge, Check, Forge, Pull, PullSource
from twinpage.git.repository import Git
from twinpage.git.write import advance_branch, commit_tree, rebase_commits
from twinpage.messages.errors import Refused, TwinpageError
from twinpage.store import state


@dataclass(frozen=True, slots=True)
class _StoredPull:
    """A pull request as it stands in `pulls.json`."""

    branch: str
    base: str
    title: str
    body: str
    head: str = ""
    """The commit that was merged. Until then, the head is wherever the branch is."""
    result: str = ""
    """The merge commit. It is stored before the base moves, so it counts only once the base holds it."""
    closed: bool = False


class Local(Forge):
    """The forge of a repository that has no server. Nothing leaves this machine."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._file = git.directory / "pulls.json"

    @cached_property
    def _stored_pulls(self) -> list[_StoredPull]:
        """Every pull request so far. The first has the number 1."""
        return state.load(self._file, lambda data: [_StoredPull(**stored) for stored in data["pulls"]]) or []

    def sign_in(self) -> str:
        """Say where the work happens. Plain git needs no credentials."""
        return "plain git in this repository; nothing is pushed"

    def find_open_pull(self, source: PullSource) -> Pull | None:
        """Return the branch's latest pull request, unless it is closed or merged."""
        latest = next(self._list_pulls(source), None)
        return None if latest is None or latest.closed else latest

    def merged_pulls(self, source: PullSource) -> Iterator[Pull]:
        """Yield the branch's merged pull requests, newest first."""
        return (pull for pull in self._list_pulls(source) if pull.merge_commit)

    def create_pull(self, source: PullSource, base: str, title: str, body: str) -> Pull:
        """Store a pull request under the next number."""
        self._stored_pulls.append(_StoredPull(source.ref, base, title, body))
        return self.edit_pull(len(self._stored_pulls), title, body)

    def read_pull(self, number: int) -> Pull:
        """Return a stored pull request. Git tells where its head is, and whether it is merged."""
        if not 0 < number <= len(self._stored_pulls):
            raise TwinpageError(
                f"there is no forge here, and no local pull request {number}",
                "switch to the branch and run `twinpage land`, or add the forge as a remote",
            )
        stored = self._stored_pulls[number - 1]
        is_merged = stored.result and self._git.is_ancestor(stored.result, f"refs/heads/{stored.base}")
        pull = Pull(
            number=number,
            label=f"the local pull request for {stored.branch}",
            title=stored.title,
            body=stored.body,
            source=PullSource(stored.branch),
            head=stored.head,
            base=stored.base,
            closed=stored.closed,
        )
        if is_merged:
            return replace(pull, merge_commit=stored.result, closed=True)
        return replace(pull, head=self._git.resolve(f"refs/heads/{stored.branch}") or "")

    def edit_pull(self, number: int, title: str, body: str) -> Pull:
        """Store a new title and description."""
        self._save(number, replace(self._stored_pulls[number - 1], title=title, body=body))
        return self.read_pull(number)

    def close_pull(self, number: int) -> None:
        """Store the pull request as closed."""
        self._save(number, replace(self._stored_pulls[number - 1], closed=True))

    def checks(self, commit: str) -> list[Check]:
        """Return no checks, since nothing runs any here."""
        return []

    def merge(self, pull: Pull, approved: ApprovedMerge) -> None:
        """Write the merge, and move the base to it unless the base has moved meanwhile."""
        stored = self._stored_pulls[pull.number - 1]
        result = self._write_result(stored, approved)
        self._save(pull.number, replace(stored, head=approved.head, result=result))
        advance_branch(self._git, stored.base, approved.base_commit, result)

    def publish(
        self, tag: str, notes: str, *, draft: bool = False, prerelease: bool = False, latest: bool = True
    ) -> str:
        """Say where the notes are. The annotated tag is the whole release."""
        return f"the notes are in the tag: git show {tag}"

    def file_url(self, tag: str, path: str) -> str:
        """Return the path as a relative link, since there is no web page."""
        return quote(path)

    def _list_pulls(self, source: PullSource) -> Iterator[Pull]:
        """Yield the pull requests from `source`, newest first."""
        for number, stored in reversed(list(enumerate(self._stored_pulls, 1))):
            if PullSource(stored.branch) == source:
                yield self.read_pull(number)

    def _save(self, number: int, stored: _StoredPull) -> None:
        self._stored_pulls[number - 1] = stored
        state.save(self._file, {"pulls": [asdict(pull) for pull in self._stored_pulls]})

    def _write_result(self, stored: _StoredPull, approved: ApprovedMerge) -> str:
        """Write the commit that the base will move to, and return it."""
        if approved.method == "rebase":
            if result := rebase_commits(self._git, approved.head, approved.base_commit):
                return result
            raise Refused(
                "the commits cannot be replayed one by one on the base",
                'rebase the branch yourself, or set merge = "merge"',
            )
        tree, _ = self._git.merge_trees(approved.base_commit, approved.head)  # The gate found no conflict.
        if approved.method == "merge":
            parents = [approved.base_commit, approved.head]
            message = f"Merge branch '{stored.branch}'\n\n{stored.title}\n\n{stored.body}\n"
        else:
            parents = [approved.base_commit]
            message = f"{stored.title}\n\n{approved.add_co_authors(stored.body)}\n"
        return commit_tree(self._git, tree, parents, message)
