"""The first half of `land`: fix the branch, push it, open its pull request, and ask for a confirmation."""

from dataclasses import replace
from functools import cache

from twinpage.landing.authorship import remember_author
from twinpage.landing.autofix import (
    list_author_tasks,
    merge_base_in,
    needs_base,
    prepare_fixes,
    propose_mirror,
)
from twinpage.landing.checkout import engine_home
from twinpage.landing.commit import OWN_SUBJECT, commit_edits
from twinpage.landing.gate import Gate
from twinpage.landing.records import plan_record_edits
from twinpage.landing.state import Landing
from twinpage.landing.step_log import Stopped
from twinpage.landing.translator import Translator
from twinpage.messages.wording import listing
from twinpage.project.project import Project
from twinpage.store.journal import ChangeSet
from twinpage.sync.unreviewed import SideBySide, find_unreviewed_on_branch, side_by_side


def prepare_pull(landing: Landing, translator: Translator) -> None:
    """Bring the pull request up to date. If no step blocks, leave a confirmation token in the log."""
    log, destination = landing.log, landing.destination
    target = landing.target
    _commit_leftovers(landing)
    gate = landing.judge()
    log.stop_if_blocked("preflight", "merge")
    if destination.read_only_ref:
        author_tasks = ask_author_to_fix(landing, gate)
    else:
        author_tasks = []
        gate = _fix_and_push(landing, gate, translator)

    text = landing.describe(gate, author_tasks)
    log.translations = _list_unreviewed(gate)
    with log.during("pull-request"):
        pull = destination.open_or_update(log, target.pull, gate.branch, text.title, text.body)
        if target.pull is None:
            remember_author(destination.git, target.overview, pull)
        destination.require_mergeable(pull)
    with log.during("ci"):
        destination.judge_requirements(log, pull, gate.branch, landing.rules, landing.method)
    log.stop_if_blocked()
    log.token = landing.make_token(gate.branch, pull, text)
    log.note("confirmation", "passed", f"a confirmation will {landing.describe_merge(gate.branch)}")


def ask_author_to_fix(landing: Landing, gate: Gate) -> list[str]:
    """Return what the author must do on a branch that cannot be pushed to, and block if there is anything.

    Nothing is fixed here, so no engine is paid.
    """
    log, target = landing.log, landing.target
    pull = target.pull
    assert pull
    if pull.source.fork:
        cause = f"{pull.author or 'its author'} does not let maintainers push to {target.branch_name}"
        remedy = 'ask them to tick "Allow edits by maintainers"'
    else:
        cause = "the branch of this pull request is gone"
        remedy = "ask its author to restore it"
    if gate.branch.head != landing.destination.read_head_tip():
        log.note("push", "blocked", f"{cause}, and you have added commits", f"{remedy}, or send them a patch")
        raise Stopped
    tasks = list_author_tasks(landing.project, gate, target.overview.place)
    if tasks:
        tasks.append("commit, and push")
        log.note("push", "blocked", cause, f"{remedy}, or to do this on their branch:", *tasks)
    return tasks


def _commit_leftovers(landing: Landing) -> None:
    """Finish and commit the edits of an earlier run that was killed, or whose commit failed."""
    project = landing.project
    with landing.log.during("translate"):
        project.journal.finish()
    if edits := project.journal.uncommitted(project.repository.resolve("HEAD"), OWN_SUBJECT):
        _commit(landing, edits)


def _fix_and_push(landing: Landing, gate: Gate, translator: Translator) -> Gate:
    """Commit whatever fixes the branch needs and push it. Return the gate for the head that was pushed."""
    log, destination = landing.log, landing.destination
    request = landing.request
    is_in_users_work_tree = landing.target.checkout_commit is None
    with log.during("push"):
        destination.require_all_commits(gate.branch.head, landing.target.pull)
    if not is_in_users_work_tree:
        translator = _keep_engine_out_of_pull(landing, translator)

    gate = _merge_base_if_needed(landing, gate)
    with log.during("commit"):
        records = plan_record_edits(landing.project, gate, landing.method, later=request.later)
    if records.changes:
        _commit(landing, records)
        gate = landing.judge()
    fixes = prepare_fixes(log, landing.project, gate, translator, request.no_changelog)
    if fixes.changes:
        _commit(landing, fixes)
        gate = _merge_base_if_needed(landing, landing.judge())
    log.stop_if_blocked("preflight", "merge", "research")

    if is_in_users_work_tree:
        propose_mirror(log, landing.project, gate, translator)
    with log.during("push"):
        destination.push(log, gate.branch.head)
    return gate


def _keep_engine_out_of_pull(landing: Landing, translator: Translator) -> Translator:
    """Return a translator whose engine runs among the base's files, and not among the pull request's."""

    @cache
    def open_engine_home() -> Project:
        home = engine_home(landing.destination.git, landing.target.base.commit)
        return landing.worktrees.enter_context(home)

    return replace(translator, engine_home=open_engine_home)


def _merge_base_if_needed(landing: Landing, gate: Gate) -> Gate:
    with landing.log.during("update"):
        if not needs_base(landing.project, gate):
            return gate
        head = merge_base_in(landing.project, gate, landing.method)
    landing.project = landing.project.reopened()
    detail = f"merged {gate.branch.base} in as {head[:7]}, so that both sides' entries are kept"
    landing.log.note("update", "passed", detail)
    return landing.judge()


def _commit(landing: Landing, edits: ChangeSet) -> None:
    with landing.log.during("commit"):
        head = commit_edits(landing.project, edits)
    landing.project = landing.project.reopened()
    paths = listing([change.path for change in edits.changes])
    landing.log.note("commit", "passed", f"committed {paths} as {head[:7]}")


def _list_unreviewed(gate: Gate) -> list[SideBySide]:
    """Return the branch's unreviewed translations.

    They are read from the commits, so a rerun also shows what an earlier run wrote.
    """
    if gate.merge is None:
        return []
    unreviewed = find_unreviewed_on_branch(gate.merge, [result.pair for result in gate.results])
    return [side_by_side(comparison.pair, verdict) for comparison, verdict in unreviewed]
