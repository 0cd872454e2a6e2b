"""What every format for people shares: the notes, and the closing sentence."""

from collections import Counter
from collections.abc import Sequence

from twinpage.check.result import PairResult, describe_state, findings_of, tally_by_severity
from twinpage.messages.wording import count

_UNVERIFIED = (
    "an unverified pair has no record, and no history to tell whether it is stale. "
    "Fetch the history (`git fetch --unshallow`), or compare it and run `twinpage accept PATH`."
)


def notes_of(results: Sequence[PairResult]) -> list[str]:
    """What was not judged, each said once."""
    notes = dict.fromkeys(note for result in results for note in result.notes)
    return [*notes, *[_UNVERIFIED] * any(result.state == "unverified" for result in results)]


def summarize(results: Sequence[PairResult]) -> str:
    states = Counter(map(describe_state, results))
    pairs = f"{count(len(results), 'pair')}, {count(sum(result.blocks for result in results), 'block')}"
    tally = ", ".join(f"{number:,} {state}" for state, number in states.most_common())
    found = tally_by_severity(findings_of(results))
    older = sum(len(result.older) for result in results)
    debt = f" ({older:,} from before this branch left out)" if older else ""
    return f"{pairs}: {tally}. {found or 'No findings'}{debt}."
