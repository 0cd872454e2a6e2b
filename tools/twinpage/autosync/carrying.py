"""Carry files from the standing branch over to today's base."""

from collections.abc import Iterable
from functools import cached_property

from twinpage.autosync.commits import read_log
from twinpage.autosync.merging import MergeSide, merged_record, merged_text
from twinpage.autosync.place import SyncPlace
from twinpage.autosync.reviews import edits_in, record_with
from twinpage.autosync.three_way import merged
from twinpage.git.branch import changed_files, new_names, touched_paths
from twinpage.git.history import file_history
from twinpage.git.write import tree_with_entries, write_tree
from twinpage.markdown.encoding import decode, encode
from twinpage.markdown.parse.parser import parse
from twinpage.messages.errors import Unreadable
from twinpage.project.pairs import Pair, is_record, record_path, record_target
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.record import write_record
from twinpage.sync.recording import record_verdicts

Files = dict[str, bytes | None]


class Carrier:
    """Knows what the branch has changed since `fork`, and what became of those files on the base."""

    def __init__(self, place: SyncPlace, fork: str, tip: str) -> None:
        self._place, self._fork, self._tip = place, fork, tip
        self.log = read_log(place.git, tip, fork, place.base)
        self.branch = place.project_at(tip)
        self._before, self._base = place.project_at(fork), place.project_at(place.base)
        self._at_fork, self._on_base = Comparer(self._before), Comparer(self._base)
        self.left_behind: list[str] = []
        """Files that were not carried over, because the base has deleted them."""

    @cached_property
    def changed(self) -> set[str]:
        """The files that the branch has changed. A page stands for its record too."""
        paths = touched_paths(changed_files(self._place.git, self._fork, self._tip))
        return {page_of(path) for path in paths if not self._has_landed(path)}

    def name_on_base(self, path: str) -> str:
        return self._renamed.get(path, path)

    @cached_property
    def comparisons(self) -> dict[Pair, Comparison]:
        """The pairs that the branch has changed, as they stand there."""
        comparer = Comparer(self.branch)
        pairs = [
            pair for pair in self.branch.pairs if not self.changed.isdisjoint((pair.source, pair.target))
        ]
        return {pair: comparer.compare(pair) for pair in pairs}

    def onto(self, tree: str, paths: Iterable[str]) -> str:
        """Return `tree`, which has the base's version of these files, with the branch's changes to them."""
        git = self._place.git
        paths = sorted(paths, key=lambda path: self._pair_of(path) is not None)
        files: Files = {}
        entries: dict[str, str | None] = {}
        for path in paths:  # sources first, since a record speaks of the merged source
            if self.name_on_base(path) not in self._base.tree.paths and path in self._before.tree.paths:
                self.left_behind += [path] if path in self.branch.tree.paths else []
            elif (pair := self._pair_of(path)) and (both := self._with_record(pair, files)):
                files |= both
            else:
                for each in (path, record_path(path)):
                    self._carry_file(each, files, entries)
        return tree_with_entries(git, write_tree(git, tree, files), entries)

    def _carry_file(self, path: str, files: Files, entries: dict[str, str | None]) -> None:
        """Merge any other file by lines. Where they conflict, the branch's stand."""
        git, name = self._place.git, self.name_on_base(path)
        places = (self._fork, path), (self._place.base, name), (self._tip, path)
        before, base, branch = (git.blob_at(*each) for each in places)
        if before == branch:
            return
        old, ours, theirs = (git.content(blob) if blob else b"" for blob in (before, base, branch))
        if base in (before, None) or branch is None or b"\0" in ours + theirs:
            entries[name] = git.tree_entries(self._tip).get(path)
        else:
            lines = merged(old.split(b"\n"), ours.split(b"\n"), theirs.split(b"\n"), lambda each: each.theirs)
            files[name] = b"\n".join(lines)

    def _with_record(self, pair: Pair, carried: Files) -> Files | None:
        """Return a merged translation and its record, or None if some version cannot be read."""
        theirs = self.comparisons[pair]
        if theirs.problem or not (theirs.source_page and theirs.target_page):
            return None
        name = self.name_on_base(pair.target)
        branch = MergeSide(
            theirs.target, record_with(theirs, edits_in(self._place, self.log.unrecorded, pair))
        )
        before = _side(self._at_fork.compare(pair))
        here = next((each for each in self._base.pairs if each.target == name), pair)
        base = _side(self._on_base.compare(here))
        data, encoding = theirs.target_page.data, self._base.encoding_of(name)
        if base.page and base.page.text != (before.page and before.page.text):
            by_reviewers = edits_in(self._place, self.log.by_people, pair).written.keys()
            text = merged_text(before, base, branch, by_reviewers)
            data = encode(text, decode(data, encoding)[1])
        try:
            source = self._merged_source(pair, here, carried) or theirs.source_page.data
            pages = (
                parse(source, here.source, self._base.encoding_of(here.source)),
                parse(data, name, encoding),
            )
        except Unreadable:
            return None
        return {
            name: data,
            record_path(name): write_record(merged_record(here, (before, base, branch), *pages)),
        }

    def _merged_source(self, pair: Pair, here: Pair, carried: Files) -> bytes | None:
        """None where the base has renamed or deleted the source alone. `translate` then sees to the twin."""
        if here.source in carried:
            return carried[here.source]
        return None if pair.source in self.changed else self._base.tree.read(here.source)

    def _pair_of(self, target: str) -> Pair | None:
        return next((pair for pair in self.branch.pages.pairs_of(target) if pair.target == target), None)

    def _has_landed(self, path: str) -> bool:
        """Whether the base took the branch's version, as a squash does, though it may have moved on."""
        blob = self._place.git.blob_at(self._tip, path)
        return blob is not None and (path, blob) in self._landed

    @cached_property
    def _landed(self) -> set[tuple[str, str | None]]:
        commits = file_history(self._place.git, f"{self._fork}..{self._place.base}", ())
        return {(edit.path, edit.after) for commit in commits for edit in commit.edits}

    @cached_property
    def _renamed(self) -> dict[str, str]:
        return new_names(changed_files(self._place.git, self._fork, self._place.base))


def page_of(path: str) -> str:
    """Return the page that a record is for, and any other path as it is."""
    return record_target(path) if is_record(path) else path


def _side(comparison: Comparison) -> MergeSide:
    return MergeSide(comparison.target, record_verdicts(comparison.verdicts) if comparison.target else ())
