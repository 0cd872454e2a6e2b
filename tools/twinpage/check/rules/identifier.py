"""Finds a name from code that the two sides spell differently in their prose, outside backticks.

A name counts if it has an underscore, is in camel case, or is a `--flag`.

## Why it is bad

Readers type or search for the name. When an option is renamed in one language only, or a translator
retypes it, the other spelling finds nothing.

## Example

```markdown
启用 Hostmetrics 接收器。
```

```markdown
Enable the host_metrics receiver.
```
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from twinpage.check.case import Case
from twinpage.check.evidence import STRONG, WEAK, FindingKind
from twinpage.check.passages import Side, report_mismatch, sides_of
from twinpage.check.rule import Rule, Violation
from twinpage.markdown.blocks import Block
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.likeness import VERBATIM

_IDENTIFIER = lazy_regex(
    r"""
    (?<!\w) (?:
        --[a-z][\w-]++                       # --dry-run
      | [A-Za-z][^\W_]*+ _\w++               # max_size
      | [a-z]{2,}+ \d*+ [A-Z]\w++            # maxSize
      | (?:[A-Z][a-z0-9]++){3,}+ (?!\w)      # MaxPoolSize; two words, as in GitHub, are more often a product
    )
    """,
    re.VERBOSE | re.ASCII,
)
_SIGN_OF_IDENTIFIER = lazy_regex(r"[A-Z_-](?<=[a-z0-9][A-Z]|._|--)")
"""What every identifier has. Most blocks have none, and this is quick to look for."""
_WORD = lazy_regex(r"(?a)(?<![\w-])--[a-z][\w-]*+|\b[A-Za-z]\w*+")

_NEARLY_SAME = 0.85  # two names that are this similar are one name, misspelt
_MOST_NAMES = 30  # of one side; they are compared each with each
_MOST_WORDS = 500  # of one side, that are looked at
_LONGEST_WORD = 80  # letters


class IdentifierKinds(FindingKind):
    """The kinds of finding, each with its evidence and its sentence for the reference."""

    SPELLING = STRONG, "A name has other letters or signs."
    CAPITALS = WEAK, "A name in camel case has other capitals.", "warning"


@Rule("error", waivable=True, judges_answers=True, kinds=IdentifierKinds)
def check(case: Case) -> Iterator[Violation]:
    """Report each identifier that the other side lacks, if that has nearly the same name instead.

    So a name that was translated or left out passes. Names in backticks belong to the `code` rule.
    """
    for group in case.matched:
        if len(group.source) == len(group.target) == 1 and not _may_differ(group.source[0], group.target[0]):
            continue
        source, target = sides_of(case, group)
        source_words = _find_own_words(source, target)
        target_words = _find_own_words(target, source)
        changes = set(_find_respellings(source_words, target_words, target))
        changes |= {(old, new) for new, old in _find_respellings(target_words, source_words, source)}
        for old, new in sorted(changes):
            only_capitals_differ = old.lower() == new.lower() and "_" not in old
            kind = IdentifierKinds.CAPITALS if only_capitals_differ else IdentifierKinds.SPELLING
            yield report_mismatch(case, group, ([old], [new]), (source.find(old), target.find(new)), kind)


def _may_differ(source: Block, target: Block) -> bool:
    """Say whether either block has an identifier in its prose that the other lacks."""
    if source.kind in VERBATIM or source.setting:
        return False
    if not (_SIGN_OF_IDENTIFIER.search(source.text) or _SIGN_OF_IDENTIFIER.search(target.text)):
        return False
    return set(_IDENTIFIER.findall(source.text)) != set(_IDENTIFIER.findall(target.text))


def _find_own_words(side: Side, other_side: Side) -> list[str]:
    """Return the words of a side's prose that the other side has neither in its prose nor in its code."""
    other_words = set(_WORD.findall(" ".join([other_side.text, *other_side.code])))
    words = [word for word in dict.fromkeys(_WORD.findall(side.text)) if word not in other_words]
    # Tags may join two words of the prose into one that nobody wrote.
    as_written = side.markdown.replace("\\_", "_")
    words = words[:_MOST_WORDS]
    return [word for word in words if len(word) <= _LONGEST_WORD and word in as_written]


def _find_respellings(
    words: list[str], other_words: list[str], other_side: Side
) -> Iterator[tuple[str, str]]:
    """Yield each identifier among the words, with the word of the other side that stands for it."""
    identifiers = list(filter(_IDENTIFIER.fullmatch, words))[:_MOST_NAMES]
    if not identifiers:
        return
    words_by_letters = {_letters_of(word): word for word in other_words}
    candidates = other_words
    if other_side.language.latin:  # there a plain word that is merely similar is the name's translation
        candidates = list(filter(_IDENTIFIER.fullmatch, other_words))
    for name in identifiers:
        respelling = None if name.startswith("--") else words_by_letters.get(_letters_of(name))
        if respelling is None:
            respelling = next(
                (word for word in candidates[:_MOST_NAMES] if _is_misspelling(name, word)), None
            )
        if respelling and not _is_ordinary_use(name, respelling):
            yield name, respelling


def _is_misspelling(name: str, word: str) -> bool:
    name_letters = _letters_of(name)
    word_letters = _letters_of(word)
    if name_letters.rstrip("s") == word_letters.rstrip("s"):  # a plural
        return False
    if word.lower() in name.lower().split("_"):  # the rest of the name was translated
        return False
    return SequenceMatcher(None, name_letters, word_letters).ratio() >= _NEARLY_SAME


def _is_ordinary_use(name: str, word: str) -> bool:
    """Say whether a sentence only gave the name a capital, or a class lent its name to a plain noun."""
    if word == name[0].swapcase() + name[1:]:
        return True
    return name[0].isupper() and name.isalnum() and word == name.lower()


def _letters_of(name: str) -> str:
    return re.sub("[_-]", "", name.lower())
