"""Add to segments what the project asks of a translator: instructions, words to avoid and examples."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from twinpage.messages.errors import TwinpageError
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.likeness import Languages
from twinpage.translate.plan.example_search import ExampleIndex
from twinpage.translate.plan.examples import collect_translated_blocks
from twinpage.translate.plan.similar_pages import find_similar_pairs
from twinpage.translate.segment import WorkSegment, group_by_direction


class Guidance:
    """Adds the project's guidance to segments. Examples are costly, so each segment's are found only once."""

    def __init__(self, project: Project, comparer: Comparer, compared: Iterable[Comparison] = ()) -> None:
        """The pairs in `compared` are not compared again."""
        self._project = project
        self._comparer = comparer
        self._compared = {comparison.pair: comparison for comparison in compared}
        self._guided: dict[str, WorkSegment] = {}

    def add_to(self, segments: Sequence[WorkSegment]) -> list[WorkSegment]:
        """Return the segments, in order, with their instructions, words to avoid and examples."""
        new_segments = [segment for segment in segments if segment.id not in self._guided]
        for languages, same_direction in group_by_direction(new_segments).items():
            self._guide(same_direction, languages)
        return [self._guided[segment.id] for segment in segments]

    def _guide(self, segments: Sequence[WorkSegment], languages: Languages) -> None:
        project = self._project
        _, target_language = languages
        instructions = project.config.translate.instructions_for(target_language)
        avoid = project.config.translate.avoided_in(target_language)
        comparisons = self._compare(find_similar_pairs(project, segments))
        blocks = collect_translated_blocks(project, comparisons, segments)
        index = ExampleIndex.build(blocks, project.config, languages)
        for segment in segments:
            examples = index.find_nearest(segment)
            self._guided[segment.id] = replace(
                segment, instructions=instructions, avoid=avoid, examples=examples
            )

    def _compare(self, pairs: Iterable[Pair]) -> Iterator[Comparison]:
        for pair in pairs:
            with suppress(TwinpageError):  # Trouble in a pair that only gives examples must not stop the run.
                yield self._compared.get(pair) or self._comparer.compare(pair)
