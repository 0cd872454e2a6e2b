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

# Set by benchmarks/bad_answers.py. Sizes are those of the letters, in characters of English.
_LOOP_TIMES = 3  # a loop says something this many times,
_LOOP_SIZE = 12  # and has at least this size in all. Or it says twice a sentence of this size,
_DOUBLED_PHRASE_SIZE = 30  # or a phrase of this size

_WINDOW = 4  # characters that must come again before a repeat is followed
_LONGEST_UNIT = 1000  # characters
_ADDRESS_OR_TAG = lazy_regex(r"\]\([^()]*+\)|<[^<>]*+>|://[!-~]++")


class _Repeat(NamedTuple):
    """A stretch of text that comes several times in a row."""

    unit: str
    times: int


@Rule("error", waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    """Report the longest loop in each block of a machine's work, unless its source repeats words too."""
    if not case.is_by_machine:
        return
    for source, target in case.prose:
        loops = filter(_is_loop, _find_repeats(target))
        loop = max(loops, key=lambda repeat: repeat.times, default=None)
        if loop and not any(_explains(repeat, loop) for repeat in _find_repeats(source)):
            fault = f"says this {loop.times} times in a row, and the {{source}} does not"
            yield report_fault(case, source, target, fault, loop.unit.strip())


def _is_loop(repeat: _Repeat) -> bool:
    if "|" in repeat.unit:  # the cells of a row
        return False
    size = scripts.size("".join(filter(str.isalpha, repeat.unit)))
    if repeat.times >= _LOOP_TIMES:
        return size * repeat.times >= _LOOP_SIZE
    is_sentence = "。" in repeat.unit or ". " in repeat.unit
    return size >= (_LOOP_SIZE if is_sentence else _DOUBLED_PHRASE_SIZE)


def _explains(in_source: _Repeat, loop: _Repeat) -> bool:
    """Say whether the source repeats words about as often. They may be far shorter in its language."""
    is_words = len(in_source.unit) > 1 and any(map(str.isalpha, in_source.unit))
    return is_words and in_source.times >= loop.times - 1


def _find_repeats(block: Block) -> Iterator[_Repeat]:
    """Yield each stretch of the block that comes again at once.

    Where a few characters come again, their distance is a possible period. The stretch is then widened both
    ways for as long as the text equals itself one period on. It repeats if it grows to a whole period.
    """
    text = _ADDRESS_OR_TAG.sub("", block.source) + " "
    position = 0
    while position + _WINDOW < len(text):
        start, end = position, position + _WINDOW
        next_occurrence = text.find(text[start:end], start + 1, start + _LONGEST_UNIT)
        if next_occurrence >= 0:
            period = next_occurrence - start
            while start > 0 and text[start - 1] == text[start - 1 + period]:
                start -= 1
            while end + period < len(text) and text[end] == text[end + period]:
                end += 1
            if end - start >= period:
                yield _Repeat(text[start : start + period], times=1 + (end - start) // period)
        position = end
