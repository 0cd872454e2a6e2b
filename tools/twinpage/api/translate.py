"""Translating what changed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import MappingProxyType

from twinpage.api.opening import PathLike, Paths, in_languages, opened, selected, waivable
from twinpage.engines import EngineFlags
from twinpage.messages.errors import TwinpageError
from twinpage.translate import run, segment
from twinpage.translate.outcome import Options, Problem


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


@dataclass(frozen=True)
class TranslateReport:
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
    require_limit(limit)
    options = Options(
        force=force,
        apply=apply,
        dry_run=dry_run,
        waive=waivable(waive),
        skip_debt=skip_debt,
        base=base,
        limit=limit,
    )
    with opened(root) as project:
        pairs = in_languages(
            selected(project, paths), [languages] if isinstance(languages, str) else languages
        )
        if translator:
            made = run.translate_with(project, pairs, partial(answers_of, translator), options)
        else:
            made = run.translate(project, pairs, EngineFlags(), options)
    written, proposed = (
        tuple(change.path for update in updates for change in update.pages if change.after is not None)
        for updates in (made.updates, made.proposals)
    )
    waiting = tuple(map(public_segment, made.waiting))
    removed = tuple(
        each.former or each.pair.target for each in made.updates if each.former or each.is_removal
    )
    failures, warnings = tuple(made.failures), tuple(made.warnings)
    return TranslateReport(
        written, proposed, failures, warnings, waiting, made.packet, removed, made.postponed
    )


def require_limit(limit: int | None) -> None:
    if limit is not None and limit < 1:
        raise TwinpageError(f"the limit cannot be {limit}", "give a number of blocks from 1 up")


def answers_of(translator: Translator, segments: Sequence[segment.WorkSegment]) -> list[str]:
    """Call the user's function, and check what it returns."""
    help = "mend the function and make the same call again; the good answers are kept"
    try:
        returned = translator(list(map(public_segment, segments)))
        answers = [] if isinstance(returned, str | Mapping) else list(returned)
    except Exception as error:
        raise TwinpageError(f"the translator failed: {error!r}", help) from error
    if len(answers) != len(segments) or not all(isinstance(answer, str) for answer in answers):
        raise TwinpageError(f"the translator must return a list of {len(segments)} strings, in order", help)
    return answers


def public_segment(own: segment.WorkSegment) -> Segment:
    return Segment(
        id=own.id,
        path=own.path,
        kind=own.kind,
        source_language=own.languages[0].code,
        target_language=own.languages[1].code,
        source=own.source,
        previous_source=own.previous_source,
        previous_translation=own.previous_translation,
        context=own.context,
        glossary=MappingProxyType(dict(own.glossary)),
        rejected_translation=own.rejected_translation,
        problems=own.problems,
        glossary_also=MappingProxyType(dict(own.glossary_also)),
        words=own.words,
        instructions=own.instructions,
        avoid=own.avoid,
        examples=tuple({"source": each.source, "translation": each.translation} for each in own.examples),
    )
