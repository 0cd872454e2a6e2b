"""Turn the JSON that GitHub and Gitea have in common into twinpage's values."""

from typing import Any

from twinpage.forge.model import Check, CheckState, Comment, Pull, PullSource

_STATES: dict[str, CheckState] = {"success": "passed", "skipped": "passed", "pending": "pending"}
"""A commit status in any other state counts as failed."""


def parse_pull(data: Any, *, ref_field: str, may_push_field: str) -> Pull:
    """Convert a pull request. The two fields are those that each forge names in its own way."""
    head_repository = data["head"]["repo"] or {}  # It is null once a fork is deleted.
    is_same_repository = head_repository.get("id") == data["base"]["repo"]["id"]
    fork = None if is_same_repository else head_repository.get("full_name", "")
    # GitHub fills merge_commit_sha with a trial merge while the pull request is still open.
    is_merged = data.get("merged") or data.get("merged_at")
    return Pull(
        number=data["number"],
        label=data["html_url"],
        title=data["title"],
        body=data["body"] or "",
        source=PullSource(data["head"][ref_field], fork),
        head=data["head"]["sha"],
        base=data["base"]["ref"],
        draft=bool(data.get("draft")),
        merge_commit=data["merge_commit_sha"] if is_merged else None,
        closed=data["state"] == "closed",
        author=(data["user"] or {}).get("login", ""),
        maintainers_may_push=bool(data.get(may_push_field)),
    )


def parse_comments(data: Any) -> list[Comment]:
    """Convert a list of a pull request's comments."""
    comments = []
    for comment in data:
        user = comment["user"] or {}
        is_by_app = user.get("type") == "Bot"
        comments.append(Comment(comment["id"], comment["body"] or "", user.get("login", ""), is_by_app))
    return comments


def parse_statuses(data: Any, *, state_field: str) -> list[Check]:
    """Convert a commit's statuses."""
    # The combined state is `pending` when there are no statuses, so only the items are read.
    checks = []
    for status in data["statuses"] or ():
        checks.append(Check(status["context"], _STATES.get(status[state_field], "failed")))
    return checks


def parse_reviewer(review: Any) -> str:
    """Return the name of a review's author."""
    return str((review["user"] or {}).get("login", "a deleted user"))


def parse_web_url(data: Any) -> str:
    """Return the address at which a browser shows a release."""
    return str(data["html_url"])
