"""Skip the pairs that are known to be in sync, without parsing them.

What is known comes from `accept`, `check` and earlier runs, and is cached.
"""

from collections.abc import Mapping, Sequence

from twinpage.check.workers import in_parallel
from twinpage.project.inputs import Inputs, dependencies
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.cache import Cache

_CACHE_NAME = "settled"
_FEW_PAIRS = 16  # so few pairs are compared about as soon as they are looked up
_ROWS_PER_PAIR = 3


def drop_synced_pairs(
    project: Project, pairs: Sequence[Pair], already_read: Mapping[str, bytes] | None = None
) -> list[Pair]:
    """Return these pairs, less some or all of those in which every block is in sync.

    `already_read` holds files that need not be read again, by their path.
    """
    from twinpage.sync.comparison import Comparer

    if not project.git or len(pairs) <= _FEW_PAIRS:
        return list(pairs)
    inputs = Inputs(project)
    for path, data in (already_read or {}).items():
        inputs.assume(path, data)
    cache = Cache(project.git.directory, _CACHE_NAME)
    unknown = [pair for pair in pairs if not cache.get(inputs.key(pair), inputs.read_state)]
    if len(unknown) <= _FEW_PAIRS:
        return unknown
    comparer = Comparer(project)

    def compare(position: int) -> tuple[bool, bool]:
        comparison = comparer.compare(unknown[position])
        return comparison.state == "synced", comparison.used_history

    outcomes = zip(unknown, in_parallel(compare, len(unknown)), strict=True)
    out_of_sync = []
    to_remember = {}
    for pair, (is_synced, used_history) in outcomes:
        if not is_synced:
            out_of_sync.append(pair)
        elif inputs.is_current(pair):
            to_remember[pair] = used_history
    remember_synced(project, inputs, to_remember)
    return out_of_sync


def remember_synced(project: Project, inputs: Inputs, used_history: Mapping[Pair, bool]) -> None:
    """Note these pairs as in sync, each with whether it took history to tell."""
    if project.git and used_history and len(project.pairs) > _FEW_PAIRS:
        cache = Cache(project.git.directory, _CACHE_NAME)
        for pair, needed_history in used_history.items():
            cache.put(inputs.key(pair), True, dependencies(pair, {}, needed_history), inputs.read_state)
        cache.save(most=_ROWS_PER_PAIR * len(project.pairs))
