"""Add to segments what the project asks of a translator: instructions, words to avoid and examples."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from twinpage.messages.errors import TwinpageError
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.likeness import Languages
from twinpage.translate.plan.examples import Examples, translated_blocks
from twinpage.translate.plan.similar_pages import similar_pairs
from twinpage.translate.segment import WorkSegment


def with_guidance(
    segments: Sequence[WorkSegment], project: Project, comparer: Comparer, compared: Iterable[Comparison] = ()
) -> list[WorkSegment]:
    """Return the segments, in order, with that added. The pairs in `compared` are not compared again."""
    known = {comparison.pair: comparison for comparison in compared}
    by_direction: dict[Languages, list[WorkSegment]] = {}
    for segment in segments:
        by_direction.setdefault(segment.languages, []).append(segment)
    guided = {}
    for languages, alike in by_direction.items():
        instructions = project.config.translate.instructions_for(languages[1])
        avoid = project.config.translate.avoided_in(languages[1])
        comparisons = _comparisons(similar_pairs(project, alike), comparer, known)
        examples = Examples(translated_blocks(project, comparisons, alike), project.config, languages)
        for segment in alike:
            nearest = examples.nearest(segment)
            guided[segment.id] = replace(segment, instructions=instructions, avoid=avoid, examples=nearest)
    return [guided[segment.id] for segment in segments]


def _comparisons(
    pairs: Iterable[Pair], comparer: Comparer, known: Mapping[Pair, Comparison]
) -> Iterator[Comparison]:
    for pair in pairs:
        with suppress(TwinpageError):  # trouble in a pair that only gives examples must not stop the work
            yield known.get(pair) or comparer.compare(pair)
