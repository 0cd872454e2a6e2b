"""Gitea and Forgejo."""

import time
from collections.abc import Iterator, Mapping
from itertools import islice
from types import MappingProxyType
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from twinpage.forge.hosted import Hosted, Routes, head_moved_error
from twinpage.forge.hosts._gitea_patterns import is_readable, matches
from twinpage.forge.model import (
    ApprovedMerge,
    Comment,
    Hidden,
    NotYet,
    PageSize,
    Pull,
    PullSource,
    Review,
    Rules,
)
from twinpage.forge.replies import parse_reviewer
from twinpage.messages.errors import Refused, TwinpageError

if TYPE_CHECKING:
    from twinpage.forge.api import ApiResponse

_LOOKS_FOR_TAG = 20
_TAG_PAUSE = 1.0  # seconds


class Gitea(Hosted):
    """A Gitea server, or a Forgejo server, which has the same API."""

    hosts = ("gitea", "gitea.*", "forgejo", "forgejo.*", "codeberg.org")
    token_variables = ("GITEA_TOKEN", "FORGEJO_TOKEN")
    token_help = "set GITEA_TOKEN to a token with the scope write:repository"
    routes = Routes(file="src/branch", folder="src/branch", edit="_edit", tagged="src/tag")
    page_size = PageSize("limit", 50)
    ref_field = "label"  # Unlike `ref`, it outlives the branch.
    state_field = "status"
    may_push_field = "allow_maintainer_edit"
    method_fields = MappingProxyType(
        {
            "merge": "allow_merge_commits",
            "squash": "allow_squash_merge",
            "rebase": "allow_rebase",
            "rebase-merge": "allow_rebase_explicit",
            "fast-forward-only": "allow_fast_forward_only_merge",
        }
    )
    newest_first = MappingProxyType({"sort": "recentupdate"})
    newest_release_is_latest = True

    def api_root(self) -> str:
        """Return the API's address, which is under the web server's."""
        return f"{self.address.site}/api/v1"

    def find_open_pull(self, source: PullSource) -> Pull | None:
        """Search all open pull requests, since Gitea cannot filter them by branch."""
        return next((pull for pull in self.list_pulls(state="open") if pull.source == source), None)

    def merged_pulls(self, source: PullSource) -> Iterator[Pull]:
        """Yield the merged pull requests from `source` among those that were closed last."""
        # There is no filter by branch, and there may be thousands of closed ones, so one page is read.
        recent = islice(self.recent_pulls("closed"), self.page_size.items)
        return (pull for pull in recent if pull.source == source and pull.merge_commit)

    def create_pull(self, source: PullSource, base: str, title: str, body: str) -> Pull:
        """Open a pull request, and let maintainers push to it if it comes from a fork."""
        try:
            pull = super().create_pull(source, base, title, body)
        except Hidden as error:
            if "must be a collaborator" not in str(error):
                raise
            raise TwinpageError(
                f"only a collaborator may open this pull request in {self.address.slug}",
                "use a collaborator's token with the scope write:repository; in a workflow, whose own token "
                "is none, add it as the secret TWINPAGE_TOKEN",
            ) from None
        if source.fork:  # GitHub allows this by default. Gitea ignores the field when it creates one.
            self.api.call("PATCH", f"/pulls/{pull.number}", {self.may_push_field: True}, allow=(403,))
        return pull

    def own_comment(self, number: int, opening: str) -> Comment | None:
        """Return twinpage's earlier comment. On Gitea only the account's name can tell it from others."""
        if self.user() is None:
            raise TwinpageError(
                "the token may not ask whose it is, so twinpage could not tell its own comment from others",
                "use a token with the scopes read:repository, write:issue and read:user",
            )
        return super().own_comment(number, opening)

    def publish(
        self, tag: str, notes: str, *, draft: bool = False, prerelease: bool = False, latest: bool = True
    ) -> str:
        """Create the release, and leave it as a draft if it must not be the latest.

        Gitea's latest is the full release with the newest date, and no request can name another.
        """
        is_held_back = not (latest or draft or prerelease)
        if (draft or is_held_back) and not self._find_release_url(tag):
            self._await_tag(tag)
        url = super().publish(tag, notes, draft=draft or is_held_back, prerelease=prerelease)
        if not is_held_back:
            return url
        release = self.api.call("GET", f"/releases/tags/{quote(tag, safe='')}")
        if release.read(lambda data: data["draft"]):
            return f"{url} is left as a draft, because Gitea would make it the latest release if published"
        return f"{url} was published already, and Gitea takes its newest release for the latest"

    def create_release(self, fields: Mapping[str, object]) -> "ApiResponse":
        """Send the request for a release, and send it again if it collides with the tag's arrival.

        If Gitea takes in the pushed tag during the request, it answers 409 or 500 and creates nothing. A
        second request finds the tag, and is safe because Gitea keeps one release for each.
        """
        reply = self.api.call("POST", "/releases", fields, allow=(409, 422, 500))
        return super().create_release(fields) if reply.status in (409, 500) else reply

    def rules(self, branch: str) -> Rules:
        """Return the branch's protection, as far as this token may see it."""
        reply = self.api.call("GET", f"/branches/{quote(branch)}")
        # Only an administrator is told the protection's name, and may read the rest of it.
        name = reply.read(lambda data: data.get("effective_branch_protection_name"))
        protection = self._read_protection(name) if name else {}
        return reply.read(
            lambda data: Rules(
                methods=self.allowed_methods(),
                checks=_parse_required_checks(data),
                approvals=data["required_approvals"],
                ignores_stale_approvals=bool(protection.get("ignore_stale_approvals")),
                up_to_date=bool(protection.get("block_on_outdated_branch")),
                may_merge=data["user_can_merge"],
                may_push=data["user_can_push"],
                matches=matches,
            )
        )

    def reviews(self, pull: Pull) -> list[Review]:
        """Return each reviewer's latest verdict that has not been dismissed."""
        path = f"/pulls/{pull.number}/reviews"
        reviews = self.api.pages(path, lambda data: list(map(_parse_review, data)), self.page_size)
        latest = {review.author: review for review in reviews if review}
        return list(latest.values())

    def merge(self, pull: Pull, approved: ApprovedMerge) -> None:
        """Merge at the approved head, and never by force."""
        # Gitea ignores GitHub's `sha` without a word: only `head_commit_id` pins the merge.
        fields = {"Do": approved.method, "head_commit_id": approved.head}
        if approved.method == "squash":  # Left alone, it would write the title and nothing else.
            fields["MergeMessageField"] = approved.add_co_authors(approved.squash_body)
        reply = self.api.call("POST", f"/pulls/{pull.number}/merge", fields, allow=(405, 409))
        if reply.status == 409 and "head out of date" in reply.message:
            raise head_moved_error()
        if reply.status == 405 and "try again" in reply.message.lower():
            raise NotYet("Gitea is still working out whether it can merge", "run the same command again")
        if reply.status in (405, 409):
            raise Refused(f"Gitea did not merge: {reply.message or 'it gave no reason'}", f"see {pull.label}")

    def _read_protection(self, name: str) -> dict[str, Any]:
        reply = self.api.get_if_allowed(f"/branch_protections/{quote(name, safe='')}")
        return reply.read(dict) if reply else {}

    def _await_tag(self, tag: str) -> None:
        """Wait until Gitea has taken in a pushed tag, since doing that publishes any draft of it."""
        for _ in range(_LOOKS_FOR_TAG):
            feed = self.api.call("GET", "/activities/feeds", allow=(403, 404))
            refs = feed.read(lambda data: [event["ref_name"] for event in data]) if feed.status == 200 else []
            time.sleep(_TAG_PAUSE)  # also after the last look: the feed is written just before the tag is
            if f"refs/tags/{tag}" in refs:
                break


FORGE = Gitea


def _parse_required_checks(branch: Any) -> tuple[str, ...]:
    """Return the patterns that must each match a check. Gitea itself judges the unreadable ones."""
    if not branch["enable_status_check"]:
        return ()
    patterns = branch["status_check_contexts"] or ()
    return tuple(filter(is_readable, patterns)) or ("*",)


def _parse_review(data: Any) -> Review | None:
    """Convert a review. Return None for a comment, and for a review that is dismissed or superseded."""
    if data["dismissed"] or data["state"] not in ("APPROVED", "REQUEST_CHANGES"):
        return None
    author = parse_reviewer(data)
    return Review(author, data["state"] == "APPROVED", counts=data["official"], is_stale=data["stale"])
