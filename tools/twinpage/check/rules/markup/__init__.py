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
from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.passages import is_verbatim, shorten, sides_of
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.markup import balance, tags, text
from twinpage.check.rules.markup.kinds import MarkupKinds
from twinpage.check.rules.markup.reading import BlockMarkup, Flaw, read_markup
from twinpage.markdown.blocks import MEND_FRONT_MATTER, Block, Document, Fault, Kind, markdown_of
from twinpage.messages.findings import Place
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.align import Group

_MARKUP_SIGN = lazy_regex(r"[<*_|{\]]")
"""A block with none of these has no markup to break."""


@Rule("error", kinds=MarkupKinds, waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    """Report what the parser could not read, and then the flaws in each translated block."""
    yield from _check_parse_faults(case)
    may_have_controls = case.is_answer or text.has_control_character(case.target.text)
    for group in case.matched:
        if is_verbatim(group) or group.target[0].kind is Kind.META:
            continue
        source = _join_markdown(group.source)
        target = _join_markdown(group.target)
        if source == target:
            continue
        flaws: list[Flaw] = []
        if may_have_controls:
            flaws += text.find_control_characters(source, target)
        if _MARKUP_SIGN.search(target) or _MARKUP_SIGN.search(source):
            flaws += _find_flaws(case, group, source, target)
        for flaw in flaws:
            yield _report_flaw(case, group, flaw)


def find_additions(case: Case) -> Iterator[str]:
    """Describe the markup and control characters that an answer brings in of its own.

    `translate` refuses such an answer whatever the settings and waivers.
    """
    for group in case.groups:
        flaws = list(text.find_control_characters(markdown_of(group.source), markdown_of(group.target)))
        if group.target[0].kind is not Kind.CODE:
            lost, added = tags.compare_tags(read_markup(group.source), read_markup(group.target), case.pair)
            if added:
                flaws.append(tags.describe_addition(lost, added))
        for flaw in flaws:
            yield _build_message(case, flaw)


def _find_flaws(case: Case, group: Group, source_markdown: str, target_markdown: str) -> Iterator[Flaw]:
    if group.source[0].kind is group.target[0].kind is Kind.ROW:
        yield from text.find_cell_flaws(group.source[0], group.target[0])
    target_prose = "".join([block.text for block in group.target])
    text_may_differ = text.may_differ(source_markdown, target_markdown, target_prose)
    tags_may_differ = tags.may_differ(source_markdown, target_markdown)
    if not (text_may_differ or tags_may_differ):
        return
    source = read_markup(group.source)
    target = read_markup(group.target)
    if text_may_differ:
        pages = None if case.is_answer else (case.source.text, case.target.text)
        yield from text.find_emphasis_flaws(source, target)
        yield from text.find_footnote_flaws(source, target, pages)
        yield from text.find_link_flaws(source, target)
    if tags_may_differ and (flaw := _find_gravest_tag_flaw(case, group, source, target)):
        yield flaw


def _find_gravest_tag_flaw(case: Case, group: Group, source: BlockMarkup, target: BlockMarkup) -> Flaw | None:
    if escaped := balance.find_escaped_tag(source, target):
        return escaped
    pages = (group.source, group.target) if case.is_answer else (case.source.blocks, case.target.blocks)
    if unbalanced := balance.find_unbalanced_tag(source, target, *pages):
        return unbalanced
    lost, added = tags.compare_tags(source, target, case.pair)
    if component := tags.find_changed_component(source, lost, added):
        return component
    is_own_line_break = added == ["<br>"] and not case.pair.mode.owns_target
    if added and not is_own_line_break:
        return tags.describe_addition(lost, added)
    if lost:
        return Flaw("leaves out markup of the {source}", lost[0], MarkupKinds.TAGS)
    return None


def _build_message(case: Case, flaw: Flaw) -> str:
    source, target = case.pair.languages
    message = f"the {target.name} {flaw.message.format(source=source.name)}"
    if flaw.mark:
        message += f": {shorten(flaw.mark)}"
    if flaw.instead_of:
        message += f", in place of {shorten(flaw.instead_of)}"
    return message


def _report_flaw(case: Case, group: Group, flaw: Flaw) -> Violation:
    source, target = sides_of(case, group)
    mark = flaw.mark
    if mark not in source.markdown + target.markdown:
        mark = mark.split()[0].rstrip(
            ">"
        )  # a tag is quoted without some of its values, so look for its start
    at = target.find(mark)
    related = source.find(mark)
    is_tag_not_found = flaw.mark.startswith("<") and not at.mark
    if is_tag_not_found and len(group.source) == len(group.target) == 1:
        offset = _find_first_line_with_other_tags(source.markdown, target.markdown)
        at = case.in_target(at.line + offset)
        related = case.in_source(related.line + offset)
    return Violation(
        _build_message(case, flaw),
        at=at,
        related=related,
        blocks=group.source + group.target,
        subject=flaw.mark,
        help="" if case.pair.mode.owns_target else flaw.help,
        kind=flaw.kind,
    )


def _find_first_line_with_other_tags(source: str, target: str) -> int:
    """Return the index of the first line whose tags have other names, or 0."""
    lines = zip(source.split("\n"), target.split("\n"), strict=False)
    for index, (source_line, target_line) in enumerate(lines):
        if re.findall(r"</?\w+", source_line) != re.findall(r"</?\w+", target_line):
            return index
    return 0


def _check_parse_faults(case: Case) -> Iterator[Violation]:
    """Report the parser's faults. One that the source has too may be syntax that it does not know."""
    for fault in case.source.faults:
        if fault.kind in ("mark", "front matter"):
            yield _report_parse_fault(fault, case.source, case.in_source(fault.line), MarkupKinds.UNREAD)
    in_source = Counter(fault.message for fault in case.source.faults)
    for fault in case.target.faults:
        if in_source[fault.message]:
            in_source[fault.message] -= 1
            continue
        kind = MarkupKinds.UNREAD if fault.kind == "mark" else MarkupKinds.BROKEN
        yield _report_parse_fault(fault, case.target, case.in_target(fault.line), kind)


def _report_parse_fault(fault: Fault, document: Document, at: Place, kind: MarkupKinds) -> Violation:
    following = [block for block in document.blocks if block.end_line >= fault.line]
    return Violation(
        fault.message,
        at=at,
        blocks=following[:1] if following else document.blocks[-1:],
        subject=fault.message,
        help=MEND_FRONT_MATTER if fault.kind == "front matter" else "",
        kind=kind,
    )


def _join_markdown(blocks: tuple[Block, ...]) -> str:
    """Do as `markdown_of` does, but more quickly for one block, which nearly every group is."""
    return blocks[0].source if len(blocks) == 1 else markdown_of(blocks)
