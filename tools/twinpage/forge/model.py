"""The protocol that every forge implements, and the values that pass through it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Protocol

from twinpage.errors import TwinpageError

CheckState = Literal["passed", "pending", "failed"]


class Refused(TwinpageError):
    """The forge or the remote said no. This blocks the gate (exit 1): the environment is sound."""


class NotYet(Refused):
    """The forge is still working out whether it can merge; asking again shortly may succeed."""


@dataclass(frozen=True, slots=True)
class Pull:
    number: int
    label: str
    """What to call it in a message: its address, where it has one."""
    title: str
    body: str
    head: str
    """The commit that the forge would merge."""
    base: str
    """The name of the branch that it would merge into."""
    draft: bool = False
    merge_commit: str | None = None
    """Set once it is merged."""


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    state: CheckState


@dataclass(frozen=True, slots=True)
class Merge:
    """What the maintainer approved."""

    method: str
    head: str
    base_commit: str


class Forge(Protocol):
    def sign_in(self) -> str:
        """Prove that the credentials can write to the repository, and say where that is."""

    def open_pull(self, branch: str) -> Pull | None:
        """The open pull request from this repository's `branch`; never a fork's branch of the same name."""

    def merged_pulls(self, branch: str) -> Iterator[Pull]:
        """Recently merged pull requests from `branch`."""

    def create_pull(self, branch: str, base: str, title: str, body: str) -> Pull: ...

    def read_pull(self, number: int) -> Pull: ...

    def edit_pull(self, number: int, title: str, body: str) -> Pull: ...

    def checks(self, commit: str) -> list[Check]: ...

    def vet(self, pull: Pull) -> None:
        """Raise `Refused` for a pull request of a kind that `merge` cannot handle."""

    def merge(self, pull: Pull, approved: Merge) -> None:
        """Merge only if the head is still `approved.head`; otherwise raise `Refused` or `NotYet`."""

    def publish(self, tag: str, notes: str) -> str:
        """Create the release of a pushed tag unless it exists, and say where it is."""

    def file_url(self, tag: str, path: str) -> str: ...
