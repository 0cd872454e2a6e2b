"""The one verdict: what a record and the versions since it say of each block of a pair.

Every command takes its verdicts from `decide`. Each group of blocks is followed from version to version, and
whenever one of its sides changes, the other side is asked for an edit that answers that.
"""

from collections.abc import Sequence

from twinpage.project.pairs import Pair
from twinpage.sync.matching import mark_unreviewed, match_record
from twinpage.sync.past import PairVersion, Past
from twinpage.sync.record import Record
from twinpage.sync.replay.run import replay
from twinpage.sync.verdicts import TARGET, Verdict, add_local_verdicts, fingerprints, locate_and_sort


def decide(pair: Pair, record: Record | None, past: Past) -> list[Verdict]:
    """Return a verdict for each group of blocks of the last version, in the order of the source.

    With no record, the first version is taken to be in sync.
    """
    if record is not None and pair.mode.owns_target:
        return _decide_by_record(pair, record, past.versions)
    today = past.versions[-1]
    verdicts = locate_and_sort(replay(pair, record, past))
    if record is not None:
        verdicts = mark_unreviewed(verdicts, record, today.blocks[TARGET])
    elif pair.mode.owns_target:  # with no record, nothing says that a person has read the generated text
        for position, verdict in enumerate(verdicts):
            if verdict.is_translation:
                verdicts[position] = verdict.as_unreviewed()
    return add_local_verdicts(verdicts, today.source.blocks, today.target.blocks)


def needs_history(pair: Pair, recorded: Sequence[Verdict]) -> bool:
    """Say whether earlier versions could change what the record alone says of a pair."""
    return not pair.mode.owns_target and not all(verdict.is_final for verdict in recorded)


def _decide_by_record(pair: Pair, record: Record, versions: Sequence[PairVersion]) -> list[Verdict]:
    """Judge a generated page by its record alone: a commit cannot show that twinpage wrote the target.

    The base's version is matched too, only to tell which verdicts are the branch's doing.
    """

    def match(version: PairVersion) -> list[Verdict]:
        return match_record(record, version.source.blocks, version.target.blocks, pair.languages)

    verdicts = match(versions[-1])
    if not versions[-1].on_branch:
        return verdicts
    on_base = [version for version in versions if not version.on_branch]
    inherited = set(map(_identity, match(on_base[-1]))) if on_base else set()
    return [verdict._replace(on_branch=_identity(verdict) not in inherited) for verdict in verdicts]


def _identity(verdict: Verdict) -> object:
    """Return what stays the same of a verdict when lines move."""
    return verdict.state, fingerprints(verdict.source), fingerprints(verdict.target)
