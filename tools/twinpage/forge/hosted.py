"""What the REST APIs of GitHub and Gitea have in common."""

from typing import Any
from urllib.parse import quote

from twinpage.errors import TwinpageError
from twinpage.forge.address import Address
from twinpage.forge.api import Api
from twinpage.forge.model import CheckState, Pull, Refused


class Hosted:
    def __init__(self, address: Address, api: Api) -> None:
        self.address = address
        self.api = api

    def sign_in(self) -> str:
        name, archived, permissions = self.api.call("GET", "").read(
            lambda data: (data["full_name"], data.get("archived"), data.get("permissions") or {})
        )
        # An app's token is given no role in the repository at all, and may still be able to write.
        if archived or (permissions.get("pull") and not permissions.get("push")):
            raise TwinpageError(
                f"{self.address.url} is archived"
                if archived
                else f"the token can only read {self.address.url}",
                "use a token with write access, or `twinpage land --check`, which needs none",
            )
        return f"{self.address.site}/{name}"

    def create_pull(self, branch: str, base: str, title: str, body: str) -> Pull:
        fields = {"head": branch, "base": base, "title": title, "body": body}
        reply = self.api.call("POST", "/pulls", fields, allow=(409, 422))
        if reply.status in (409, 422):
            raise Refused(
                f"the forge did not open a pull request: {reply.message}", "run `twinpage land` again"
            )
        return reply.read(to_pull)

    def read_pull(self, number: int) -> Pull:
        return self.api.call("GET", f"/pulls/{number}").read(to_pull)

    def edit_pull(self, number: int, title: str, body: str) -> Pull:
        return self.api.call("PATCH", f"/pulls/{number}", {"title": title, "body": body}).read(to_pull)

    def publish(self, tag: str, notes: str) -> str:
        path = f"/releases/tags/{quote(tag, safe='')}"
        reply = self.api.call("GET", path, allow=(404,))
        if reply.status == 404:
            fields = {"tag_name": tag, "name": tag, "body": notes}
            reply = self.api.call("POST", "/releases", fields, allow=(409, 422))
        if reply.status in (409, 422):  # The tag's own workflow may have been quicker.
            refusal, reply = reply.message, self.api.call("GET", path, allow=(404,))
            if reply.status == 404:
                raise Refused(
                    f"the forge did not create the release: {refusal}", "run the same command again"
                )
        return reply.read(lambda data: str(data["html_url"]))


def to_pull(data: Any) -> Pull:
    # GitHub fills merge_commit_sha with a trial merge while the pull request is still open.
    merged = data.get("merged") or data.get("merged_at")
    return Pull(
        number=data["number"],
        label=data["html_url"],
        title=data["title"],
        body=data["body"] or "",
        head=data["head"]["sha"],
        base=data["base"]["ref"],
        draft=bool(data.get("draft")),
        merge_commit=data["merge_commit_sha"] if merged else None,
    )


def status_state(word: str) -> CheckState:
    """The state of a commit status. A word that we do not know never counts as a pass."""
    if word in ("success", "skipped"):
        return "passed"
    return "pending" if word == "pending" else "failed"


def head_moved() -> Refused:
    return Refused(
        "the branch was pushed to after the confirmation, so nothing was merged",
        "run `git pull`, then `twinpage land` to see what changed",
    )
