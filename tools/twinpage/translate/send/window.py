"""Notice that a server has cut a prompt to fit its context window, as Ollama does without saying so.

It drops the start, where the instructions are. The only sign is the count of tokens that it reports.
"""

import re

from twinpage.runtime.regex import lazy_regex

_SMALLEST_WINDOW = 500
"""A lower count is a placeholder, or leaves out a cached prefix."""
_SLACK = 4
"""Ollama keeps this many tokens from the start, and so reports 2,050 or 4,095 for a window of 4,096."""
_TOKEN = lazy_regex(
    r"""
      [^\W_\u2e80-\ud7ff]+      # a word: cache
    | [\u2e80-\ud7ff]{1,3}      # a few CJK characters: 缓存区
    | [^\w\s]+                  # a run of punctuation: "},
    """,
    re.VERBOSE,
)
"""Tokenizers split text at least this finely."""


def fills_a_window(tokens: int) -> bool:
    """Return whether the count is that of a usual window, or half of one: nearly a power of two."""
    if tokens < _SMALLEST_WINDOW:
        return False
    return any(size.bit_count() == 1 for size in range(tokens - _SLACK, tokens + _SLACK + 1))


def is_too_few(tokens: int, prompt: str) -> bool:
    """Return whether the count is lower than any tokenizer could give for the whole prompt."""
    return _SMALLEST_WINDOW <= tokens < len(_TOKEN.findall(prompt))
