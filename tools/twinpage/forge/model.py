"""The protocol that every forge implements, and the values that pass through it."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from twinpage.messages.errors import Refused, TwinpageError

CheckState = Literal["passed", "pending", "failed", "awaiting approval"]
Standing = Literal["clear", "behind", "blocked", "unknown"]
"""The forge's own verdict on whether its rules let a pull request be merged."""


class Hidden(TwinpageError):
    """What was asked for does not exist, or the token may not see it. Forges do not always say which."""


class NotYet(Refused):
    """The forge is still working out whether it can merge; asking again shortly may succeed."""


class PageSize(NamedTuple):
    """How to ask a forge for the longest pages of a list that it allows."""

    parameter: str
    items: int


@dataclass(frozen=True, slots=True)
class PullSource:
    """The head ref of a pull request, and the repository that holds it."""

    ref: str
    fork: str | None = None
    """None for this repository. Otherwise the fork's `owner/name`, which is empty once it is deleted."""


@dataclass(frozen=True, slots=True)
class Pull:
    """A pull request, as the forge reported it at one moment."""

    number: int
    label: str
    """What to call it in a message: its address, where it has one."""
    title: str
    body: str
    source: PullSource
    head: str
    """The commit that the forge would merge."""
    base: str
    """The name of the branch that it would merge into."""
    draft: bool = False
    merge_commit: str | None = None
    """Set once it is merged."""
    closed: bool = False
    author: str = ""
    maintainers_may_push: bool = False
    """Whether its author lets them push to the fork. Only `read_pull` is sure to know."""


@dataclass(frozen=True, slots=True)
class Comment:
    """A comment on a pull request."""

    id: int
    body: str
    author: str
    is_by_app: bool = False


@dataclass(frozen=True, slots=True)
class Review:
    """One person's latest approval, or request for changes."""

    author: str
    approves: bool
    """False when they request changes."""
    counts: bool = True
    """Whether it counts towards the approvals that a branch requires."""
    is_stale: bool = False
    """Whether the head has changed since."""


@dataclass(frozen=True, slots=True)
class Rules:
    """What the forge demands of a change to one branch, as far as the token may see."""

    methods: tuple[str, ...] = ("merge", "squash", "rebase")
    checks: tuple[str, ...] = ()
    """The names of the required checks, or patterns for them."""
    approvals: int = 0
    ignores_stale_approvals: bool = False
    up_to_date: bool = False
    """Whether a branch must hold the base's last commit."""
    may_merge: bool = True
    may_push: bool = True
    """False when every change must come through a pull request."""
    matches: Callable[[str, str], bool] = operator.eq
    """Whether an item of `checks` stands for the check of this name."""


@dataclass(frozen=True, slots=True)
class Overview:
    """What signing in tells about a repository."""

    place: str
    """What to call it in a message: its address, where it has one."""
    full_name: str = ""
    may_write: bool = True
    parent: str | None = None
    """The `owner/name` that this is a fork of."""


@dataclass(frozen=True, slots=True)
class Check:
    """A CI job or a commit status."""

    name: str
    state: CheckState


@dataclass(frozen=True, slots=True)
class ApprovedMerge:
    """What the maintainer approved."""

    method: str
    head: str
    base_commit: str
    squash_body: str = ""
    """The commits' messages, for a forge that would write none."""
    co_authors: tuple[str, ...] = ()

    def add_co_authors(self, body: str) -> str:
        """Return the body of a squashed commit, with a trailer for each co-author."""
        trailers = "\n".join(f"Co-authored-by: {person}" for person in self.co_authors)
        return f"{body}\n\n{trailers}".strip()


class Forge(Protocol):
    """What `land`, `release` and `sync` need of a forge. A method with a body is optional."""

    newest_release_is_latest: bool = False
    """Whether the forge always calls its newest release the latest. If so, a hotfix is left as a draft."""

    def sign_in(self) -> str:
        """Prove that the credentials can write to the repository, and say where that is."""

    def overview(self) -> Overview:
        """Sign in, also with credentials that can only read."""
        return Overview(self.sign_in())

    def beside(self, full_name: str) -> "Forge":
        """Return the forge for another repository on the same server."""
        return self

    def user(self) -> str | None:
        """Return the account that the token belongs to, if the token may ask."""
        return None

    def recent_pulls(self, state: Literal["open", "closed"]) -> Iterator[Pull]:
        """Yield everyone's pull requests, starting with the one that changed last."""
        return iter(())

    def find_open_pull(self, source: PullSource) -> Pull | None:
        """Return the open pull request from `source`, if there is one. This opens none."""

    def merged_pulls(self, source: PullSource) -> Iterator[Pull]:
        """Yield the recently merged pull requests from `source`."""

    def create_pull(self, source: PullSource, base: str, title: str, body: str) -> Pull:
        """Open a pull request from `source` into the branch `base`, and return it."""

    def read_pull(self, number: int) -> Pull:
        """Return the pull request of this number, whatever its state."""

    def edit_pull(self, number: int, title: str, body: str) -> Pull:
        """Replace a pull request's title and description, and return it."""

    def close_pull(self, number: int) -> None:
        """Close a pull request without merging it. Its branch stays."""

    def checks(self, commit: str) -> list[Check]:
        """Return the newest result of each check that the commit itself set off."""

    def rules(self, branch: str) -> Rules:
        """Return what the forge demands of a change to this branch."""
        return Rules()

    def reviews(self, pull: Pull) -> list[Review]:
        """Return each reviewer's latest verdict on the pull request."""
        return []

    def standing(self, pull: Pull) -> Standing:
        """Ask whether the forge's rules are met, also those that `rules` cannot see. May raise `NotYet`."""
        return "unknown"

    def require_mergeable(self, pull: Pull) -> None:
        """Raise `Refused` for a pull request of a kind that `merge` cannot handle."""
        return

    def merge(self, pull: Pull, approved: ApprovedMerge) -> None:
        """Merge only if the head is still `approved.head`; otherwise raise `Refused` or `NotYet`."""

    def publish(
        self, tag: str, notes: str, *, draft: bool = False, prerelease: bool = False, latest: bool = True
    ) -> str:
        """Create the release of a pushed tag unless it exists, and say where it is.

        With `latest=False`, as for a hotfix of an older version, the forge keeps the latest release it has.
        """

    def file_url(self, tag: str, path: str) -> str:
        """Return the address of a file as it is at a tag."""
