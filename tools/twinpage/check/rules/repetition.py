"""Finds a translation that says the same words over and over, where its source does not.

The rule leaves alone what people write.

## Why it is bad

A model that falls into a loop never gets to the rest of the block.

## Example

```markdown
保存文件，然后重启服务。
```

```markdown
Save the file, and then restart the restart the restart the restart the service.
```
"""

from collections.abc import Iterator
from typing import NamedTuple

from twinpage.check.case import Case
from twinpage.check.passages import report_fault
from twinpage.check.rule import Rule, Violation
from twinpage.language import scripts
from twinpage.markdown.blocks import Block
from twinpage.runtime.regex import lazy_regex

_LOOP_TIMES = 3  # a loop says something this many times, and is at least this long in all
_LOOP_SIZE = 12  # a loop says something this many times, and is at least this long in all
_DOUBLED_SIZE = 30  # or it says twice a sentence, or a phrase this long
_WINDOW = 4  # characters that must come again before a repeat is followed
_LONGEST_UNIT = 1000  # characters
_ADDRESSES = lazy_regex(r"\]\([^()]*+\)|<[^<>]*+>|://[!-~]++")


class Repeat(NamedTuple):
    unit: str
    times: int


@Rule("error", waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    if not case.is_by_machine:
        return
    for source, target in case.prose:
        loop = max(filter(_is_loop, _repeats(target)), key=lambda each: each.times, default=None)
        if loop and not any(_explains(each, loop) for each in _repeats(source)):
            fault = f"says this {loop.times} times in a row, and the {{source}} does not"
            yield report_fault(case, source, target, fault, loop.unit.strip())


def _is_loop(repeat: Repeat) -> bool:
    size = scripts.size("".join(filter(str.isalpha, repeat.unit)))
    if "|" in repeat.unit:  # the cells of a row
        return False
    if repeat.times < _LOOP_TIMES:
        is_sentence = "。" in repeat.unit or ". " in repeat.unit
        return size >= (_LOOP_SIZE if is_sentence else _DOUBLED_SIZE)
    return size * repeat.times >= _LOOP_SIZE


def _explains(own: Repeat, loop: Repeat) -> bool:
    """Whether the source repeats words about as often. They may be far shorter in its language."""
    return own.times >= loop.times - 1 and len(own.unit) > 1 and any(map(str.isalpha, own.unit))


def _repeats(block: Block) -> Iterator[Repeat]:
    """Each stretch that comes again at once."""
    text = _ADDRESSES.sub("", block.source) + " "
    position = 0
    while position + _WINDOW < len(text):
        again = text.find(text[position : position + _WINDOW], position + 1, position + _LONGEST_UNIT)
        start, end, period = position, position + _WINDOW, again - position
        if period > 0:
            while start > 0 and text[start - 1] == text[start - 1 + period]:
                start -= 1
            while end + period < len(text) and text[end] == text[end + period]:
                end += 1
            if end - start >= period:
                yield Repeat(text[start : start + period], 1 + (end - start) // period)
        position = end
