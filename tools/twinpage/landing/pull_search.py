"""Find a pull request by its commits, when the name of the local branch does not lead to it.

A maintainer may fetch someone's pull request under any name, or onto a detached HEAD. Without this search,
`land` would open a second pull request for the same commits.
"""

from collections.abc import Sequence
from itertools import islice

from twinpage.forge.model import Pull
from twinpage.git.ancestry import AuthoredCommit, merge_base
from twinpage.git.remote import Remote
from twinpage.git.repository import Git
from twinpage.landing.authorship import is_users_pull
from twinpage.landing.destination import BaseBranch, Destination, get_head_ref
from twinpage.landing.route import Route

_RECENT_PULLS = 50
"""How many of the pull requests that changed last are searched, where searching all would cost too much."""


def find_open_pull_with_commits(
    route: Route, base: BaseBranch, commits: Sequence[AuthoredCommit]
) -> Pull | None:
    """Return the open pull request whose commits are checked out under another name."""
    destination = route.destination
    if not (commits and destination.remote):
        return None
    head = commits[-1].id
    # A branch of the user's own commits is seldom another's pull request, so the search is kept short.
    user_wrote_all = all(commit.is_users for commit in commits)
    pulls = list(islice(destination.forge.recent_pulls("open"), _RECENT_PULLS if user_wrote_all else None))
    for pull in pulls:
        # The user's own pull request into another base is a separate one, even with the same commits.
        if pull.head == head and (pull.base == base.name or not is_users_pull(route, pull, commits)):
            return pull
    if destination.source.ref and destination.read_head_tip():
        return None  # It was pushed as a branch of its own.
    if not user_wrote_all:  # The author may have pushed since these commits were fetched.
        _download_unknown_heads(destination.remote, pulls[:_RECENT_PULLS])
    return _find_closest_pull(route, pulls, commits)


def find_merged_pull_with_head(destination: Destination, base: BaseBranch) -> Pull | None:
    """Return the merged pull request that HEAD was fetched from, so that a rerun opens no duplicate."""
    git = destination.git
    head = git.head()
    if head == base.commit or destination.source.ref == base.name:
        return None
    for pull in islice(destination.forge.recent_pulls("closed"), _RECENT_PULLS):
        if not (pull.merge_commit and _is_downloaded(git, pull.head) and git.is_ancestor(head, pull.head)):
            continue
        was_on_base_before = git.is_ancestor(head, f"{pull.merge_commit}^")
        if not was_on_base_before and destination.is_merged_into(pull, base):
            return pull
    return None


def _download_unknown_heads(remote: Remote, pulls: Sequence[Pull]) -> None:
    unknown_refs = [get_head_ref(pull) for pull in pulls if not _is_downloaded(remote.git, pull.head)]
    if unknown_refs and (existing_refs := remote.tips(*unknown_refs)):
        remote.download_all(list(existing_refs))


def _find_closest_pull(route: Route, pulls: Sequence[Pull], commits: Sequence[AuthoredCommit]) -> Pull | None:
    """Return the pull request by someone else that shares the most of these commits.

    Of two that share as many, prefer the one that has no further commits.
    """
    git = route.destination.git
    position_of = {commit.id: position for position, commit in enumerate(commits)}
    closeness: dict[Pull, tuple[int, bool]] = {}
    for pull in pulls:
        if not _is_downloaded(git, pull.head) or is_users_pull(route, pull, commits):
            continue
        last_shared = merge_base(git, pull.head, commits[-1].id)
        if last_shared not in position_of:
            continue
        is_on_its_base = git.is_ancestor(last_shared, route.fetch_base(pull.base).commit)
        if not is_on_its_base:
            closeness[pull] = position_of[last_shared], last_shared == pull.head
    return max(closeness, key=lambda pull: closeness[pull], default=None)


def _is_downloaded(git: Git, commit: str) -> bool:
    return bool(git.blob(commit))  # This reads any object, and starts no new process as `resolve` would.
