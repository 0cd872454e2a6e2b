"""The second half of `land`: given a token, merge exactly what the maintainer was shown."""

import shlex

from twinpage.forge.model import ApprovedMerge, Pull
from twinpage.git.ancestry import read_authors
from twinpage.git.branch import Branch
from twinpage.landing.commit import OWN_SUBJECT
from twinpage.landing.confirmation_token import require_token, void_token_error
from twinpage.landing.gate import Gate
from twinpage.landing.request import PullText
from twinpage.landing.squash import build_squash_message, list_co_authors
from twinpage.landing.state import Landing
from twinpage.landing.step_log import StepLog
from twinpage.landing.target import Target
from twinpage.markdown.write.escape import same_text


def merge_confirmed(landing: Landing, token: str) -> None:
    """Judge everything again, and merge if it is still what the token was given for."""
    log, destination = landing.log, landing.destination
    gate = landing.judge()
    branch = gate.branch
    log.stop_if_blocked("preflight", "merge")
    text = landing.describe(gate)
    with log.during("confirmation"):
        pull = _require_confirmed_pull(landing, token, branch, text)
        log.note("confirmation", "passed", f"confirmed: {landing.describe_merge(branch)}")
    log.stop_if_blocked()
    with log.during("land"):
        destination.require_mergeable(pull)
        destination.judge_requirements(log, pull, branch, landing.rules, landing.method)
        log.stop_if_blocked()
        merged = destination.merge(log, pull, _build_approved_merge(landing, gate))
    report_merged(log, landing.target, merged, "was merged")
    with log.during("verify"):
        _warn_if_base_moved(landing, gate, merged)


def report_merged(log: StepLog, target: Target, merged: Pull, outcome: str) -> None:
    """End the log with the merge, and with the commands that bring the user's checkout up to date."""
    log.note("land", "passed", f"{merged.label} {outcome} as {str(merged.merge_commit)[:7]}")
    git, remote = target.destination.git, target.destination.remote
    commands = []
    if git.branch() != merged.base:
        commands.append(["git", "switch", merged.base])
    if remote and not remote.url:  # One with a URL is not among the user's remotes.
        pull_command = ["git", "pull", "--ff-only"]
        if remote.name != git.remote:
            pull_command += [remote.name, merged.base]
        commands.append(pull_command)
    log.done = f"Landed. Next: {' && '.join(map(shlex.join, commands))}" if commands else "Landed."


def _require_confirmed_pull(landing: Landing, token: str, branch: Branch, text: PullText) -> Pull:
    """Return the pull request. Refuse if anything that was shown has changed, here or on the forge."""
    pull = landing.target.pull
    if pull is None:
        raise void_token_error(f"{branch.name} has no open pull request")
    also_bound = "the description, the title or an option (give the same ones as at the gate)"
    require_token(token, landing.make_token(branch, pull, text), "land", also_bound)
    if pull.head != branch.head:
        raise void_token_error("the head has moved on the forge")
    if text.title != pull.title or not same_text(text.body, pull.body):
        raise void_token_error("the description or the title was edited on the forge")
    return pull


def _build_approved_merge(landing: Landing, gate: Gate) -> ApprovedMerge:
    branch = gate.branch
    # The commits that `land` itself added earn no credit.
    peoples_commits = {commit.id for commit in gate.commits if not commit.subject.startswith(OWN_SUBJECT)}
    authors = []
    for commit in read_authors(landing.project.repository, branch.base_commit, branch.head):
        is_by_pulls_author = commit.is_users and landing.target.is_own
        if commit.id in peoples_commits and not is_by_pulls_author:
            authors.append(commit.author)
    return ApprovedMerge(
        method=landing.method,
        head=branch.head,
        base_commit=branch.base_commit,
        squash_body=build_squash_message(gate.commits),
        co_authors=list_co_authors(gate.commits, authors),
    )


def _warn_if_base_moved(landing: Landing, gate: Gate, merged: Pull) -> None:
    """Warn if the merged files are not the ones that were judged.

    No forge can be told to refuse a base that has moved, so a push to it can slip in just before the merge.
    """
    remote = landing.destination.remote
    if remote is None or gate.merge is None:
        return
    git, base = landing.project.repository, gate.branch.base_name
    remote.fetch(base)
    if git.resolve(str(merged.merge_commit), "tree") != git.resolve(gate.merge.tree, "tree"):
        detail = f"{base} moved at the last moment, so the merged files were not judged"
        landing.log.note("verify", "warning", detail, f"run `twinpage check` on {base}")
