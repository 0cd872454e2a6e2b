"""Pair a block with a counterpart that was written earlier, and has stood alone since."""

from collections.abc import Iterator, Sequence, Set
from itertools import groupby

from twinpage.sync.align import align
from twinpage.sync.likeness import Languages, plausible, usual_ratio
from twinpage.sync.verdicts import Verdict, placed, shared


def paired(verdicts: Sequence[Verdict], languages: Languages, alone: Set[str] = frozenset()) -> list[Verdict]:
    """The same verdicts, with neighbours that each lack the other's side joined as `unrecorded`.

    A block whose fingerprint is in `alone` is never joined.
    """
    runs = groupby(verdicts, key=lambda verdict: len(verdict.blocks) == 1)
    joined = [v for is_lone, run in runs for v in (_joined(list(run), languages, alone) if is_lone else run)]
    return joined if len(joined) == len(verdicts) else placed(joined)


def _joined(run: list[Verdict], languages: Languages, alone: Set[str]) -> Iterator[Verdict]:
    # A mark or a waiver says that the block stands alone on purpose.
    free = [
        verdict for verdict in run if shared(verdict.blocks) and not (verdict.entry and verdict.entry.waived)
    ]
    free = [verdict for verdict in free if verdict.blocks[0].fingerprint not in alone]
    sources = {v.source[0]: v for v in free if v.source}
    targets = {v.target[0]: v for v in free if v.target}
    if sources and targets and any(map(_is_new, free)):
        for group in align(list(sources), list(targets), languages):
            if len(group.source) == len(group.target) == 1:
                here, there = sources[group.source[0]], targets[group.target[0]]
                if _belong_together(here, there, languages):
                    run = [verdict for verdict in run if verdict not in (here, there)]
                    yield Verdict("unrecorded", group.source, group.target)
    yield from run


def _belong_together(here: Verdict, there: Verdict, languages: Languages) -> bool:
    source = here.source[0]
    if there.state == "removed":  # only its own source coming back will do
        return there.entry is not None and there.entry.source == (source.fingerprint,)
    if source.kind is not there.kind:
        return False
    return _is_new(there) or (
        _is_new(here) and plausible(source, there.target[0], languages, usual_ratio(languages))
    )


def _is_new(verdict: Verdict) -> bool:
    return verdict.state in ("added", "edited") and verdict.entry is None
