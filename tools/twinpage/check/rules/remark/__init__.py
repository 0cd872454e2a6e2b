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


class RemarkKinds(FindingKind):
    CHATTER = STRONG, "A machine surely speaks of its own work."
    POSSIBLE = WEAK, "A sentence may be such a remark.", "warning"


@Rule("error", waivable=True, judges_answers=True, kinds=RemarkKinds)
def check(case: Case) -> Iterator[Violation]:
    if not case.is_by_machine:
        yield from _pasted_announcements(case)
        return
    for source, target in case.prose:
        evidence = TranslatedBlock(case, source, target)
        edges = {"opens": evidence.opening_remark(), "ends": evidence.closing_remark()}
        is_sure = any(remark.is_sure for remark in edges.values() if remark)
        if not is_sure and evidence.is_chatter():
            fault = report_fault(
                case, source, target, "has a remark that is not in the {source}", target.text
            )
            yield fault._replace(kind=RemarkKinds.CHATTER)
            continue
        for verb, remark in edges.items():
            if remark and (remark.is_sure or case.is_answer):
                yield _violation(case, source, target, verb, remark)


def _pasted_announcements(case: Case) -> Iterator[Violation]:
    page = case.target.text
    if "ranslat" not in page and "RANSLAT" not in page and "译" not in page:
        return
    for source, target in case.prose:
        if _ANNOUNCEMENT.match(target.text) and (
            remark := TranslatedBlock(case, source, target).opening_remark()
        ):
            yield _violation(case, source, target, "opens", remark._replace(is_sure=False))


def _violation(case: Case, source: Block, target: Block, verb: str, remark: Remark) -> Violation:
    fault = f"{verb} with a remark that is not in the {{source}}"
    kind = RemarkKinds.CHATTER if remark.is_sure else RemarkKinds.POSSIBLE
    return report_fault(case, source, target, fault, remark.text)._replace(kind=kind)
