"""Regular expressions that are compiled when they are first used.

The modules hold some three hundred, of which one run needs few. Compiling them all on import would take a
quarter of the gate's time.
"""

import re
from typing import AnyStr, cast


class _LazyPattern:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        """Compile the pattern and keep the method asked for, so that this runs once for each method."""
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def lazy_regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Make a pattern that is compiled on first use. Call its methods, since `re` does not take it."""
    return cast("re.Pattern[AnyStr]", _LazyPattern(pattern, flags))
