"""A release on a protected base, whose commit must come through a pull request."""

from dataclasses import dataclass
from functools import cached_property

from twinpage.forge.model import ApprovedMerge, Forge, Pull, PullSource, Rules
from twinpage.git.branch import Branch
from twinpage.git.remote import Remote
from twinpage.landing.confirmation_token import void_token_error
from twinpage.landing.destination import Destination
from twinpage.landing.requirements import METHODS
from twinpage.landing.step_log import StepLog
from twinpage.landing.steps import GateStep
from twinpage.messages.wording import count, listing
from twinpage.release.plan import SUBJECT_PREFIX, Plan


def judge_protection(plan: Plan, rules: Rules) -> GateStep:
    """Say before the confirmation what the pull request will need, or that it cannot be merged."""
    if plan.method not in rules.methods:
        detail = f"{plan.base} takes only pull requests, and not by the merge method {plan.method}"
        return GateStep("protection", "blocked", detail, (f"set `merge` to {' or '.join(rules.methods)}",))
    needs = []
    if rules.approvals:
        needs.append(count(rules.approvals, "approval"))
    if rules.checks:
        needs.append(f"the checks {listing(rules.checks)}")
    if not rules.may_merge:
        needs.append("someone who may merge it")
    detail = (
        f"{plan.base} takes only pull requests, so the release will land through one, {METHODS[plan.method]}"
    )
    notes = (f"it needs {' and '.join(needs)}; once it has them, the same confirmation continues",)
    return GateStep("protection", "passed", detail, notes if needs else ())


@dataclass(frozen=True)
class ReleasePull:
    """The pull request that brings a release commit onto its base. It may not be open yet."""

    forge: Forge
    remote: Remote
    plan: Plan
    head: str
    """The release commit."""

    def is_overtaken(self) -> bool:
        """Tell whether the base has moved on without it, so that what was confirmed can no longer land."""
        base = self._destination.fetch_base(self.plan.base)
        return base.commit != self.plan.parent and not self._destination.find_merged_pull(self.head, base)

    def land(self, log: StepLog) -> str:
        """Open and merge the pull request, as far as that is still to do, and return the merged commit."""
        plan = self.plan
        with log.during("land"):
            base = self._destination.fetch_base(plan.base)
            merged = self._destination.find_merged_pull(self.head, base)
            if not merged and base.commit != plan.parent:
                raise void_token_error("the base has moved", "release")
        if not merged:
            branch = Branch(
                name=self._destination.source.ref,
                base=base.label,
                base_name=base.name,
                base_commit=base.commit,
                head=self.head,
                fork=base.commit,
                tip=self.head,
            )
            merged = self._open_and_merge(log, branch)

        commit = str(merged.merge_commit)
        git = self.remote.git
        detail = f"{merged.label} was merged as {commit[:7]}"
        if git.resolve(commit, "tree") == git.resolve(self.head, "tree"):
            log.note("land", "passed", detail)
        else:
            log.note("land", "warning", f"{detail}, with later work on {plan.base}")
        return commit

    def _open_and_merge(self, log: StepLog, branch: Branch) -> Pull:
        destination, plan = self._destination, self.plan
        with log.during("branch"):
            destination.push(log, self.head)
        with log.during("pull-request"):
            existing = self.forge.find_open_pull(destination.source)
            pull = destination.open_or_update(log, existing, branch, SUBJECT_PREFIX + plan.tag, plan.notes)
            destination.require_mergeable(pull)
            destination.judge_requirements(log, pull, branch, self.forge.rules(plan.base), plan.method)
        log.stop_if_blocked()
        with log.during("land"):
            merged = destination.merge(log, pull, ApprovedMerge(plan.method, self.head, branch.base_commit))
            destination.fetch_base(plan.base)  # fetches the merged commit
        return merged

    @cached_property
    def _destination(self) -> Destination:
        # The branch is named for its commit, so a second attempt never meets the first.
        source = PullSource(f"release/{self.plan.tag}-{self.head[:7]}")
        return Destination(self.remote.git, self.forge, self.remote, source)
