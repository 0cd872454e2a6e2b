"""From a release commit to a verified release. Each step first looks at what is there."""

import shlex
from contextlib import suppress
from dataclasses import dataclass

from twinpage.forge.model import Forge
from twinpage.git.remote import Remote
from twinpage.git.write import create_tag, delete_tag, reset_branch
from twinpage.landing.ci import Notify, await_checks, judge_checks, needs_a_person
from twinpage.landing.step_log import StepLog
from twinpage.messages.errors import Refused, Unreadable
from twinpage.project.project import Project
from twinpage.release.commands import run_command
from twinpage.release.plan import Plan
from twinpage.runtime.regex import lazy_regex

_WORKFLOWS = (".github/workflows/", ".gitea/workflows/", ".forgejo/workflows/")
_START_UP = 30
"""Seconds that a repository's CI may take to report its first check."""


_MAKES_RELEASE = lazy_regex(
    rb"(?m)^[^#\n]*?(gh release (?:create|upload)|goreleaser|dist host|[\w-]+/(?:action-gh-release"
    rb"|release-action|create-(?:gh-)?release|upload-(?:release|rust-binary)|(?:gitea|forgejo)-release)[\w-]*)"
)


def releasing_workflow(project: Project) -> str | None:
    """A workflow that creates the forge's release or uploads to it, and the words that show it."""
    for path in sorted(path for path in project.tree.paths if path.startswith(_WORKFLOWS)):
        with suppress(Unreadable):
            if found := _MAKES_RELEASE.search(project.tree.read(path) or b""):
                return f"{path} ({found[1].decode()})"
    return None


@dataclass(frozen=True)
class Publication:
    log: StepLog
    project: Project
    forge: Forge
    remote: Remote | None
    plan: Plan
    commit: str
    command: str
    """How to start this release again, for a help line."""

    def publish(self) -> None:
        with self.log.during("tag"):
            self._tag()
        with self.log.during("push"):
            if self.remote:
                self._push(self.remote)
            else:
                self.log.note("push", "skipped", "there is no forge to push to")
        with self.log.during("release"):
            plan, is_draft = self.plan, self.plan.forge_release == "draft"
            if plan.forge_release == "off":
                self.log.note("release", "skipped", 'forge-release is "off"')
            else:
                later = self._later_release()
                place = self.forge.publish(
                    plan.tag, plan.notes, draft=is_draft, prerelease=plan.is_pre_release, latest=not later
                )
                self.log.note("release", "passed", f"a draft: {place}" if is_draft and self.remote else place)

    def verify(self, notify: Notify) -> None:
        timeout = self.project.config.release.timeout
        with self.log.during("tag-checks"):
            has_ci = self.remote and (
                any(path.startswith(_WORKFLOWS) for path in self.project.tree.paths)
                or self.forge.checks(self.plan.parent)
            )
            if has_ci:
                notify(f"Waiting up to {timeout:g} s for the checks of {self.plan.tag}.")
            checks = await_checks(self.forge, self.commit, timeout, _START_UP if has_ci else 0)
            step = judge_checks(checks, blocking=True, name="tag-checks")
            if step.status == "blocked" and not needs_a_person(checks):
                step = step._replace(detail=f"timed out after {timeout:g} s; {step.detail}")
            self.log.put(step._replace(status="warning") if has_ci and not checks else step)
        self.log.stop_if_blocked()
        if self.plan.verify:
            self.log.steps = [step for step in self.log.steps if step.name != "verify"]
            line = shlex.join(self.plan.verify)
            notify(f"Running {line}")
            failure, output = run_command(self.plan.verify, self.project.root, timeout)
            if failure:
                help = f"{self.plan.tag} is out; to verify it again, run the same command"
                self.log.note("verify", "blocked", f"{line} {failure}", *output, help)
            else:
                self.log.note("verify", "passed", f"{line} succeeded")
            self.log.stop_if_blocked()

    def _later_release(self) -> str | None:
        """Ask the remote now: a clone may lack other branches' tags, and a release may be resumed late."""
        refs = self.remote.tips("refs/tags/*") if self.remote else {}
        return self.plan.later_release(ref.removeprefix("refs/tags/") for ref in refs if "^" not in ref)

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
        git, plan = remote.git, self.plan
        tag, branch = f"refs/tags/{plan.tag}", f"refs/heads/{plan.base}"
        theirs = remote.tips(tag, f"{tag}^{{}}")
        is_public = self.commit in theirs.values()  # Then it is never taken back.
        refs = {} if is_public else {tag: tag}
        tip = remote.fetch(plan.base) if is_public else self._require_base(remote)
        if not git.is_ancestor(self.commit, tip):
            refs[branch] = self.commit
        if refs:
            try:
                remote.push(refs)
            except Refused:
                if not is_public:
                    self._require_base(remote)
                    self._take_back(is_landed=branch not in refs)
                raise
        self.log.note("push", "passed", f"{remote.name} has {plan.base} and {plan.tag}")

    def _require_base(self, remote: Remote) -> str:
        """The remote's base. If it has gone another way, the release can never be pushed: take it back."""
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
        """Delete the tag, and drop the commit unless the remote has it or someone has built on it."""
        git, plan = self.project.repository, self.plan
        delete_tag(git, plan.tag)
        is_alone = git.branch() == plan.base and git.resolve("HEAD") == self.commit
        return is_alone and not is_landed and reset_branch(git, plan.parent)
