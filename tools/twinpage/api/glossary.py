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

_PROSE = (Kind.HEADING, Kind.PARAGRAPH, Kind.ITEM, Kind.ROW, Kind.TITLE)


def suggest_glossary(project: Project, pairs: Sequence[Pair], most: int) -> dict[Direction, list[Suggestion]]:
    """For each direction, the `most` terms that are best worth listing and that the glossary lacks."""
    blocks: dict[Direction, dict[Counterparts, None]] = {}  # text that is repeated counts once
    for pair in pairs:
        blocks.setdefault(pair.languages, {}).update(dict.fromkeys(_counterparts(project, pair)))

    def is_listed(term: str, direction: Direction) -> bool:
        return any(each.written == term for each in terms_in(term, project.config.glossary, direction))

    return {
        direction: [each for each in suggest_terms(list(own)) if not is_listed(each.term, direction)][:most]
        for direction, own in blocks.items()
    }


def write_glossary(project: Project, suggestions: Mapping[Direction, Sequence[Suggestion]]) -> str:
    """Add each term with its usual translation, so that `check` finds the others. Returns the file."""
    import tomlkit

    file = project.config.file or CONFIG_FILE
    before = project.tree.read(file)
    text, form = decode(before or b"")
    document = tomlkit.parse(text)
    is_shared = len({frozenset(pair.languages) for pair in project.pairs}) == 1
    for (_, target), terms in suggestions.items():
        names = ["tool", "twinpage"] * (file != CONFIG_FILE) + ["glossary"] + [target.code] * (not is_shared)
        for suggestion in terms:
            table: Any = document
            for name in names:
                table = table.setdefault(name, {})
                if not isinstance(table, Mapping):
                    raise TwinpageError(
                        f"{file}: the glossary has a term `{name}`", "remove it, or add these by hand"
                    )
            forms = suggestion.translations[0].forms
            table.setdefault(suggestion.term, list(forms) if len(forms) > 1 else forms[0])
    apply(project.root, [FileChange(file, before, encode(tomlkit.dumps(document), form))])
    return file


def _counterparts(project: Project, pair: Pair) -> Iterator[Counterparts]:
    source, target = project.pages.document(pair.source), project.pages.document(pair.target)
    for group in align(source.blocks, target.blocks, pair.languages) if source and target else ():
        if group.sure and len(group.source) == len(group.target) == 1 and group.source[0].kind in _PROSE:
            one, other = group.source[0], group.target[0]
            if one.text != other.text:
                yield Counterparts(one.text, other.text, one.kind is Kind.HEADING)
