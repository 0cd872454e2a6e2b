"""Suggesting glossary entries from how a project already translates."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from twinpage.check.terminology import Counterparts, Suggestion, suggest_terms
from twinpage.language import Language
from twinpage.markdown.blocks import Kind
from twinpage.markdown.encoding import decode, encode
from twinpage.messages.errors import TwinpageError
from twinpage.project.config import CONFIG_FILE
from twinpage.project.glossary import terms_in
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.changes import FileChange, apply
from twinpage.sync.align import align

Direction = tuple[Language, Language]
"""A source language and a target language."""

_PROSE_KINDS = (Kind.HEADING, Kind.PARAGRAPH, Kind.ITEM, Kind.ROW, Kind.TITLE)


def suggest_glossary(project: Project, pairs: Sequence[Pair], most: int) -> dict[Direction, list[Suggestion]]:
    """Return, for each direction, up to `most` terms that are worth listing and that the glossary lacks."""
    counterparts: dict[Direction, list[Counterparts]] = {}
    for pair in pairs:
        counterparts.setdefault(pair.languages, []).extend(_find_counterparts(project, pair))
    suggestions = {}
    for direction, texts in counterparts.items():
        unlisted = []
        for suggestion in suggest_terms(list(dict.fromkeys(texts))):  # text that is repeated counts once
            if not _is_listed(project, suggestion.term, direction):
                unlisted.append(suggestion)
        suggestions[direction] = unlisted[:most]
    return suggestions


def write_glossary(project: Project, suggestions: Mapping[Direction, Sequence[Suggestion]]) -> str:
    """Add each term to the configuration with its usual translation, and return the file's path."""
    import tomlkit

    file = project.config.file or CONFIG_FILE
    before = project.tree.read(file)
    text, text_format = decode(before or b"")
    document = tomlkit.parse(text)
    glossary_keys = ["glossary"] if file == CONFIG_FILE else ["tool", "twinpage", "glossary"]
    # With only two languages, the glossary needs no table for each.
    is_bilingual = len({frozenset(pair.languages) for pair in project.pairs}) == 1
    for (_, target_language), terms in suggestions.items():
        keys = glossary_keys if is_bilingual else [*glossary_keys, target_language.code]
        for suggestion in terms:
            forms = suggestion.translations[0].forms
            translation = list(forms) if len(forms) > 1 else forms[0]
            _ensure_table(document, keys, file).setdefault(suggestion.term, translation)
    apply(project.root, [FileChange(file, before, encode(tomlkit.dumps(document), text_format))])
    return file


def _ensure_table(document: Any, keys: Sequence[str], file: str) -> Any:
    """Return the TOML table under these keys, and make it if it is missing."""
    table = document
    for key in keys:
        table = table.setdefault(key, {})
        if not isinstance(table, Mapping):
            raise TwinpageError(f"{file}: the glossary has a term `{key}`", "remove it, or add these by hand")
    return table


def _is_listed(project: Project, term: str, direction: Direction) -> bool:
    return any(listed.written == term for listed in terms_in(term, project.config.glossary, direction))


def _find_counterparts(project: Project, pair: Pair) -> Iterator[Counterparts]:
    """Yield the two texts of each prose block that surely has one block for its translation."""
    source = project.pages.document(pair.source)
    target = project.pages.document(pair.target)
    if not (source and target):
        return
    for group in align(source.blocks, target.blocks, pair.languages):
        if not (group.sure and len(group.source) == len(group.target) == 1):
            continue
        [original] = group.source
        [translation] = group.target
        if original.kind in _PROSE_KINDS and original.text != translation.text:
            yield Counterparts(original.text, translation.text, original.kind is Kind.HEADING)
