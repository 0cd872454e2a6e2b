"""What earlier runs paid for. CI starts with no state, so all of it is kept in git.

The branch's pages hold most answers. Those for pages that could not be written yet are in a ref beside it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from twinpage.autosync.place import SyncPlace
from twinpage.git.write import commit_tree, empty_tree, write_tree
from twinpage.language import Language
from twinpage.markdown.blocks import Block
from twinpage.messages.errors import Refused
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.store.answers import AnswerStore
from twinpage.sync.comparison import Comparison
from twinpage.translate.plan.relocation import Relocation

ANSWERS_REF = "refs/twinpage/answers"


class _PageBlock(NamedTuple):
    path: str
    block: Block


def collect_earlier_translations(
    pages: PageIndex, comparisons: Iterable[Comparison]
) -> Callable[[Pair, Block], Iterator[str]]:
    """Return a function for `Options.earlier`, which yields these pages' translations of a block.

    Those of the same page come first, and the addresses in each are rewritten to suit the page that asks.
    """
    known: dict[tuple[Language, str], list[_PageBlock]] = defaultdict(list)
    for comparison in comparisons:
        pair = comparison.pair
        for verdict in comparison.verdicts:
            if verdict.state == "synced" and len(verdict.source) == len(verdict.target) == 1:
                source, target = verdict.source[0], verdict.target[0]
                known[pair.target_language, source.fingerprint].append(_PageBlock(pair.target, target))
                if pair.mode.either_leads:
                    known[pair.source_language, target.fingerprint].append(_PageBlock(pair.source, source))

    def find_translations(pair: Pair, source: Block) -> Iterator[str]:
        candidates = known.get((pair.target_language, source.fingerprint), [])
        for path, block in sorted(candidates, key=lambda candidate: candidate.path != pair.target):
            yield Relocation(pages, path, pair.target, {}).rewrite_block(block, block.source)

    return find_translations


@dataclass(frozen=True)
class WaitingAnswers:
    """The good answers that no page of the branch holds yet. With no remote, the git directory keeps them."""

    place: SyncPlace
    store: AnswerStore
    commit: str | None
    """What the remote's ref named when the run began."""

    @classmethod
    def fetch(cls, place: SyncPlace, state_directory: Path) -> "WaitingAnswers":
        """Add the answers that earlier runs left on the remote to the store in `state_directory`."""
        store = AnswerStore(state_directory)
        commit = place.remote.download_if_present(ANSWERS_REF) if place.remote else None
        if commit:
            for name, entry in place.git.tree_entries(commit).items():
                _, _, blob = entry.split()
                store.add_log(name, place.git.content(blob))
        return cls(place, store, commit)

    def forget(self, targets: Iterable[str]) -> None:
        """Drop the answers for these pages, which now hold them."""
        for target in targets:
            self.store.forget(target)

    def publish(self) -> None:
        """Leave what is still waiting for the next run. At worst an answer is asked for again."""
        git = self.place.git
        logs = self.store.logs()
        if not (self.place.remote and (logs or self.commit)):
            return
        tree = write_tree(git, empty_tree(git), logs)
        if self.commit and git.resolve(self.commit, "tree") == tree:
            return
        new_commit = None  # This deletes the ref.
        if logs:
            new_commit = commit_tree(git, tree, (), "Answers that wait for their page\n", trial=True)
        with suppress(Refused):
            self.place.move(ANSWERS_REF, self.commit, new_commit)
