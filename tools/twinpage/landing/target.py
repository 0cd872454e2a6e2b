"""Find the pull request to land, and choose the work tree in which to work on it.

The user's own pull request is worked on where it is checked out. Any other, and any that is named by its
number, is fetched into a temporary work tree, where nothing in it is run.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from twinpage.forge.model import Overview, Pull
from twinpage.git.ancestry import AuthoredCommit, read_authors
from twinpage.git.guarded import GuardedGit
from twinpage.landing.authorship import is_users_pull
from twinpage.landing.destination import BaseBranch, Destination, get_head_ref
from twinpage.landing.pull_search import find_merged_pull_with_head, find_open_pull_with_commits
from twinpage.landing.route import Route
from twinpage.messages.errors import Refused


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
    return _fetch_for_temporary_work_tree(route, pull, base, is_own=is_users_pull(route, pull, []))


def find_target_by_checkout(route: Route) -> Target:
    """Return the pull request for what the user has checked out. Its `pull` is None if there is none yet."""
    destination, git = route.destination, route.destination.git
    head = git.head()
    is_on_branch = bool(destination.source.ref)

    # Usually the branch has an open pull request, or had one that is merged now.
    if is_on_branch and (pull := destination.forge.find_open_pull(destination.source)):
        base = _fetch_base_of(route, pull)
        return _choose_work_tree(route, pull, base, head, read_authors(git, base.commit, head))
    base = route.fetch_base(route.choose_base_name())
    commits = read_authors(git, base.commit, head)
    if is_on_branch and (merged := destination.find_merged_pull(head, base)):
        return Target(destination, route.overview, base, merged)

    # Otherwise the commits may have been fetched from a pull request, as by `gh pr checkout`.
    if pull := find_open_pull_with_commits(route, base, commits):
        return _choose_work_tree(route, pull, _fetch_base_of(route, pull), head, commits)
    return Target(destination, route.overview, base, find_merged_pull_with_head(destination, base))


def _choose_work_tree(
    route: Route, pull: Pull, base: BaseBranch, head: str, commits: Sequence[AuthoredCommit]
) -> Target:
    """Return the target for an open pull request whose `commits`, up to `head`, the user has checked out."""
    destination = route.destination
    is_own = is_users_pull(route, pull, commits)
    is_from_this_branch = pull.source == destination.source
    if is_own and is_from_this_branch:
        return Target(destination, route.overview, base, pull)

    target = _fetch_for_temporary_work_tree(route, destination.forge.read_pull(pull.number), base, is_own)
    unpushed = {commit.id for commit in read_authors(destination.git, str(target.checkout_commit), head)}
    user_added_commits = any(commit.is_users and commit.id in unpushed for commit in commits)
    if not user_added_commits:
        return target
    # On top of another branch of this repository, they may be new work and not fixes to the pull request.
    if pull.source.fork is None and not is_from_this_branch:
        raise Refused(
            f"this branch adds commits to {pull.label}",
            f"land that first with `twinpage land --pr {pull.number}`; or push this branch to open another",
        )
    return replace(target, checkout_commit=head)  # The user's own fixes go to the pull request.


def _fetch_base_of(route: Route, pull: Pull) -> BaseBranch:
    """Fetch the pull request's base. Only with plain git can `--base` name another."""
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
