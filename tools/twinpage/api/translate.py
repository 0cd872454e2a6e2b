"""Translating what changed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import MappingProxyType

from twinpage.api.opening import (
    PathLike,
    Paths,
    filter_by_language,
    select_from_root,
    to_tuple,
    use_project,
    validate_waivers,
)
from twinpage.engines import EngineFlags
from twinpage.messages.errors import TwinpageError
from twinpage.translate import run
from twinpage.translate.outcome import Options, Problem, Translation, Update
from twinpage.translate.segment import WorkSegment


@dataclass(frozen=True)
class Segment:
    """A block to translate. Its fields are those of a work packet's segment."""

    id: str
    path: str
    kind: str
    source_language: str
    target_language: str
    source: str
    previous_source: str | None
    previous_translation: str | None
    context: str
    glossary: Mapping[str, str]
    rejected_translation: str | None
    problems: tuple[str, ...]
    """Why the last answer was refused, when the block is sent again."""
    glossary_also: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The other translations that terms of `glossary` may have."""
    words: tuple[str, ...] = ()
    """The text for readers inside shortcodes, components and diagrams."""
    instructions: str = ""
    """The project's instructions for the target language."""
    avoid: tuple[str, ...] = ()
    """The words that the answer must not use."""
    examples: tuple[Mapping[str, str], ...] = ()
    """Similar blocks of the project, each a `source` with its `translation`, people's first."""


Translator = Callable[[Sequence[Segment]], Iterable[str]]
"""The user's own function, which returns one translation for each segment, in order."""


@dataclass(frozen=True)
class TranslateReport:
    """The result of `translate`."""

    written: tuple[str, ...]
    """The pages that were written, or would be in a dry run. Each has a new record too."""
    proposed: tuple[str, ...]
    """Pages of mirrored pairs, which are written only with `apply`."""
    failures: tuple[Problem, ...]
    warnings: tuple[Problem, ...]
    waiting: tuple[Segment, ...]
    """What is in the work packet, or what a dry run would send."""
    packet: Path | None
    removed: tuple[str, ...] = ()
    """Generated pages whose source is gone, and the old paths of pages that followed a renamed source."""
    postponed: int = 0
    """How many blocks `limit` left for the next run."""

    @property
    def ok(self) -> bool:
        return not self.failures


def translate(
    root: PathLike,
    paths: Paths = (),
    translator: Translator | None = None,
    *,
    force: bool = False,
    apply: bool = False,
    waive: Iterable[str] = (),
    dry_run: bool = False,
    skip_debt: bool = False,
    base: str | None = None,
    languages: Iterable[str] = (),
    limit: int | None = None,
) -> TranslateReport:
    """Translate the blocks whose source changed, and write each finished page with its record.

    `translator` takes segments and returns one string for each. Its answers are checked like an engine's,
    and a refused one is asked for again. With none, the configured engine or the work packet is used.
    `base` picks what the branch has changed, and `limit` bounds the number of blocks that are asked for.
    """
    validate_limit(limit)
    options = Options(
        force=force,
        apply=apply,
        dry_run=dry_run,
        waive=validate_waivers(waive),
        skip_debt=skip_debt,
        base=base,
        limit=limit,
    )
    with use_project(root) as project:
        pairs = filter_by_language(select_from_root(project, paths), to_tuple(languages))
        if translator:
            translation = run.translate_with(project, pairs, partial(call_translator, translator), options)
        else:
            translation = run.translate(project, pairs, EngineFlags(), options)
    return _build_report(translation)


def validate_limit(limit: int | None) -> None:
    """Refuse a limit that would let no block through."""
    if limit is not None and limit < 1:
        raise TwinpageError(f"the limit cannot be {limit}", "give a number of blocks from 1 up")


def call_translator(translator: Translator, segments: Sequence[WorkSegment]) -> list[str]:
    """Call the user's function, and refuse anything but one string for each segment."""
    help = "mend the function and make the same call again; the good answers are kept"
    try:
        returned = translator(list(map(to_public_segment, segments)))
        # Iterating over one of these would give letters or keys, and no answers.
        answers = [] if isinstance(returned, str | Mapping) else list(returned)
    except Exception as error:
        raise TwinpageError(f"the translator failed: {error!r}", help) from error
    if len(answers) != len(segments) or not all(isinstance(answer, str) for answer in answers):
        raise TwinpageError(f"the translator must return a list of {len(segments)} strings, in order", help)
    return answers


def to_public_segment(segment: WorkSegment) -> Segment:
    """Return a copy of a segment in plain values, for the user's code."""
    source_language, target_language = segment.languages
    examples = []
    for example in segment.examples:
        examples.append({"source": example.source, "translation": example.translation})
    return Segment(
        id=segment.id,
        path=segment.path,
        kind=segment.kind,
        source_language=source_language.code,
        target_language=target_language.code,
        source=segment.source,
        previous_source=segment.previous_source,
        previous_translation=segment.previous_translation,
        context=segment.context,
        glossary=MappingProxyType(dict(segment.glossary)),
        rejected_translation=segment.rejected_translation,
        problems=segment.problems,
        glossary_also=MappingProxyType(dict(segment.glossary_also)),
        words=segment.words,
        instructions=segment.instructions,
        avoid=segment.avoid,
        examples=tuple(examples),
    )


def _build_report(translation: Translation) -> TranslateReport:
    removed = []
    for update in translation.updates:
        if update.former:
            removed.append(update.former)
        elif update.is_removal:
            removed.append(update.pair.target)
    return TranslateReport(
        written=_list_written_pages(translation.updates),
        proposed=_list_written_pages(translation.proposals),
        failures=tuple(translation.failures),
        warnings=tuple(translation.warnings),
        waiting=tuple(map(to_public_segment, translation.waiting)),
        packet=translation.packet,
        removed=tuple(removed),
        postponed=translation.postponed,
    )


def _list_written_pages(updates: Iterable[Update]) -> tuple[str, ...]:
    paths = []
    for update in updates:
        paths += [change.path for change in update.pages if change.after is not None]
    return tuple(paths)
