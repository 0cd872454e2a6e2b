"""Where a branch left its base, and who wrote its commits."""

from typing import NamedTuple

from twinpage.git.repository import Git


class AuthoredCommit(NamedTuple):
    """A commit and its author."""

    id: str
    author: str
    """`Name <address>`."""
    is_users: bool
    """Whether the address is the one that git would use here. Anyone can claim it, so it is only a hint."""


def read_authors(git: Git, base: str, head: str) -> list[AuthoredCommit]:
    """List the commits that `base` lacks with their authors, oldest first."""
    user = git.attempt("var", "GIT_AUTHOR_IDENT").output.lower()
    fields = git.read_fields(
        "log", "-z", "--reverse", "--topo-order", "--format=%H <%ae>%an", f"{base}..{head}", "--"
    )
    commits = []
    for field in fields:
        commit, _, person = field.partition(" ")
        address, _, name = person.partition(">")
        address += ">"
        commits.append(AuthoredCommit(commit, author=f"{name} {address}", is_users=address.lower() in user))
    return commits


def merge_base(git: Git, first: str, second: str) -> str:
    """Return the nearest common ancestor of two commits, or "" if they have none."""
    return git.attempt("merge-base", first, second).output
