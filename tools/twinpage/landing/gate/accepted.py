"""The gate's step that lists what a branch settled by decree, so that nobody clears the gate unseen."""

from collections.abc import Callable, Iterator, Sequence

from twinpage.check.baseline import former_pairs
from twinpage.check.rules import NAMES
from twinpage.errors import TwinpageError
from twinpage.landing.gate.merge import Merge
from twinpage.project.config.file import load_config
from twinpage.project.pairs import Pair
from twinpage.project.project import Project, record_path
from twinpage.report.steps import Step
from twinpage.report.terminal import clip, listing
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.history import History
from twinpage.sync.verdicts import Verdict, judge, stale_states


def accepted_step(merge: Merge, pairs: Sequence[Pair]) -> Step:
    recorded = [pair for pair in pairs if record_path(pair.target) in merge.touched]
    notes = list(_decrees(merge, recorded)) if recorded else []
    file = merge.after.config.file
    if file in merge.touched and _has_other_rules(merge):
        notes.append((str(file), " changes which pages or rules are checked"))
    if not notes:
        return Step(
            "accepted", "passed", "nothing was waived, or accepted without a change to its translation"
        )
    files = listing(list(dict.fromkeys(path for path, _ in notes)))
    return Step(
        "accepted", "warning", f"review what was settled by hand in {files}", tuple(map("".join, notes))
    )


def _has_other_rules(merge: Merge) -> bool:
    try:
        old, new = load_config(merge.before.tree, NAMES), merge.after.config
    except TwinpageError:
        return True
    return old.rules != new.rules or old.glossary != new.glossary or old.pairs not in ((), new.pairs)


def _decrees(merge: Merge, pairs: Sequence[Pair]) -> Iterator[tuple[str, str]]:
    """For each: the file, and the rest of the line."""
    now, on_base = Comparer(merge.after), _as_it_was(merge.before, merge, pairs)
    at_fork = _as_it_was(merge.after.at(merge.branch.fork), merge, pairs) if merge.branch.is_behind else None
    history = History(merge.after, since=merge.branch.fork)
    for pair in pairs:
        today = now.compare(pair)
        earlier = on_base(pair)
        if earlier.stored and not today.stored:
            yield pair.source, " lost its record, and is judged by history alone"
        if not today.stored:
            continue
        settled = {
            (v.entry.source, v.entry.target): v.entry.waived
            for v in earlier.verdicts
            if _holds(v) and v.entry
        }
        began = at_fork(pair) if at_fork else earlier
        untranslated = _stale_but_for_the_record(today, began, history)
        for verdict in today.verdicts:
            if not (_holds(verdict) and verdict.entry):
                continue
            sides, blocks = (verdict.entry.source, verdict.entry.target), verdict.source + verdict.target
            text = clip(" ".join(blocks[0].source.split()), 60)
            if sides not in settled and not untranslated.isdisjoint(map(id, blocks)):
                yield (
                    pair.source,
                    f":{verdict.source_line} accepted with no change to the translation: {text}",
                )
            if waived := verdict.entry.waived - settled.get(sides, frozenset()):
                yield pair.target, f":{verdict.target_line} waived {', '.join(sorted(waived))}: {text}"


def _as_it_was(earlier: Project, merge: Merge, pairs: Sequence[Pair]) -> Callable[[Pair], Comparison]:
    """Compares a pair in an earlier project, under the name that it had there."""
    comparer, former = Comparer(earlier), former_pairs(earlier, pairs, merge.changes)
    return lambda pair: comparer.compare(former[pair]) if pair in former else Comparison(pair)


def _holds(verdict: Verdict) -> bool:
    return verdict.state == "synced"


def _stale_but_for_the_record(today: Comparison, began: Comparison, history: History) -> set[int]:
    """The blocks (by identity) that the branch's commits leave stale, when its `accept`s are left out."""
    if not (today.source and today.target):
        return set()
    start = (began.record, (began.source, began.target)) if began.source and began.target else None
    record = history.derive(today.pair, (today.source, today.target), start)
    verdicts = judge(record, today.source.blocks, today.target.blocks, today.pair.languages)
    behind = stale_states(today.pair.mode)
    return {id(block) for v in verdicts if v.state in behind for block in v.source + v.target}
