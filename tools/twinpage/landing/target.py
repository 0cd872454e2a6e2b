"""Finding the pull request to land: by its number, by its branch, or by commits that were fetched from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from twinpage.forge.model import Overview, Pull
from twinpage.git.ancestry import AuthoredCommit, merge_base, read_authors
from twinpage.git.guarded import GuardedGit
from twinpage.git.remote import Remote
from twinpage.landing.destination import BaseBranch, Destination, get_head_ref
from twinpage.landing.route import Route
from twinpage.messages.errors import Refused
from twinpage.store import state

_RECENT_PULLS = 50
"""How many of the pull requests that changed last are searched, where searching all would cost too much."""
_ACCOUNTS_FILE = "accounts"


@dataclass(frozen=True)
class Target:
    """The pull request to land, and where to work on it."""

    destination: Destination
    overview: Overview
    base: BaseBranch
    pull: Pull | None
    """None until one is opened."""
    is_own: bool = True
    """Whether the user is its author."""
    checkout_commit: str | None = None
    """The commit to check out in a temporary work tree. None to work in the user's."""

    @property
    def branch_name(self) -> str:
        """The head's name. A fork's has its owner in front, so that its `main` is not taken for the base."""
        source = self.destination.source
        if source.fork is None or self.checkout_commit is None:
            return source.ref
        owner = source.fork.partition("/")[0] or "fork"
        return f"{owner}:{source.ref}"


def find_target_by_number(route: Route, number: int) -> Target:
    """Return the pull request of this number. Unless it is merged, its head is fetched."""
    pull = route.destination.forge.read_pull(number)
    if pull.closed and not pull.merge_commit:
        raise Refused(f"{pull.label} was closed without a merge", "reopen it there first")
    base = _fetch_base_of(route, pull)
    if pull.merge_commit:
        return Target(route.destination, route.overview, base, pull)
    return _fetch_for_temporary_work_tree(route, pull, base, is_own=_is_own(route, pull, []))


def find_target_by_checkout(route: Route) -> Target:
    """Return the pull request that the commits in the user's work tree belong to, or will.

    That is the branch's open one, else the merged one that brought in its head, else the one that its
    commits were fetched from.
    """
    destination, git = route.destination, route.destination.git
    head = git.head()
    is_on_branch = bool(destination.source.ref)
    pull = destination.forge.open_pull(destination.source) if is_on_branch else None
    base = _fetch_base_of(route, pull) if pull else route.fetch_base(route.choose_base_name())
    commits = read_authors(git, base.commit, head)
    if pull is None:
        if is_on_branch and (merged := destination.find_merged_pull(head, base)):
            return Target(destination, route.overview, base, merged)
        pull = _find_open_pull_with_commits(route, base, commits)
        if pull is None:
            return Target(destination, route.overview, base, _find_merged_pull_with_head(destination, base))
        base = _fetch_base_of(route, pull)

    is_own = _is_own(route, pull, commits)
    if is_own and pull.source == destination.source:
        return Target(destination, route.overview, base, pull)
    target = _fetch_for_temporary_work_tree(route, destination.forge.read_pull(pull.number), base, is_own)
    added_ids = {commit.id for commit in read_authors(git, str(target.checkout_commit), head)}
    has_users_additions = any(commit.is_users and commit.id in added_ids for commit in commits)
    if not has_users_additions:
        return target
    if pull.source.fork is None and pull.source != destination.source:
        raise Refused(
            f"this branch adds commits to {pull.label}",
            f"land that first with `twinpage land --pr {pull.number}`; or push this branch to open another",
        )
    return replace(target, checkout_commit=head)  # The user's own fixes go to the pull request.


def remember_author(target: Target, opened: Pull) -> None:
    """Store the author of a pull request that this run opened, as the user's account on that forge.

    A token may not be allowed to ask whose it is, but a pull request that it opened tells.
    """
    file = target.destination.git.directory / _ACCOUNTS_FILE
    account = _format_account(target.overview, opened)
    if opened.author and account not in state.read_log(file):
        state.append(file, account)


def _format_account(overview: Overview, pull: Pull) -> str:
    return f"{pull.author}@{overview.place}"


def _is_own(route: Route, pull: Pull, commits: Sequence[AuthoredCommit]) -> bool:
    """Return whether the user is the pull request's author.

    The forge knows best. Failing that, go by the accounts that opened pull requests from this clone, and
    before there is one, by the address on the branch's first commit.
    """
    destination = route.destination
    if destination.remote is None:
        return True
    if user := destination.forge.user():
        return user.lower() == pull.author.lower()
    stored = state.read_log(destination.git.directory / _ACCOUNTS_FILE)
    accounts = [account for account in stored if account.endswith(route.overview.place)]
    if accounts:
        return _format_account(route.overview, pull) in accounts
    return pull.source == destination.source and bool(commits) and commits[0].is_users


def _fetch_base_of(route: Route, pull: Pull) -> BaseBranch:
    if route.destination.remote is None:
        return route.fetch_base(route.requested_base or pull.base)
    if route.requested_base not in (None, pull.base):
        raise Refused(
            f"{pull.label} merges into {pull.base}, not {route.requested_base}",
            "change its base there, or drop --base",
        )
    return route.fetch_base(pull.base)


def _fetch_for_temporary_work_tree(route: Route, pull: Pull, base: BaseBranch, is_own: bool) -> Target:
    """Fetch the head of a pull request that is to be worked on away from the user's work tree."""
    users_git, remote = route.destination.git, route.destination.remote
    git = GuardedGit(users_git.root, users_git.directory)
    if remote:
        remote = replace(remote, git=git)
    destination = Destination(git, route.destination.forge, remote, pull.source)
    pull, head = destination.download(pull)
    if remote and not (_may_push_to_head(pull, is_own) and destination.read_head_tip()):
        destination = replace(destination, read_only_ref=get_head_ref(pull))
    return Target(destination, route.overview, base, pull, is_own=is_own, checkout_commit=head)


def _may_push_to_head(pull: Pull, is_own: bool) -> bool:
    if pull.source.fork is None:
        return True
    is_fork_deleted = pull.source.fork == ""
    return not is_fork_deleted and (is_own or pull.maintainers_may_push)


def _find_open_pull_with_commits(
    route: Route, base: BaseBranch, commits: Sequence[AuthoredCommit]
) -> Pull | None:
    """Return the open pull request whose commits are checked out under another name."""
    destination = route.destination
    if not (commits and destination.remote):
        return None
    head = commits[-1].id
    # A branch of the user's own commits is seldom another's pull request, so the search is kept short.
    is_all_users = all(commit.is_users for commit in commits)
    pulls = list(islice(destination.forge.recent_pulls("open"), _RECENT_PULLS if is_all_users else None))
    for pull in pulls:
        if pull.head == head and (pull.base == base.name or not _is_own(route, pull, commits)):
            return pull
    if destination.source.ref and destination.read_head_tip():
        return None  # It was pushed as a branch of its own.
    if not is_all_users:  # The author may have pushed since these commits were fetched.
        _download_unknown_heads(destination.remote, pulls[:_RECENT_PULLS])
    return _find_closest_pull(route, pulls, commits)


def _download_unknown_heads(remote: Remote, pulls: Sequence[Pull]) -> None:
    unknown_refs = [get_head_ref(pull) for pull in pulls if not remote.git.blob(pull.head)]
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
        if not git.blob(pull.head) or _is_own(route, pull, commits):
            continue
        last_shared = merge_base(git, pull.head, commits[-1].id)
        if last_shared in position_of and not git.is_ancestor(
            last_shared, route.fetch_base(pull.base).commit
        ):
            closeness[pull] = position_of[last_shared], last_shared == pull.head
    return max(closeness, key=lambda pull: closeness[pull], default=None)


def _find_merged_pull_with_head(destination: Destination, base: BaseBranch) -> Pull | None:
    """Return the merged pull request that HEAD was fetched from, so that a rerun opens no duplicate."""
    git = destination.git
    head = git.head()
    if head == base.commit or destination.source.ref == base.name:
        return None
    for pull in islice(destination.forge.recent_pulls("closed"), _RECENT_PULLS):
        if not (pull.merge_commit and git.blob(pull.head) and git.is_ancestor(head, pull.head)):
            continue
        was_on_base_before = git.is_ancestor(head, f"{pull.merge_commit}^")
        if not was_on_base_before and destination.is_merged_into(pull, base):
            return pull
    return None
