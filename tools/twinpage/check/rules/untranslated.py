"""Finds prose of the source language that is left in the target.

## Why it is bad

The page looks translated, and its reader cannot read part of it.

Names, terms and examples are left alone: text in quotation marks, brackets, emphasis, code or a link, text
after "for example", and runs too short to be a clause.
Neighbouring blocks that were all left as they are make one finding.

## Example

```markdown
Restart the server. 重启之前请先保存配置。
```
"""

import re
from collections.abc import Iterator
from itertools import groupby, islice

from twinpage.check.case import Case
from twinpage.check.passages import is_verbatim, shortened, sides
from twinpage.findings import Finding, Severity
from twinpage.language import Language
from twinpage.markdown.blocks import Block, Kind
from twinpage.sync.align import Group

SEVERITY: Severity = "error"

_QUOTED = r"“[^“”]*”|\"[^\"]*\"|「[^「」]*」|『[^『』]*』|《[^《》]*》|‘[^‘’]*’|(?<![A-Za-z])'[^']*'"
_TEMPLATE = r"\{[{%][^{}]*[%}]\}"
_BRACKETED = r"[(（][^()（）]*[)）]"
_LINK_TEXT = r"\[([^\[\]]+)\][(\[]|<a [^<>]*>([^<>]+)"
_EMPHASIS = r"\*([^*]+)\*|(?<!\w)_([^_]+)_(?!\w)"
_LETTERS = {Kind.HEADING: 2, Kind.TITLE: 2, Kind.PARAGRAPH: 4, Kind.ROW: 8}
"""Fewer Han characters than this, with no full stop, may be a name or a term."""
_CAPTION = 6
_TRIED = 100
_COPIED_WORDS = 10
"""Among other prose, a shorter run of Latin words is likely a message or a title."""


def check(case: Case) -> Iterator[Finding]:
    source, target = case.pair.source_language, case.pair.target_language
    prose = (group for group in case.groups if group.target and group.sure and not is_verbatim(group))
    judged = ((group, _leftover(group, source, target)) for group in prose)
    for left, stretch in groupby(judged, key=lambda each: bool(each[1])):
        if left:
            run = list(stretch)
            yield from (
                _finding(case, part) for part in ([run] if len(run) > 2 else [[each] for each in run])
            )


def _finding(case: Case, run: list[tuple[Group, str]]) -> Finding:
    first, words = run[0]
    source, target = sides(case, first)
    where = f", in this block and the next {len(run) - 1}" if len(run) > 1 else ""
    return case.finding(
        "untranslated",
        "error",
        f"the {target.language.name} still has {source.language.name} text{where}: “{shortened(words, 40)}”",
        target.find(words[:40], re.escape(words[:6])),
        source.find(words[:40]) if first.source else None,
        [block for group, _ in run for block in (*group.source, *group.target)],
        words,
    )


def _leftover(group: Group, source: Language, target: Language) -> str:
    for block in group.target:
        if (source.latin or not block.text.isascii()) and (words := _left_in(block, group, source, target)):
            return words
    return ""


def _left_in(block: Block, group: Group, source: Language, target: Language) -> str:
    if not re.search(source.script, block.text) or re.match(r"\[\d+\] ", block.text):  # a citation
        return ""
    if not source.latin and _is_copied_phrase(block, group, source):
        return block.text
    partly = source.latin and (target.latin or re.search(target.script, block.text))
    if partly and block.text.count(" ") < _COPIED_WORDS:
        return ""
    text = re.sub(
        f"{_QUOTED}|{_TEMPLATE}|(?<=.){_BRACKETED}", "\0", _without(_LINK_TEXT, block.source, block.text)
    )
    if not partly and _is_wholly_in(source, block, text) and not any(target.prose(text)):
        copied = any(each.text == block.text for each in group.source)
        if source.latin or copied or not re.search(target.script, text):
            return block.text
    text = _without(_EMPHASIS, block.source, text)
    for run in islice(source.prose(text), _TRIED):
        before = text[: text.find(run)][-20:]
        if re.search(f"(?:{target.example})$", before):
            continue
        if not source.latin:
            return run
        if len(run.split()) >= _COPIED_WORDS and any(run in each.text for each in group.source):
            return run
    return ""


def _is_copied_phrase(block: Block, group: Group, language: Language) -> bool:
    """A copied paragraph that is no clause, but no bare name either: a caption, or words around code."""
    if block.kind is not Kind.PARAGRAPH or all(each.text != block.text for each in group.source):
        return False
    if block.source.startswith("!["):
        return len(re.findall(language.script, block.text)) >= _CAPTION
    text = re.sub(f"{_QUOTED}|{_BRACKETED}", "", _without(_LINK_TEXT, block.source, block.text))
    return bool(block.code or block.links) and len(re.findall(language.script, text)) >= 2


def _is_wholly_in(language: Language, block: Block, text: str) -> bool:
    """A block with nothing else in it needs less to count as prose than a run among other words."""
    ends_a_sentence = text.rstrip().endswith(tuple(".:!?。：！？"))
    words = re.findall(r"[A-Za-z][\w'’./-]*", text, re.ASCII)
    if language.latin:
        small = sum(word.islower() and word.rstrip(".").replace("-", "").isalpha() for word in words)
        enough = 1 if ends_a_sentence else 2 if block.kind is Kind.PARAGRAPH else len(words) + 1
        return (len(words) > 1 and small >= max(enough, len(words) / 2)) or any(language.prose(text))
    letters = len(re.findall(language.script, text))
    enough = 2 if ends_a_sentence else _LETTERS.get(block.kind, 5)
    return letters >= max(enough, len(words)) and text.strip().lower() not in language.labels


def _without(pattern: str, markdown: str, text: str) -> str:
    """The text, less the parts that `pattern` picks out of its Markdown."""
    for match in islice(re.finditer(pattern, markdown), _TRIED):
        text = text.replace((match[1] or match[2]).strip("*_"), "\0", 1)
    return text
