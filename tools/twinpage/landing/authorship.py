"""Tell whether a pull request is the user's own, also with a token that may not ask whose it is."""

from collections.abc import Sequence

from twinpage.forge.model import Overview, Pull
from twinpage.git.ancestry import AuthoredCommit
from twinpage.git.repository import Git
from twinpage.landing.route import Route
from twinpage.store import state

_ACCOUNTS_FILE = "accounts"


def remember_author(git: Git, overview: Overview, opened: Pull) -> None:
    """Store the author of a pull request that this run opened, as the user's account on that forge.

    A token may not be allowed to ask whose it is, but a pull request that it opened tells.
    """
    file = git.directory / _ACCOUNTS_FILE
    account = _format_account(overview, opened)
    if opened.author and account not in state.read_log(file):
        state.append(file, account)


def is_users_pull(route: Route, pull: Pull, commits: Sequence[AuthoredCommit]) -> bool:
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


def _format_account(overview: Overview, pull: Pull) -> str:
    return f"{pull.author}@{overview.place}"
