"""Regular expressions that are compiled when they are first used.

The modules hold some three hundred, of which one run needs few. Compiling them all on import would take a
quarter of the gate's time.
"""

import re
from typing import AnyStr, cast


class _LazyPattern:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        """Runs once for each method, which from then on is found on the instance."""
        setattr(self, name, value := getattr(re.compile(self.pattern, self._flags), name))
        return value


def lazy_regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """`re.compile`, for a module's constants. Use its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[AnyStr]", _LazyPattern(pattern, flags))
