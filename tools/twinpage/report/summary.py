"""What every format for people shares: the notes, and the closing sentence."""

from collections import Counter
from collections.abc import Sequence

from twinpage.check.result import PairResult, describe_state, findings_of, tally_by_severity
from twinpage.messages.wording import count

_UNVERIFIED = (
    "an unverified pair has no record, and no history to tell whether it is stale. "
    "Fetch the history (`git fetch --unshallow`), or compare it and run `twinpage accept PATH`."
)


def list_notes(results: Sequence[PairResult]) -> list[str]:
    """Return the notes on what was not judged, each once."""
    notes: list[str] = []
    for result in results:
        notes += result.notes
    if any(result.state == "unverified" for result in results):
        notes.append(_UNVERIFIED)
    return list(dict.fromkeys(notes))


def summarize(results: Sequence[PairResult]) -> str:
    """Return a report's last line, which counts the pairs, their blocks, their states and the findings."""
    pairs = count(len(results), "pair")
    blocks = count(sum(result.blocks for result in results), "block")
    state_counts = Counter(map(describe_state, results))
    states = ", ".join(f"{number:,} {state}" for state, number in state_counts.most_common())
    findings = tally_by_severity(findings_of(results)) or "No findings"
    if older := sum(len(result.older) for result in results):
        findings += f" ({older:,} from before this branch left out)"
    return f"{pairs}, {blocks}: {states}. {findings}."
