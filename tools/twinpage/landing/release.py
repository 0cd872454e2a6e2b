"""`twinpage release`: plan and ask; or, given the answer, carry out exactly that plan, from any step."""

import shlex
from contextlib import suppress
from dataclasses import asdict, astuple
from datetime import date
from typing import Any, Literal, NamedTuple

from twinpage.changelog.versions import Version
from twinpage.errors import TwinpageError
from twinpage.forge.choice import choose_forge
from twinpage.forge.model import Refused
from twinpage.landing.checks import Notify, checks_step
from twinpage.landing.commit import Edits, commit_edits, exclusively, left_over, take_back
from twinpage.landing.confirmation import require_token, token_for
from twinpage.landing.outcome import Outcome, Stopped
from twinpage.landing.pull import base_name
from twinpage.landing.release_plan import SUBJECT, Plan, plan_release
from twinpage.landing.shipping import Shipment, release_commit
from twinpage.project import state
from twinpage.project.changes import diff
from twinpage.project.project import Project
from twinpage.report.terminal import listing

Stage = Literal["confirmed", "published", "finished"]


class Progress(NamedTuple):
    """The last release that was confirmed in this clone."""

    plan: Plan
    stage: Stage


class Release:
    """One run."""

    def __init__(self, project: Project, version: Version | None, notify: Notify) -> None:
        self._project, self._version, self._notify, self._git = project, version, notify, project.repository
        self._head = self._git.resolve("HEAD") or project.branch().head  # The second raises, with the reason.
        self._forge, self._remote = choose_forge(self._git, project.config.forge)
        self._file = self._git.directory / "release.json"
        self._place = ""
        self._outcome = Outcome()

    def preview(self) -> Outcome:
        """The plan and the diff. It needs no token or network, so it goes by the base as last fetched."""
        with suppress(Stopped):
            self._show(self._plan(self._project.branch().base_name, online=False)[0])
        return self._outcome

    def run(self, token: str | None) -> Outcome:
        """Without a token, stop at the gate; also when the release is half done."""
        outcome = self._outcome
        outcome.confirmed = token is not None
        with exclusively(self._git), suppress(Stopped):
            self._clean_up()
            outcome.note("preflight", "skipped", "needs the forge")
            with outcome.during("forge"):
                self._place = self._forge.sign_in()
                outcome.note("forge", "passed", self._place)
            plan, edits = self._unfinished(token) or self._fresh(token)
            self._show(plan)
            outcome.stop_if_blocked()
            if token is None:
                outcome.token = self._token(plan)
            else:
                with outcome.during("confirmation"):
                    require_token(token, self._token(plan), "release", "the version, the date or the plan")
                outcome.note("confirmation", "passed", f"confirmed: release {plan.tag}")
                self._carry_out(plan, edits)
        return outcome

    def _unfinished(self, token: str | None) -> tuple[Plan, None] | None:
        """The release to continue. One that is already public gives way once the base has moved on."""
        progress = state.load(self._file, _progress)
        commit = progress and release_commit(self._git, progress.plan)
        if not (progress and commit):
            return None
        plan, stage = progress
        is_named = token == self._token(plan) or str(self._version) == plan.version
        if stage == "finished" and is_named:
            self._outcome.steps.clear()
            self._outcome.note("release", "passed", f"{plan.tag} was already released, as {commit[:7]}")
            self._outcome.done = f"Released {plan.tag}."
            raise Stopped
        if stage == "finished" or (stage == "published" and not is_named and self._head != commit):
            return None
        with self._outcome.during("preflight"):
            if self._version and str(self._version) != plan.version:
                raise Refused(
                    f"the release of {plan.tag} is not finished", "run `twinpage release` to finish it"
                )
        self._outcome.note(
            "preflight", "passed", f"continuing the release of {plan.tag}, committed as {commit[:7]}"
        )
        return plan, None

    def _fresh(self, token: str | None) -> tuple[Plan, Edits]:
        with self._outcome.during("forge"):
            base = base_name(self._project, self._remote)
        plan, edits = self._plan(base, online=True)
        with self._outcome.during("version"):
            if self._remote and self._remote.tips(f"refs/tags/{plan.tag}"):
                raise Refused(f"{self._remote.name} has the tag {plan.tag} already", "name a later version")
        with self._outcome.during("ci"):
            self._outcome.put(checks_step(self._forge.checks(plan.parent), blocking=token is not None))
        return plan, edits

    def _plan(self, base: str, *, online: bool) -> tuple[Plan, Edits]:
        with self._outcome.during("preflight"):
            self._preflight(base, online)
        plan, edits = plan_release(
            self._outcome, self._project, self._forge, base, self._version, date.today()
        )
        self._outcome.diff = diff(self._project.root, edits.changes)
        return plan, edits

    def _preflight(self, base: str, online: bool) -> None:
        git, remote = self._git, self._remote
        if git.branch() != base:
            raise Refused(f"a release is cut from {base}", f"run `{shlex.join(['git', 'switch', base])}`")
        if dirty := git.fields("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"):
            paths = listing([entry[3:] for entry in dirty])
            raise Refused(f"the work tree is not clean: {paths}", "commit, stash or remove these files")
        name = git.remote()
        tip = (
            remote.fetch(base, tags=True) if remote and online else git.resolve(f"refs/remotes/{name}/{base}")
        )
        if tip and not git.is_ancestor(tip, self._head):
            raise Refused(f"{base} is behind {name}/{base}", "run `git pull --ff-only`")
        if remote and tip not in (None, self._head):
            raise Refused(f"{base} has commits that {name} lacks", "land or push them first")
        self._outcome.note("preflight", "passed", f"on {base}, up to date, with a clean work tree")

    def _show(self, plan: Plan) -> None:
        self._outcome.title, self._outcome.description = plan.tag, plan.notes
        rest = f", push both to {self._remote.name}, publish, and wait for the checks" if self._remote else ""
        self._outcome.note("plan", "passed", f"commit on {plan.base}, tag {plan.tag}{rest}")
        if plan.verify:
            detail = f"then run this command, which the repository names: {shlex.join(plan.verify)}"
            self._outcome.note("verify", "warning", detail)

    def _token(self, plan: Plan) -> str:
        return token_for(plan.parent, plan.parent, "release", self._place, *astuple(plan)[:-1], *plan.verify)

    def _carry_out(self, plan: Plan, edits: Edits | None) -> None:
        outcome = self._outcome
        with outcome.during("commit"):
            if edits:
                self._save(plan, "confirmed")
                try:
                    commit_edits(self._git, edits)
                except TwinpageError:
                    self._clean_up()
                    raise
            if (commit := release_commit(self._git, plan)) is None:
                raise Refused(
                    "a hook changed the release commit from the one confirmed; nothing was tagged",
                    f"see `git show`, then take it back with `git reset --keep {plan.parent[:12]}`",
                )
            outcome.note("commit", "passed", f"{SUBJECT}{plan.tag} is {commit[:7]}")
        shipment = Shipment(outcome, self._project, self._forge, self._remote, plan, commit)
        shipment.publish()
        self._save(plan, "published")
        shipment.verify(self._notify)
        self._save(plan, "finished")
        outcome.done = f"Released {plan.tag}."

    def _clean_up(self) -> None:
        """Edits that were never committed are taken back, so that the plan and its token are as before."""
        if edits := left_over(self._git, SUBJECT):
            take_back(self._git, edits)
            self._project = self._project.reopened()

    def _save(self, plan: Plan, stage: Stage) -> None:
        state.save(self._file, {"plan": asdict(plan), "stage": stage})


def _progress(stored: Any) -> Progress:
    return Progress(Plan(**stored["plan"] | {"verify": tuple(stored["plan"]["verify"])}), stored["stage"])
