"""What the forge will demand of a merge, as steps, so that it is known before the confirmation."""

from collections.abc import Sequence

from twinpage.forge.model import Check, Pull, Review, Rules, Standing
from twinpage.git.branch import Branch
from twinpage.landing.steps import GateStep, not_applicable
from twinpage.messages.wording import count, listing

METHODS = {
    "merge": "with a merge commit",
    "squash": "squashed",
    "rebase": "rebased",
    "rebase-merge": "rebased, with a merge commit",
    "fast-forward-only": "as a fast-forward",
}
"""Each merge method that a forge may allow, with the words for it."""
_USUAL_METHODS = ("merge", "squash", "rebase")
"""The methods that `--merge` takes."""


def choose_method(rules: Rules, wanted: str) -> str:
    """Return the wanted merge method, unless the forge allows only one other."""
    allowed = [method for method in rules.methods if method in _USUAL_METHODS] or rules.methods[:1]
    return allowed[0] if len(allowed) == 1 else wanted


def add_missing_checks(checks: Sequence[Check], rules: Rules) -> list[Check]:
    """Return the checks, and a pending one for each that is required and has not reported."""
    missing = []
    for required in rules.checks:
        if not any(rules.matches(required, check.name) for check in checks):
            missing.append(Check(f"{required} (required, not reported yet)", "pending"))
    return [*checks, *missing]


def judge_reviews(reviews: Sequence[Review], rules: Rules, pull: Pull) -> GateStep:
    """Block if approvals are lacking, or if changes are requested, also where the forge would merge."""
    if objecting := [review.author for review in reviews if not review.approves]:
        help = f"get their approval, or dismiss the review at {pull.label}"
        return GateStep("reviews", "blocked", f"{listing(objecting)} requested changes", (help,))
    approvals = sum(_counts_as_approval(review, rules) for review in reviews)
    if approvals < rules.approvals:
        detail = f"{pull.base} requires {count(rules.approvals, 'approval')}, and this has {approvals}"
        return GateStep("reviews", "blocked", detail, (f"ask for a review at {pull.label}",))
    if reviews:
        return GateStep("reviews", "passed", f"approved by {listing([review.author for review in reviews])}")
    return not_applicable("reviews", "no reviews, and none is required")


def judge_protection(rules: Rules, standing: Standing, method: str, pull: Pull, branch: Branch) -> GateStep:
    """Block if a rule that protects the base would refuse the merge.

    `standing` should be "blocked" only when no check or review accounts for that.
    """
    problems, helps = [], []
    if not rules.may_merge:
        problems.append(f"this account may not merge into {pull.base}")
        helps.append(f"a maintainer can finish with `twinpage land --pr {pull.number}`")
    if method not in rules.methods:
        problems.append(f"{pull.base} does not allow the merge method {method}")
        usable = " or ".join(allowed for allowed in rules.methods if allowed in _USUAL_METHODS)
        helps.append(f"pass --merge {usable}, or set `merge`" if usable else "allow one on the forge")
    must_be_up_to_date = rules.up_to_date or method == "fast-forward-only"
    if standing == "behind" or (branch.is_behind and must_be_up_to_date):
        problems.append(f"the branch is behind {pull.base}, which takes only one that is up to date")
        helps.append(f"merge {branch.base} into the branch, or update it at {pull.label}")
    if standing == "blocked" and not problems:
        problems.append(
            f"a rule that protects {pull.base} is not met, such as a code owner's review or an open thread"
        )
        helps.append(f"see {pull.label}")
    if problems:
        return GateStep("protection", "blocked", "; ".join(problems), tuple(helps))
    only = ", the only way that it allows" if len(rules.methods) == 1 else ""
    return GateStep("protection", "passed", f"{pull.base} will take it {METHODS[method]}{only}")


def _counts_as_approval(review: Review, rules: Rules) -> bool:
    return review.counts and not (review.is_stale and rules.ignores_stale_approvals)
