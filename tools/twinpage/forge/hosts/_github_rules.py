"""GitHub's two kinds of branch protection, rulesets and the classic one, as one set of rules."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from twinpage.forge.model import Rules

_TYPES_THAT_FORBID_PUSHES = {
    "pull_request",
    "required_status_checks",
    "merge_queue",
    "update",
    "required_deployments",
}


class RulesetRule(NamedTuple):
    """One rule of a ruleset, in the terms of GitHub's API."""

    type: str
    parameters: Mapping[str, Any]


def parse_rulesets(data: Any) -> list[RulesetRule]:
    """Convert the list of the rulesets' rules that apply to a branch."""
    return [RulesetRule(rule["type"], rule.get("parameters") or {}) for rule in data]


def parse_classic_protection(data: Any) -> list[RulesetRule]:
    """Convert classic branch protection into the rules of a ruleset that demands the same."""
    rules = []
    if reviews := data.get("required_pull_request_reviews"):
        rules.append(RulesetRule("pull_request", reviews))
    checks = data.get("required_status_checks")
    if checks and checks["contexts"]:
        parameters = {
            "required_status_checks": [{"context": name} for name in checks["contexts"]],
            "strict_required_status_checks_policy": checks.get("strict"),
        }
        rules.append(RulesetRule("required_status_checks", parameters))
    if data.get("required_linear_history", {}).get("enabled"):
        rules.append(RulesetRule("required_linear_history", {}))
    return rules


def combine_rules(rules: Sequence[RulesetRule], repository_methods: Sequence[str]) -> Rules:
    """Return what all these rules demand. Where several speak of one thing, the strictest holds."""

    def list_values(name: str) -> list[Any]:
        return [rule.parameters[name] for rule in rules if name in rule.parameters]

    types = {rule.type for rule in rules}
    method_limits = list_values("allowed_merge_methods")
    if "required_linear_history" in types:
        method_limits.append(["squash", "rebase"])
    methods = list(repository_methods)
    for allowed in method_limits:
        methods = [method for method in methods if method in allowed]
    check_names = []
    for required_checks in list_values("required_status_checks"):
        check_names += [check["context"] for check in required_checks]
    return Rules(
        methods=tuple(methods),
        checks=tuple(dict.fromkeys(check_names)),
        approvals=max(list_values("required_approving_review_count"), default=0),
        up_to_date=any(list_values("strict_required_status_checks_policy")),
        may_push=types.isdisjoint(_TYPES_THAT_FORBID_PUSHES),
    )
