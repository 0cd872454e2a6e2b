"""Finding the pull request to land: by its number, by its branch, or by commits that were fetched from it."""

from dataclasses import dataclass, replace
from itertools import islice

from twinpage.forge.model import Overview, Pull
from twinpage.git.ancestry import AuthoredCommit, merge_base, read_authors
from twinpage.git.guarded import GuardedGit
from twinpage.landing.destination import BaseBranch, Destination, pull_ref
from twinpage.landing.route import Route
from twinpage.messages.errors import Refused
from twinpage.store import state

_RECENT = 50
"""How many of the pull requests that changed last are searched, where searching all would cost too much."""
_ACCOUNTS = "accounts"


@dataclass(frozen=True)
class Target:
    to: Destination
    overview: Overview
    base: BaseBranch
    pull: Pull | None
    """None until one is opened."""
    is_own: bool = True
    """Whether the user is its author."""
    start: str | None = None
    """The commit to check out in a temporary work tree. None to work in the user's."""

    @property
    def name(self) -> str:
        """A fork's `main` must not be taken for the base."""
        fork, ref = self.to.source.fork, self.to.source.ref
        return ref if fork is None or self.start is None else f"{fork.partition('/')[0] or 'fork'}:{ref}"


def by_number(route: Route, number: int) -> Target:
    pull = route.destination.forge.read_pull(number)
    if pull.closed and not pull.merge_commit:
        raise Refused(f"{pull.label} was closed without a merge", "reopen it there first")
    base = _base_of(route, pull)
    if pull.merge_commit:
        return Target(route.destination, route.overview, base, pull)
    return _visiting(route, pull, base, _is_own(route, pull, []))


def by_checkout(route: Route) -> Target:
    to, git = route.destination, route.destination.git
    head, pull = git.head(), to.forge.open_pull(to.source) if to.source.ref else None
    base = _base_of(route, pull) if pull else to.base(route.base_name())
    commits = read_authors(git, base.commit, head)
    if pull is None:
        merged = to.find_merged_pull(head, base) if to.source.ref else None
        pull = None if merged else _fetched_from(route, base, commits)
        if pull is None:
            return Target(to, route.overview, base, merged or _merged_from(to, base))
        base = _base_of(route, pull)
    is_own = _is_own(route, pull, commits)
    if is_own and pull.source == to.source:
        return Target(to, route.overview, base, pull)
    target = _visiting(route, to.forge.read_pull(pull.number), base, is_own)
    added = {commit.id for commit in read_authors(git, str(target.start), head)}
    if not any(commit.is_users and commit.id in added for commit in commits):
        return target
    if pull.source.fork is None and pull.source != to.source:
        raise Refused(
            f"this branch adds commits to {pull.label}",
            f"land that first with `twinpage land --pr {pull.number}`; or push this branch to open another",
        )
    return replace(target, start=head)  # The user's own mends go to the pull request.


def remember_author(target: Target, opened: Pull) -> None:
    """A token may not be allowed to ask whose it is, but a pull request that it opened tells."""
    file, entry = target.to.git.directory / _ACCOUNTS, _account(target.overview, opened)
    if opened.author and entry not in state.read_log(file):
        state.append(file, entry)


def _account(overview: Overview, pull: Pull) -> str:
    return f"{pull.author}@{overview.place}"


def _is_own(route: Route, pull: Pull, commits: list[AuthoredCommit]) -> bool:
    to = route.destination
    if to.remote is None:
        return True
    if user := to.forge.user():
        return user.lower() == pull.author.lower()
    if known := [e for e in state.read_log(to.git.directory / _ACCOUNTS) if e.endswith(route.overview.place)]:
        return _account(route.overview, pull) in known
    return pull.source == to.source and bool(commits) and commits[0].is_users


def _base_of(route: Route, pull: Pull) -> BaseBranch:
    if route.destination.remote is None:
        return route.destination.base(route.asked or pull.base)
    if route.asked not in (None, pull.base):
        raise Refused(
            f"{pull.label} merges into {pull.base}, not {route.asked}",
            "change its base there, or drop --base",
        )
    return route.destination.base(pull.base)


def _visiting(route: Route, pull: Pull, base: BaseBranch, is_own: bool) -> Target:
    """A pull request that is worked on away from the user's work tree."""
    git, remote = (
        GuardedGit(route.destination.git.root, route.destination.git.directory),
        route.destination.remote,
    )
    to = Destination(git, route.destination.forge, remote and replace(remote, git=git), pull.source)
    pull, head = to.download(pull)
    if to.remote:
        fork = pull.source.fork
        has_leave = fork is None or (fork and (is_own or pull.maintainers_may_push))
        if not (has_leave and to.head_tip()):
            to = replace(to, read_only_ref=pull_ref(pull))
    return Target(to, route.overview, base, pull, is_own, head)


def _fetched_from(route: Route, base: BaseBranch, commits: list[AuthoredCommit]) -> Pull | None:
    """The open pull request whose commits are checked out under another name."""
    to, git = route.destination, route.destination.git
    if not (commits and to.remote):
        return None
    is_all_users = all(commit.is_users for commit in commits)
    pulls = list(islice(to.forge.recent_pulls("open"), _RECENT if is_all_users else None))
    for pull in pulls:
        if pull.head == commits[-1].id and (pull.base == base.name or not _is_own(route, pull, commits)):
            return pull
    if to.source.ref and to.head_tip():
        return None  # It was pushed as a branch of its own.
    unseen = [pull_ref(pull) for pull in pulls[:_RECENT] if not git.blob(pull.head)]
    if unseen and not is_all_users and (refs := to.remote.tips(*unseen)):
        to.remote.download_all(list(refs))  # Its author may have pushed since it was fetched.
    order, closeness = {commit.id: place for place, commit in enumerate(commits)}, {}
    for pull in pulls:
        if git.blob(pull.head) and not _is_own(route, pull, commits):
            shared = merge_base(git, pull.head, commits[-1].id)
            if shared in order and not git.is_ancestor(shared, to.base(pull.base).commit):
                closeness[pull] = order[shared], shared == pull.head
    return max(closeness, key=closeness.__getitem__, default=None)


def _merged_from(to: Destination, base: BaseBranch) -> Pull | None:
    """The same for a pull request that has been merged, so that a second run opens no duplicate."""
    git, head = to.git, to.git.head()
    if head == base.commit or to.source.ref == base.name:
        return None
    for pull in islice(to.forge.recent_pulls("closed"), _RECENT):
        is_part = pull.merge_commit and git.blob(pull.head) and git.is_ancestor(head, pull.head)
        if is_part and not git.is_ancestor(head, f"{pull.merge_commit}^") and to.is_in(pull, base):
            return pull
    return None
