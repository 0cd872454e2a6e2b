"""Group segments into requests of a bounded size."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from twinpage.translate.segment import WorkSegment, instructions, json_entries, write_packet

Batch = tuple[WorkSegment, ...]


_REPLY_FORM = (
    "Reply with one JSON object and nothing else, with one entry for each segment and only these fields:\n"
    '{"segments": [{"id": "...", "translation": "..."}]}'
)


@dataclass(frozen=True, slots=True)
class BatchRequest:
    """A batch as engines take it."""

    segments: Batch

    def messages(self) -> tuple[str, str]:
        """Empty fields are left out, as each costs tokens."""
        entries = []
        for entry in json_entries(self.segments):
            filled = {key: value for key, value in entry.items() if value}
            # A small model tends to echo its input, and then at least meets the field that it should fill.
            entries.append(filled | {"translation": None})
        system = f"{instructions(self.segments)}\n\n{_REPLY_FORM}"
        return system, json.dumps({"segments": entries}, ensure_ascii=False)

    def packet(self) -> str:
        return write_packet(self.segments)


def plan_batches(segments: Iterable[WorkSegment], budget: int) -> list[Batch]:
    """Batches of one direction each, in order, of at most `budget` characters. A larger block goes alone."""
    batches: list[list[WorkSegment]] = []
    # A page's languages come in turn, so each direction has its own last batch, with the room left in it.
    filling: dict[object, tuple[list[WorkSegment], int]] = {}
    for segment in segments:
        size = len(json.dumps(segment.to_json(), ensure_ascii=False))
        batch, room = filling.get(segment.languages, ([], 0))
        if size > room:
            batch, room = [], budget
            batches.append(batch)
        batch.append(segment)
        filling[segment.languages] = batch, room - size
    return [tuple(batch) for batch in batches]


def halves(batch: Batch) -> list[Batch]:
    middle = len(batch) // 2
    return [batch[:middle], batch[middle:]]
