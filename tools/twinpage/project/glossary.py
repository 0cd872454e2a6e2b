"""Find the glossary's terms in a text, for the `glossary` rule and for the translator's briefing."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from twinpage.language import Language, language_for
from twinpage.project.config import Glossary

_MATCHERS: dict[
    tuple[Language, Language], tuple[Glossary, re.Pattern[str], list[tuple[str, tuple[str, ...]]]]
] = {}
"""For each direction, the glossary last asked about: a pattern with a group for each term, and the terms."""


class Term(NamedTuple):
    listed: str
    written: str
    """As the text has it: "Policies" for the listed "policy"."""
    translations: tuple[str, ...]

    def is_translated_in(self, text: str) -> bool:
        return any(re.search(_pattern(each), text) for each in self.translations)


def terms_in(text: str, glossary: Glossary, languages: tuple[Language, Language]) -> list[Term]:
    """The terms that a source text uses. An entry works in both directions, and the longest match wins."""
    if not glossary:
        return []
    if not (known := _MATCHERS.get(languages)) or known[0] is not glossary:
        terms = sorted(_entries(glossary, *languages).items(), key=lambda item: -len(item[0]))
        pattern = re.compile("|".join(f"({_pattern(term)})" for term, _ in terms) or "(?!)")
        known = _MATCHERS[languages] = glossary, pattern, terms
    _, pattern, terms = known
    used = {(match.lastindex or 0) - 1: match[0] for match in pattern.finditer(text)}
    return [Term(terms[index][0], written, terms[index][1]) for index, written in used.items()]


def terms_missed(
    source: str, translation: str, glossary: Glossary, languages: tuple[Language, Language]
) -> list[Term]:
    """Return the source's terms that its translation has neither as the glossary says nor as they were."""
    missed = []
    for term in terms_in(source, glossary, languages):
        # Where the term itself still stands, it is quoted, or the `untranslated` rule reports it.
        if term.written not in translation and not term.is_translated_in(translation):
            missed.append(term)
    return missed


def _entries(glossary: Glossary, source: Language, target: Language) -> dict[str, tuple[str, ...]]:
    """The translations of each source term. The target language's own table wins over the top level."""
    shared: dict[str, tuple[str, ...]] = {}
    own: dict[str, tuple[str, ...]] = {}
    for key, value in glossary.items():
        if not isinstance(value, Mapping):
            _add(shared, key, value, source, target)
        elif language_for(key) in (source, target):
            for term, translations in value.items():
                _add(own, term, translations, source, target)
    fitting = {
        term: found for term, found in shared.items() if any(_suits(each, source, target) for each in found)
    }
    return fitting | own


def _add(
    entries: dict[str, tuple[str, ...]],
    term: str,
    given: str | Sequence[str],
    source: Language,
    target: Language,
) -> None:
    for translation in (given,) if isinstance(given, str) else given:
        is_reversed = _is_in(target, term, source) and _is_in(source, translation, target)
        one, other = (translation, term) if is_reversed else (term, translation)
        if one.strip():
            entries[one] = (*entries.get(one, ()), other)


def _is_in(language: Language, words: str, other: Language) -> bool:
    return not re.search(other.script, words) if language.latin else bool(re.search(language.script, words))


def _suits(translation: str, source: Language, target: Language) -> bool:
    """Whether a top-level entry can be meant for this target. A name from a Latin source may stay Latin."""
    if re.search(r"[^\W\0-\u024f\u1e00-\u1eff]", translation):
        return not target.latin and bool(re.search(target.script, translation))
    return target.latin or source.latin


def _pattern(term: str) -> str:
    """Case, spaces, hyphens and English endings do not matter."""
    words = r"[\s-]*".join(map(re.escape, re.findall(r"[A-Za-z0-9]+|[^\s-]", term)))
    if re.match("[A-Za-z]", term):
        words = f"(?<![a-z]){words}"
    if re.search("[A-Za-z]$", term):
        words = re.sub("y$", "(?:y|ie)", re.sub("e$", "(?:e|(?=ing))", words))
        words += f"(?:e?s|e?d|{term[-1]}?ing|{term[-1]}ed)?(?![a-z])"
    return f"(?i:{words})"
