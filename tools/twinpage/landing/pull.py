"""A branch's pull request: finding it and its base, bringing it up to date, and merging it."""

import shlex
from dataclasses import dataclass, replace

from twinpage.errors import TwinpageError
from twinpage.forge.model import Forge, Merge, NotYet, Pull, Refused
from twinpage.forge.remote import Remote
from twinpage.landing.checks import checks_step, patiently
from twinpage.landing.confirmation import void
from twinpage.landing.description import same_text
from twinpage.landing.outcome import Outcome
from twinpage.project.branch import Branch, find_branch
from twinpage.project.git import Git
from twinpage.project.project import Project

_FORGE_LAG = 60
"""Seconds that a forge may take to notice a push, or to learn whether it can merge."""


@dataclass(frozen=True)
class Destination:
    """Where the branch `name` lands."""

    git: Git
    forge: Forge
    remote: Remote | None
    name: str

    def branch(self, project: Project, asked: str | None, pull: Pull | None) -> Branch:
        """The branch against its base as that is now, on the forge."""
        base = asked.removeprefix(f"{self.remote.name}/") if asked and self.remote else asked
        if pull and self.remote:
            if base not in (None, pull.base):
                raise Refused(
                    f"{pull.label} merges into {pull.base}, not {base}",
                    "change its base there, or drop --base",
                )
            base = pull.base
        base = base or (pull.base if pull else None) or base_name(project, self.remote)
        commit = self.remote.fetch(base) if self.remote else self.tip(base)
        if commit is None:
            raise TwinpageError(f"there is no branch {base!r} to land on", "name a local branch with --base")
        shown = f"{self.remote.name}/{base}" if self.remote else base
        return replace(find_branch(self.git, commit), base=shown, base_name=base)

    def tip(self, branch: str) -> str | None:
        ref = f"refs/heads/{branch}"
        return self.remote.tips(ref).get(ref) if self.remote else self.git.resolve(ref)

    def landed(self, branch: Branch) -> Pull | None:
        """The merged pull request that brought in exactly this head, whichever way it was merged."""
        for pull in self.forge.merged_pulls(self.name):
            if pull.head == branch.head and self.git.is_ancestor(str(pull.merge_commit), branch.base_commit):
                # Some forges report a reused branch's new head for its old pull request, so ask git too.
                again = self.git.attempt("merge-tree", "--write-tree", str(pull.merge_commit), branch.head)[1]
                if again == self.git.run("rev-parse", f"{pull.merge_commit}^{{tree}}"):
                    return pull
        return None

    def require_all_commits(self, head: str) -> None:
        """Refuse before any work is done on top of a branch that could not be pushed."""
        theirs = self.tip(self.name)
        if self.remote and theirs and not self.git.is_ancestor(theirs, head):
            where = shlex.join([self.remote.name, self.name])
            raise Refused(
                f"a push would be rejected: {self.remote.name} has commits on {self.name} that are not here",
                f"run `git pull {where}`, or after a rebase `git push --force-with-lease {where}`",
            )

    def push(self, outcome: Outcome, head: str) -> None:
        if self.remote is None:
            outcome.note("push", "skipped", "there is no forge to push to")
        elif self.tip(self.name) == head:
            outcome.note("push", "skipped", f"{self.remote.name} already has {head[:7]}")
        else:
            self.remote.push({f"refs/heads/{self.name}": head})
            outcome.note("push", "passed", f"pushed {head[:7]} to {self.remote.name}")

    def present(self, outcome: Outcome, pull: Pull | None, branch: Branch, title: str, body: str) -> Pull:
        """Open the pull request or rewrite it, and wait until the forge shows it at the branch's head."""
        done = "is up to date"
        if pull is None or pull.base != branch.base_name:
            pull, done = self.forge.create_pull(self.name, branch.base_name, title, body), "was opened"
        elif title != pull.title or not same_text(body, pull.body):
            pull, done = self.forge.edit_pull(pull.number, title, body), "has a new description"
        for _ in patiently(_FORGE_LAG):
            pull = self.forge.read_pull(pull.number)
            if pull.head == branch.head or self.tip(self.name) != branch.head:
                break
        if pull.head != branch.head:
            raise Refused(
                f"{pull.label} is at {pull.head[:7]}, not {branch.head[:7]}", "run `twinpage land` again"
            )
        outcome.note("pull-request", "passed", f"{pull.label} {done}")
        return pull

    def vet(self, pull: Pull) -> None:
        if pull.draft:
            raise Refused(
                f"{pull.label} is a draft", "mark it as ready for review, then run `twinpage land` again"
            )
        self.forge.vet(pull)

    def merge(self, outcome: Outcome, pull: Pull, approved: Merge) -> Pull:
        """Merge, and read the pull request back. Each try looks again at what the forge cannot pin."""
        hesitation = None
        for _ in patiently(_FORGE_LAG):
            outcome.put(checks_step(self.forge.checks(approved.head), blocking=True))
            outcome.stop_if_blocked()
            if self.tip(self.name) != approved.head:
                raise void("the head has moved")
            if self.tip(pull.base) != approved.base_commit:
                raise void("the base has moved")
            try:
                self.forge.merge(pull, approved)
            except NotYet as error:
                hesitation = error
            else:
                return self._read_back(pull)
        raise hesitation or void("the forge gave no answer")

    def _read_back(self, pull: Pull) -> Pull:
        for _ in patiently(_FORGE_LAG):
            if (merged := self.forge.read_pull(pull.number)).merge_commit:
                return merged
        raise Refused(
            f"the forge accepted the merge, but {pull.label} is not merged", "see there what happened"
        )


def base_name(project: Project, remote: Remote | None) -> str:
    """The branch that work lands on and releases are cut from."""
    return project.config.base or (remote and remote.default_branch()) or project.branch().base_name
