"""From a release commit to a verified release. Each step first looks at what is there."""

import os
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from twinpage.forge.credentials import redact, without_tokens
from twinpage.forge.model import Forge, Refused
from twinpage.forge.remote import Remote
from twinpage.landing.checks import Notify, await_checks, checks_step
from twinpage.landing.outcome import Outcome
from twinpage.landing.release_plan import Plan
from twinpage.project.git import Git
from twinpage.project.project import Project

_WORKFLOWS = (".github/workflows/", ".gitea/workflows/", ".forgejo/workflows/")
_START_UP = 30
"""Seconds that a repository's CI may take to report its first check."""
_TAIL_BYTES, _TAIL_LINES = 4000, 20


def release_commit(git: Git, plan: Plan) -> str | None:
    """The commit on the base that carries out the plan, known by its parent and its files."""
    span = f"{plan.parent}..refs/heads/{plan.base}"
    oldest = git.attempt("log", "--first-parent", "--format=%H %T %P", span, "--")[1].rpartition("\n")[2]
    commit, _, rest = oldest.partition(" ")
    return commit if rest == f"{plan.tree} {plan.parent}" else None


@dataclass(frozen=True)
class Shipment:
    outcome: Outcome
    project: Project
    forge: Forge
    remote: Remote | None
    plan: Plan
    commit: str

    def publish(self) -> None:
        with self.outcome.during("tag"):
            self._tag()
        with self.outcome.during("push"):
            if self.remote:
                self._push(self.remote)
            else:
                self.outcome.note("push", "skipped", "there is no forge to push to")
        with self.outcome.during("release"):
            self.outcome.note("release", "passed", self.forge.publish(self.plan.tag, self.plan.notes))

    def verify(self, notify: Notify) -> None:
        timeout = self.project.config.release.timeout
        with self.outcome.during("tag-checks"):
            has_ci = self.remote and (
                any(path.startswith(_WORKFLOWS) for path in self.project.tree.paths)
                or self.forge.checks(self.plan.parent)
            )
            if has_ci:
                notify(f"Waiting up to {timeout:g} s for the checks of {self.plan.tag}.")
            checks = await_checks(self.forge, self.commit, timeout, _START_UP if has_ci else 0)
            step = checks_step(checks, blocking=True, name="tag-checks")
            if step.status == "blocked" and all(check.state != "failed" for check in checks):
                step = step._replace(detail=f"timed out after {timeout:g} s; {step.detail}")
            self.outcome.put(step._replace(status="warning") if has_ci and not checks else step)
        self.outcome.stop_if_blocked()
        if self.plan.verify:
            self.outcome.steps = [step for step in self.outcome.steps if step.name != "verify"]
            with self.outcome.during("verify"):
                notify(f"Running {shlex.join(self.plan.verify)}")
                self._run_verify(timeout)
            self.outcome.stop_if_blocked()

    def _tag(self) -> None:
        git, tag = self.project.repository, self.plan.tag
        tagged = git.resolve(f"refs/tags/{tag}")
        if tagged is None:
            message = f"{tag}\n\n{self.plan.notes}\n"  # `verbatim` keeps the lines that start with #.
            git.run("tag", "--annotate", "--cleanup=verbatim", "--file=-", tag, self.commit, input=message)
        elif tagged != self.commit:
            raise Refused(
                f"the tag {tag} is on another commit", f"if that is a mistake, run `git tag -d {tag}`"
            )
        self.outcome.note("tag", "passed", f"{tag} is on {self.commit[:7]}")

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
                raise
        self.outcome.note("push", "passed", f"{remote.name} has {plan.base} and {plan.tag}")

    def _require_base(self, remote: Remote) -> str:
        """The remote's base. If it has gone another way, the release can never be pushed: take it back."""
        git, plan = remote.git, self.plan
        tip = remote.fetch(plan.base)
        if tip == plan.parent or git.is_ancestor(self.commit, tip):
            return tip
        problem = f"the confirmation is void: {plan.base} has moved on {remote.name}, and nothing was pushed"
        git.run("update-ref", "-d", f"refs/tags/{plan.tag}")
        is_alone = git.branch() == plan.base and git.resolve("HEAD") == self.commit
        if is_alone and git.attempt("reset", "--keep", plan.parent)[0] == 0:
            raise Refused(
                f"{problem}; the release commit and its tag were taken back",
                "run `git pull --ff-only`, then `twinpage release`",
            )
        raise Refused(problem, f"drop the commit {self.commit[:7]} from {plan.base}, pull, and release again")

    def _run_verify(self, timeout: float) -> None:
        line = shlex.join(self.plan.verify)
        failure, output = _run(self.plan.verify, self.project.root, timeout)
        if failure:
            help = f"{self.plan.tag} is out; to verify it again, run the same command"
            self.outcome.note("verify", "blocked", f"{line} {failure}", *output, help)
        else:
            self.outcome.note("verify", "passed", f"{line} succeeded")


def _run(command: Sequence[str], folder: Path, timeout: float) -> tuple[str, list[str]]:
    """How the command failed, if it did, and its last lines."""
    with tempfile.TemporaryFile() as log:  # A pipe would wait for any child that outlives the command.
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=without_tokens(os.environ),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            return f"could not start: {error}", []
        try:
            failure = f"exited with {status}" if (status := process.wait(timeout)) else ""
        except subprocess.TimeoutExpired:
            failure = f"timed out after {timeout:g} s"
        finally:
            if process.poll() is None:
                if sys.platform != "win32":
                    os.killpg(process.pid, signal.SIGKILL)
                process.kill()
                process.wait()
        log.seek(max(0, log.seek(0, os.SEEK_END) - _TAIL_BYTES))
        return failure, redact(log.read().decode(errors="replace")).splitlines()[-_TAIL_LINES:]
