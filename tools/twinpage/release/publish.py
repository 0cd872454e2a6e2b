"""From a release commit to a verified release. Each step first looks at what is there."""

import shlex
from dataclasses import dataclass

from twinpage.forge.model import Forge
from twinpage.git.remote import Remote
from twinpage.git.write import create_tag, delete_tag, reset_branch
from twinpage.landing.ci import Notify, await_checks, judge_checks, needs_a_person
from twinpage.landing.step_log import StepLog
from twinpage.messages.errors import Refused
from twinpage.project.project import Project
from twinpage.release.commands import run_command
from twinpage.release.plan import Plan

WORKFLOW_FOLDERS = (".github/workflows/", ".gitea/workflows/", ".forgejo/workflows/")
_CI_START_UP = 30
"""Seconds that a repository's CI may take to report its first check."""


@dataclass(frozen=True)
class Publication:
    """The steps that follow the release commit. Each may be run again after a failure."""

    log: StepLog
    project: Project
    forge: Forge
    remote: Remote | None
    plan: Plan
    commit: str
    command: str
    """How to start this release again, for a help line."""

    def publish(self) -> None:
        """Tag the commit, push both, and create the forge's release."""
        with self.log.during("tag"):
            self._tag()
        with self.log.during("push"):
            if self.remote:
                self._push(self.remote)
            else:
                self.log.note("push", "skipped", "there is no forge to push to")
        with self.log.during("release"):
            self._create_forge_release()

    def verify(self, notify: Notify) -> None:
        """Wait for the tagged commit's checks, then run the `verify` command. Stop if either fails."""
        timeout = self.project.config.release.timeout
        with self.log.during("tag-checks"):
            self._await_checks(notify, timeout)
        self.log.stop_if_blocked()
        if self.plan.verify:
            self._run_verify_command(notify, timeout)
            self.log.stop_if_blocked()

    def _create_forge_release(self) -> None:
        plan = self.plan
        if plan.forge_release == "off":
            self.log.note("release", "skipped", 'forge-release is "off"')
            return
        is_draft = plan.forge_release == "draft"
        is_latest = not self._find_later_release()
        place = self.forge.publish(
            plan.tag, plan.notes, draft=is_draft, prerelease=plan.is_pre_release, latest=is_latest
        )
        self.log.note("release", "passed", f"a draft: {place}" if is_draft and self.remote else place)

    def _find_later_release(self) -> str | None:
        # Ask the remote now: a clone may lack other branches' tags, and a release may be resumed late.
        refs = self.remote.tips("refs/tags/*") if self.remote else {}
        tags = [ref.removeprefix("refs/tags/") for ref in refs if "^" not in ref]
        return self.plan.find_later_release(tags)

    def _await_checks(self, notify: Notify, timeout: float) -> None:
        expects_checks = self._expects_checks()
        if expects_checks:
            notify(f"Waiting up to {timeout:g} s for the checks of {self.plan.tag}.")
        checks = await_checks(self.forge, self.commit, timeout, _CI_START_UP if expects_checks else 0)
        step = judge_checks(checks, blocking=True, name="tag-checks")
        if step.status == "blocked" and not needs_a_person(checks):
            step = step._replace(detail=f"timed out after {timeout:g} s; {step.detail}")
        if expects_checks and not checks:
            step = step._replace(status="warning")
        self.log.put(step)

    def _expects_checks(self) -> bool:
        """Tell whether the repository has workflows, or the previous commit had checks."""
        if self.remote is None:
            return False
        has_workflows = any(path.startswith(WORKFLOW_FOLDERS) for path in self.project.tree.paths)
        return has_workflows or bool(self.forge.checks(self.plan.parent))

    def _run_verify_command(self, notify: Notify, timeout: float) -> None:
        # The plan announced this step. Its result belongs at the end of the log instead.
        self.log.steps = [step for step in self.log.steps if step.name != "verify"]
        line = shlex.join(self.plan.verify)
        notify(f"Running {line}")
        failure, output = run_command(self.plan.verify, self.project.root, timeout)
        if failure:
            help = f"{self.plan.tag} is out; to verify it again, run the same command"
            self.log.note("verify", "blocked", f"{line} {failure}", *output, help)
        else:
            self.log.note("verify", "passed", f"{line} succeeded")

    def _tag(self) -> None:
        git, tag = self.project.repository, self.plan.tag
        tagged = git.resolve(f"refs/tags/{tag}")
        if tagged is None:
            create_tag(git, tag, self.commit, f"{tag}\n\n{self.plan.notes}\n")
        elif tagged != self.commit:
            raise Refused(
                f"the tag {tag} is on another commit", f"if that is a mistake, run `git tag -d {tag}`"
            )
        self.log.note("tag", "passed", f"{tag} is on {self.commit[:7]}")

    def _push(self, remote: Remote) -> None:
        """Push whichever of the tag and the commit the remote lacks, both or neither."""
        plan = self.plan
        tag_ref = f"refs/tags/{plan.tag}"
        branch_ref = f"refs/heads/{plan.base}"
        # Once the remote has the tag, the release is public and is never taken back.
        is_public = self.commit in remote.tips(tag_ref, f"{tag_ref}^{{}}").values()
        refs = {}
        if is_public:
            base_tip = remote.fetch(plan.base)
        else:
            base_tip = self._require_base(remote)
            refs[tag_ref] = tag_ref
        is_landed = remote.git.is_ancestor(self.commit, base_tip)
        if not is_landed:
            refs[branch_ref] = self.commit
        if refs:
            try:
                remote.push(refs)
            except Refused:
                if not is_public:
                    self._require_base(remote)  # A base that has just moved has its own message.
                    self._take_back(is_landed=is_landed)
                raise
        self.log.note("push", "passed", f"{remote.name} has {plan.base} and {plan.tag}")

    def _require_base(self, remote: Remote) -> str:
        """Fetch the base's tip. If it has moved on without the release, take the release back and refuse."""
        git, plan = remote.git, self.plan
        tip = remote.fetch(plan.base)
        if tip == plan.parent or git.is_ancestor(self.commit, tip):
            return tip
        problem = f"the confirmation is void: {plan.base} has moved on {remote.name}, and nothing was pushed"
        if self._take_back():
            raise Refused(
                f"{problem}; the release commit and its tag were taken back",
                f"run `git pull --ff-only`, then `{self.command}`",
            )
        raise Refused(problem, f"drop the commit {self.commit[:7]} from {plan.base}, pull, and release again")

    def _take_back(self, *, is_landed: bool = False) -> bool:
        """Delete the tag, and drop the commit unless the remote has it or someone has built on it.

        Return whether the commit was dropped.
        """
        git, plan = self.project.repository, self.plan
        delete_tag(git, plan.tag)
        is_at_tip = git.branch() == plan.base and git.resolve("HEAD") == self.commit
        return is_at_tip and not is_landed and reset_branch(git, plan.parent)
