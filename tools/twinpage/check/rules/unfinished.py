"""Finds a translation that was cut off, or that only holds the place of one.

The rule leaves alone what people write. Where the source has no closing punctuation, a cut often goes unseen.

## Why it is bad

The page looks done, and its reader gets half a sentence or a `TODO`.

## Example

```markdown
修改配置之后，需要重启服务才能生效。
```

```markdown
After you change the settings, restart the serv
```
"""

import re
from collections.abc import Iterator
from math import inf

from twinpage.check.case import Case
from twinpage.check.passages import report_fault
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.length.ratio import CUT_SHORT, STUB, project_ratio
from twinpage.language import Language
from twinpage.markdown.blocks import Block, Kind
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.likeness import PROSE, count_sentences, prose_size
from twinpage.sync.placeholders import find_added_marker, is_placeholder

_OPEN_PARAGRAPH = 1.2  # a paragraph, or a block whose other sentences keep their full stops
_OPEN_ITEM = 0.9  # a list item
_OPEN_PHRASE = 0.7  # a row, a block that ends in code or a link, or an item where those end in a noun
_SHORTEST_CUT = 30  # a block that is predicted to be shorter may do without its full stop
_STOPS = (*".!?:;…。．！？：；؟۔।։።။។",)
_CLOSERS = " \n|*_~\"'”’»」』)）]】"
_COMMAS = (*",，、،",)
_ELLIPSES = ("...", "…", "⋯")
_OPENING, _CLOSING = lazy_regex(r"[(（「『\[]"), lazy_regex(r"[)）」』\]]")
_NAME, _LAST_NAME = lazy_regex(r"[A-Za-z]+"), lazy_regex(r"[A-Za-z]+$")
_WITHOUT_STOPS = ("Thai", "Laoo", "Tibt")
_NO_VALUE = ("null", "none", "nil", "nan", "undefined", "n/a")
_LONGEST_NO_VALUE = 7  # characters of English: a source this short may itself say "none"
_LONGEST_STUB = 16  # characters
_QUOTED = 30  # characters of the end that a message shows


@Rule("error", waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    if not case.is_by_machine:
        return
    for source, target in case.prose:
        if _is_stub(case, source, target):
            yield report_fault(case, source, target, "only holds the place of a translation", target.text)
        elif marker := find_added_marker(source, target):
            yield report_fault(case, source, target, "has a marker that the {source} lacks", marker)
        elif _is_cut_off(case, source, target):
            fault = "stops before the {source} does; finish it, with its closing punctuation"
            yield report_fault(case, source, target, fault, target.source[-_QUOTED:])


def _is_stub(case: Case, source: Block, target: Block) -> bool:
    if is_placeholder((source,), (target,)):
        return True
    if len(target.source) > _LONGEST_STUB or target.kind not in PROSE:
        return False
    word = target.source.lower()
    if word in _NO_VALUE and word not in source.source.lower():
        return case.pair.source_language.size(source.source) > _LONGEST_NO_VALUE
    return _share(case, source, target) < STUB


def _is_cut_off(case: Case, source: Block, target: Block) -> bool:
    ours, theirs = source.source.rstrip(_CLOSERS), target.source.rstrip(_CLOSERS)
    if theirs.endswith(_ELLIPSES) and not any(mark in ours for mark in _ELLIPSES):
        return _share(case, source, target) < _OPEN_ITEM
    if theirs.endswith(_STOPS):
        return False
    if _leaves_markup_open(target) and not _leaves_markup_open(source):
        return True
    if not ours.endswith(_STOPS) or target.kind in (Kind.HEADING, Kind.TITLE):
        return False
    language = case.pair.target_language
    if language.writing in _WITHOUT_STOPS:
        return _share(case, source, target) < _OPEN_PHRASE
    if _ends_mid_clause(ours, target, language):
        return True
    return _ends_in_part_of_a_name(source, target, language) or (
        _share(case, source, target) < _least_share(target, language)
    )


def _ends_mid_clause(source: str, target: Block, language: Language) -> bool:
    """A source that leads on to the next block may become "…," and one in a series "…, and"."""
    if target.source.endswith(_COMMAS):
        return not source.endswith((":", "：", ";", "；"))
    last_word = re.search(f"(?:{language.unfinished})$", target.source[-_QUOTED:])
    return last_word is not None and not source.endswith((";", "；"))


def _least_share(target: Block, language: Language) -> float:
    """The likelier a writer is to drop this full stop, the shorter the block must be to count as cut off."""
    end = target.source.rstrip(" |")[-_QUOTED:]
    if re.search(f"(?:{language.finished})$", end):
        return CUT_SHORT
    if not end[-1:].isalnum():
        return _OPEN_PHRASE
    if target.kind is Kind.PARAGRAPH or count_sentences(target, language) > 1:
        return _OPEN_PARAGRAPH
    return _OPEN_ITEM if target.kind is Kind.ITEM and not language.noun_items else _OPEN_PHRASE


def _leaves_markup_open(block: Block) -> bool:
    text = block.text
    return "`" in text or len(_OPENING.findall(text)) > len(_CLOSING.findall(text))


def _ends_in_part_of_a_name(source: Block, target: Block, language: Language) -> bool:
    """Such as "ESLi" for "ESLint". Among Latin words, the start of one may be another."""
    if language.latin or not (last := _LAST_NAME.search(target.source[-_QUOTED:])):
        return False
    names = set(_NAME.findall(source.source))
    return last[0] not in names and any(name.startswith(last[0]) and name != f"{last[0]}s" for name in names)


def _share(case: Case, source: Block, target: Block) -> float:
    """The target's share of the length that its source predicts. A few words predict nothing."""
    languages = case.pair.languages
    predicted = prose_size(source, languages) * project_ratio(case.pages, case.pair)
    return prose_size(target, languages) / predicted if predicted > _SHORTEST_CUT else inf
