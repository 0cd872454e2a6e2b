"""Find the glossary's terms in a text, for the `glossary` rule and for the translator's briefing."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from twinpage.language import Language, language_for
from twinpage.project.config import Glossary
from twinpage.runtime.regex import lazy_regex

_Entries = dict[str, tuple[str, ...]]
"""The translations of each term."""

_NON_LATIN_LETTER = lazy_regex(r"[^\W\0-\u024f\u1e00-\u1eff]")
_MATCHES_NOTHING = "(?!)"


class Term(NamedTuple):
    """A term of the glossary that a text uses."""

    listed: str
    written: str
    """As the text has it: "Policies" for the listed "policy"."""
    translations: tuple[str, ...]

    def is_translated_in(self, text: str) -> bool:
        """Tell whether a text has one of the term's translations."""
        return any(re.search(_term_pattern(translation), text) for translation in self.translations)


class _CompiledGlossary(NamedTuple):
    """A glossary, made ready for one direction of translation."""

    glossary: Glossary
    entries: _Entries
    terms: list[str]
    """The longest first."""
    pattern: re.Pattern[str]
    """It has one group for each of the `terms`, in order."""


_last_compiled: dict[tuple[Language, Language], _CompiledGlossary] = {}
"""For each direction, the glossary last asked about. A glossary cannot be hashed for `functools.cache`."""


def terms_in(text: str, glossary: Glossary, languages: tuple[Language, Language]) -> list[Term]:
    """Return the terms that a source text uses. An entry works in both directions, and the longest wins."""
    if not glossary:
        return []
    compiled = _compile_glossary(glossary, languages)
    used = {}
    for match in compiled.pattern.finditer(text):
        assert match.lastindex
        listed = compiled.terms[match.lastindex - 1]
        used[listed] = Term(listed, match[0], compiled.entries[listed])
    return list(used.values())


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


def _compile_glossary(glossary: Glossary, languages: tuple[Language, Language]) -> _CompiledGlossary:
    compiled = _last_compiled.get(languages)
    if compiled is None or compiled.glossary is not glossary:
        entries = _collect_entries(glossary, *languages)
        terms = sorted(entries, key=len, reverse=True)
        pattern = "|".join(f"({_term_pattern(term)})" for term in terms) or _MATCHES_NOTHING
        compiled = _CompiledGlossary(glossary, entries, terms, re.compile(pattern))
        _last_compiled[languages] = compiled
    return compiled


def _collect_entries(glossary: Glossary, source: Language, target: Language) -> _Entries:
    """Return the entries for one direction. Either language's own table wins over the top level."""
    top_level: _Entries = {}
    of_these_languages: _Entries = {}
    for key, value in glossary.items():
        if not isinstance(value, Mapping):
            _add_entry(top_level, key, value, source, target)
        elif language_for(key) in (source, target):
            for term, translations in value.items():
                _add_entry(of_these_languages, term, translations, source, target)
    entries = {}
    for term, translations in top_level.items():
        if any(_suits_target(translation, source, target) for translation in translations):
            entries[term] = translations
    return entries | of_these_languages


def _add_entry(
    entries: _Entries, key: str, values: str | Sequence[str], source: Language, target: Language
) -> None:
    """Add a line of the glossary, turned round if it is written from the target to the source."""
    if isinstance(values, str):
        values = [values]
    for value in values:
        is_reversed = _is_written_in(key, target, source) and _is_written_in(value, source, target)
        term, translation = (value, key) if is_reversed else (key, value)
        if term.strip():
            entries[term] = (*entries.get(term, ()), translation)


def _is_written_in(words: str, language: Language, rather_than: Language) -> bool:
    """Tell two languages apart by script. Latin letters prove nothing, since any text may have some."""
    if language.latin:
        return re.search(rather_than.letter_pattern, words) is None
    return re.search(language.letter_pattern, words) is not None


def _suits_target(translation: str, source: Language, target: Language) -> bool:
    """Tell whether a top-level entry can be meant for this target."""
    if _NON_LATIN_LETTER.search(translation):
        return not target.latin and re.search(target.letter_pattern, translation) is not None
    return target.latin or source.latin  # A name from a Latin source may stay Latin.


def _term_pattern(term: str) -> str:
    """Return a pattern for a term, in which case, spaces, hyphens and English endings do not matter."""
    pieces = re.findall(r"[A-Za-z0-9]+|[^\s-]", term)
    pattern = r"[\s-]*".join(map(re.escape, pieces))
    if re.match("[A-Za-z]", term):
        pattern = f"(?<![a-z]){pattern}"
    if re.search("[A-Za-z]$", term):
        pattern = re.sub("e$", "(?:e|(?=ing))", pattern)  # cache, caching
        pattern = re.sub("y$", "(?:y|ie)", pattern)  # policy, policies
        doubled = term[-1]  # commit, committed
        pattern += f"(?:e?s|e?d|{doubled}?ing|{doubled}ed)?(?![a-z])"
    return f"(?i:{pattern})"
