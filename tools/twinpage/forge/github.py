"""GitHub, GitHub Enterprise Server and GitHub Enterprise Cloud."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from twinpage.forge.address import Address
from twinpage.forge.api import Api
from twinpage.forge.credentials import github_token
from twinpage.forge.hosted import Hosted, head_moved, status_state, to_pull
from twinpage.forge.model import Check, Merge, NotYet, Pull, Refused

_PAGE = ("per_page", 100)
_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}


class GitHub(Hosted):
    def __init__(self, address: Address) -> None:
        url = f"{api_root(address)}/repos/{address.slug}"
        super().__init__(address, Api(url, lambda: github_token(address.host), _HEADERS))

    def open_pull(self, branch: str) -> Pull | None:
        return next(self._pulls(branch, "open"), None)

    def merged_pulls(self, branch: str) -> Iterator[Pull]:
        return (pull for pull in self._pulls(branch, "closed") if pull.merge_commit)

    def checks(self, commit: str) -> list[Check]:
        # The combined state is `pending` when there are no statuses, so only the items are read.
        return [
            *self.api.pages(f"/commits/{commit}/check-runs", _check_runs, _PAGE),
            *self.api.pages(f"/commits/{commit}/status", _statuses, _PAGE),
        ]

    def vet(self, pull: Pull) -> None:
        if self.api.call("GET", f"/pulls/{pull.number}").read(lambda data: data.get("stack")):
            raise Refused(
                "the pull request is part of a stack, which twinpage cannot merge pinned to one commit",
                f"merge the stack at {pull.label}, or take the pull request out of it",
            )
        # Plans and servers without rulesets answer 403 or 404.
        path = f"/rules/branches/{quote(pull.base, safe='')}"
        rules = self.api.call("GET", path, query={"per_page": 100}, allow=(403, 404))
        if rules.status == 200 and "merge_queue" in rules.read(lambda data: [rule["type"] for rule in data]):
            raise _queued(pull)

    def merge(self, pull: Pull, approved: Merge) -> None:
        mergeable, state = self.api.call("GET", f"/pulls/{pull.number}").read(
            lambda data: (data["mergeable"], data["mergeable_state"])
        )
        if mergeable is None:
            raise NotYet("GitHub is still working out whether it can merge", "run the same command again")
        if state == "blocked":  # An administrator's token would merge past the rule without a word.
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

    def file_url(self, tag: str, path: str) -> str:
        return f"{self.address.url}/blob/{quote(tag)}/{quote(path)}"

    def _pulls(self, branch: str, state: str) -> Iterator[Pull]:
        head = f"{self.address.owner}:{branch}"
        for own, pull in self.api.pages(
            "/pulls", lambda data: _listed(data, branch), _PAGE, head=head, state=state
        ):
            if own:
                yield pull


def api_root(address: Address) -> str:
    if address.host == "github.com" or address.host.endswith(".ghe.com"):
        return f"https://api.{address.host}"
    return f"{address.site}/api/v3"


def _listed(data: Any, branch: str) -> list[tuple[bool, Pull]]:
    """Each pull request, and whether it is from `branch` here: GitHub may ignore the filter."""
    return [
        (
            item["head"]["ref"] == branch
            and (item["head"]["repo"] or {}).get("id") == item["base"]["repo"]["id"],
            to_pull(item),
        )
        for item in data
    ]


def _check_runs(data: Any) -> list[Check]:
    return [
        Check(run["name"], "pending")
        if run["status"] != "completed"
        else Check(
            run["name"], "passed" if run["conclusion"] in ("success", "neutral", "skipped") else "failed"
        )
        for run in data["check_runs"]
    ]


def _statuses(data: Any) -> list[Check]:
    return [Check(status["context"], status_state(status["state"])) for status in data["statuses"]]


def _queued(pull: Pull) -> Refused:
    return Refused(
        f"{pull.base} takes changes through a merge queue, which twinpage does not drive",
        f"the pull request is ready: add it to the queue at {pull.label}",
    )
