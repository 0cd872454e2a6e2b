"""Group segments into requests of a bounded size."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from twinpage.sync.likeness import Languages
from twinpage.translate.packet.contents import build_entries, build_instructions, build_packet, format_packet
from twinpage.translate.segment import WorkSegment

Batch = tuple[WorkSegment, ...]

_REPLY_FORM = (
    "Reply with one JSON object and nothing else, with one entry for each segment and only these fields:\n"
    '{"segments": [{"id": "...", "translation": "..."}]}'
)


@dataclass(frozen=True, slots=True)
class BatchRequest:
    """A batch, in the forms in which engines take it."""

    segments: Batch

    def messages(self) -> tuple[str, str]:
        """Return the system message and the user message for a chat model."""
        entries = []
        for entry in build_entries(self.segments):
            filled = {field: value for field, value in entry.items() if value}  # Empty fields cost tokens.
            # A small model tends to echo its input, and then at least meets the field that it should fill.
            entries.append(filled | {"translation": None})
        system = f"{build_instructions(self.segments)}\n\n{_REPLY_FORM}"
        return system, json.dumps({"segments": entries}, ensure_ascii=False)

    def packet(self) -> str:
        """Return the work packet for a program."""
        return format_packet(build_packet(self.segments))


def plan_batches(segments: Iterable[WorkSegment], budget: int) -> list[Batch]:
    """Group segments, in order, into batches of one direction and at most `budget` characters.

    A segment that is larger than that goes alone.
    """
    batches: list[list[WorkSegment]] = []
    # A page's languages come in turn, so each direction has its own open batch.
    open_batches: dict[Languages, list[WorkSegment]] = {}
    room: dict[Languages, int] = {}
    for segment in segments:
        direction = segment.languages
        size = len(json.dumps(segment.to_json(), ensure_ascii=False))
        if size > room.get(direction, 0):
            open_batches[direction] = []
            room[direction] = budget
            batches.append(open_batches[direction])
        open_batches[direction].append(segment)
        room[direction] -= size
    return [tuple(batch) for batch in batches]


def split_in_half(batch: Batch) -> list[Batch]:
    """Return the two halves of a batch that has at least two segments."""
    middle = len(batch) // 2
    return [batch[:middle], batch[middle:]]
