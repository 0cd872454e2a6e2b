"""A commit's check runs and workflow runs on GitHub, as one list of the results that still count."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from twinpage.forge.model import Check, CheckState, Hidden

if TYPE_CHECKING:
    from twinpage.forge.api import Api

_EVENTS_THAT_COUNT = frozenset(
    {
        *("push", "create", "release", "registry_package", "deployment", "deployment_status"),
        *("pull_request", "pull_request_target", "pull_request_review", "pull_request_review_comment"),
        *("merge_group", "workflow_dispatch"),
    }
)
"""Events that are about one commit. Any other's run is attached to wherever the default branch is."""
_BUILT_IN_THAT_COUNT = ("dynamic/github-code-scanning/", "dynamic/pages/")
"""GitHub's own workflows all have the event `dynamic`, Dependabot's too, so their paths tell them apart."""


class Trigger(NamedTuple):
    """A run replaces an older one only if all of this is the same."""

    workflow: int
    event: str
    ref: str | None
    """The branch or the tag. A release pushes both, and the same workflow may do other work for each."""


class WorkflowRun(NamedTuple):
    id: int
    suite: int | None
    trigger: Trigger
    check: Check
    counts: bool


class WorkflowJob(NamedTuple):
    id: int
    suite: int | None
    app: int | None
    check: Check
    was_cancelled: bool


def actions_checks(api: "Api", commit: str, size: tuple[str, int]) -> list[Check]:
    """A token may be able to read only one of the two lists. A fine-grained one cannot read check runs."""
    try:
        runs = list(api.pages("/actions/runs", _runs, size, head_sha=commit))
    except Hidden:
        return current([], api.pages(f"/commits/{commit}/check-runs", _check_runs, size))
    try:
        jobs = list(api.pages(f"/commits/{commit}/check-runs", _check_runs, size))
    except Hidden:
        jobs = [job for run in _newest(runs) for job in _jobs_of(api, run, size)]
    return current(runs, jobs)


def current(runs: Sequence[WorkflowRun], jobs: Iterable[WorkflowJob]) -> list[Check]:
    """The newest job for each trigger and name, and each run that its jobs do not account for."""
    by_suite, newest = {run.suite: run for run in runs if run.suite}, _newest(runs)
    latest: dict[object, WorkflowJob] = {}
    for job in sorted(jobs, key=lambda job: job.id):
        run = by_suite.get(job.suite) if job.suite else None
        if run is None:  # Its trigger is unknown, so only a job of the same suite is known to replace it.
            latest[job.app, job.suite, job.check.name] = job
        # A job that was cancelled before its matrix was filled in has a name that no later one replaces.
        elif run in newest or (run.counts and not job.was_cancelled):
            latest[run.trigger, job.check.name] = job
    # Jobs behind `needs:` are not listed until they start, and a run that could not start has none.
    shown = {(job.suite, job.check.state) for job in latest.values()}
    unexplained = (run.check for run in newest if (run.suite, run.check.state) not in shown)
    return [*(job.check for job in latest.values()), *unexplained]


def _newest(runs: Iterable[WorkflowRun]) -> list[WorkflowRun]:
    by_trigger = {}
    for run in sorted(runs, key=lambda run: run.id):
        if run.counts:
            by_trigger[run.trigger] = run
    return list(by_trigger.values())


def _runs(data: Any) -> list[WorkflowRun]:
    return [_run(each) for each in data["workflow_runs"]]


def _run(data: Any) -> WorkflowRun:
    return WorkflowRun(
        id=data["id"],
        suite=data.get("check_suite_id"),
        trigger=Trigger(data["workflow_id"], data["event"], data["head_branch"]),
        check=Check(data.get("name") or data["path"], _state(data)),
        counts=data["event"] in _EVENTS_THAT_COUNT or data["path"].startswith(_BUILT_IN_THAT_COUNT),
    )


def _check_runs(data: Any) -> list[WorkflowJob]:
    return [_job(each, (each["check_suite"] or {}).get("id")) for each in data["check_runs"]]


def _jobs_of(api: "Api", run: WorkflowRun, size: tuple[str, int]) -> Iterator[WorkflowJob]:
    path = f"/actions/runs/{run.id}/jobs"
    return api.pages(path, lambda data: [_job(each, run.suite) for each in data["jobs"]], size)


def _job(data: Any, suite: int | None) -> WorkflowJob:
    app, check = (data.get("app") or {}).get("id"), Check(data["name"], _state(data))
    return WorkflowJob(data["id"], suite, app, check, data["conclusion"] == "cancelled")


def _state(data: Any) -> CheckState:
    if "action_required" in (data["status"], data["conclusion"]):
        return "awaiting approval"
    if data["status"] != "completed":
        return "pending"
    return "passed" if data["conclusion"] in ("success", "neutral", "skipped") else "failed"
