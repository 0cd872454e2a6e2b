"""GitHub's two kinds of branch protection, rulesets and the classic one, as one set of rules."""

from collections.abc import Mapping, Sequence
from typing import Any

from twinpage.forge.model import Rules

Rule = tuple[str, Mapping[str, Any]]
"""A ruleset's rule: its type and its parameters."""

_NO_PUSH = {"pull_request", "required_status_checks", "merge_queue", "update", "required_deployments"}


def as_rulesets(classic: Any) -> list[Rule]:
    rules: list[Rule] = []
    if reviews := classic.get("required_pull_request_reviews"):
        rules.append(("pull_request", reviews))
    if (checks := classic.get("required_status_checks")) and checks["contexts"]:
        parameters = {
            "required_status_checks": [{"context": name} for name in checks["contexts"]],
            "strict_required_status_checks_policy": checks.get("strict"),
        }
        rules.append(("required_status_checks", parameters))
    if classic.get("required_linear_history", {}).get("enabled"):
        rules.append(("required_linear_history", {}))
    return rules


def combine(rules: Sequence[Rule], methods: Sequence[str]) -> Rules:
    """Where several rules speak of one thing, the strictest holds."""

    def values(name: str) -> list[Any]:
        return [parameters[name] for _, parameters in rules if name in parameters]

    kinds = {kind for kind, _ in rules}
    allowed = values("allowed_merge_methods")
    if "required_linear_history" in kinds:
        allowed.append(["squash", "rebase"])
    checks = (check["context"] for listed in values("required_status_checks") for check in listed)
    return Rules(
        methods=tuple(method for method in methods if all(method in each for each in allowed)),
        checks=tuple(dict.fromkeys(checks)),
        approvals=max(values("required_approving_review_count"), default=0),
        up_to_date=any(values("strict_required_status_checks_policy")),
        may_push=kinds.isdisjoint(_NO_PUSH),
    )
