"""`twinpage release`: plan and ask; or, given the answer, carry out exactly that plan.

A run without a token stops after the plan, and offers a token that stands for it. A run with that token goes
through the stages in `progress`, and saves each. So the same command continues after any failure.
"""

import shlex
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NoReturn

from twinpage.changelog.versions import Version
from twinpage.forge.choice import choose_forge
from twinpage.forge.model import Forge
from twinpage.git.remote import Remote
from twinpage.git.repository import Git
from twinpage.git.write import fast_forward, reset_branch
from twinpage.landing.ci import Notify, judge_checks
from twinpage.landing.commit import commit_edits, lock_repository, undo_edits, write_edited_tree
from twinpage.landing.confirmation_token import make_token, require_token
from twinpage.landing.requirements import choose_method
from twinpage.landing.step_log import StepLog, Stopped
from twinpage.messages.errors import Refused, TwinpageError
from twinpage.project.project import Project
from twinpage.release.base import ReleaseBranch, choose_base, require_ready
from twinpage.release.commands import run_prepare
from twinpage.release.plan import SUBJECT_PREFIX, Plan, plan_release
from twinpage.release.progress import Progress, load_progress
from twinpage.release.publish import Publication
from twinpage.release.pull import ReleasePull, judge_protection
from twinpage.release.request import ReleaseRequest
from twinpage.release.summary import note_plan
from twinpage.store.changes import diff
from twinpage.store.journal import ChangeSet


@dataclass
class Release:
    """One run of the command. Get one from `start`, then call `preview` or `run` once."""

    project: Project
    request: ReleaseRequest
    notify: Notify
    git: Git
    head: str
    forge: Forge
    remote: Remote | None
    log: StepLog = field(default_factory=StepLog)
    forge_place: str = ""
    """Which repository of the forge this is, as signing in reports it. A token holds only there."""

    @classmethod
    def start(cls, project: Project, request: ReleaseRequest, notify: Notify) -> "Release":
        """Find the project's forge, without reaching it yet."""
        git = project.repository
        head = git.head()
        forge, remote = choose_forge(git, project.config.forge)
        return cls(project, request, notify, git=git, head=head, forge=forge, remote=remote)

    def preview(self) -> StepLog:
        """Show the plan and the diff. This needs no network, so it goes by the base as last fetched."""
        base = self._choose_base(ask=None)
        with suppress(Stopped):
            plan, _ = self._plan(base, online=False)
            note_plan(self.log, self.project, self.forge, self.remote, plan)
        return self.log

    def run(self, token: str | None) -> StepLog:
        """Carry out the release that the token confirms, or without a token, stop and offer one."""
        log = self.log
        log.confirmed = token is not None
        with lock_repository(self.git), suppress(Stopped):
            self._undo_uncommitted_edits()
            log.note("preflight", "skipped", "needs the forge")  # holds the first line until it is judged
            with log.during("forge"):
                self.forge_place = self.forge.sign_in()
                log.note("forge", "passed", self.forge_place)
                base = self._choose_base(ask=self.remote)
            if progress := self._find_unfinished(base, token):
                self._require_confirmation(progress.plan, token)
            else:
                plan, edits = self._plan_with_forge(base, is_confirmed=token is not None)
                self._require_confirmation(plan, token)
                progress = self._commit(plan, edits)
            self._carry_out(progress)
        return log

    def _choose_base(self, ask: Remote | None) -> ReleaseBranch:
        """Choose the branch to release from. The pages' history is then read against it too."""
        base = choose_base(self.project, self.request.base, ask)
        if self.request.base:
            self.project = replace(self.project, base=base.name)
        return base

    def _find_unfinished(self, base: ReleaseBranch, token: str | None) -> Progress | None:
        """Return the release that this run is to continue, or None if it is to plan a new one.

        That depends on the stage that this base's last confirmed release has reached:

            never committed    Plan a new one.
            finished           Plan a new one. But if this run asks for that very release, say it is done.
            published          Continue, unless HEAD has moved on and this run does not ask for it.
            proposed           Continue, unless the base has moved on without its pull request.
            any other          Continue.
        """
        progress = load_progress(self.git, base.name)
        if progress is None:
            return None
        commit = progress.find_commit(self.git)
        if commit is None:
            return None
        plan = progress.plan
        is_asked_for = self._asks_for(plan, token)
        if progress.stage == "finished":
            if is_asked_for:
                self._stop_as_released(plan, commit)
            return None
        if progress.stage == "published" and not is_asked_for and self.head != commit:
            return None  # Only its verification is left, and that need not hold up the next release.

        log = self.log
        with log.during("preflight"):
            pull = self._build_pull(progress)
            if pull and pull.is_overtaken():
                detail = f"{plan.base} has moved on since {plan.tag} was confirmed: close that pull request"
                log.note("earlier", "warning", detail)
                return None
            if not self._allows(plan):
                finish = ReleaseRequest(base=self.request.base).command
                raise Refused(f"the release of {plan.tag} is not finished", f"run `{finish}` to finish it")
        log.note("preflight", "passed", f"continuing the release of {plan.tag}, committed as {commit[:7]}")
        return progress

    def _asks_for(self, plan: Plan, token: str | None) -> bool:
        """Tell whether this run names an earlier plan's release, by its token or by its version."""
        if token == self._make_token(plan):
            return True
        return self.request.version == Version.parse(plan.version) and self._allows(plan)

    def _allows(self, plan: Plan) -> bool:
        """Tell whether an earlier plan's version fits the request. Any does if none was asked for."""
        version = Version.parse(plan.version)
        return version is not None and self.request.allows(version)

    def _stop_as_released(self, plan: Plan, commit: str) -> NoReturn:
        self.log.steps.clear()
        self.log.note("release", "passed", f"{plan.tag} was already released, as {commit[:7]}")
        self.log.done = f"Released {plan.tag}."
        raise Stopped

    def _plan(self, base: ReleaseBranch, *, online: bool) -> tuple[Plan, ChangeSet]:
        with self.log.during("preflight"):
            require_ready(self.git, base.name, self.request, self.remote, online=online)
            self.log.note("preflight", "passed", f"on {base.name}, up to date, with a clean work tree")
        plan, edits = plan_release(self.log, self.project, self.forge, base, self.request, date.today())
        self.log.diff = diff(self.project.root, edits.changes)
        return plan, edits

    def _plan_with_forge(self, base: ReleaseBranch, *, is_confirmed: bool) -> tuple[Plan, ChangeSet]:
        """Plan a new release, and ask the forge about its tag, the base's protection and the checks."""
        plan, edits = self._plan(base, online=True)
        with self.log.during("version"):
            if self.remote and self.remote.tips(f"refs/tags/{plan.tag}"):
                raise Refused(
                    f"{self.remote.name} has the tag {plan.tag} already",
                    f"run `git fetch --tags {shlex.quote(self.remote.name)}`, and then the same command",
                )
        with self.log.during("protection"):
            rules = self.forge.rules(base.name)
            if not rules.may_push:
                plan = replace(plan, method=choose_method(rules, self.project.config.merge))
                self.log.put(judge_protection(plan, rules))
        with self.log.during("ci"):
            self.log.put(judge_checks(self.forge.checks(plan.parent), blocking=is_confirmed))
        return plan, edits

    def _require_confirmation(self, plan: Plan, token: str | None) -> None:
        """Show the plan, and stop the run unless nothing blocks it and the token stands for it."""
        log = self.log
        note_plan(log, self.project, self.forge, self.remote, plan)
        log.stop_if_blocked()
        if token is None:
            log.token = self._make_token(plan)
            raise Stopped
        with log.during("confirmation"):
            require_token(token, self._make_token(plan), "release", "the version, the date or the plan")
        log.note("confirmation", "passed", f"confirmed: release {plan.tag}")

    def _make_token(self, plan: Plan) -> str:
        return make_token(plan.parent, plan.parent, "release", self.forge_place, *plan.confirmed_words)

    def _commit(self, plan: Plan, edits: ChangeSet) -> Progress:
        """Run `prepare` and make the release commit. A failure leaves the files as they were."""
        with self.log.during("commit"):
            try:
                tree = plan.tree
                if plan.prepare:
                    edits = run_prepare(self.log, self.project, edits, plan.prepare, plan.stale_locks)
                    tree = write_edited_tree(self.git, edits)
                progress = Progress(plan, "confirmed", tree).save(self.git)
                commit_edits(self.project, edits)
            except TwinpageError:
                self._undo_uncommitted_edits()
                raise
        return progress

    def _carry_out(self, progress: Progress) -> None:
        """Take a committed release through whichever stages it still lacks.

        The stages are "confirmed", "published" and "finished". On a protected base, "proposed" and "merged"
        come after the first. Each is saved when it is reached, so that a later run can start from there.
        """
        commit = self._require_commit(progress)
        is_base_protected = bool(progress.plan.method)
        if is_base_protected and progress.stage == "confirmed":
            progress = replace(progress, stage="proposed", head=commit).save(self.git)
        if pull := self._build_pull(progress):
            commit = self._merge_pull(pull, commit)
            progress = replace(progress, stage="merged", head=commit).save(self.git)
        if progress.stage == "merged":
            self._update_local_base(progress.plan, commit)
        self._publish(progress, commit)

    def _require_commit(self, progress: Progress) -> str:
        """Return the release commit, or refuse to go on if it is not the one that was confirmed."""
        plan = progress.plan
        with self.log.during("commit"):
            commit = progress.find_commit(self.git)
            if commit is None:
                raise Refused(
                    "a hook changed the release commit from the one confirmed; nothing was tagged",
                    f"see `git show`, then take it back with `git reset --keep {plan.parent[:12]}`",
                )
            self.log.note("commit", "passed", f"{SUBJECT_PREFIX}{plan.tag} is {commit[:7]}")
        return commit

    def _merge_pull(self, pull: ReleasePull, commit: str) -> str:
        """Land the release commit through its pull request, and return the commit that the forge made."""
        if self.git.branch() == pull.plan.base and self.git.head() == commit:
            reset_branch(self.git, pull.plan.parent)  # The base gets it from the forge, or not at all.
        return pull.land(self.log)

    def _update_local_base(self, plan: Plan, merged: str) -> None:
        """Fast-forward the base to the merged commit, if it is checked out and has no commits of its own."""
        if self.git.branch() == plan.base and self.git.is_ancestor(self.git.head(), merged):
            with self.log.during("land"):
                fast_forward(self.git, merged)

    def _publish(self, progress: Progress, commit: str) -> None:
        """Publish the release at this commit, and then verify it."""
        publication = Publication(
            log=self.log,
            project=self.project,
            forge=self.forge,
            remote=self.remote,
            plan=progress.plan,
            commit=commit,
            command=self.request.command,
        )
        publication.publish()
        replace(progress, stage="published").save(self.git)
        publication.verify(self.notify)
        replace(progress, stage="finished").save(self.git)
        self.log.done = f"Released {progress.plan.tag}."

    def _build_pull(self, progress: Progress) -> ReleasePull | None:
        """Return the release's pull request, if it is at the stage of waiting for one."""
        if progress.stage != "proposed" or self.remote is None:
            return None
        return ReleasePull(self.forge, self.remote, progress.plan, progress.head)

    def _undo_uncommitted_edits(self) -> None:
        """Take back the edits of a run that never committed, so that the plan and its token are as before."""
        if edits := self.project.journal.uncommitted(self.git.head(), SUBJECT_PREFIX):
            undo_edits(self.project, edits)
            self.project = self.project.reopened()
