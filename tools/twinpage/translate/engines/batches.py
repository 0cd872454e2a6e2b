"""Group segments into requests of a bounded size."""

import json
from collections.abc import Iterable

from twinpage.translate.segment import Segment

Batch = tuple[Segment, ...]


def plan_batches(segments: Iterable[Segment], budget: int) -> list[Batch]:
    """Batches of one direction each, in order, of at most `budget` characters. A larger block goes alone."""
    batches: list[list[Segment]] = []
    room = 0
    for segment in segments:
        size = len(json.dumps(segment.to_json(), ensure_ascii=False))
        if not batches or size > room or segment.languages != batches[-1][0].languages:
            batches.append([])
            room = budget
        batches[-1].append(segment)
        room -= size
    return [tuple(batch) for batch in batches]


def halves(batch: Batch) -> list[Batch]:
    middle = len(batch) // 2
    return [batch[:middle], batch[middle:]]
