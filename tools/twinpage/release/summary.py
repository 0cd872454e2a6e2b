"""Tell the maintainer what a confirmation would set off."""

import re
import shlex
from contextlib import suppress

from twinpage.forge.model import Forge
from twinpage.git.remote import Remote
from twinpage.landing.step_log import StepLog
from twinpage.messages.errors import Unreadable
from twinpage.project.project import Project
from twinpage.release.plan import Plan
from twinpage.release.publish import WORKFLOW_FOLDERS
from twinpage.runtime.regex import lazy_regex

_MAKES_RELEASE = lazy_regex(
    rb"""
    ^[^\#\n]*?  # not in a comment
    ( gh\ release\ (?:create|upload) | goreleaser | dist\ host  # a command
    | [\w-]+/(?:                                                # an action: softprops/action-gh-release
        action-gh-release | release-action | create-(?:gh-)?release
        | upload-(?:release|rust-binary) | (?:gitea|forgejo)-release
      )[\w-]*
    )
    """,
    re.MULTILINE | re.VERBOSE,
)


def note_plan(log: StepLog, project: Project, forge: Forge, remote: Remote | None, plan: Plan) -> None:
    """Put the plan in the log: the release notes, the steps, and the commands that will run."""
    log.title = plan.tag
    log.description = plan.notes
    landing = f"merge a pull request into {plan.base}" if plan.method else f"commit on {plan.base}"
    steps = [landing, f"tag {plan.tag}"]
    if remote:
        steps.append(f"push to {remote.name}")
        if plan.forge_release == "publish":
            steps.append(_describe_publishing(project, forge, plan))
            _warn_of_releasing_workflow(log, project)
        elif plan.forge_release == "draft":
            steps.append("draft the release")
        steps.append("and wait for the checks")
    log.note("plan", "passed", ", ".join(steps))
    if plan.prepare:
        detail = f"first run this command, which the repository names: {shlex.join(plan.prepare)}"
        log.note("prepare", "warning", detail)
    if plan.verify:
        detail = f"then run this command, which the repository names: {shlex.join(plan.verify)}"
        log.note("verify", "warning", detail)


def _describe_publishing(project: Project, forge: Forge, plan: Plan) -> str:
    later_tag = plan.find_later_release(project.repository.tags())
    if not later_tag:
        return "publish"
    if forge.newest_release_is_latest and not plan.is_pre_release:
        return f"draft the release (if published, it would displace {later_tag} as the latest)"
    return f"publish (not as the latest release, since there is {later_tag})"


def _warn_of_releasing_workflow(log: StepLog, project: Project) -> None:
    if workflow := _find_releasing_workflow(project):
        log.note(
            "workflow",
            "warning",
            f"{workflow} makes the release or uploads to it, which a published one may not allow",
            'under [release], set forge-release = "off" to leave it to the workflow, or "draft"',
        )


def _find_releasing_workflow(project: Project) -> str | None:
    """Name a workflow that creates the forge's release or uploads to it, with the words that show it."""
    for path in sorted(path for path in project.tree.paths if path.startswith(WORKFLOW_FOLDERS)):
        with suppress(Unreadable):
            if match := _MAKES_RELEASE.search(project.tree.read(path) or b""):
                return f"{path} ({match[1].decode()})"
    return None
