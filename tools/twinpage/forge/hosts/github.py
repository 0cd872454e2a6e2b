"""GitHub, GitHub Enterprise Server and GitHub Enterprise Cloud."""

import os
import subprocess
from collections.abc import Iterator
from types import MappingProxyType
from typing import Any
from urllib.parse import quote

from twinpage.forge.credentials import Token, token_in
from twinpage.forge.hosted import Hosted, Routes, head_moved
from twinpage.forge.hosts._github_checks import actions_checks
from twinpage.forge.hosts._github_rules import Rule, as_rulesets, combine
from twinpage.forge.model import (
    ApprovedMerge,
    Check,
    Hidden,
    NotYet,
    Pull,
    PullSource,
    Review,
    Rules,
    Standing,
)
from twinpage.messages.errors import Refused, TwinpageError

PULLS_SETTING = "Allow GitHub Actions to create and approve pull requests"

_TOKENS = ("GH_TOKEN", "GITHUB_TOKEN")
_STANDINGS: dict[str, Standing] = {
    "clean": "clear",
    "has_hooks": "clear",
    "unstable": "clear",  # Only checks that are not required have failed.
    "behind": "behind",
    "blocked": "blocked",
}


class GitHub(Hosted):
    hosts = ("github", "github.*", "*.ghe.com")
    token_variables = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", *_TOKENS)
    token_help = "set GH_TOKEN or GITHUB_TOKEN, or run `gh auth login`"
    routes = Routes(file="blob", folder="tree", edit="edit", tagged="blob")
    page_size = ("per_page", 100)
    headers = (("Accept", "application/vnd.github+json"), ("X-GitHub-Api-Version", "2022-11-28"))
    may_push_field = "maintainer_can_modify"
    method_fields = MappingProxyType(
        {"merge": "allow_merge_commit", "squash": "allow_squash_merge", "rebase": "allow_rebase_merge"}
    )
    newest_first = MappingProxyType({"sort": "updated", "direction": "desc"})
    not_latest_fields = MappingProxyType({"make_latest": "false"})

    def token_advice(self) -> str:
        if self._is_cloud:
            return self.token_help
        return (
            f"GH_TOKEN is for github.com, so set GH_ENTERPRISE_TOKEN if {self.address.host} is your server, "
            "or name the right address with `git config twinpage.url URL`"
        )

    def api_root(self) -> str:
        return f"https://api.{self.address.host}" if self._is_cloud else f"{self.address.site}/api/v3"

    def find_token(self) -> Token | None:
        """Anyone can register github.example, so github.com's token never goes by a host's name alone."""
        if self._is_cloud:
            return token_in(_TOKENS) or _ask_gh(self.address.host)
        names = (name for name in self.token_variables if self.address.is_vouched_for or name not in _TOKENS)
        return token_in(names) or _ask_gh(self.address.host)

    def head_fields(self, source: PullSource) -> dict[str, str]:
        owner = self.overview().full_name.partition("/")[0]
        is_sibling = source.fork and source.fork.startswith(f"{owner}/")  # The owner alone does not tell.
        return super().head_fields(source) | ({"head_repo": str(source.fork)} if is_sibling else {})

    def create_pull(self, source: PullSource, base: str, title: str, body: str) -> Pull:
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

    def open_pull(self, source: PullSource) -> Pull | None:
        return next(self._pulls(source, "open"), None)

    def merged_pulls(self, source: PullSource) -> Iterator[Pull]:
        return (pull for pull in self._pulls(source, "closed") if pull.merge_commit)

    def checks(self, commit: str) -> list[Check]:
        return [*actions_checks(self.api, commit, self.page_size), *super().checks(commit)]

    def rules(self, branch: str) -> Rules:
        path = f"/branches/{quote(branch, safe='')}"
        classic = self.api.call("GET", path).read(lambda data: data["protected"] and data["protection"])
        found = self._rulesets(branch)
        if classic and classic.get("enabled", True):
            whole = self.api.get_if_allowed(f"{path}/protection")  # It needs an administrator's token.
            found += whole.read(as_rulesets) if whole else [("pull_request", {}), *as_rulesets(classic)]
        return combine(found, self.allowed_methods())

    def reviews(self, pull: Pull) -> list[Review]:
        def verdicts(data: Any) -> list[tuple[str, str]]:
            return [((each["user"] or {}).get("login", "a deleted user"), each["state"]) for each in data]

        listed = self.api.pages(f"/pulls/{pull.number}/reviews", verdicts, self.page_size)
        last = {author: state for author, state in listed if state not in ("COMMENTED", "PENDING")}
        return [Review(author, state == "APPROVED") for author, state in last.items() if state != "DISMISSED"]

    def standing(self, pull: Pull) -> Standing:
        mergeable, state = self.api.call("GET", f"/pulls/{pull.number}").read(
            lambda data: (data["mergeable"], data["mergeable_state"])
        )
        if mergeable is None:
            raise NotYet("GitHub is still working out whether it can merge", "run the same command again")
        return _STANDINGS.get(state, "unknown")

    def vet(self, pull: Pull) -> None:
        if self.api.call("GET", f"/pulls/{pull.number}").read(lambda data: data.get("stack")):
            raise Refused(
                "the pull request is part of a stack, which twinpage cannot merge pinned to one commit",
                f"merge the stack at {pull.label}, or take the pull request out of it",
            )
        if any(kind == "merge_queue" for kind, _ in self._rulesets(pull.base)):
            raise _queued(pull)

    def merge(self, pull: Pull, approved: ApprovedMerge) -> None:
        # An administrator's token would merge past either without a word.
        if (standing := self.standing(pull)) == "behind":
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
            raise head_moved()
        if "merge queue" in reply.message.lower():
            raise _queued(pull)
        if reply.status != 200:
            raise Refused(f"GitHub did not merge: {reply.message}", f"see {pull.label}")

    @property
    def _is_cloud(self) -> bool:
        return self.address.host == "github.com" or self.address.host.endswith(".ghe.com")

    def _rulesets(self, branch: str) -> list[Rule]:
        reply = self.api.get_if_allowed(f"/rules/branches/{quote(branch, safe='')}", per_page=100)
        return (
            reply.read(lambda data: [(r["type"], r.get("parameters") or {}) for r in data]) if reply else []
        )

    def _pulls(self, source: PullSource, state: str) -> Iterator[Pull]:
        # After a transfer the remote still has the old owner, which the filter does not follow.
        owner = (source.fork or self.overview().full_name).partition("/")[0]
        listed = self.list_pulls(head=f"{owner}:{source.ref}", state=state)
        return (pull for pull in listed if pull.source == source)  # GitHub may ignore the filter.


FORGE = GitHub


def _ask_gh(host: str) -> Token | None:
    command = ["gh", "auth", "token", "--hostname", host]
    env = {name: value for name, value in os.environ.items() if name not in _TOKENS}
    try:
        output = subprocess.check_output(
            command, env=env, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=30
        )
    except (OSError, subprocess.SubprocessError):
        return None
    secret = output.decode(errors="replace").strip()
    return Token(secret, "`gh auth token`") if secret else None


def _queued(pull: Pull) -> Refused:
    return Refused(
        f"{pull.base} takes changes through a merge queue, which twinpage does not drive",
        f"the pull request is ready: add it to the queue at {pull.label}",
    )
