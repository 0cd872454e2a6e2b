"""Recognise sample names and messages that were translated into a language in Latin letters.

Nothing in the letters shows that `mi_archivo` is a translation of `my_file`. The evidence is that the words
are new to the other page and not English, and that they stand where readers put their own.
"""

import re
from collections import Counter

from twinpage.check.rules.code.wording import Wording
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.verdicts import SOURCE, TARGET

_PLACEHOLDER = lazy_regex(
    r"""
      (?<![\w)]) <[^\W\d][^<>=\n]{0,40}>       # <your name>, but not the type in List<Item>
    | <[^\W\d]\w*+ (?:-\w++)++>                # the end of app<build-id>
    """,
    re.VERBOSE,
)
_WORD = lazy_regex(r"[^\W\d_][^\W\d_A-Z]++|[A-Z]++(?![a-z])|[^\W\d_]")
"""One word of a name: `myHTTPServer` has three."""
_DISPLAYED_TEXT = lazy_regex(
    r"""
      >[^<>]*+<                                    # <p>loading</p>
    | "[^"\n]*?(?:\ |\.\.\.|[!?])[^"\n]*+"         # a string that reads as a message
    | '[^'\n]*?(?:\ |\.\.\.|[!?])[^'\n]*+'
    """,
    re.VERBOSE,
)
_SAMPLE_WORD = lazy_regex(
    r"""
    (?:my|your|some|example|sample)\w* | our | this | here | new | old | first | second | other | foo | bar
    | hello | world | \w*names? | (?:file|folder|user|key|value|word|message)s?
    | app | project | directory | path | to | password | secret | text | title | topic | domain | server
    """,
    re.VERBOSE,
)
"""English words that stand where readers put their own."""
_FIXED_PART = lazy_regex(r"(?<!\S)--?[A-Za-z][\w-]*|\d+|[=+*|&(){}\[\]]")
"""What no translation of a name changes: flags, numbers and operators."""


def differ_only_in_samples(wording: Wording, source: str, target: str) -> bool:
    """Say whether only the spelling of placeholders differs, or sample names that were translated."""
    if _FIXED_PART.findall(source) != _FIXED_PART.findall(target):
        return False
    only_placeholders_differ = (
        _PLACEHOLDER.sub("<>", source).split() == _PLACEHOLDER.sub("<>", target).split()
    )
    source_words = Counter(map(str.lower, _WORD.findall(source)))
    target_words = Counter(map(str.lower, _WORD.findall(target)))
    source_only = set(source_words - target_words)
    target_only = set(target_words - source_words)
    if only_placeholders_differ and not (source_only or target_only):
        return source.lower() != target.lower()  # a tag in other capitals is another tag
    for side, code, new_words, old_words in (
        (SOURCE, source, source_only, target_only),
        (TARGET, target, target_only, source_only),
    ):
        if not (old_words and wording.has_translated_word(side, new_words)):
            continue
        if only_placeholders_differ or new_words <= _find_displayed_words(code):
            return True
        if any(map(_SAMPLE_WORD.fullmatch, old_words)) or wording.resembles_own_prose(side, new_words):
            return True
    return False


def may_be_translated(wording: Wording, source: str, target: str) -> bool:
    """Say whether two pieces of plain text differ only in words, and one side's seem not to be English."""
    if _FIXED_PART.findall(source) != _FIXED_PART.findall(target):
        return False
    source_words = set(_WORD.findall(source.lower()))
    target_words = set(_WORD.findall(target.lower()))
    if wording.has_translated_word(SOURCE, source_words - target_words):
        return True
    return wording.has_translated_word(TARGET, target_words - source_words)


def _find_displayed_words(code: str) -> set[str]:
    displayed = " ".join(_DISPLAYED_TEXT.findall(code))
    return set(_WORD.findall(displayed.lower()))
