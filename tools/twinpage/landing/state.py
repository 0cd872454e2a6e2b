"""The state of one run of `land` on a pull request, and what preparing it and merging it have in common."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property

from twinpage.forge.model import Pull, Rules
from twinpage.git.branch import Branch
from twinpage.landing.checkout import judge_settings
from twinpage.landing.confirmation_token import make_token
from twinpage.landing.destination import Destination
from twinpage.landing.gate import Gate
from twinpage.landing.request import LandRequest, PullText, describe_branch, judge_branch
from twinpage.landing.requirements import METHODS, choose_method
from twinpage.landing.step_log import StepLog
from twinpage.landing.target import Target
from twinpage.project.project import Project


@dataclass
class Landing:
    """One run of `land`, from the moment that its pull request is found and checked out."""

    log: StepLog
    project: Project
    """The work tree at the pull request's head. It is opened again after each commit."""
    target: Target
    request: LandRequest
    worktrees: ExitStack
    """Removes the temporary work trees when the run ends."""

    @property
    def destination(self) -> Destination:
        """The forge and the remotes of the pull request."""
        return self.target.destination

    @cached_property
    def rules(self) -> Rules:
        """What the forge demands of a merge into the base."""
        with self.log.during("protection"):
            rules = self.destination.forge.rules(self.target.base.name)
        if not self.target.overview.may_write:
            return replace(rules, may_merge=False)
        return rules

    @property
    def method(self) -> str:
        """The merge method."""
        return self.request.method or choose_method(self.rules, self.project.config.merge)

    def judge(self) -> Gate:
        """Run the gate on the head as it is now, and put its steps in the log."""
        git, target = self.project.repository, self.target
        branch = target.base.find_branch(git, target.branch_name)
        gate = judge_branch(self.log, self.project, branch, self.request)
        if target.pull and target.checkout_commit:
            if not gate.is_blocked_by("preflight"):
                detail = f"#{target.pull.number} from {target.branch_name}, in a temporary work tree"
                self.log.note("preflight", "passed", detail)
            if settings_step := judge_settings(git, gate.branch):
                self.log.put(settings_step)
        return gate

    def describe(self, gate: Gate, author_tasks: Sequence[str] = ()) -> PullText:
        """Compose the title and the description that the pull request should have."""
        pull, request = self.target.pull, self.request
        if pull and self.destination.remote:  # On a forge a title stays, since a person may have chosen it.
            request = replace(request, title=request.title or pull.title)
        authors_text = pull.body if pull and not self.target.is_own else None
        return describe_branch(self.log, self.project, gate, request, authors_text, author_tasks)

    def make_token(self, branch: Branch, pull: Pull, text: PullText) -> str:
        """Return the token that confirms this merge, with this text, and no other."""
        shown = [self.target.overview.place, str(pull.number), branch.base_name, self.method, *text]
        return make_token(branch.head, branch.base_commit, "land", *shown)

    def describe_merge(self, branch: Branch) -> str:
        """Return the words for what a confirmation does."""
        how = METHODS[self.method]
        return f"merge {branch.head[:7]} into {branch.base_name} at {branch.base_commit[:7]}, {how}"
