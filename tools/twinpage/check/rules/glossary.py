"""Finds a term of the glossary that is translated another way.

## Why it is bad

Readers take two words for two things, and a search for one misses the other.

Case, hyphens and English endings do not matter, and a term inside a longer listed term follows the longer
one. An entry works in both directions.

## Example

With `"回退" = "fallback"` under `[glossary]`:

```markdown
请求失败时使用回退。
```

```markdown
A failed request uses the rollback.
```
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from twinpage.check.case import Case
from twinpage.check.passages import is_verbatim, matched, sides
from twinpage.findings import Finding, Severity
from twinpage.language import Language

SEVERITY: Severity = "warning"


def check(case: Case) -> Iterator[Finding]:
    if not case.glossary:
        return
    terms, wanted = _entries(
        tuple(case.glossary.items()), case.pair.source_language, case.pair.target_language
    )
    for group in matched(case):
        if is_verbatim(group):
            continue
        source, target = sides(case, group)
        used = {match.lastindex: match[0] for match in terms.finditer(source.text)}
        for index, term in used.items():
            translations = wanted[(index or 0) - 1]
            written = " ".join([target.text, *target.code])
            # Where the term itself still stands, it is quoted, or `untranslated` speaks.
            if term in written or any(re.search(_pattern(each), written) for each in translations):
                continue
            message = (
                f"the glossary translates “{term}” as “{'” or “'.join(translations)}”, "
                f"which the {target.language.name} does not have here"
            )
            blocks = (*group.source, *group.target)
            yield case.finding("glossary", "warning", message, target.find(), source.find(term), blocks, term)


@lru_cache(8)
def _entries(
    glossary: tuple[tuple[str, str], ...], source: Language, target: Language
) -> tuple[re.Pattern[str], list[list[str]]]:
    """A pattern with a group for each source term, longest first, and the translations of each."""
    entries: dict[str, list[str]] = {}
    for term, translation in glossary:
        if _is_in(target, term, source) and _is_in(source, translation, target):
            term, translation = translation, term
        if term.strip():
            entries.setdefault(term, []).append(translation)
    terms = sorted(entries, key=len, reverse=True)
    pattern = "|".join(f"({_pattern(term)})" for term in terms) or "(?!)"
    return re.compile(pattern), [entries[term] for term in terms]


def _is_in(language: Language, words: str, other: Language) -> bool:
    return not re.search(other.script, words) if language.latin else bool(re.search(language.script, words))


def _pattern(term: str) -> str:
    words = r"[\s-]*".join(map(re.escape, re.findall(r"[A-Za-z0-9]+|[^\s-]", term)))
    if re.match("[A-Za-z]", term):
        words = f"(?<![a-z]){words}"
    if re.search("[A-Za-z]$", term):
        words = re.sub("y$", "(?:y|ie)", re.sub("e$", "(?:e|(?=ing))", words))
        words += f"(?:e?s|e?d|{term[-1]}?ing|{term[-1]}ed)?(?![a-z])"
    return f"(?i:{words})"
