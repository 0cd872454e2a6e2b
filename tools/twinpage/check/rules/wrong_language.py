"""Finds a translation into another language than the page's, or into the other Chinese script.

The rule leaves alone what people write.

## Why it is bad

The page's readers cannot read it, and every number and link in it may still be right.

## Example

In a page for `zh-TW`:

```markdown
服务器从这个文件夹读取设置。
```
"""

from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.passages import report_fault
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.untranslated.leftovers import find_leftover, has_text_to_translate
from twinpage.language.foreign import find_foreign_writing
from twinpage.sync.align import Group


@Rule("error", waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    """Report each block with text in a third language. What the source has too does not count."""
    if not case.is_by_machine:
        return
    for source, target in case.prose:
        writing = find_foreign_writing(target.text, case.pair.target_language, source.source)
        if not writing:
            continue
        # Text in the source's own language belongs to the `untranslated` rule.
        group = Group((source,), (target,))
        if not (has_text_to_translate(target) and find_leftover(group, *case.pair.languages)):
            yield report_fault(case, source, target, f"page has text in {writing}", target.text)
