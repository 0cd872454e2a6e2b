"""Finds a block with no counterpart, a heading of another level, and a table of another shape.

Put `<!-- twinpage: local -->` before a block or a heading that is meant for one language.

## Why it is bad

Readers of one language miss a step, a warning or a whole section, and nothing tells them so.

## Example

```markdown
- 安装依赖
- 备份数据库
- 运行迁移
```

```markdown
- Install the dependencies
- Run the migration
```
"""

from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.structure.keys import check_front_matter_keys
from twinpage.check.rules.structure.kinds import StructureKinds
from twinpage.check.rules.structure.shapes import (
    check_block_kinds,
    check_box_ends,
    check_heading_levels,
    check_table_columns,
)
from twinpage.check.rules.structure.unmatched import check_gaps


@Rule("error", kinds=StructureKinds, waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    """Report what has no counterpart, and then the counterparts that have another shape."""
    yield from check_gaps(case, check)
    yield from check_front_matter_keys(case)
    yield from check_block_kinds(case)
    yield from check_box_ends(case)
    yield from check_heading_levels(case)
    yield from check_table_columns(case)
