"""Finds a word that `[translate.avoid]` lists for the translation's language.

Code and addresses do not count. In a script with spaces only whole words count, so list each form; a Korean
word counts with its particles too. A word that is listed in lower case is found in any case, and one with a
capital only as it is listed.

## Why it is bad

The project has decided against the word, and a model goes back to it unless every answer is checked.

## Example

With `zh-CN = ["您"]` under `[translate.avoid]`:

```markdown
You can delete the cache.
```

```markdown
您可以删除缓存。
```
"""

from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.evidence import WEAK, FindingKind
from twinpage.check.passages import sides_of
from twinpage.check.rule import Rule, Violation
from twinpage.project.avoided import avoided_words


class AvoidKinds(FindingKind):
    """The kinds of finding, each with its evidence and its sentence for the reference."""

    WORD = WEAK, "The translation uses a listed word."


@Rule("error", settings=("translate.avoid",), waivable=True, judges_answers=True, kinds=AvoidKinds)
def check(case: Case) -> Iterator[Violation]:
    """Report each listed word once in each group. Blocks of a page that copy the source do not count."""
    language = case.pair.target_language
    words = case.config.translate.avoided_in(language)
    if not words:
        return
    for group in case.groups:
        source, target = sides_of(case, group)
        is_copied = target.markdown == source.markdown and not case.is_answer
        if is_copied:
            continue
        used: list[str] = []
        for block in group.target:
            used += avoided_words(block, words)
        for word in dict.fromkeys(used):
            yield Violation(
                f"the {language.name} uses “{word}”, which [translate.avoid] rules out",
                at=target.find(word),
                related=source.find() if group.source else None,
                blocks=group.source + group.target,
                subject=word,
                kind=AvoidKinds.WORD,
            )
