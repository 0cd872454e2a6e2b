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
from twinpage.check.rules.untranslated.leftovers import leftover
from twinpage.language.foreign import find_foreign_writing
from twinpage.sync.align import Group


@Rule("error", waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    if not case.is_by_machine:
        return
    languages = case.pair.languages
    for source, target in case.prose:
        if not (found := find_foreign_writing(target.text, languages[1], source.source)):
            continue
        left = leftover(Group((source,), (target,)), *languages)
        if not (left and left.words):
            yield report_fault(case, source, target, f"page has text in {found}", target.text)
