"""Finds code, formulas, a site generator's syntax or front-matter settings that differ.

Comments, strings, placeholders and captions may be translated, and lines may be wrapped another way. A word
may be in backticks on one side only, and a path may differ by its language folder.

## Why it is bad

Readers paste code. When a fix reaches one language only, the other keeps a command that fails, or one
that does something else.

## Example

```markdown
运行 `deploy --dry-run` 查看计划。
```

```markdown
Run `deploy --force` to see the plan.
```
"""

from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.passages import is_verbatim
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.code.formulas import check_inline_math
from twinpage.check.rules.code.inline import check_spans, marks_code_freely
from twinpage.check.rules.code.kinds import CodeKinds
from twinpage.check.rules.code.listings import check_listing
from twinpage.check.rules.code.settings import check_setting
from twinpage.check.rules.code.syntax import check_syntax
from twinpage.check.rules.code.wording import Wording


@Rule("error", kinds=CodeKinds, waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    """Compare the generator's syntax, and then the code in each group of blocks."""
    wording = Wording(case)
    marks_freely = None  # it takes a pass over the page, and most pages never need it
    yield from check_syntax(case, wording)
    for group in case.matched:
        source, target = group.source[0], group.target[0]
        if source.setting or target.setting:
            yield from check_setting(case, group, wording)
        elif is_verbatim(group):
            yield from check_listing(case, group, wording)
        else:
            if source.code != target.code or len(group.source) != len(group.target):
                if marks_freely is None:
                    marks_freely = marks_code_freely(case)
                yield from check_spans(case, group, wording, marks_freely)
            if "$" in source.source and "$" in target.source:
                yield from check_inline_math(case, group)
