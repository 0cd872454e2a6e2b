"""What the maintainer asked of `land`, and judging and describing a branch with those options."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from twinpage.git.branch import Branch
from twinpage.git.history import file_stats
from twinpage.landing.description import SUMMARY_ROOM, annotate_description, build_description, choose_title
from twinpage.landing.gate import Gate, run_gate
from twinpage.landing.step_log import StepLog
from twinpage.project.project import Project


@dataclass(frozen=True)
class LandRequest:
    """The pull request to land, which need not be open yet, and the maintainer's options for it."""

    number: int | None = None
    """None for the one that is checked out."""
    base: str | None = None
    no_changelog: str | None = None
    title: str | None = None
    summary: str | None = None
    method: str | None = None
    later: bool = False
    """Whether to record what the branch leaves untranslated as debt, and not translate it."""


class PullText(NamedTuple):
    """The title and the description of a pull request."""

    title: str
    body: str


def judge_branch(log: StepLog, project: Project, branch: Branch, request: LandRequest) -> Gate:
    """Run the gate, and put its steps and results in the log."""
    gate = run_gate(project, branch, request.no_changelog)
    log.put(*gate.steps)
    log.results = gate.results
    return gate


def describe_branch(
    log: StepLog,
    project: Project,
    gate: Gate,
    request: LandRequest,
    authors_text: str | None = None,
    author_tasks: Sequence[str] = (),
) -> PullText:
    """Compose the pull request's title and description, and put them in the log.

    For someone else's pull request, `authors_text` is their description, which is kept, and `author_tasks`
    are the things that they must do.
    """
    stats = file_stats(project.repository, gate.branch.fork, gate.branch.head)
    title = request.title or choose_title(gate.commits, stats)
    if authors_text is None:
        body = build_description(gate, stats, request.summary)
    else:
        body = annotate_description(authors_text, gate, request.summary, author_tasks)
    if request.summary and len(request.summary) > SUMMARY_ROOM:
        log.note("description", "warning", f"the summary was cut to {SUMMARY_ROOM:,} characters")
    log.title = title
    log.description = body
    return PullText(title, body)
