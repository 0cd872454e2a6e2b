"""A segment: one block that needs a translation, as a translator gets it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from twinpage.language import CHINESE, ENGLISH, Language


class Example(NamedTuple):
    """A block of the project that is like a segment, and its translation."""

    source: str
    translation: str
    by_person: bool
    nearness: float
    """From 0, for no word in common with the segment, to 1."""


@dataclass(frozen=True, slots=True)
class WorkSegment:
    """One block that needs a translation, with all that a translator is told about it."""

    id: str
    """Unique in a run."""
    path: str
    source: str
    """The block's own Markdown, without its container's markers."""
    context: str = ""
    """The heading path and the neighbouring blocks."""
    previous_source: str | None = None
    previous_translation: str | None = None
    glossary: tuple[tuple[str, str], ...] = ()
    """The listed terms that the source holds, each with its translation."""
    kind: str = "paragraph"
    languages: tuple[Language, Language] = (CHINESE, ENGLISH)
    """From which language, and into which."""
    rejected_translation: str | None = None
    problems: tuple[str, ...] = ()
    """Why the last answer was refused, when the block goes out again."""
    glossary_also: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """The other translations that some of those terms may have."""
    words: tuple[str, ...] = ()
    """The text for readers inside its syntax: captions, titles, a diagram's labels."""
    instructions: str = ""
    """What the project tells every translator into this language."""
    avoid: tuple[str, ...] = ()
    """The words that a translation into this language must not use."""
    examples: tuple[Example, ...] = ()

    @property
    def target_language(self) -> Language:
        return self.languages[1]

    def to_json(self) -> dict[str, object]:
        """Return the segment's own fields as JSON. Its guidance is shared by a whole request."""
        entry: dict[str, object] = {
            "id": self.id,
            "path": self.path,
            "kind": self.kind,
            "target_language": self.target_language.code,
            "source": self.source,
            "translation": None,
            "previous_source": self.previous_source,
            "previous_translation": self.previous_translation,
            "context": self.context,
            "glossary": dict(self.glossary),
        }
        if self.glossary_also:
            entry["glossary_also"] = {term: list(others) for term, others in self.glossary_also}
        if self.words:
            entry["words"] = list(self.words)
        if self.problems:
            entry |= {"rejected_translation": self.rejected_translation, "problems": list(self.problems)}
        return entry


TranslateFunction = Callable[[Sequence[WorkSegment]], Sequence[str]]
"""A Python function that stands in for an engine. It returns one answer for each segment, in order."""


def group_by_direction(segments: Iterable[WorkSegment]) -> dict[tuple[Language, Language], list[WorkSegment]]:
    """Group segments by their source and target language, keeping their order."""
    groups: dict[tuple[Language, Language], list[WorkSegment]] = {}
    for segment in segments:
        groups.setdefault(segment.languages, []).append(segment)
    return groups
