"""`twinpage land`: prepare a pull request and ask; or, given the answer, merge exactly what was shown."""

import shlex
from contextlib import suppress
from dataclasses import dataclass, replace

from twinpage.forge.choice import choose_forge
from twinpage.forge.model import Merge, Pull, Refused
from twinpage.landing.checks import checks_step
from twinpage.landing.commit import Edits, commit_edits, exclusively, left_over
from twinpage.landing.confirmation import require_token, token_for, void
from twinpage.landing.description import SUMMARY_ROOM, describe, read_stats, same_text, title_for
from twinpage.landing.gate import Gate, run_gate
from twinpage.landing.mending import SUBJECT, Translator, foresee, mend, propose_mirror
from twinpage.landing.outcome import Outcome, Stopped
from twinpage.landing.pull import Destination
from twinpage.project.branch import Branch
from twinpage.project.changes import diff
from twinpage.project.project import Project
from twinpage.report.terminal import listing
from twinpage.translate import journal

_METHODS = {"merge": "with a merge commit", "squash": "squashed", "rebase": "rebased"}


@dataclass(frozen=True)
class Request:
    base: str | None = None
    no_changelog: str | None = None
    title: str | None = None
    summary: str | None = None


class Landing:
    """One run. Each step first looks at what is there, so a rerun after any failure repeats nothing."""

    def __init__(self, project: Project, request: Request) -> None:
        self._project, self._request, self._git = project, request, project.repository
        self._to = Destination(
            self._git, *choose_forge(self._git, project.config.forge), self._git.branch() or ""
        )
        self._place = ""
        self._outcome = Outcome()

    def prepare(self, translator: Translator) -> Outcome:
        """Everything up to the gate."""
        outcome, to = self._outcome, self._to
        with exclusively(self._git), suppress(Stopped):
            with outcome.during("translate"):
                journal.finish(self._project)
            if edits := left_over(self._git, SUBJECT):
                self._commit(edits)
            gate, pull = self._arrive()
            outcome.stop_if_blocked("preflight", "merge")
            with outcome.during("push"):
                to.require_all_commits(gate.branch.head)
            edits = mend(outcome, self._project, gate, translator, self._request.no_changelog)
            if edits.changes:
                head = self._commit(edits)
                gate = self._judge(replace(gate.branch, head=head, tip=head))
            outcome.stop_if_blocked("preflight", "merge", "research")
            propose_mirror(outcome, self._project, gate, translator)
            with outcome.during("push"):
                to.push(outcome, gate.branch.head)
            title, body = self._write_up(gate, pull)
            with outcome.during("pull-request"):
                pull = to.present(outcome, pull, gate.branch, title, body)
                to.vet(pull)
            with outcome.during("ci"):
                outcome.put(checks_step(to.forge.checks(gate.branch.head), blocking=False))
            outcome.stop_if_blocked()
            outcome.token = self._token(gate.branch, pull, title, body)
            outcome.note("confirmation", "passed", f"a confirmation will {self._intent(gate.branch)}")
        return outcome

    def confirm(self, token: str) -> Outcome:
        """Merge, or change nothing: this never commits, pushes or rewrites a description."""
        outcome = self._outcome
        outcome.confirmed = True
        with exclusively(self._git), suppress(Stopped):
            gate, pull = self._arrive()
            branch = gate.branch
            outcome.stop_if_blocked("preflight", "merge")
            title, body = self._write_up(gate, pull)
            with outcome.during("confirmation"):
                if pull is None:
                    raise void(f"{branch.name} has no open pull request")
                rest = "the description, the title or an option (give the same ones as at the gate)"
                require_token(token, self._token(branch, pull, title, body), "land", rest)
                if pull.head != branch.head:
                    raise void("the head has moved on the forge")
                if title != pull.title or not same_text(body, pull.body):
                    raise void("the description or the title was edited on the forge")
                outcome.note("confirmation", "passed", f"confirmed: {self._intent(branch)}")
            outcome.stop_if_blocked()
            with outcome.during("land"):
                self._to.vet(pull)
                approved = Merge(self._project.config.merge, branch.head, branch.base_commit)
                merged = self._to.merge(outcome, pull, approved)
            self._finish(merged, "was merged")
            with outcome.during("verify"):
                self._verify(merged, branch)
        return outcome

    def preview(self, translator: Translator) -> Outcome:
        """The plan and the diff. It needs no token or network, so it goes by the base as last fetched."""
        outcome, remote = self._outcome, self._to.remote
        with suppress(Stopped):
            gate = self._judge(self._project.branch(self._request.base))
            outcome.stop_if_blocked("preflight", "merge")
            edits = mend(
                outcome, self._project, gate, replace(translator, dry_run=True), self._request.no_changelog
            )
            if edits.changes:
                gate = foresee(self._project, gate, edits, self._request.no_changelog)
                outcome.put(*gate.steps)
                outcome.results, outcome.diff = gate.results, diff(self._project.root, edits.changes)
                outcome.note("commit", "skipped", f"would commit {listing([c.path for c in edits.changes])}")
            outcome.stop_if_blocked("research")
            self._write_up(gate, None)
            if remote:
                outcome.note(
                    "push", "skipped", f"would push to {remote.name}, and open or update the pull request"
                )
            how = _METHODS[self._project.config.merge]
            outcome.note("land", "skipped", f"would ask, then merge into {gate.branch.base_name}, {how}")
        return outcome

    def _arrive(self) -> tuple[Gate, Pull | None]:
        """Sign in, and judge the branch against its base as that is now."""
        outcome, to = self._outcome, self._to
        with outcome.during("preflight"):
            if not to.name:
                raise Refused("HEAD is detached", "switch to the branch to land, or judge it with --check")
        outcome.note("preflight", "skipped", "needs the forge")
        with outcome.during("forge"):
            self._place = to.forge.sign_in()
            pull = to.forge.open_pull(to.name)
            branch = to.branch(self._project, self._request.base, pull)
            landed = None if pull else to.landed(branch)
        if landed:
            outcome.steps.clear()
            self._finish(landed, "was already merged")
            raise Stopped
        outcome.note("forge", "passed", self._place)
        return self._judge(branch), pull

    def _judge(self, branch: Branch) -> Gate:
        gate = run_gate(self._project, branch, self._request.no_changelog)
        self._outcome.put(*gate.steps)
        self._outcome.results = gate.results
        return gate

    def _commit(self, edits: Edits) -> str:
        with self._outcome.during("commit"):
            head = commit_edits(self._git, edits)
        self._project = self._project.reopened()
        paths = listing([change.path for change in edits.changes])
        self._outcome.note("commit", "passed", f"committed {paths} as {head[:7]}")
        return head

    def _write_up(self, gate: Gate, pull: Pull | None) -> tuple[str, str]:
        """On a forge, a title stays, since a person may have chosen it. The old description is never read."""
        stats, summary = read_stats(self._git, gate.branch.fork, gate.branch.head), self._request.summary
        kept = pull.title if pull and self._to.remote else None
        title, body = (
            self._request.title or kept or title_for(gate.commits, stats),
            describe(gate, stats, summary),
        )
        if summary and len(summary) > SUMMARY_ROOM:
            self._outcome.note(
                "description", "warning", f"the summary was cut to {SUMMARY_ROOM:,} characters"
            )
        self._outcome.title, self._outcome.description = title, body
        return title, body

    def _token(self, branch: Branch, pull: Pull, title: str, body: str) -> str:
        shown = self._place, str(pull.number), branch.base_name, self._project.config.merge, title, body
        return token_for(branch.head, branch.base_commit, "land", *shown)

    def _intent(self, branch: Branch) -> str:
        how = _METHODS[self._project.config.merge]
        return f"merge {branch.head[:7]} into {branch.base_name} at {branch.base_commit[:7]}, {how}"

    def _verify(self, merged: Pull, branch: Branch) -> None:
        """No forge can pin the base, so say it if a push to it slipped in just before the merge."""
        if self._to.remote is None:
            return
        self._to.remote.fetch(branch.base_name)
        judged = self._git.run("merge-tree", "--write-tree", branch.base_commit, branch.head)
        if self._git.attempt("rev-parse", f"{merged.merge_commit}^{{tree}}")[1] != judged:
            detail = f"{branch.base_name} moved at the last moment, so the merged files were not judged"
            self._outcome.note("verify", "warning", detail, f"run `twinpage check` on {branch.base_name}")

    def _finish(self, merged: Pull, what: str) -> None:
        self._outcome.note("land", "passed", f"{merged.label} {what} as {str(merged.merge_commit)[:7]}")
        pull = " && git pull --ff-only" if self._to.remote else ""
        self._outcome.done = f"Landed. Next: {shlex.join(['git', 'switch', merged.base])}{pull}"
