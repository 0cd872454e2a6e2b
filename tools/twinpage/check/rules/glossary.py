"""Finds a term of the glossary that is translated another way.

Case, hyphens and English endings do not matter. An entry works in both directions, and may list several
translations. A table such as `[glossary.ja]` holds for one language. It wins over the top level, whose
entries hold for every target that is written in their script.

## Why it is bad

Readers take two words for two things, and a search for one misses the other.

## Example

With `"回退" = "fallback"` under `[glossary]`:

```markdown
请求失败时使用回退。
```

```markdown
A failed request uses the rollback.
```
"""

from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.passages import is_verbatim, sides_of
from twinpage.check.rule import Rule, Violation
from twinpage.project.glossary import terms_missed


@Rule("warning", settings=("glossary",), waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    """Report each term of the source that has none of its listed translations in the same group."""
    glossary = case.config.glossary
    if not glossary:
        return
    for group in case.matched:
        if is_verbatim(group):
            continue
        source, target = sides_of(case, group)
        target_text = " ".join([target.text, *target.code])
        for term in terms_missed(source.text, target_text, glossary, case.pair.languages):
            translations = " or ".join(f"“{translation}”" for translation in term.translations)
            yield Violation(
                f"the glossary translates “{term.written}” as {translations}, "
                f"which the {target.language.name} does not have here",
                at=target.find(),
                related=source.find(term.written),
                blocks=group.source + group.target,
                subject=term.written,
            )
