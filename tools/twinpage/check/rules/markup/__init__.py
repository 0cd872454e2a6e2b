"""Finds a translation that will not render as its source does.

The values of invalid front matter are neither checked nor translated.

## Why it is bad

Readers see stray asterisks or tags, or miss a footnote or half a table row. Invalid front matter, or text
that MDX cannot compile, stops the site's build.

## Example

```markdown
**注意：** 升级前请备份[^1]。
```

```markdown
**Note:**Back up before you upgrade.
```
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from twinpage.check.case import Case
from twinpage.check.passages import is_verbatim, shorten, sides_of
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.markup import tags, text
from twinpage.check.rules.markup.kinds import MarkupKinds
from twinpage.check.rules.markup.reading import Flaw, read
from twinpage.markdown.blocks import MEND_FRONT_MATTER, Block, Fault, Kind
from twinpage.messages.findings import Place
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.align import Group

_SIGN = lazy_regex(r"[<*_|{\]]")
"""A block with none of these has no markup to break."""


@Rule("error", kinds=MarkupKinds, waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    yield from _faults(case)
    may_intrude = case.is_answer or text.may_intrude(case.target.text)
    for group in case.matched:
        source, target = _typed(group.source), _typed(group.target)
        if source == target or is_verbatim(group) or group.target[0].kind is Kind.META:
            continue
        flaws = list(text.intrusions(source, target)) if may_intrude else []
        if _SIGN.search(target) or _SIGN.search(source):
            flaws += _flaws(case, group, source, target)
        for flaw in flaws:
            yield _violation(case, group, flaw)


def find_additions(case: Case) -> Iterator[str]:
    """What an answer brings in of its own. `translate` refuses that whatever the settings and waivers."""
    for group in case.groups:
        source, target = _typed(group.source), _typed(group.target)
        flaws = list(text.intrusions(source, target))
        if group.target[0].kind is not Kind.CODE:
            lost, added = tags.compare(read(group.source), read(group.target), case.pair)
            flaws += [tags.added(added, lost)] if added else []
        yield from (_violation(case, group, flaw).message for flaw in flaws)


def _flaws(case: Case, group: Group, source: str, target: str) -> Iterator[Flaw]:
    if group.source[0].kind is group.target[0].kind is Kind.ROW:
        yield from text.cells(group.source[0], group.target[0])
    prose = "".join([block.text for block in group.target])
    in_html, in_text = tags.may_differ(source, target), text.may_differ(source, target, prose)
    if not (in_html or in_text):
        return
    ours, theirs = read(group.source), read(group.target)
    if in_text:
        yield from text.emphasis(ours, theirs)
        yield from text.footnotes(
            ours, theirs, None if case.is_answer else (case.source.text, case.target.text)
        )
        yield from text.links(ours, theirs)
    if in_html:
        pages = (group.source, group.target) if case.is_answer else (case.source.blocks, case.target.blocks)
        lost, added = tags.compare(ours, theirs, case.pair)
        if broken := [*tags.escaped(ours, theirs), *tags.unbalanced(ours, theirs, pages)]:
            yield broken[0]
        elif component := tags.changed_component(ours, lost, added):
            yield component
        elif added and (added != ["<br>"] or case.pair.mode.owns_target):
            yield tags.added(added, lost)
        elif lost:
            yield Flaw("leaves out markup of the {source}", lost[0], MarkupKinds.TAGS)


def _violation(case: Case, group: Group, flaw: Flaw) -> Violation:
    source, target = sides_of(case, group)
    message = f"the {target.language.name} {flaw.message.format(source=source.language.name)}"
    if flaw.mark:
        message += f": {shorten(flaw.mark)}"
    if flaw.instead_of:
        message += f", in place of {shorten(flaw.instead_of)}"
    # A tag is quoted without some of its values, so it is looked for by its start.
    mark = flaw.mark if flaw.mark in source.markdown + target.markdown else flaw.mark.split()[0].rstrip(">")
    help = "" if case.pair.mode.owns_target else flaw.help
    at, related, blocks = target.find(mark), source.find(mark), group.source + group.target
    if flaw.mark.startswith("<") and not at.mark and len(group.source) == len(group.target) == 1:
        offset = _first_retagged_line(source.markdown, target.markdown)
        at, related = case.in_target(at.line + offset), case.in_source(related.line + offset)
    return Violation(message, at, related, blocks, flaw.mark, help, flaw.kind)


def _first_retagged_line(source: str, target: str) -> int:
    """How far into a block the tags first have other names. Flaws quote a name in lower case."""
    ours, theirs = ([re.findall(r"</?\w+", line) for line in side.split("\n")] for side in (source, target))
    return next((n for n, (one, other) in enumerate(zip(ours, theirs, strict=False)) if one != other), 0)


def _faults(case: Case) -> Iterator[Violation]:
    """What the reader of a page met. A fault that the source has too may be syntax that it does not know."""
    for fault in case.source.faults:
        if fault.kind in ("mark", "front matter"):
            yield _fault(fault, case.in_source(fault.line), case.source.blocks, MarkupKinds.UNREAD)
    shared = Counter(fault.message for fault in case.source.faults)
    for fault in case.target.faults:
        shared[fault.message] -= 1
        if shared[fault.message] < 0:
            kind = MarkupKinds.UNREAD if fault.kind == "mark" else MarkupKinds.BROKEN
            yield _fault(fault, case.in_target(fault.line), case.target.blocks, kind)


def _fault(fault: Fault, at: Place, blocks: Sequence[Block], kind: MarkupKinds) -> Violation:
    near = [block for block in blocks if block.end_line >= fault.line][:1] or blocks[-1:]
    help = MEND_FRONT_MATTER if fault.kind == "front matter" else ""
    return Violation(fault.message, at, None, near, fault.message, help, kind)


def _typed(blocks: Sequence[Block]) -> str:
    return blocks[0].source if len(blocks) == 1 else "\n\n".join([block.source for block in blocks])
