"""The values of YAML front matter, read from PyYAML's events, which say where each value stands."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import yaml

from twinpage.markdown.frontmatter.entry import Entry, InvalidFrontMatter
from twinpage.markdown.limits import MAX_NESTING

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_OTHER_BREAKS = str.maketrans("\x85\u2028\u2029", "   ")
"""YAML 1.1 counts these as line breaks, and nothing else here does."""
_TOO_DEEP = f"it is nested past the limit of {MAX_NESTING} levels"


def read_entries(text: str) -> Iterator[Entry]:
    """Yield the values of a YAML text. Raises `InvalidFrontMatter`."""
    try:
        events = yaml.parse(text.translate(_OTHER_BREAKS), _LOADER)
        yield from _EntryReader(text, events).read_all()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InvalidFrontMatter(str(error.problem), min(line, text.count("\n"))) from None
    except yaml.YAMLError:
        raise InvalidFrontMatter("it holds a control character", 1) from None


@dataclass
class _Collection:
    """A mapping or a list that is open."""

    is_mapping: bool
    key: str | None = None
    """The key whose value comes next."""
    seen_keys: set[str] = field(default_factory=set)


class _EntryReader:
    def __init__(self, text: str, events: Iterator[Any]) -> None:
        self._data = text.encode()
        self._lines = text.split("\n")
        self._line_starts = [0, *accumulate(len(line.encode()) + 1 for line in self._lines)]
        self._events = events
        self._open: list[_Collection] = []
        self._anchors: set[str] = set()

    def read_all(self) -> Iterator[Entry]:
        """Yield each scalar, and each collection in brackets as one value."""
        for event in self._events:
            line = event.start_mark.line + 1
            if isinstance(event, yaml.CollectionEndEvent):
                self._open.pop()
                self._finish_value()
            elif not isinstance(event, yaml.NodeEvent):
                continue
            elif isinstance(event, yaml.AliasEvent):
                if event.anchor not in self._anchors:
                    raise InvalidFrontMatter("a value that starts with `*` needs quotation marks", line)
                self._finish_value()
            elif isinstance(event, yaml.CollectionStartEvent) and not (event.flow_style and self._open):
                self._open_collection(event, line)
            elif not self._open:
                raise InvalidFrontMatter("a key needs a colon and a space after it", line)
            elif isinstance(event, yaml.ScalarEvent) and self._expects_key():
                self._take_key(event.value, line)
            else:
                yield self._read_value(event, line)
                self._finish_value()

    def _open_collection(self, event: Any, line: int) -> None:
        if len(self._open) > MAX_NESTING:
            raise InvalidFrontMatter(_TOO_DEEP, line)
        self._anchors.add(event.anchor or "")
        self._open.append(_Collection(is_mapping=isinstance(event, yaml.MappingStartEvent)))

    def _expects_key(self) -> bool:
        return self._open[-1].is_mapping and self._open[-1].key is None

    def _take_key(self, key: str, line: int) -> None:
        mapping = self._open[-1]
        if key in mapping.seen_keys:
            raise InvalidFrontMatter(f"the key `{key}` is there twice", line)
        mapping.key = key
        mapping.seen_keys.add(key)

    def _finish_value(self) -> None:
        if self._open:
            self._open[-1].key = None

    def _read_value(self, event: Any, line: int) -> Entry:
        self._anchors.add(event.anchor or "")
        is_scalar = isinstance(event, yaml.ScalarEvent)
        start = self._offset_of(event.start_mark)
        last_event = event if is_scalar else self._skip_collection(line)
        written = self._data[start : self._offset_of(last_event.end_mark)].rstrip()
        end = start + len(written)
        for prefix in (event.anchor, event.tag):  # `&name` and `!type` are no part of the value
            if prefix:
                written = b"".join(written.split(None, 1)[1:])
        keys = [collection.key for collection in self._open if collection.key is not None]
        value = event.value if is_scalar else written.decode()
        return Entry(".".join(keys), value, end - len(written), end)

    def _skip_collection(self, line: int) -> Any:
        """Skip to the end of the collection that has just opened, and return its last event."""
        depth = 1
        while depth:
            event = next(self._events)
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if depth > MAX_NESTING:
                raise InvalidFrontMatter(_TOO_DEEP, line)
        return event

    def _offset_of(self, mark: Any) -> int:
        """Turn PyYAML's line and column into a count of bytes."""
        line: int = mark.line
        return self._line_starts[line] + len(self._lines[line][: mark.column].encode())
