"""Keeping one comment on a pull request, which says what it does to the translations."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from twinpage.autosync.place import BRANCH
from twinpage.forge.hosted import Hosted
from twinpage.forge.model import Pull, PullSource
from twinpage.git.branch import branch_at
from twinpage.landing.checkout import open_base_project
from twinpage.landing.destination import Destination
from twinpage.landing.feedback import quote_findings
from twinpage.landing.route import find_route
from twinpage.markdown.write.escape import same_text
from twinpage.messages.errors import TwinpageError
from twinpage.project.project import Project
from twinpage.report.comment import MARKER, MENDED, format_comment, format_error_comment

Action = Literal["post", "edit", "keep", "stay silent", "skip closed"]


@dataclass(frozen=True)
class CommentOutcome:
    """What was done about the comment on one pull request, or would be in a dry run."""

    pull: Pull
    action: Action
    text: str = ""


def comment(project: Project, number: int | None, head: str | None, *, dry_run: bool) -> list[CommentOutcome]:
    """Comment on the pull request of this `number`, or else on each open one whose last commit is `head`."""
    destination = find_route(project, None, by_number=True).destination
    forge = destination.forge
    if not isinstance(forge, Hosted):
        raise TwinpageError(
            "there is no forge here to comment on",
            "add GitHub or Gitea as a remote, or read the findings with `twinpage land --check`",
        )
    if number is None:
        pulls = [pull for pull in forge.recent_pulls("open") if pull.head == head]
    else:
        pulls = [forge.read_pull(number)]
    return [_comment_on(destination, forge, pull, dry_run) for pull in pulls]


def _comment_on(destination: Destination, forge: Hosted, pull: Pull, dry_run: bool) -> CommentOutcome:
    if pull.closed:
        return CommentOutcome(pull, "skip closed")
    earlier_comment = forge.own_comment(pull.number, MARKER)
    text = _compose_comment(destination, forge, pull)
    if earlier_comment is None:
        if not text:
            return CommentOutcome(pull, "stay silent")
        if not dry_run:
            forge.add_comment(pull.number, text)
        return CommentOutcome(pull, "post", text)
    text = text or MENDED
    if same_text(text, earlier_comment.body):
        return CommentOutcome(pull, "keep", text)
    if not dry_run:
        forge.edit_comment(earlier_comment.id, text)
    return CommentOutcome(pull, "edit", text)


def _compose_comment(destination: Destination, forge: Hosted, pull: Pull) -> str:
    """Return the comment for a pull request, or "" if there is nothing to say."""
    # The description of `sync`'s own pull request is the review, and reviewers may edit any page there.
    if pull.source == PullSource(BRANCH):
        return ""
    base = destination.fetch_base(pull.base)
    pull, head = destination.download(pull)
    branch = branch_at(destination.git, head, base.name, base.commit)
    base_project = open_base_project(destination.git, base.commit)
    try:
        remarks = quote_findings(base_project, branch)
    except TwinpageError as error:
        return format_error_comment(error)
    if not remarks:
        return ""
    return format_comment(remarks, partial(forge.edit_url, pull.source))
