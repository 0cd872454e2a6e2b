"""Notice that a server has cut a prompt to fit its context window, as Ollama does without saying so.

It drops the start, where the instructions are. The only sign is the count of tokens that it reports.
"""

from twinpage.runtime.regex import lazy_regex

_SMALLEST_WINDOW = 500
"""A lower count is a placeholder, or leaves out a cached prefix."""
_SLACK = 4
"""Ollama keeps this many tokens from the start, and so reports 2,050 or 4,095 for a window of 4,096."""
_TOKEN = lazy_regex(r"[^\W_\u2e80-\ud7ff]+|[\u2e80-\ud7ff]{1,3}|[^\w\s]+")
"""Tokenizers split text at least this finely: into words, runs of punctuation, and a few CJK characters."""


def fills_a_window(tokens: int) -> bool:
    """Whether the count is that of a usual window, or half of one: a power of two."""
    return tokens >= _SMALLEST_WINDOW and any(
        (tokens + offset).bit_count() == 1 for offset in range(-_SLACK, _SLACK + 1)
    )


def is_too_few(tokens: int, prompt: str) -> bool:
    return _SMALLEST_WINDOW <= tokens < len(_TOKEN.findall(prompt))
