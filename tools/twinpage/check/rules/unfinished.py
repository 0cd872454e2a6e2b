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
from twinpage.check.rules.length.ratio import CUT_SHORT, STUB, predict_size
from twinpage.language import Language
from twinpage.markdown.blocks import Block, Kind
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.likeness import PROSE, count_sentences, prose_size
from twinpage.sync.placeholders import find_added_marker, is_placeholder

# With no last full stop, a block is cut off under these shares of its predicted size. The likelier a writer
# is to drop that full stop, the smaller the share. Set by benchmarks/bad_answers.py.
_OPEN_PARAGRAPH = 1.2  # a paragraph, or a block whose other sentences keep their full stops
_OPEN_ITEM = 0.9  # a list item
_OPEN_PHRASE = 0.7  # a row, a block that ends in code or a link, or an item where items end in a noun
_SHORTEST_CUT = 30  # characters of English; a block predicted to be shorter may do without its full stop

_FULL_STOPS = tuple(".!?:;…。．！？：；؟۔।։።။។")
_MAY_FOLLOW_FULL_STOP = " \n|*_~\"'”’»」』)）]】"
_COMMAS = tuple(",，、،")
_COLONS = (":", "：")
_SEMICOLONS = (";", "；")
_ELLIPSES = ("...", "…", "⋯")
_OPENING_BRACKET = lazy_regex(r"[(（「『\[]")
_CLOSING_BRACKET = lazy_regex(r"[)）」』\]]")
_NAME = lazy_regex(r"[A-Za-z]+")
_LAST_NAME = lazy_regex(r"[A-Za-z]+$")
_SCRIPTS_WITHOUT_FULL_STOPS = ("Thai", "Laoo", "Tibt")
_NULL_WORDS = ("null", "none", "nil", "nan", "undefined", "n/a")
_LONGEST_NULL_WORD = 7  # characters of English: a source this short may itself say "none"
_LONGEST_STUB = 16  # characters
_ENDING = 30  # characters at the end of a block that are examined, and quoted in a message


@Rule("error", waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    """Report each block of a machine's work that is a stub, has a marker such as `TODO`, or is cut off."""
    if not case.is_by_machine:
        return
    for source, target in case.prose:
        if _is_stub(case, source, target):
            yield report_fault(case, source, target, "only holds the place of a translation", target.text)
        elif marker := find_added_marker(source, target):
            yield report_fault(case, source, target, "has a marker that the {source} lacks", marker)
        elif _is_cut_off(case, source, target):
            fault = "stops before the {source} does; finish it, with its closing punctuation"
            yield report_fault(case, source, target, fault, target.source[-_ENDING:])


def _is_stub(case: Case, source: Block, target: Block) -> bool:
    if is_placeholder((source,), (target,)):
        return True
    if len(target.source) > _LONGEST_STUB or target.kind not in PROSE:
        return False
    word = target.source.lower()
    if word in _NULL_WORDS and word not in source.source.lower():
        return case.pair.source_language.size(source.source) > _LONGEST_NULL_WORD
    return _share_of_predicted(case, source, target) < STUB


def _is_cut_off(case: Case, source: Block, target: Block) -> bool:
    """Say whether the source ends a sentence, while the target ends none and is short or stops mid-clause."""
    source_text = source.source.rstrip(_MAY_FOLLOW_FULL_STOP)
    target_text = target.source.rstrip(_MAY_FOLLOW_FULL_STOP)
    if target_text.endswith(_ELLIPSES) and not any(ellipsis in source_text for ellipsis in _ELLIPSES):
        return _share_of_predicted(case, source, target) < _OPEN_ITEM
    if target_text.endswith(_FULL_STOPS):
        return False
    if _leaves_markup_open(target) and not _leaves_markup_open(source):
        return True
    if not source_text.endswith(_FULL_STOPS) or target.kind in (Kind.HEADING, Kind.TITLE):
        return False
    language = case.pair.target_language
    if language.script_code in _SCRIPTS_WITHOUT_FULL_STOPS:
        return _share_of_predicted(case, source, target) < _OPEN_PHRASE
    if _ends_mid_clause(source_text, target, language) or _ends_mid_name(source, target, language):
        return True
    return _share_of_predicted(case, source, target) < _required_share(target, language)


def _leaves_markup_open(block: Block) -> bool:
    text = block.text
    return "`" in text or len(_OPENING_BRACKET.findall(text)) > len(_CLOSING_BRACKET.findall(text))


def _ends_mid_clause(source_text: str, target: Block, language: Language) -> bool:
    """Say whether the target ends in a comma, or in a word that no sentence ends in."""
    if source_text.endswith(_SEMICOLONS):
        return False  # an item of a series may become "…, and"
    if target.source.endswith(_COMMAS):
        return not source_text.endswith(_COLONS)  # what leads on to the next block may end in a comma
    return bool(re.search(f"(?:{language.unfinished})$", target.source[-_ENDING:]))


def _ends_mid_name(source: Block, target: Block, language: Language) -> bool:
    """Say whether the target ends in the start of a name from its source, as in "ESLi" for "ESLint"."""
    if language.latin:
        return False  # there the start of one word may be another
    match = _LAST_NAME.search(target.source[-_ENDING:])
    if match is None:
        return False
    ending = match[0]
    names = set(_NAME.findall(source.source)) - {f"{ending}s"}
    return ending not in names and any(name.startswith(ending) for name in names)


def _required_share(target: Block, language: Language) -> float:
    """Return the share of its predicted size that a block without a last full stop must have."""
    ending = target.source.rstrip(" |")[-_ENDING:]
    if re.search(f"(?:{language.finished})$", ending):  # a word that closes a sentence
        return CUT_SHORT
    if not ending[-1:].isalnum():
        return _OPEN_PHRASE
    if target.kind is Kind.PARAGRAPH or count_sentences(target, language) > 1:
        return _OPEN_PARAGRAPH
    if target.kind is Kind.ITEM and not language.noun_items:
        return _OPEN_ITEM
    return _OPEN_PHRASE


def _share_of_predicted(case: Case, source: Block, target: Block) -> float:
    """Return the target's share of the size that its source predicts, or infinity if that is a few words."""
    predicted = predict_size(case, source)
    if predicted <= _SHORTEST_CUT:
        return inf
    return prose_size(target, case.pair.languages) / predicted
