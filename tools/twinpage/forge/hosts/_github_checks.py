"""A commit's check runs and workflow runs on GitHub, as one list of the results that still count."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from twinpage.forge.model import Check, CheckState, Hidden

if TYPE_CHECKING:
    from twinpage.forge.api import Api

_NOT_ABOUT_THE_COMMIT = frozenset(
    {"schedule", "issues", "issue_comment", "discussion", "discussion_comment", "label", "watch", "fork"}
)
"""Events whose runs are attached to whatever commit the default branch is at."""


class Run(NamedTuple):
    id: int
    suite: int | None
    workflow: tuple[int, str]
    """The workflow's id, and the event that started it."""
    check: Check
    is_relevant: bool


class Job(NamedTuple):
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


def current(runs: Sequence[Run], jobs: Iterable[Job]) -> list[Check]:
    """The newest job for each workflow, event and name, and each run that its jobs do not account for."""
    by_suite, newest = {run.suite: run for run in runs if run.suite}, _newest(runs)
    latest: dict[object, Job] = {}
    for job in sorted(jobs, key=lambda job: job.id):
        run = by_suite.get(job.suite) if job.suite else None
        # A job that was cancelled before its matrix was filled in has a name that no later one replaces.
        if run is None or run in newest or (run.is_relevant and not job.was_cancelled):
            latest[run.workflow if run else job.app, job.check.name] = job
    # Jobs behind `needs:` are not listed until they start, and a run that could not start has none.
    shown = {(job.suite, job.check.state) for job in latest.values()}
    unexplained = (run.check for run in newest if (run.suite, run.check.state) not in shown)
    return [*(job.check for job in latest.values()), *unexplained]


def _newest(runs: Iterable[Run]) -> list[Run]:
    return list(
        {run.workflow: run for run in sorted(runs, key=lambda run: run.id) if run.is_relevant}.values()
    )


def _runs(data: Any) -> list[Run]:
    return [
        Run(
            run["id"],
            run.get("check_suite_id"),
            (run["workflow_id"], run["event"]),
            Check(run.get("name") or run["path"], _state(run)),
            run["event"] not in _NOT_ABOUT_THE_COMMIT and not run["path"].startswith("dynamic/dependabot"),
        )
        for run in data["workflow_runs"]
    ]


def _check_runs(data: Any) -> list[Job]:
    return [_job(each, (each["check_suite"] or {}).get("id")) for each in data["check_runs"]]


def _jobs_of(api: "Api", run: Run, size: tuple[str, int]) -> Iterator[Job]:
    path = f"/actions/runs/{run.id}/jobs"
    return api.pages(path, lambda data: [_job(each, run.suite) for each in data["jobs"]], size)


def _job(data: Any, suite: int | None) -> Job:
    app, check = (data.get("app") or {}).get("id"), Check(data["name"], _state(data))
    return Job(data["id"], suite, app, check, data["conclusion"] == "cancelled")


def _state(data: Any) -> CheckState:
    if data["status"] != "completed":
        return "pending"
    return "passed" if data["conclusion"] in ("success", "neutral", "skipped") else "failed"
