"""GitHub, GitHub Enterprise Server and GitHub Enterprise Cloud."""

import os
import subprocess
from collections.abc import Iterator
from types import MappingProxyType
from typing import Any
from urllib.parse import quote

from twinpage.forge.credentials import Token, read_token
from twinpage.forge.hosted import Hosted, Routes, head_moved_error
from twinpage.forge.hosts._github_checks import read_actions_checks
from twinpage.forge.hosts._github_rules import (
    RulesetRule,
    combine_rules,
    parse_classic_protection,
    parse_rulesets,
)
from twinpage.forge.model import (
    ApprovedMerge,
    Check,
    Hidden,
    NotYet,
    PageSize,
    Pull,
    PullSource,
    Review,
    Rules,
    Standing,
)
from twinpage.forge.replies import parse_reviewer
from twinpage.messages.errors import Refused, TwinpageError

PULLS_SETTING = "Allow GitHub Actions to create and approve pull requests"

_CLOUD_TOKENS = ("GH_TOKEN", "GITHUB_TOKEN")
_GH_TIMEOUT = 30  # seconds
_STANDINGS: dict[str, Standing] = {
    "clean": "clear",
    "has_hooks": "clear",
    "unstable": "clear",  # Only checks that are not required have failed.
    "behind": "behind",
    "blocked": "blocked",
}


class GitHub(Hosted):
    """github.com, or an Enterprise server or cloud."""

    hosts = ("github", "github.*", "*.ghe.com")
    token_variables = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", *_CLOUD_TOKENS)
    token_help = "set GH_TOKEN or GITHUB_TOKEN, or run `gh auth login`"
    routes = Routes(file="blob", folder="tree", edit="edit", tagged="blob")
    page_size = PageSize("per_page", 100)
    headers = (("Accept", "application/vnd.github+json"), ("X-GitHub-Api-Version", "2022-11-28"))
    may_push_field = "maintainer_can_modify"
    method_fields = MappingProxyType(
        {"merge": "allow_merge_commit", "squash": "allow_squash_merge", "rebase": "allow_rebase_merge"}
    )
    newest_first = MappingProxyType({"sort": "updated", "direction": "desc"})
    not_latest_fields = MappingProxyType({"make_latest": "false"})

    def token_advice(self) -> str:
        """Say how to supply a token, which is another one for an Enterprise server."""
        if self._is_cloud:
            return self.token_help
        return (
            f"GH_TOKEN is for github.com, so set GH_ENTERPRISE_TOKEN if {self.address.host} is your server, "
            "or name the right address with `git config twinpage.url URL`"
        )

    def api_root(self) -> str:
        """Return the API's address: a host of its own in the cloud, and a path on a server."""
        return f"https://api.{self.address.host}" if self._is_cloud else f"{self.address.site}/api/v3"

    def find_token(self) -> Token | None:
        """Return the token from the environment, or else the one that `gh` has stored.

        Anyone can register github.example, so github.com's token goes to another host only if the user has
        named that host in `twinpage.url`.
        """
        if self._is_cloud:
            return read_token(_CLOUD_TOKENS) or _ask_gh(self.address.host)
        names = list(self.token_variables)
        if not self.address.is_named_by_user:
            names = [name for name in names if name not in _CLOUD_TOKENS]
        return read_token(names) or _ask_gh(self.address.host)

    def head_fields(self, source: PullSource) -> dict[str, str]:
        """Name the head, and also its repository if that is a fork with the same owner as the base."""
        owner = self.overview().full_name.partition("/")[0]
        fields = super().head_fields(source)
        if source.fork and source.fork.startswith(f"{owner}/"):
            fields["head_repo"] = source.fork
        return fields

    def create_pull(self, source: PullSource, base: str, title: str, body: str) -> Pull:
        """Open a pull request. If a workflow's token may not, name the setting that allows it."""
        try:
            return super().create_pull(source, base, title, body)
        except Hidden as error:
            if "GitHub Actions is not permitted" not in str(error):
                raise
        raise TwinpageError(
            f"GitHub Actions may not open pull requests in {self.address.slug}",
            f'turn on "{PULLS_SETTING}" at '
            f"{self.address.url}/settings/actions (an organization must allow it first), or give the job "
            "a GitHub App's or personal token, such as the secret TWINPAGE_TOKEN; then run it again",
        )

    def find_open_pull(self, source: PullSource) -> Pull | None:
        """Return the open pull request from `source`, which GitHub can filter for."""
        return next(self._list_pulls_from(source, "open"), None)

    def merged_pulls(self, source: PullSource) -> Iterator[Pull]:
        """Yield the merged ones among the branch's closed pull requests."""
        return (pull for pull in self._list_pulls_from(source, "closed") if pull.merge_commit)

    def checks(self, commit: str) -> list[Check]:
        """Return the commit's jobs and workflow runs, and then its statuses."""
        return [*read_actions_checks(self.api, commit, self.page_size), *super().checks(commit)]

    def rules(self, branch: str) -> Rules:
        """Return what the branch's rulesets and its classic protection demand together."""
        path = f"/branches/{quote(branch, safe='')}"
        classic = self.api.call("GET", path).read(lambda data: data["protected"] and data["protection"])
        rules = self._read_rulesets(branch)
        if classic and classic.get("enabled", True):
            protection = self.api.get_if_allowed(f"{path}/protection")  # It needs an administrator's token.
            if protection:
                rules += protection.read(parse_classic_protection)
            else:  # The branch shows only a part of it, so assume that it takes no direct push.
                rules += [RulesetRule("pull_request", {}), *parse_classic_protection(classic)]
        return combine_rules(rules, self.allowed_methods())

    def reviews(self, pull: Pull) -> list[Review]:
        """Return each reviewer's latest verdict, unless that one was dismissed."""

        def parse(data: Any) -> list[tuple[str, str]]:
            return [(parse_reviewer(review), review["state"]) for review in data]

        latest_state = {}
        for author, state in self.api.pages(f"/pulls/{pull.number}/reviews", parse, self.page_size):
            if state not in ("COMMENTED", "PENDING"):
                latest_state[author] = state
        reviews = []
        for author, state in latest_state.items():
            if state != "DISMISSED":
                reviews.append(Review(author, approves=state == "APPROVED"))
        return reviews

    def standing(self, pull: Pull) -> Standing:
        """Return GitHub's `mergeable_state` as a standing. Raise `NotYet` while it has none."""
        mergeable, state = self.api.call("GET", f"/pulls/{pull.number}").read(
            lambda data: (data["mergeable"], data["mergeable_state"])
        )
        if mergeable is None:
            raise NotYet("GitHub is still working out whether it can merge", "run the same command again")
        return _STANDINGS.get(state, "unknown")

    def require_mergeable(self, pull: Pull) -> None:
        """Refuse a pull request that is in a stack, or whose base has a merge queue."""
        if self.api.call("GET", f"/pulls/{pull.number}").read(lambda data: data.get("stack")):
            raise Refused(
                "the pull request is part of a stack, which twinpage cannot merge pinned to one commit",
                f"merge the stack at {pull.label}, or take the pull request out of it",
            )
        if any(rule.type == "merge_queue" for rule in self._read_rulesets(pull.base)):
            raise _merge_queue_error(pull)

    def merge(self, pull: Pull, approved: ApprovedMerge) -> None:
        """Merge at the approved head, unless a rule that protects the base is not met."""
        # An administrator's token would merge past an unmet rule without a word.
        standing = self.standing(pull)
        if standing == "behind":
            raise Refused(
                f"a rule that protects {pull.base} takes only a branch that is up to date",
                f"merge {pull.base} into the branch, then land it again",
            )
        if standing == "blocked":
            raise Refused(
                f"a rule that protects {pull.base} is not met, such as a required review",
                f"see {pull.label}, then run the same command again",
            )
        fields = {"sha": approved.head, "merge_method": approved.method}
        if approved.method == "squash":
            fields["commit_title"] = f"{pull.title} (#{pull.number})"
        reply = self.api.call("PUT", f"/pulls/{pull.number}/merge", fields, allow=(405, 409, 422))
        if reply.status == 409:
            raise head_moved_error()
        if "merge queue" in reply.message.lower():
            raise _merge_queue_error(pull)
        if reply.status != 200:
            raise Refused(f"GitHub did not merge: {reply.message}", f"see {pull.label}")

    @property
    def _is_cloud(self) -> bool:
        return self.address.host == "github.com" or self.address.host.endswith(".ghe.com")

    def _read_rulesets(self, branch: str) -> list[RulesetRule]:
        reply = self.api.get_if_allowed(f"/rules/branches/{quote(branch, safe='')}", per_page=100)
        return reply.read(parse_rulesets) if reply else []

    def _list_pulls_from(self, source: PullSource, state: str) -> Iterator[Pull]:
        # After a transfer the remote still has the old owner, which the filter does not follow.
        owner = (source.fork or self.overview().full_name).partition("/")[0]
        pulls = self.list_pulls(head=f"{owner}:{source.ref}", state=state)
        return (pull for pull in pulls if pull.source == source)  # GitHub may ignore the filter.


FORGE = GitHub


def _ask_gh(host: str) -> Token | None:
    """Return the token that the `gh` program has stored for a host, if it is installed and has one."""
    command = ["gh", "auth", "token", "--hostname", host]
    env = {name: value for name, value in os.environ.items() if name not in _CLOUD_TOKENS}
    try:
        output = subprocess.check_output(
            command, env=env, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=_GH_TIMEOUT
        )
    except (OSError, subprocess.SubprocessError):
        return None
    secret = output.decode(errors="replace").strip()
    return Token(secret, "`gh auth token`") if secret else None


def _merge_queue_error(pull: Pull) -> Refused:
    return Refused(
        f"{pull.base} takes changes through a merge queue, which twinpage does not drive",
        f"the pull request is ready: add it to the queue at {pull.label}",
    )
