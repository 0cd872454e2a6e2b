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
    pull: Pull
    action: Action
    text: str = ""


def comment(project: Project, number: int | None, head: str | None, *, dry_run: bool) -> list[CommentOutcome]:
    """Comment on the pull request of this `number`, or else on each open one whose last commit is `head`."""
    to = find_route(project, None, by_number=True).destination
    forge = to.forge
    if not isinstance(forge, Hosted):
        raise TwinpageError(
            "there is no forge here to comment on",
            "add GitHub or Gitea as a remote, or read the findings with `twinpage land --check`",
        )
    if number is None:
        pulls = [pull for pull in forge.recent_pulls("open") if pull.head == head]
    else:
        pulls = [forge.read_pull(number)]
    return [_comment_on(to, forge, pull, dry_run) for pull in pulls]


def _comment_on(to: Destination, forge: Hosted, pull: Pull, dry_run: bool) -> CommentOutcome:
    if pull.closed:
        return CommentOutcome(pull, "skip closed")
    earlier = forge.own_comment(pull.number, MARKER)
    text = _text(to, forge, pull)
    if earlier is None:
        if text and not dry_run:
            forge.add_comment(pull.number, text)
        return CommentOutcome(pull, "post" if text else "stay silent", text)
    text = text or MENDED
    if same_text(text, earlier.body):
        return CommentOutcome(pull, "keep", text)
    if not dry_run:
        forge.edit_comment(earlier.id, text)
    return CommentOutcome(pull, "edit", text)


def _text(to: Destination, forge: Hosted, pull: Pull) -> str:
    """Empty when there is nothing to say."""
    if pull.source == PullSource(
        BRANCH
    ):  # Its description is the review, and reviewers may edit any page there.
        return ""
    base = to.fetch_base(pull.base)
    pull, head = to.download(pull)
    branch = branch_at(to.git, head, base.name, base.commit)
    settled = open_base_project(to.git, base.commit)
    try:
        remarks = quote_findings(settled, branch)
    except TwinpageError as error:
        return format_error_comment(error)
    return format_comment(remarks, partial(forge.edit_url, pull.source)) if remarks else ""
