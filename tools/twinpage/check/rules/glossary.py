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
    glossary = case.config.glossary
    for group in case.matched if glossary else ():
        if is_verbatim(group):
            continue
        source, target = sides_of(case, group)
        written = " ".join([target.text, *target.code])
        for term in terms_missed(source.text, written, glossary, case.pair.languages):
            message = (
                f"the glossary translates “{term.written}” as “{'” or “'.join(term.translations)}”, "
                f"which the {target.language.name} does not have here"
            )
            blocks = (*group.source, *group.target)
            yield Violation(message, target.find(), source.find(term.written), blocks, term.written)
