"""Skip the pairs that are known to be in sync, without parsing them.

What is known comes from `accept`, `check` and earlier runs, and is cached.
"""

from collections.abc import Mapping, Sequence

from twinpage.check.workers import in_parallel
from twinpage.project.inputs import Inputs, dependencies
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.cache import Cache

_NAME = "settled"
_FEW = 16  # so few pairs are compared about as soon as they are looked up
_KEYS_A_PAIR = 3


def drop_synced_pairs(project: Project, pairs: Sequence[Pair]) -> list[Pair]:
    """These pairs, less some or all of those in which every block is in sync."""
    from twinpage.sync.comparison import Comparer

    if not project.git or len(pairs) <= _FEW:
        return list(pairs)
    inputs, cache = Inputs(project), Cache(project.git.directory, _NAME)
    rest = [pair for pair in pairs if not cache.get(inputs.key(pair), inputs.inspect)]
    if len(rest) <= _FEW:
        return rest
    comparer = Comparer(project)

    def compare(position: int) -> tuple[bool, bool]:
        comparison = comparer.compare(rest[position])
        return comparison.state == "synced", comparison.used_history

    outcomes = zip(rest, in_parallel(compare, len(rest)), strict=True)
    synced = {pair: used_history for pair, (is_synced, used_history) in outcomes if is_synced}
    remember_synced(project, inputs, {pair: used for pair, used in synced.items() if inputs.is_current(pair)})
    return [pair for pair in rest if pair not in synced]


def remember_synced(project: Project, inputs: Inputs, used_history: Mapping[Pair, bool]) -> None:
    """Note these pairs as in sync, each with whether it took history to tell."""
    if project.git and used_history and len(project.pairs) > _FEW:
        cache = Cache(project.git.directory, _NAME)
        for pair, is_used in used_history.items():
            cache.put(inputs.key(pair), True, dependencies(pair, {}, is_used), inputs.inspect)
        cache.save(most=_KEYS_A_PAIR * len(project.pairs))
