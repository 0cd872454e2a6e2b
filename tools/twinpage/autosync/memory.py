"""What earlier runs paid for. CI starts with no state, so all of it is kept in git.

The branch's pages hold most answers. Those for pages that could not be written yet are in a ref beside it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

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


class EarlierTranslations:
    """The translations that some pages hold, by their source block. It is an `Options.earlier`."""

    def __init__(self, pages: PageIndex, comparisons: Iterable[Comparison]) -> None:
        self._pages = pages
        self._known: dict[tuple[Language, str], list[tuple[str, Block]]] = defaultdict(list)
        for comparison in comparisons:
            pair = comparison.pair
            for verdict in comparison.verdicts:
                if verdict.state == "synced" and len(verdict.source) == len(verdict.target) == 1:
                    source, target = verdict.source[0], verdict.target[0]
                    self._known[pair.target_language, source.fingerprint].append((pair.target, target))
                    if pair.mode.either_leads:
                        self._known[pair.source_language, target.fingerprint].append((pair.source, source))

    def __call__(self, pair: Pair, block: Block) -> Iterator[str]:
        """Yield the translations of a block, the same page's first, with addresses that suit `pair`."""
        known = self._known.get((pair.target_language, block.fingerprint), [])
        for path, translation in sorted(known, key=lambda each: each[0] != pair.target):
            yield Relocation(self._pages, path, pair.target, {}).rewrite_block(
                translation, translation.source
            )


class WaitingAnswers:
    """The good answers that no page of the branch holds yet. With no remote, the git directory keeps them."""

    def __init__(self, place: SyncPlace, directory: Path) -> None:
        self._place, self._store = place, AnswerStore(directory)
        self._commit = place.tip_of(ANSWERS_REF) if place.remote else None
        if place.remote and self._commit:
            self._commit = place.remote.download(ANSWERS_REF)
            for name, entry in place.git.tree_entries(self._commit).items():
                self._store.add_log(name, place.git.content(entry.split()[2]))

    def forget(self, targets: Iterable[str]) -> None:
        for target in targets:
            self._store.forget(target)

    def publish(self) -> None:
        """Leave what is still waiting for the next run. At worst an answer is asked for again."""
        git = self._place.git
        logs = self._store.logs()
        if not (self._place.remote and (logs or self._commit)):
            return
        tree = write_tree(git, empty_tree(git), logs)
        if self._commit and git.resolve(self._commit, "tree") == tree:
            return
        commit = (
            commit_tree(git, tree, (), "Answers that wait for their page\n", trial=True) if logs else None
        )
        with suppress(Refused):
            self._place.move(ANSWERS_REF, self._commit, commit)
