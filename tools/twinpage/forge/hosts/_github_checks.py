"""Read a commit's CI results on GitHub, as one list of those that still count.

GitHub has two lists. A *workflow run* is one start of a workflow. A *check run* is one of its jobs, or the
result of another app, and is called a job here. A job shares the id of a *check suite* with its run. Both
lists keep results that are out of date, and neither is complete:

    run                         its jobs                       what counts
    1  CI, on push, failed      test failed, lint passed       lint, which no later job replaces
    2  CI, on push, pending     test passed                    this test, and the run, as it is not done
    3  Nightly, on schedule     audit failed                   nothing, as it is not about the commit
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from twinpage.forge.model import Check, CheckState, Hidden, PageSize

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
    """What started a run. A run replaces an older one only if all of this is the same."""

    workflow: int
    event: str
    ref: str | None
    """The branch or the tag. A release pushes both, and the same workflow may do other work for each."""


class WorkflowRun(NamedTuple):
    """One run of a workflow. Its jobs belong to the same check suite."""

    id: int
    suite: int | None
    trigger: Trigger
    check: Check
    counts: bool
    """Whether it is about this commit, unlike a scheduled run."""


class WorkflowJob(NamedTuple):
    """A job of a workflow run, or another app's check run."""

    id: int
    suite: int | None
    app: int | None
    check: Check
    was_cancelled: bool


def read_actions_checks(api: "Api", commit: str, size: PageSize) -> list[Check]:
    """Return the results that still count among a commit's check runs and workflow runs.

    A token may be able to read only one of the two lists. A fine-grained one cannot read check runs.
    """
    try:
        runs = list(api.pages("/actions/runs", _parse_runs, size, head_sha=commit))
    except Hidden:
        return _select_current([], _read_check_runs(api, commit, size))
    try:
        jobs = _read_check_runs(api, commit, size)
    except Hidden:  # The jobs can also be had from their runs, at the cost of a request for each.
        jobs = []
        for run in _select_newest_runs(runs):
            jobs += _read_jobs(api, run, size)
    return _select_current(runs, jobs)


def _select_current(runs: Sequence[WorkflowRun], jobs: Iterable[WorkflowJob]) -> list[Check]:
    """Return the newest job for each trigger and name, and each run that its jobs do not account for."""
    newest_runs = _select_newest_runs(runs)
    newest_jobs = _select_newest_jobs(jobs, runs, newest_runs)
    checks = [job.check for job in newest_jobs]
    # Jobs behind `needs:` are not listed until they start, and a run that could not start has none. So a run
    # is listed itself if none of its jobs is in the same state.
    shown = {(job.suite, job.check.state) for job in newest_jobs}
    return checks + [run.check for run in newest_runs if (run.suite, run.check.state) not in shown]


def _select_newest_jobs(
    jobs: Iterable[WorkflowJob], runs: Sequence[WorkflowRun], newest_runs: Sequence[WorkflowRun]
) -> list[WorkflowJob]:
    """Return the jobs that count, and that no later job with the same trigger and name replaces."""
    run_of_suite = {run.suite: run for run in runs if run.suite}
    newest: dict[object, WorkflowJob] = {}
    for job in sorted(jobs, key=lambda job: job.id):  # Oldest first, so that a later one overwrites it.
        run = run_of_suite.get(job.suite) if job.suite else None
        if run is None:  # Its trigger is unknown, so only a job of the same suite is known to replace it.
            newest[job.app, job.suite, job.check.name] = job
            continue
        # A job that was cancelled early may still be named `test (${{ matrix.os }})`. No later job has that
        # name, so it is dropped as soon as its run is replaced.
        is_abandoned = job.was_cancelled and run not in newest_runs
        if run.counts and not is_abandoned:
            newest[run.trigger, job.check.name] = job
    return list(newest.values())


def _select_newest_runs(runs: Iterable[WorkflowRun]) -> list[WorkflowRun]:
    """Return the newest run for each trigger, of those that are about the commit."""
    by_trigger = {}
    for run in sorted(runs, key=lambda run: run.id):
        if run.counts:
            by_trigger[run.trigger] = run
    return list(by_trigger.values())


def _read_check_runs(api: "Api", commit: str, size: PageSize) -> list[WorkflowJob]:
    def parse(data: Any) -> list[WorkflowJob]:
        return [_parse_job(job, (job["check_suite"] or {}).get("id")) for job in data["check_runs"]]

    return list(api.pages(f"/commits/{commit}/check-runs", parse, size))


def _read_jobs(api: "Api", run: WorkflowRun, size: PageSize) -> list[WorkflowJob]:
    def parse(data: Any) -> list[WorkflowJob]:
        return [_parse_job(job, run.suite) for job in data["jobs"]]

    return list(api.pages(f"/actions/runs/{run.id}/jobs", parse, size))


def _parse_runs(data: Any) -> list[WorkflowRun]:
    return [_parse_run(run) for run in data["workflow_runs"]]


def _parse_run(data: Any) -> WorkflowRun:
    return WorkflowRun(
        id=data["id"],
        suite=data.get("check_suite_id"),
        trigger=Trigger(data["workflow_id"], data["event"], data["head_branch"]),
        check=Check(data.get("name") or data["path"], _parse_state(data)),
        counts=data["event"] in _EVENTS_THAT_COUNT or data["path"].startswith(_BUILT_IN_THAT_COUNT),
    )


def _parse_job(data: Any, suite: int | None) -> WorkflowJob:
    return WorkflowJob(
        id=data["id"],
        suite=suite,
        app=(data.get("app") or {}).get("id"),
        check=Check(data["name"], _parse_state(data)),
        was_cancelled=data["conclusion"] == "cancelled",
    )


def _parse_state(data: Any) -> CheckState:
    if "action_required" in (data["status"], data["conclusion"]):
        return "awaiting approval"
    if data["status"] != "completed":
        return "pending"
    return "passed" if data["conclusion"] in ("success", "neutral", "skipped") else "failed"
