"""A release on a protected base, whose commit must come through a pull request."""

from dataclasses import dataclass
from functools import cached_property

from twinpage.forge.model import ApprovedMerge, Forge, PullSource, Rules
from twinpage.git.branch import Branch
from twinpage.git.remote import Remote
from twinpage.landing.confirmation import void_token_error
from twinpage.landing.destination import Destination
from twinpage.landing.requirements import METHODS
from twinpage.landing.step_log import StepLog
from twinpage.landing.steps import GateStep
from twinpage.messages.wording import count, listing
from twinpage.release.plan import SUBJECT, Plan


def foreseen(plan: Plan, rules: Rules) -> GateStep:
    """What the pull request will need, said before the confirmation."""
    if plan.method not in rules.methods:
        detail = f"{plan.base} takes only pull requests, and not by the merge method {plan.method}"
        return GateStep("protection", "blocked", detail, (f"set `merge` to {' or '.join(rules.methods)}",))
    needs = [count(rules.approvals, "approval")] * bool(rules.approvals)
    needs += [f"the checks {listing(rules.checks)}"] * bool(rules.checks)
    needs += ["someone who may merge it"] * (not rules.may_merge)
    detail = (
        f"{plan.base} takes only pull requests, so the release will land through one, {METHODS[plan.method]}"
    )
    notes = (f"it needs {' and '.join(needs)}; once it has them, the same confirmation continues",)
    return GateStep("protection", "passed", detail, notes if needs else ())


@dataclass(frozen=True)
class ReleasePull:
    forge: Forge
    remote: Remote
    plan: Plan
    head: str
    """The release commit."""

    def is_overtaken(self) -> bool:
        """Whether the base has moved on without it, so that what was confirmed can no longer land."""
        base = self._to.fetch_base(self.plan.base)
        return base.commit != self.plan.parent and not self._to.find_merged_pull(self.head, base)

    def land(self, log: StepLog) -> str:
        """Do whatever is still to be done, and return the merged commit."""
        to, plan = self._to, self.plan
        with log.during("land"):
            base = to.fetch_base(plan.base)
            merged = to.find_merged_pull(self.head, base)
            if not merged and base.commit != plan.parent:
                raise void_token_error("the base has moved", "release")
        if not merged:
            branch = Branch(
                to.source.ref, base.label, base.name, base.commit, self.head, base.commit, self.head
            )
            with log.during("branch"):
                to.push(log, self.head)
            with log.during("pull-request"):
                pull = to.open_or_update(
                    log, self.forge.open_pull(to.source), branch, SUBJECT + plan.tag, plan.notes
                )
                to.vet(pull)
                to.judge_requirements(log, pull, branch, self.forge.rules(plan.base), plan.method)
            log.stop_if_blocked()
            with log.during("land"):
                merged = to.merge(log, pull, ApprovedMerge(plan.method, self.head, base.commit))
                to.fetch_base(plan.base)
        commit, git = str(merged.merge_commit), self.remote.git
        if git.resolve(commit, "tree") == git.resolve(self.head, "tree"):
            log.note("land", "passed", f"{merged.label} was merged as {commit[:7]}")
        else:
            log.note(
                "land",
                "warning",
                f"{merged.label} was merged as {commit[:7]}, with later work on {plan.base}",
            )
        return commit

    @cached_property
    def _to(self) -> Destination:
        """The branch is named for its commit, so a second attempt never meets the first."""
        source = PullSource(f"release/{self.plan.tag}-{self.head[:7]}")
        return Destination(self.remote.git, self.forge, self.remote, source)
