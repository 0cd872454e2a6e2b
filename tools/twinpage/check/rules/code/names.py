"""Tell how alike two names from code are, and whether a passage mentions one."""

import re
from difflib import SequenceMatcher
from string import ascii_letters, digits

from twinpage.check.passages import Side

# Set by the seeded faults, and by samples of errors on the loosely kept corpora.
ALIKE = 0.7  # a span that is more similar than this replaced the other
VERY_ALIKE = 0.85  # the same, where more evidence is needed
_FEW_LETTERS = 3  # a name that gained up to this many letters was changed, not replaced by another word

_LONGEST_COMPARED = 100  # characters of two spans that are compared for likeness
_MOST_OCCURRENCES = 200  # of a word inside longer words, before the search gives up
_WORD_CHARACTERS = frozenset(f"{ascii_letters}{digits}_")


def are_alike(first: str, second: str, threshold: float = ALIKE) -> bool:
    """Say whether two names share more than this part of their characters, in order."""
    return SequenceMatcher(None, first[:_LONGEST_COMPARED], second[:_LONGEST_COMPARED]).ratio() > threshold


def differ_in_one_word(first: str, second: str) -> bool:
    """Say whether two spans of several words differ in just one, as `git pull` and `git push` do."""
    return len(_find_changed_words(first, second)) == 1 and len(re.findall(r"\w+", first)) > 1


def gained_few_letters(first: str, second: str) -> bool:
    """Say whether one word of a span gained a few letters, as in `run` and `run2`. A plural is no change."""
    changes = _find_changed_words(first, second)
    if len(changes) != 1:
        return False
    shorter, longer = sorted(changes[0], key=len)
    return shorter in longer and len(longer) - len(shorter) <= _FEW_LETTERS and longer != f"{shorter}s"


def is_qualified_form(longer: str, shorter: str) -> bool:
    """Say whether `longer` is a way to name `shorter`: `Model.fit`, `fit(data)` or `mode="fit"` for `fit`."""
    if shorter.lower() not in longer.lower():
        return False
    name = re.escape(shorter)
    if shorter.isalpha() and re.fullmatch(rf"(?i){name}(?: [a-z]+)?", longer):  # `Shell script` for `Shell`
        return True
    as_member_or_value = rf"""(?:[./@]|=["']?){name}(?:["'(]|$)"""
    as_call_or_key = rf"^{name}[(=]"
    return bool(re.search(f"{as_member_or_value}|{as_call_or_key}", longer))


def is_mentioned(span: str, side: Side) -> bool:
    """Say whether a side has the span anywhere: inside one of its own spans, or in its prose."""
    return has_word("\n".join(side.code), span) or is_in_prose(span, side)


def is_in_prose(span: str, side: Side) -> bool:
    """Say whether a side's prose has the span, maybe with a capital or as a plural."""
    text = side.text.lower()
    singular = span.lower().removesuffix("s")
    return has_word(text, singular) or has_word(text, f"{singular}s")


def has_word(text: str, word: str) -> bool:
    """Say whether the text has the word, and not only as part of a longer one.

    A regular expression for each word would cost more to compile than all the rest of the rule.
    """
    start = -1
    for _ in range(_MOST_OCCURRENCES):
        start = text.find(word, start + 1)
        if start < 0:
            return False
        end = start + len(word)
        neighbours = text[start - 1 : start] + text[end : end + 1]
        if _WORD_CHARACTERS.isdisjoint(neighbours):
            return True
    return False


def _find_changed_words(first: str, second: str) -> list[tuple[str, str]]:
    """Return the pairs of words or signs that differ, if the two spans have as many."""
    first_words = re.findall(r"\w+|\S", first)
    second_words = re.findall(r"\w+|\S", second)
    if len(first_words) != len(second_words):
        return []
    return [(old, new) for old, new in zip(first_words, second_words, strict=True) if old != new]
