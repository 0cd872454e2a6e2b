"""A pull request on its forge: finding its base, bringing it up to date, and merging it."""

import shlex
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from twinpage.forge.model import ApprovedMerge, Forge, NotYet, Pull, PullSource, Rules, Standing
from twinpage.forge.remotes import remote_beside
from twinpage.git.branch import Branch, find_branch
from twinpage.git.guarded import GuardedGit
from twinpage.git.remote import Remote
from twinpage.git.repository import Git
from twinpage.git.write import advance_branch
from twinpage.landing.ci import judge_checks, poll
from twinpage.landing.confirmation_token import void_token_error
from twinpage.landing.requirements import add_missing_checks, judge_protection, judge_reviews
from twinpage.landing.step_log import StepLog
from twinpage.markdown.write.escape import same_text
from twinpage.messages.errors import Refused, TwinpageError

FORGE_LAG = 60
"""Seconds that a forge may take to notice a push, or to learn whether it can merge."""


@dataclass(frozen=True)
class BaseBranch:
    """The branch that a pull request merges into, as it is now on the forge."""

    name: str
    label: str
    """What to call it in a message: its name after that of its remote."""
    commit: str

    def find_branch(self, git: Git, name: str) -> Branch:
        """Return what is checked out in `git`, as the branch `name` against this base."""
        branch = find_branch(git, self.commit)
        return replace(branch, name=name, base=self.label, base_name=self.name, tip=branch.head)


@dataclass(frozen=True)
class Destination:
    """The forge on which the pull request from `source` lands. The base is on `remote`."""

    git: Git
    forge: Forge
    remote: Remote | None
    source: PullSource
    read_only_ref: str | None = None
    """Where `remote` shows the head, if its branch cannot be pushed to."""

    @cached_property
    def head_remote(self) -> Remote | None:
        """Where the head is pushed."""
        if self.remote and self.source.fork:
            return remote_beside(self.remote, self.source.fork)
        return self.remote

    def fetch_base(self, name: str) -> BaseBranch:
        """Fetch the branch of this name, and return it as it is now."""
        if self.remote:
            return BaseBranch(name, f"{self.remote.name}/{name}", self.remote.fetch(name))
        commit = self.git.resolve(f"refs/heads/{name}")
        if commit is None:
            raise TwinpageError(f"there is no branch {name!r} to land on", "name a local branch with --base")
        return BaseBranch(name, name, commit)

    def download(self, pull: Pull) -> tuple[Pull, str]:
        """Fetch a pull request's head. Return the pull request as it is by then, and the commit."""
        head = pull.head
        if self.remote:
            for _ in poll(FORGE_LAG):  # The forge copies a push to this ref a little later.
                head = self.remote.download(get_head_ref(pull))
                if head == pull.head:
                    break
                pull = self.forge.read_pull(pull.number)
        return pull, head

    def read_head_tip(self) -> str | None:
        """Return the commit that the forge has for the branch, or None while it has not been pushed."""
        if self.read_only_ref:
            return self._read_tip(self.remote, self.read_only_ref)
        return self._read_tip(self.head_remote, f"refs/heads/{self.source.ref}")

    def find_merged_pull(self, head: str, base: BaseBranch) -> Pull | None:
        """Return the merged pull request that brought in exactly this head, by whichever method."""
        for pull in self.forge.merged_pulls(self.source):
            if pull.head == head and self.is_merged_into(pull, base):
                return pull
        return None

    def is_merged_into(self, pull: Pull, base: BaseBranch) -> bool:
        """Return whether the base holds the pull request's merge, and that merge holds its head.

        Some forges report a reused branch's new head for its old pull request, so git is asked too.
        """
        merge = pull.merge_commit
        if not (merge and self.git.is_ancestor(merge, base.commit)):
            return False
        git = GuardedGit(self.git.root, self.git.directory)  # Whose files are checked out is not known yet.
        tree_with_head, _ = git.merge_trees(merge, pull.head)
        return tree_with_head == git.resolve(merge, "tree")

    def require_all_commits(self, head: str, pull: Pull | None = None) -> None:
        """Refuse if the remote's branch has commits that `head` lacks, so that a push would fail later."""
        remote, ref = self.head_remote, self.source.ref
        pushed_tip = self.read_head_tip()
        if not (remote and pushed_tip) or self.git.is_ancestor(pushed_tip, head):
            return
        where = shlex.join([remote.name, ref])
        help = f"run `git pull {where}`, or after a rebase `git push --force-with-lease {where}`"
        if remote.url and self.remote and pull:  # The user has no remote for the fork.
            help = f"run `git pull --rebase {shlex.join([self.remote.name, get_head_ref(pull)])}`"
        raise Refused(f"a push would be rejected: {remote.name} has commits on {ref} that are not here", help)

    def push(self, log: StepLog, head: str) -> None:
        """Make the branch point at `head`, never by force."""
        remote = self.head_remote
        tip = self.read_head_tip()
        if remote is None:
            if tip and tip != head:  # The work was done in a temporary work tree.
                advance_branch(self.git, self.source.ref, tip, head)
            log.note("push", "skipped", "there is no forge to push to")
        elif tip == head:
            log.note("push", "skipped", f"{remote.name} already has {head[:7]}")
        else:
            remote.push({f"refs/heads/{self.source.ref}": head})
            log.note("push", "passed", f"pushed {head[:7]} to {remote.name}")

    def open_or_update(self, log: StepLog, pull: Pull | None, branch: Branch, title: str, body: str) -> Pull:
        """Open the pull request or rewrite it, and wait until the forge shows it at the branch's head."""
        outcome = "is up to date"
        if pull is None or pull.base != branch.base_name:
            pull = self.forge.create_pull(self.source, branch.base_name, title, body)
            outcome = "was opened"
        elif title != pull.title or not same_text(body, pull.body):
            pull = self.forge.edit_pull(pull.number, title, body)
            outcome = "has a new description"
        for _ in poll(FORGE_LAG):
            pull = self.forge.read_pull(pull.number)
            if pull.head == branch.head or self.read_head_tip() != branch.head:
                break
        if pull.head != branch.head:
            raise Refused(
                f"{pull.label} is at {pull.head[:7]}, not {branch.head[:7]}", "run the same command again"
            )
        log.note("pull-request", "passed", f"{pull.label} {outcome}")
        return pull

    def require_mergeable(self, pull: Pull) -> None:
        """Refuse a draft, and any other kind of pull request that cannot be merged from here."""
        if pull.draft:
            raise Refused(
                f"{pull.label} is a draft", "mark it as ready for review, then run the same command again"
            )
        self.forge.require_mergeable(pull)

    def judge_requirements(self, log: StepLog, pull: Pull, branch: Branch, rules: Rules, method: str) -> None:
        """Log the steps for whatever would refuse the merge. Before the confirmation, checks only warn."""
        standing = self._await_standing(pull)
        checks = self.forge.checks(branch.head)
        # A required check may be hidden from the token. So at the merge, the forge's own word is enough.
        is_cleared_by_forge = log.confirmed and standing == "clear"
        if not is_cleared_by_forge:
            checks = add_missing_checks(checks, rules)
        if self.remote:
            reviews = judge_reviews(self.forge.reviews(pull), rules, pull)
            is_explained = reviews.status == "blocked" or any(check.state != "passed" for check in checks)
            if standing == "blocked" and is_explained:
                standing = "unknown"  # Another step names the cause.
            log.put(reviews, judge_protection(rules, standing, method, pull, branch))
        log.put(judge_checks(checks, blocking=log.confirmed))

    def merge(self, log: StepLog, pull: Pull, approved: ApprovedMerge) -> Pull:
        """Merge, and return the merged pull request.

        A forge refuses a head that has moved, but not a base that has moved or a check that has just failed.
        So each try looks at all three first.
        """
        not_yet = None
        for _ in poll(FORGE_LAG):
            log.put(judge_checks(self.forge.checks(approved.head), blocking=True))
            log.stop_if_blocked()
            if self.read_head_tip() != approved.head:
                raise void_token_error("the head has moved")
            if self._read_tip(self.remote, f"refs/heads/{pull.base}") != approved.base_commit:
                raise void_token_error("the base has moved")
            try:
                self.forge.merge(pull, approved)
            except NotYet as error:
                not_yet = error
            else:
                return self._await_merged(pull)
        raise not_yet or void_token_error("the forge gave no answer")

    def _await_standing(self, pull: Pull) -> Standing:
        for _ in poll(FORGE_LAG):
            with suppress(NotYet):
                return self.forge.standing(pull)
        return "unknown"

    def _read_tip(self, remote: Remote | None, ref: str) -> str | None:
        return remote.tips(ref).get(ref) if remote else self.git.resolve(ref)

    def _await_merged(self, pull: Pull) -> Pull:
        for _ in poll(FORGE_LAG):
            merged = self.forge.read_pull(pull.number)
            if merged.merge_commit:
                return merged
        raise Refused(
            f"the forge accepted the merge, but {pull.label} is not merged", "see there what happened"
        )


def get_head_ref(pull: Pull) -> str:
    """Return the ref in which the base's repository keeps a copy of the pull request's head."""
    return f"refs/pull/{pull.number}/head"
