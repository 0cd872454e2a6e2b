"""Finds a translator's own words: a refusal, a greeting, a sign-off or a note.

The rule knows the usual words for such remarks in Chinese, English, French, German, Japanese, Korean,
Portuguese, Russian and Spanish. Where people translate, it only warns, and only of an opening such as "Here
is the translation:".

## Why it is bad

A model's chatter is published as if the author had written it, and a refusal takes the place of the text.

## Example

```markdown
保存文件。
```

```markdown
Sure! Save the file. Let me know if you need anything else.
```
"""

import re
from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.evidence import STRONG, WEAK, FindingKind
from twinpage.check.passages import report_fault
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.remark.evidence import Remark, TranslatedBlock
from twinpage.markdown.blocks import Block
from twinpage.runtime.regex import lazy_regex

_ANNOUNCEMENT = lazy_regex(r"[^\n:：]{0,60}(?:translat|翻译|译文)[^\n:：]{0,40}[:：]", re.IGNORECASE)
"""Such as "Here is the translation:"."""
_PARTS_OF_ANNOUNCEMENT = ("ranslat", "RANSLAT", "译")
"""A page with none of these need not be searched."""


class RemarkKinds(FindingKind):
    """The kinds of finding, each with its evidence and its sentence for the reference."""

    CHATTER = STRONG, "A machine surely speaks of its own work."
    POSSIBLE = WEAK, "A sentence may be such a remark.", "warning"


@Rule("error", waivable=True, judges_answers=True, kinds=RemarkKinds)
def check(case: Case) -> Iterator[Violation]:
    """Report any remark in a machine's work, and in a person's only an announcement that was pasted in."""
    if case.is_by_machine:
        for source, target in case.prose:
            yield from _check_block(case, source, target)
    elif any(part in case.target.text for part in _PARTS_OF_ANNOUNCEMENT):
        yield from _check_announcements(case)


def _check_block(case: Case, source: Block, target: Block) -> Iterator[Violation]:
    block = TranslatedBlock(case, source, target)
    remarks = {"opens": block.find_opening_remark(), "ends": block.find_closing_remark()}
    has_sure_remark = any(remark and remark.is_sure for remark in remarks.values())
    if not has_sure_remark and block.is_chatter():
        violation = report_fault(
            case, source, target, "has a remark that is not in the {source}", target.text
        )
        yield violation._replace(kind=RemarkKinds.CHATTER)
        return
    for verb, remark in remarks.items():
        # A doubtful remark only earns an answer a second try.
        if remark and (remark.is_sure or case.is_answer):
            yield _report(case, source, target, verb, remark)


def _check_announcements(case: Case) -> Iterator[Violation]:
    for source, target in case.prose:
        if not _ANNOUNCEMENT.match(target.text):
            continue
        if remark := TranslatedBlock(case, source, target).find_opening_remark():
            yield _report(case, source, target, "opens", remark._replace(is_sure=False))


def _report(case: Case, source: Block, target: Block, verb: str, remark: Remark) -> Violation:
    fault = f"{verb} with a remark that is not in the {{source}}"
    kind = RemarkKinds.CHATTER if remark.is_sure else RemarkKinds.POSSIBLE
    return report_fault(case, source, target, fault, remark.text)._replace(kind=kind)
