"""`twinpage land`: prepare a pull request and ask; or, given the answer, merge exactly what was shown.

These are the command's four ways to run. Each returns a log of its steps, also when one of them fails. Each
step first looks at what is there, so a rerun after any failure repeats nothing.
"""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace

from twinpage.forge.choice import choose_forge
from twinpage.forge.hosted import read_only_error
from twinpage.landing.checkout import check_out_pull
from twinpage.landing.commit import lock_repository
from twinpage.landing.confirming import merge_confirmed, report_merged
from twinpage.landing.dry_run import judge_as_left_for_later, plan_fixes
from twinpage.landing.preparing import ask_author_to_fix, prepare_pull
from twinpage.landing.request import LandRequest, describe_branch, judge_branch
from twinpage.landing.requirements import METHODS
from twinpage.landing.route import find_route
from twinpage.landing.state import Landing
from twinpage.landing.step_log import StepLog, Stopped
from twinpage.landing.target import Target, find_target_by_checkout, find_target_by_number
from twinpage.landing.translator import Translator
from twinpage.messages.errors import Refused
from twinpage.messages.wording import listing
from twinpage.project.project import Project


def prepare(project: Project, request: LandRequest, translator: Translator) -> StepLog:
    """Fix what can be fixed, push, open or update the pull request, and stop to ask for a confirmation."""
    log = StepLog()
    _work_on_pull(log, project, request, lambda landing: prepare_pull(landing, translator), writes=True)
    return log


def confirm(project: Project, request: LandRequest, token: str) -> StepLog:
    """Merge the pull request, or change nothing: this never commits, pushes or rewrites a description."""
    log = StepLog(confirmed=True)
    _work_on_pull(log, project, request, lambda landing: merge_confirmed(landing, token), writes=True)
    return log


def check(project: Project, request: LandRequest) -> StepLog:
    """Run the gate alone. Without a number this needs no network, and uses the base as last fetched."""
    log = StepLog()
    if request.number is not None:
        _work_on_pull(log, project, request, _check_pull, writes=False)
        return log
    gate = judge_branch(log, project, project.branch(request.base), request)
    if request.later:
        judge_as_left_for_later(log, project, gate, request)
    return log


def preview(project: Project, request: LandRequest, translator: Translator) -> StepLog:
    """Show the plan and the diff. Without a number this needs no network, like `check`."""
    log = StepLog()
    translator = replace(translator, dry_run=True)
    if request.number is not None:
        _work_on_pull(log, project, request, lambda landing: _preview_pull(landing, translator), writes=False)
        return log
    _, remote = choose_forge(project.repository, project.config.forge)
    with suppress(Stopped):
        gate = judge_branch(log, project, project.branch(request.base), request)
        gate = plan_fixes(log, project, gate, request, translator)
        describe_branch(log, project, gate, request)
        if remote:
            log.note("push", "skipped", f"would push to {remote.name}, and open or update the pull request")
        how = METHODS[request.method or project.config.merge]
        log.note("land", "skipped", f"would ask, then merge into {gate.branch.base_name}, {how}")
    return log


def _check_pull(landing: Landing) -> None:
    gate = landing.judge()
    if landing.request.later:
        judge_as_left_for_later(landing.log, landing.project, gate, landing.request)


def _preview_pull(landing: Landing, translator: Translator) -> None:
    gate = landing.judge()
    if landing.destination.read_only_ref:
        landing.describe(gate, ask_author_to_fix(landing, gate))
    else:
        landing.describe(plan_fixes(landing.log, landing.project, gate, landing.request, translator))
    landing.log.note("land", "skipped", f"would ask, then merge into {gate.branch.base_name}")


def _work_on_pull(
    log: StepLog, project: Project, request: LandRequest, work: Callable[[Landing], None], *, writes: bool
) -> None:
    """Find the pull request, and do `work` in a work tree that is at its head.

    `writes` says whether the work needs a token that may write.
    """
    with lock_repository(project.repository), suppress(Stopped), ExitStack() as worktrees:
        log.note("preflight", "skipped", "needs the forge")
        with log.during("forge"):
            target = _find_target(project, request, writes=writes)
        if target.pull and target.pull.merge_commit:
            log.steps.clear()
            report_merged(log, target, target.pull, "was already merged")
            return
        log.note("forge", "passed", target.overview.place)
        with log.during("preflight"):
            project = _open_head(project, target, request, worktrees)
        work(Landing(log=log, project=project, target=target, request=request, worktrees=worktrees))


def _find_target(project: Project, request: LandRequest, *, writes: bool) -> Target:
    route = find_route(project, request.base, by_number=request.number is not None)
    if request.number is None:
        target = find_target_by_checkout(route)
    else:
        target = find_target_by_number(route, request.number)
    is_from_users_fork = target.is_own and target.destination.source.fork
    if writes and not (route.overview.may_write or is_from_users_fork):
        raise read_only_error(route.overview)
    return target


def _open_head(project: Project, target: Target, request: LandRequest, worktrees: ExitStack) -> Project:
    """Return the project to work in: the user's own, or the pull request's in a temporary work tree."""
    if not (target.pull and target.checkout_commit):
        if not target.destination.source.ref:
            raise Refused("HEAD is detached", "switch to the branch to land, or judge it with --check")
        return project
    git = target.destination.git
    if request.number is None and (dirty_files := git.dirty_files()):
        raise Refused(
            f"the work tree is not clean: {listing(dirty_files)}",
            f"commit or stash these files, or run `twinpage land --pr {target.pull.number}`",
        )
    checkout = check_out_pull(git, target.pull.number, target.checkout_commit, target.base.commit)
    return worktrees.enter_context(checkout)
