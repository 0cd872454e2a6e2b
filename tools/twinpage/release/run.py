"""`twinpage release`: plan and ask; or, given the answer, carry out exactly that plan, from any step."""

import shlex
from contextlib import suppress
from dataclasses import replace
from datetime import date

from twinpage.changelog.versions import Version
from twinpage.forge.choice import choose_forge
from twinpage.git.remote import Remote
from twinpage.git.write import fast_forward, reset_branch
from twinpage.landing.ci import Notify, judge_checks
from twinpage.landing.commit import commit_edits, lock_repository, undo_edits, write_edited_tree
from twinpage.landing.confirmation import make_token, require_token
from twinpage.landing.requirements import choose_method
from twinpage.landing.step_log import StepLog, Stopped
from twinpage.messages.errors import Refused, TwinpageError
from twinpage.project.project import Project
from twinpage.release.base import ReleaseBranch, choose_base, require_ready
from twinpage.release.commands import prepared
from twinpage.release.plan import SUBJECT, Plan, plan_release
from twinpage.release.progress import Progress, load_progress
from twinpage.release.publish import Publication, releasing_workflow
from twinpage.release.pull import ReleasePull, foreseen
from twinpage.release.version import ReleaseRequest
from twinpage.store.changes import diff
from twinpage.store.journal import ChangeSet


class Release:
    """One run."""

    def __init__(self, project: Project, request: ReleaseRequest, notify: Notify) -> None:
        self._project, self._request, self._notify = project, request, notify
        self._git = project.repository
        self._head = self._git.head()
        self._forge, self._remote = choose_forge(self._git, project.config.forge)
        self._place = ""
        self._log = StepLog()

    def preview(self) -> StepLog:
        """The plan and the diff. It needs no token or network, so it goes by the base as last fetched."""
        base = self._choose_base(ask=None)
        with suppress(Stopped):
            self._show(self._plan(base, online=False)[0])
        return self._log

    def run(self, token: str | None) -> StepLog:
        """Without a token, stop at the gate; also when the release is half done."""
        log = self._log
        log.confirmed = token is not None
        with lock_repository(self._git), suppress(Stopped):
            self._clean_up()
            log.note("preflight", "skipped", "needs the forge")
            with log.during("forge"):
                self._place = self._forge.sign_in()
                log.note("forge", "passed", self._place)
                base = self._choose_base(ask=self._remote)
            plan, start = self._unfinished(base, token) or self._fresh(base, token)
            self._show(plan)
            log.stop_if_blocked()
            if token is None:
                log.token = self._token(plan)
            else:
                with log.during("confirmation"):
                    require_token(token, self._token(plan), "release", "the version, the date or the plan")
                log.note("confirmation", "passed", f"confirmed: release {plan.tag}")
                self._carry_out(self._commit(plan, start) if isinstance(start, ChangeSet) else start)
        return log

    def _choose_base(self, ask: Remote | None) -> ReleaseBranch:
        """From here on, the pages' history is read against that base too."""
        base = choose_base(self._project, self._request.base, ask)
        if self._request.base:
            self._project = replace(self._project, base=base.name)
        return base

    def _unfinished(self, base: ReleaseBranch, token: str | None) -> tuple[Plan, Progress] | None:
        """The release to continue. One that is already public gives way once the base has moved on."""
        log, progress = self._log, load_progress(self._git, base.name)
        commit = progress and progress.commit(self._git)
        if not (progress and commit):
            return None
        plan, stage = progress.plan, progress.stage
        is_wished = (version := Version.parse(plan.version)) is not None and self._request.allows(version)
        is_named = token == self._token(plan) or (self._request.version == version and is_wished)
        if stage == "finished" and is_named:
            log.steps.clear()
            log.note("release", "passed", f"{plan.tag} was already released, as {commit[:7]}")
            log.done = f"Released {plan.tag}."
            raise Stopped
        if stage == "finished" or (stage == "published" and not is_named and self._head != commit):
            return None
        with log.during("preflight"):
            if stage == "proposed" and (pull := self._pull(progress)) and pull.is_overtaken():
                detail = f"{plan.base} has moved on since {plan.tag} was confirmed: close that pull request"
                log.note("earlier", "warning", detail)
                return None
            if not is_wished:
                finish = ReleaseRequest(base=self._request.base).command
                raise Refused(f"the release of {plan.tag} is not finished", f"run `{finish}` to finish it")
        log.note("preflight", "passed", f"continuing the release of {plan.tag}, committed as {commit[:7]}")
        return plan, progress

    def _fresh(self, base: ReleaseBranch, token: str | None) -> tuple[Plan, ChangeSet]:
        plan, edits = self._plan(base, online=True)
        with self._log.during("version"):
            if self._remote and self._remote.tips(f"refs/tags/{plan.tag}"):
                raise Refused(
                    f"{self._remote.name} has the tag {plan.tag} already",
                    f"run `git fetch --tags {shlex.quote(self._remote.name)}`, and then the same command",
                )
        with self._log.during("protection"):
            if not (rules := self._forge.rules(base.name)).may_push:
                plan = replace(plan, method=choose_method(rules, self._project.config.merge))
                self._log.put(foreseen(plan, rules))
        with self._log.during("ci"):
            self._log.put(judge_checks(self._forge.checks(plan.parent), blocking=token is not None))
        return plan, edits

    def _plan(self, base: ReleaseBranch, *, online: bool) -> tuple[Plan, ChangeSet]:
        with self._log.during("preflight"):
            require_ready(self._git, base.name, self._request, self._remote, online=online)
            self._log.note("preflight", "passed", f"on {base.name}, up to date, with a clean work tree")
        plan, edits = plan_release(self._log, self._project, self._forge, base, self._request, date.today())
        self._log.diff = diff(self._project.root, edits.changes)
        return plan, edits

    def _show(self, plan: Plan) -> None:
        self._log.title, self._log.description = plan.tag, plan.notes
        steps = [
            f"commit on {plan.base}" if not plan.method else f"merge a pull request into {plan.base}",
            f"tag {plan.tag}",
        ]
        if self._remote:
            release = {"publish": ["publish"], "draft": ["draft the release"], "off": []}[plan.forge_release]
            if plan.forge_release == "publish" and (later := plan.later_release(self._git.tags())):
                release = [f"publish (not as the latest release, since there is {later})"]
                if self._forge.newest_release_is_latest and not plan.is_pre_release:
                    release = [f"draft the release (if published, it would displace {later} as the latest)"]
            steps += [f"push to {self._remote.name}", *release, "and wait for the checks"]
            if plan.forge_release == "publish" and (workflow := releasing_workflow(self._project)):
                self._log.note(
                    "workflow",
                    "warning",
                    f"{workflow} makes the release or uploads to it, which a published one may not allow",
                    'under [release], set forge-release = "off" to leave it to the workflow, or "draft"',
                )
        self._log.note("plan", "passed", ", ".join(steps))
        if plan.prepare:
            detail = f"first run this command, which the repository names: {shlex.join(plan.prepare)}"
            self._log.note("prepare", "warning", detail)
        if plan.verify:
            detail = f"then run this command, which the repository names: {shlex.join(plan.verify)}"
            self._log.note("verify", "warning", detail)

    def _token(self, plan: Plan) -> str:
        return make_token(plan.parent, plan.parent, "release", self._place, *plan.confirmed_words)

    def _commit(self, plan: Plan, edits: ChangeSet) -> Progress:
        with self._log.during("commit"):
            try:
                if plan.prepare:
                    edits = prepared(self._log, self._project, edits, plan.prepare, plan.stale_locks)
                tree = write_edited_tree(self._git, edits) if plan.prepare else plan.tree
                progress = Progress(plan, "confirmed", tree).save(self._git)
                commit_edits(self._project, edits)
            except TwinpageError:
                self._clean_up()
                raise
        return progress

    def _carry_out(self, progress: Progress) -> None:
        log, git, plan = self._log, self._git, progress.plan
        with log.during("commit"):
            if (commit := progress.commit(git)) is None:
                raise Refused(
                    "a hook changed the release commit from the one confirmed; nothing was tagged",
                    f"see `git show`, then take it back with `git reset --keep {plan.parent[:12]}`",
                )
            log.note("commit", "passed", f"{SUBJECT}{plan.tag} is {commit[:7]}")
        if plan.method and progress.stage == "confirmed":
            progress = replace(progress, stage="proposed", head=commit).save(git)
        if progress.stage == "proposed" and (pull := self._pull(progress)):
            if git.branch() == plan.base and git.head() == commit:
                reset_branch(git, plan.parent)  # The base gets the commit from the forge, or not at all.
            commit = pull.land(log)
            progress = replace(progress, stage="merged", head=commit).save(git)
        if progress.stage == "merged" and git.branch() == plan.base and git.is_ancestor(git.head(), commit):
            with log.during("land"):
                fast_forward(git, commit)
        publication = Publication(
            log, self._project, self._forge, self._remote, plan, commit, self._request.command
        )
        publication.publish()
        replace(progress, stage="published").save(git)
        publication.verify(self._notify)
        replace(progress, stage="finished").save(git)
        log.done = f"Released {plan.tag}."

    def _pull(self, progress: Progress) -> ReleasePull | None:
        return ReleasePull(self._forge, self._remote, progress.plan, progress.head) if self._remote else None

    def _clean_up(self) -> None:
        """Edits that were never committed are taken back, so that the plan and its token are as before."""
        if edits := self._project.journal.uncommitted(self._git.head(), SUBJECT):
            undo_edits(self._project, edits)
            self._project = self._project.reopened()
