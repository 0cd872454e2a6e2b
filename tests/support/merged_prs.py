"""Draft a repository's merged pull requests again, without the entries that their authors wrote."""

import re
from dataclasses import dataclass, replace

from twinpage.changelog.additions import find_added_entries
from twinpage.changelog.draft import EntryDraft, draft_entries
from twinpage.changelog.entries import sort_by_group
from twinpage.changelog.files import Changelog
from twinpage.git.branch import Branch
from twinpage.project.tree import Tree

# In the sample history, what the maintainer wrote for these cannot be told from their commits.
JUDGEMENT_CALLS = {7, 8, 10, 17}


@dataclass
class Redraft:
    """The entries that a pull request's author wrote, and those that twinpage drafts for it."""

    number: int
    written: list
    draft: EntryDraft

    @property
    def groups(self):
        """The first group as written, and as drafted."""
        return _find_first_group(self.written), _find_first_group(self.draft.entries)

    @property
    def agrees(self):
        return self.groups[0] == self.groups[1]


def _find_first_group(entries):
    return entries[0].group if entries else "none"


class WithOldChangelog(Tree):
    """The files of the project `after`, with the changelog of the project `before`."""

    def __init__(self, before, after):
        self._trees = dict.fromkeys(after.tree.paths, after.tree)
        for file in Changelog(after).files:
            del self._trees[file.path]
        self._trees.update({file.path: before.tree for file in Changelog(before).files})

    @property
    def paths(self):
        return self._trees.keys()

    def read(self, path):
        return self._trees[path].read(path) if path in self._trees else None


def redraft(project):
    """Yield a Redraft for each merge on the main line that names a pull request, oldest first."""
    git = project.repository
    for line in git.run("log", "--first-parent", "--merges", "--reverse", "--format=%P %s").splitlines():
        base, head, subject = line.split(" ", 2)
        if number := re.search(r"#(\d+)", subject):
            fork = git.run("merge-base", base, head)
            before = project.at(fork)
            after = project.at(head)
            blind = replace(after, tree=WithOldChangelog(before, after))
            branch = Branch(
                name="topic", base="main", base_name="main", base_commit=base, head=head, fork=fork, tip=head
            )
            result = draft_entries(blind, branch)
            yield Redraft(int(number[1]), sort_by_group(find_added_entries(before, after)), result)
