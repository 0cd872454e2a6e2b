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
_USUAL = ("merge", "squash", "rebase")


def choose_method(rules: Rules, wanted: str) -> str:
    """The wanted method, unless the forge forbids it and leaves no choice."""
    allowed = [method for method in rules.methods if method in _USUAL] or rules.methods[:1]
    return allowed[0] if wanted not in allowed and len(allowed) == 1 else wanted


def with_required(checks: Sequence[Check], rules: Rules) -> list[Check]:
    """The checks, and a pending one for each that is required and has not reported."""
    absent = []
    for required in rules.checks:
        if not any(rules.matches(required, check.name) for check in checks):
            absent.append(Check(f"{required} (required, not reported yet)", "pending"))
    return [*checks, *absent]


def reviews_step(reviews: Sequence[Review], rules: Rules, pull: Pull) -> GateStep:
    """Requested changes block, also where the forge would let them pass."""
    if objecting := [review.author for review in reviews if not review.approves]:
        help = f"get their approval, or dismiss the review at {pull.label}"
        return GateStep("reviews", "blocked", f"{listing(objecting)} requested changes", (help,))
    counted = sum(r.counts and not (r.is_stale and rules.ignores_stale_approvals) for r in reviews)
    if counted < rules.approvals:
        detail = f"{pull.base} requires {count(rules.approvals, 'approval')}, and this has {counted}"
        return GateStep("reviews", "blocked", detail, (f"ask for a review at {pull.label}",))
    if reviews:
        return GateStep("reviews", "passed", f"approved by {listing([review.author for review in reviews])}")
    return not_applicable("reviews", "no reviews, and none is required")


def protection_step(rules: Rules, standing: Standing, method: str, pull: Pull, branch: Branch) -> GateStep:
    """Pass "blocked" only when no check or review accounts for it."""
    problems = []
    if not rules.may_merge:
        help = f"a maintainer can finish with `twinpage land --pr {pull.number}`"
        problems.append((f"this account may not merge into {pull.base}", help))
    if method not in rules.methods:
        usable = [each for each in rules.methods if each in _USUAL]
        help = f"pass --merge {' or '.join(usable)}, or set `merge`" if usable else "allow one on the forge"
        problems.append((f"{pull.base} does not allow the merge method {method}", help))
    if standing == "behind" or (branch.is_behind and (rules.up_to_date or method == "fast-forward-only")):
        help = f"merge {branch.base} into the branch, or update it at {pull.label}"
        problems.append((f"the branch is behind {pull.base}, which takes only one that is up to date", help))
    if standing == "blocked" and not problems:
        detail = (
            f"a rule that protects {pull.base} is not met, such as a code owner's review or an open thread"
        )
        problems.append((detail, f"see {pull.label}"))
    if problems:
        details, helps = zip(*problems, strict=True)
        return GateStep("protection", "blocked", "; ".join(details), helps)
    only = ", the only way that it allows" if len(rules.methods) == 1 else ""
    return GateStep("protection", "passed", f"{pull.base} will take it {METHODS[method]}{only}")
