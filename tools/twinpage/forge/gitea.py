"""Gitea and Forgejo."""

from collections.abc import Iterator
from itertools import islice
from typing import Any
from urllib.parse import quote

from twinpage.forge.address import Address
from twinpage.forge.api import Api
from twinpage.forge.credentials import gitea_token
from twinpage.forge.hosted import Hosted, head_moved, status_state, to_pull
from twinpage.forge.model import Check, Merge, NotYet, Pull, Refused

_PAGE = ("limit", 50)


class Gitea(Hosted):
    def __init__(self, address: Address) -> None:
        url = f"{address.site}/api/v1/repos/{address.slug}"
        super().__init__(address, Api(url, lambda: gitea_token(address.host), {"Accept": "application/json"}))

    def open_pull(self, branch: str) -> Pull | None:
        listed = self.api.pages("/pulls", _listed, _PAGE, state="open")
        return next((pull for source, pull in listed if source == branch), None)

    def merged_pulls(self, branch: str) -> Iterator[Pull]:
        # There is no filter by branch, and the closed ones are without number: read one page.
        listed = islice(
            self.api.pages("/pulls", _listed, _PAGE, state="closed", sort="recentupdate"), _PAGE[1]
        )
        return (pull for source, pull in listed if source == branch and pull.merge_commit)

    def checks(self, commit: str) -> list[Check]:
        return list(self.api.pages(f"/commits/{commit}/status", _statuses, _PAGE))

    def vet(self, pull: Pull) -> None:
        """Gitea has neither merge queues nor stacks."""

    def merge(self, pull: Pull, approved: Merge) -> None:
        # Gitea ignores GitHub's `sha` without a word: only `head_commit_id` pins the merge.
        fields = {"Do": approved.method, "head_commit_id": approved.head}
        reply = self.api.call("POST", f"/pulls/{pull.number}/merge", fields, allow=(405, 409))
        if reply.status == 409 and "head out of date" in reply.message:
            raise head_moved()
        if reply.status == 405 and "try again" in reply.message.lower():
            raise NotYet("Gitea is still working out whether it can merge", "run the same command again")
        if reply.status in (405, 409):
            raise Refused(f"Gitea did not merge: {reply.message or 'it gave no reason'}", f"see {pull.label}")

    def file_url(self, tag: str, path: str) -> str:
        return f"{self.address.url}/src/tag/{quote(tag)}/{quote(path)}"


def _listed(data: Any) -> list[tuple[str | None, Pull]]:
    """Each pull request with its branch, or None for a fork's. Unlike `ref`, `label` outlives it."""
    return [
        (item["head"]["label"] if item["head"]["repo_id"] == item["base"]["repo_id"] else None, to_pull(item))
        for item in data
    ]


def _statuses(data: Any) -> list[Check]:
    return [Check(status["context"], status_state(status["status"])) for status in data["statuses"] or ()]
