"""Where a branch left its base, and who wrote its commits."""

from typing import NamedTuple

from twinpage.git.repository import Git


class AuthoredCommit(NamedTuple):
    id: str
    author: str
    """`Name <address>`."""
    is_users: bool
    """Whether the address is the one that git would use here. Anyone can claim it, so it is only a hint."""


def read_authors(git: Git, base: str, head: str) -> list[AuthoredCommit]:
    """The commits that `base` lacks, oldest first."""
    user = git.attempt("var", "GIT_AUTHOR_IDENT")[1].lower()
    fields = git.fields(
        "log", "-z", "--reverse", "--topo-order", "--format=%H <%ae>%an", f"{base}..{head}", "--"
    )
    commits = []
    for field in fields:
        commit, _, person = field.partition(" ")
        address, _, name = person.partition(">")
        commits.append(AuthoredCommit(commit, f"{name} {address}>", f"{address.lower()}>" in user))
    return commits


def merge_base(git: Git, one: str, other: str) -> str:
    """Empty for two commits that have nothing in common."""
    return git.attempt("merge-base", one, other)[1]
