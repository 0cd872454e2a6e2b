"""`twinpage land`: prepare a pull request and ask; or, given the answer, merge exactly what was shown."""

import shlex
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property

from twinpage.forge.choice import choose_forge
from twinpage.forge.hosted import read_only
from twinpage.forge.model import ApprovedMerge, Pull, Rules
from twinpage.git.ancestry import read_authors
from twinpage.git.branch import Branch
from twinpage.git.history import file_stats
from twinpage.landing.autofix import (
    SUBJECT,
    Translator,
    autofix,
    gate_after,
    left_to_the_author,
    merge_base_in,
    needs_base,
    propose_mirror,
)
from twinpage.landing.checkout import checked_out, engine_home, settings_steps
from twinpage.landing.commit import commit_edits, lock_repository
from twinpage.landing.confirmation import make_token, require_token, void_token_error
from twinpage.landing.description import (
    SUMMARY_ROOM,
    annotate,
    co_authors,
    describe,
    squash_message,
    title_for,
)
from twinpage.landing.gate import Gate, run_gate
from twinpage.landing.gate.pages import KINDS
from twinpage.landing.records import as_if_recorded, record_edits
from twinpage.landing.requirements import METHODS, choose_method
from twinpage.landing.route import find_route
from twinpage.landing.step_log import StepLog, Stopped
from twinpage.landing.target import Target, by_checkout, by_number, remember_author
from twinpage.markdown.write.escape import same_text
from twinpage.messages.errors import Refused
from twinpage.messages.wording import listing
from twinpage.project.project import Project
from twinpage.store.changes import diff
from twinpage.store.journal import ChangeSet
from twinpage.sync.unreviewed import find_unreviewed_on_branch, side_by_side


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


def prepare(project: Project, request: LandRequest, translator: Translator) -> StepLog:
    """Everything up to the gate."""
    return _run(project, request, StepLog(), lambda landing: landing.prepare(translator))


def confirm(project: Project, request: LandRequest, token: str) -> StepLog:
    """Merge, or change nothing: this never commits, pushes or rewrites a description."""
    return _run(project, request, StepLog(confirmed=True), lambda landing: landing.confirm(token))


def check(project: Project, request: LandRequest) -> StepLog:
    """Only judge. Without a number it needs no network, and uses the base as last fetched."""
    log = StepLog()
    if request.number is not None:
        return _run(project, request, log, lambda landing: landing.check(), writes=False)
    _check(log, project, _judge(log, project, project.branch(request.base), request), request)
    return log


def preview(project: Project, request: LandRequest, translator: Translator) -> StepLog:
    """The plan and the diff. Without a number it needs no network, and uses the base as last fetched."""
    log, translator = StepLog(), replace(translator, dry_run=True)
    if request.number is not None:
        return _run(project, request, log, lambda landing: landing.preview(translator), writes=False)
    remote = choose_forge(project.repository, project.config.forge)[1]
    with suppress(Stopped):
        gate = _judge(log, project, project.branch(request.base), request)
        gate = _plan(log, project, gate, request, translator)
        _describe(log, project, gate, request)
        if remote:
            log.note("push", "skipped", f"would push to {remote.name}, and open or update the pull request")
        how = METHODS[request.method or project.config.merge]
        log.note("land", "skipped", f"would ask, then merge into {gate.branch.base_name}, {how}")
    return log


def _run(
    project: Project,
    request: LandRequest,
    log: StepLog,
    work: Callable[["_Landing"], object],
    writes: bool = True,
) -> StepLog:
    """Find the pull request, and do `work` in a work tree that is at its head."""
    with lock_repository(project.repository), suppress(Stopped), ExitStack() as worktrees:
        log.note("preflight", "skipped", "needs the forge")
        with log.during("forge"):
            route = find_route(project, request.base, by_number=request.number is not None)
            target = by_checkout(route) if request.number is None else by_number(route, request.number)
            if writes and not (route.overview.may_write or (target.is_own and target.to.source.fork)):
                raise read_only(route.overview)
        if target.pull and target.pull.merge_commit:
            log.steps.clear()
            _finish(log, target, target.pull, "was already merged")
            return log
        log.note("forge", "passed", route.overview.place)
        with log.during("preflight"):
            if target.pull and target.start:
                if request.number is None and (dirty := target.to.git.dirty_files()):
                    raise Refused(
                        f"the work tree is not clean: {listing(dirty)}",
                        f"commit or stash these files, or run `twinpage land --pr {target.pull.number}`",
                    )
                checkout = checked_out(target.to.git, target.pull.number, target.start, target.base.commit)
                project = worktrees.enter_context(checkout)
            elif not target.to.source.ref:
                raise Refused("HEAD is detached", "switch to the branch to land, or judge it with --check")
        work(_Landing(log, project, target, request, worktrees))
    return log


class _Landing:
    """One run. Each step first looks at what is there, so a rerun after any failure repeats nothing."""

    def __init__(
        self, log: StepLog, project: Project, target: Target, request: LandRequest, worktrees: ExitStack
    ) -> None:
        self._log, self._project, self._target, self._request = log, project, target, request
        self._git, self._to, self._worktrees = project.repository, target.to, worktrees

    def judge(self) -> Gate:
        log, target = self._log, self._target
        gate = _judge(log, self._project, target.base.under(self._git, target.name), self._request)
        if target.pull and target.start:
            if gate.steps[0].status == "passed":
                detail = f"#{target.pull.number} from {target.name}, in a temporary work tree"
                log.note("preflight", "passed", detail)
            log.put(*settings_steps(self._git, gate.branch))
        return gate

    def check(self) -> None:
        _check(self._log, self._project, self.judge(), self._request)

    def preview(self, translator: Translator) -> None:
        gate = self.judge()
        if self._to.read_only_ref:
            self._describe(gate, self._ask_the_author(gate))
        else:
            self._describe(_plan(self._log, self._project, gate, self._request, translator))
        self._log.note("land", "skipped", f"would ask, then merge into {gate.branch.base_name}")

    def prepare(self, translator: Translator) -> None:
        log, to, target = self._log, self._to, self._target
        with log.during("translate"):
            self._project.journal.finish()
        if edits := self._project.journal.uncommitted(self._git.resolve("HEAD"), SUBJECT):
            self._commit(edits)
        gate, tasks = self.judge(), []
        log.stop_if_blocked("preflight", "merge")
        if to.read_only_ref:
            tasks = self._ask_the_author(gate)
        else:
            gate = self._mend_and_push(gate, translator)
        title, body = self._describe(gate, tasks)
        if gate.merge:  # They are read from the commits, so a rerun shows what an earlier run wrote.
            found = find_unreviewed_on_branch(gate.merge, [result.pair for result in gate.results])
            log.translations = [side_by_side(comparison.pair, verdict) for comparison, verdict in found]
        with log.during("pull-request"):
            pull = to.open_or_update(log, target.pull, gate.branch, title, body)
            if target.pull is None:
                remember_author(target, pull)
            to.vet(pull)
        with log.during("ci"):
            to.judge_requirements(log, pull, gate.branch, self._rules, self._method)
        log.stop_if_blocked()
        log.token = self._token(gate.branch, pull, title, body)
        log.note("confirmation", "passed", f"a confirmation will {self._intent(gate.branch)}")

    def confirm(self, token: str) -> None:
        log, to, pull, gate = self._log, self._to, self._target.pull, self.judge()
        branch = gate.branch
        log.stop_if_blocked("preflight", "merge")
        title, body = self._describe(gate)
        with log.during("confirmation"):
            if pull is None:
                raise void_token_error(f"{branch.name} has no open pull request")
            rest = "the description, the title or an option (give the same ones as at the gate)"
            require_token(token, self._token(branch, pull, title, body), "land", rest)
            if pull.head != branch.head:
                raise void_token_error("the head has moved on the forge")
            if title != pull.title or not same_text(body, pull.body):
                raise void_token_error("the description or the title was edited on the forge")
            log.note("confirmation", "passed", f"confirmed: {self._intent(branch)}")
        log.stop_if_blocked()
        with log.during("land"):
            to.vet(pull)
            to.judge_requirements(log, pull, branch, self._rules, self._method)
            log.stop_if_blocked()
            merged = to.merge(log, pull, self._approved(gate))
        _finish(log, self._target, merged, "was merged")
        with log.during("verify"):
            self._verify(merged, branch)

    @cached_property
    def _rules(self) -> Rules:
        with self._log.during("protection"):
            rules = self._to.forge.rules(self._target.base.name)
        return rules if self._target.overview.may_write else replace(rules, may_merge=False)

    @property
    def _method(self) -> str:
        return self._request.method or choose_method(self._rules, self._project.config.merge)

    def _mend_and_push(self, gate: Gate, translator: Translator) -> Gate:
        log, to, target = self._log, self._to, self._target
        with log.during("push"):
            to.require_all_commits(gate.branch.head, target.pull)
        if target.start:
            home = cache(lambda: self._worktrees.enter_context(engine_home(to.git, target.base.commit)))
            translator = replace(translator, engine_home=home)
        gate = self._catch_up(gate)
        with log.during("commit"):
            records = record_edits(self._project, gate, self._method, self._request.later)
        if records.changes:
            self._commit(records)
            gate = self.judge()
        edits = autofix(log, self._project, gate, translator, self._request.no_changelog)
        if edits.changes:
            self._commit(edits)
            gate = self._catch_up(self.judge())
        log.stop_if_blocked("preflight", "merge", "research")
        if not target.start:
            propose_mirror(log, self._project, gate, translator)
        with log.during("push"):
            to.push(log, gate.branch.head)
        return gate

    def _catch_up(self, gate: Gate) -> Gate:
        with self._log.during("update"):
            if not needs_base(self._project, gate):
                return gate
            head = merge_base_in(self._project, gate.branch, self._method)
        self._project = self._project.reopened()
        detail = f"merged {gate.branch.base} in as {head[:7]}, so that both sides' entries are kept"
        self._log.note("update", "passed", detail)
        return self.judge()

    def _ask_the_author(self, gate: Gate) -> list[str]:
        """Nothing can be pushed, so nothing is mended, and no engine is paid."""
        log, pull = self._log, self._target.pull
        assert pull
        cause = f"{pull.author or 'its author'} does not let maintainers push to {self._target.name}"
        leave = 'ask them to tick "Allow edits by maintainers"'
        if not pull.source.fork:
            cause, leave = "the branch of this pull request is gone", "ask its author to restore it"
        if gate.branch.head != self._to.head_tip():
            log.note(
                "push", "blocked", f"{cause}, and you have added commits", f"{leave}, or send them a patch"
            )
            raise Stopped
        if tasks := left_to_the_author(self._project, gate, self._target.overview.place):
            tasks.append("commit, and push")
            log.note("push", "blocked", cause, f"{leave}, or to do this on their branch:", *tasks)
        return tasks

    def _commit(self, edits: ChangeSet) -> None:
        with self._log.during("commit"):
            head = commit_edits(self._project, edits)
        self._project = self._project.reopened()
        paths = listing([change.path for change in edits.changes])
        self._log.note("commit", "passed", f"committed {paths} as {head[:7]}")

    def _describe(self, gate: Gate, tasks: Sequence[str] = ()) -> tuple[str, str]:
        """On a forge, a title stays, since a person may have chosen it."""
        pull, request = self._target.pull, self._request
        if pull and self._to.remote:
            request = replace(request, title=request.title or pull.title)
        theirs = pull.body if pull and not self._target.is_own else None
        return _describe(self._log, self._project, gate, request, theirs, tasks)

    def _token(self, branch: Branch, pull: Pull, title: str, body: str) -> str:
        shown = self._target.overview.place, str(pull.number), branch.base_name, self._method, title, body
        return make_token(branch.head, branch.base_commit, "land", *shown)

    def _intent(self, branch: Branch) -> str:
        how = METHODS[self._method]
        return f"merge {branch.head[:7]} into {branch.base_name} at {branch.base_commit[:7]}, {how}"

    def _approved(self, gate: Gate) -> ApprovedMerge:
        branch = gate.branch
        written = {commit.id for commit in gate.commits if not commit.subject.startswith(SUBJECT)}
        authors = [
            commit.author
            for commit in read_authors(self._git, branch.base_commit, branch.head)
            if commit.id in written and not (commit.is_users and self._target.is_own)
        ]
        credit = squash_message(gate.commits), co_authors(gate.commits, authors)
        return ApprovedMerge(self._method, branch.head, branch.base_commit, *credit)

    def _verify(self, merged: Pull, branch: Branch) -> None:
        """No forge can pin the base, so say it if a push to it slipped in just before the merge."""
        if self._to.remote is None:
            return
        self._to.remote.fetch(branch.base_name)
        judged, _ = self._git.merge_trees(branch.base_commit, branch.head)
        if self._git.resolve(str(merged.merge_commit), "tree") != judged:
            detail = f"{branch.base_name} moved at the last moment, so the merged files were not judged"
            self._log.note("verify", "warning", detail, f"run `twinpage check` on {branch.base_name}")


def _judge(log: StepLog, project: Project, branch: Branch, request: LandRequest) -> Gate:
    gate = run_gate(project, branch, request.no_changelog)
    log.put(*gate.steps)
    log.results = gate.results
    return gate


def _check(log: StepLog, project: Project, gate: Gate, request: LandRequest) -> None:
    if request.later and gate.merge:
        gate = as_if_recorded(
            project, gate, record_edits(project, gate, "merge", later=True), request.no_changelog
        )
        log.put(*(step for step in gate.steps if step.name in (*KINDS, "accepted")))
        log.results = gate.results


def _plan(log: StepLog, project: Project, gate: Gate, request: LandRequest, translator: Translator) -> Gate:
    """Note what a real run would commit, and return the gate as it would then be."""
    log.stop_if_blocked("preflight", "merge")
    with log.during("update"):
        if needs_base(project, gate):
            log.note("update", "skipped", f"would merge {gate.branch.base} in, keeping both sides' entries")
    records = record_edits(project, gate, request.method or project.config.merge, request.later)
    gate = as_if_recorded(project, gate, records, request.no_changelog)
    edits = autofix(log, project, gate, translator, request.no_changelog)
    edits = replace(
        edits, changes=list({each.path: each for each in (*records.changes, *edits.changes)}.values())
    )
    if edits.changes:
        gate = gate_after(project, gate, edits, request.no_changelog)
        log.put(*gate.steps)
        log.results, log.diff = gate.results, diff(project.root, edits.changes)
        log.note("commit", "skipped", f"would commit {listing([change.path for change in edits.changes])}")
    log.stop_if_blocked("research")
    return gate


def _describe(
    log: StepLog,
    project: Project,
    gate: Gate,
    request: LandRequest,
    theirs: str | None = None,
    tasks: Sequence[str] = (),
) -> tuple[str, str]:
    """The title and the description. `theirs` is someone else's description, to be kept."""
    stats, summary = file_stats(project.repository, gate.branch.fork, gate.branch.head), request.summary
    title = request.title or title_for(gate.commits, stats)
    body = describe(gate, stats, summary) if theirs is None else annotate(theirs, gate, summary, tasks)
    if summary and len(summary) > SUMMARY_ROOM:
        log.note("description", "warning", f"the summary was cut to {SUMMARY_ROOM:,} characters")
    log.title, log.description = title, body
    return title, body


def _finish(log: StepLog, target: Target, merged: Pull, what: str) -> None:
    log.note("land", "passed", f"{merged.label} {what} as {str(merged.merge_commit)[:7]}")
    git, remote, commands = target.to.git, target.to.remote, []
    if git.branch() != merged.base:
        commands.append(["git", "switch", merged.base])
    if remote and not remote.url:
        commands.append(
            ["git", "pull", "--ff-only", *([remote.name, merged.base] * (remote.name != git.remote))]
        )
    log.done = f"Landed. Next: {' && '.join(map(shlex.join, commands))}" if commands else "Landed."
