"""Which pair on the base a pair of the merge comes from: itself, or one that was renamed or copied."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

from twinpage.check.baseline import former_pairs
from twinpage.errors import Unreadable
from twinpage.landing.gate.merge import TrialMerge
from twinpage.project.lookalikes import Lookalikes, lines_of
from twinpage.project.pairs import Pair
from twinpage.project.tree import Tree


def ancestors(merge: TrialMerge, pairs: Sequence[Pair]) -> dict[Pair, Pair]:
    """A new pair goes by its target: a translation that is mostly an old one's was not written for it."""
    before, after = merge.before, merge.after
    found = former_pairs(before, pairs, merge.changes)
    by_languages = defaultdict(list)
    for pair in pairs:
        had_target = pair in found and found[pair].target in before.tree.paths
        if not had_target and pair.source in after.tree.paths and pair.target in after.tree.paths:
            by_languages[pair.languages].append(pair)
    for languages, added in by_languages.items():
        old = {pair.target: pair for pair in before.pairs if pair.languages == languages}
        wanted = _lines(after.tree, (pair.target for pair in added))
        lookalikes = Lookalikes(_lines(before.tree, old))
        found |= {p: old[like] for p in added if (like := lookalikes.find(wanted.get(p.target, set())))}
    return found


def _lines(tree: Tree, paths: Iterable[str]) -> dict[str, set[bytes]]:
    lines = {}
    for path in paths:
        with suppress(Unreadable):  # a rule says so, if the branch touches it
            lines[path] = lines_of(tree.read(path))
    return lines
