"""The values of YAML front matter, by PyYAML."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import yaml

from twinpage.markdown.frontmatter.entry import Entry, Invalid
from twinpage.markdown.limits import MAX_NESTING

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_OTHER_BREAKS = str.maketrans("\x85\u2028\u2029", "   ")
"""YAML 1.1 counts these as line breaks, and nothing else here does."""


@dataclass
class _Collection:
    is_mapping: bool
    key: str | None = None
    """The key whose value comes next."""
    seen: set[str] = field(default_factory=set)


def entries(text: str) -> Iterator[Entry]:
    """Raises Invalid."""
    try:
        yield from _entries(text, yaml.parse(text.translate(_OTHER_BREAKS), _LOADER))
    except yaml.MarkedYAMLError as error:
        line = min(error.problem_mark.line + 1 if error.problem_mark else 1, text.count("\n"))
        raise Invalid(str(error.problem), line) from None
    except yaml.YAMLError:
        raise Invalid("it holds a control character", 1) from None


def _entries(text: str, events: Iterator[Any]) -> Iterator[Entry]:
    data, lines = text.encode(), text.split("\n")
    starts = [0, *accumulate(len(line.encode()) + 1 for line in lines)]

    def offset(mark: Any) -> int:
        return starts[mark.line] + len(lines[mark.line][: mark.column].encode())  # type: ignore[no-any-return]

    around: list[_Collection] = []
    anchors: set[str] = set()
    for event in events:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.CollectionEndEvent):
            around.pop()
        elif not isinstance(event, yaml.NodeEvent):
            continue
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise Invalid("a value that starts with `*` needs quotation marks", line)
        elif isinstance(event, yaml.CollectionStartEvent) and not (event.flow_style and around):
            if len(around) > MAX_NESTING:
                raise Invalid(f"it is nested past the limit of {MAX_NESTING} levels", line)
            anchors.add(event.anchor or "")
            around.append(_Collection(isinstance(event, yaml.MappingStartEvent)))
            continue
        elif not around:
            raise Invalid("a key needs a colon and a space after it", line)
        elif isinstance(event, yaml.ScalarEvent) and around[-1].is_mapping and around[-1].key is None:
            if event.value in around[-1].seen:
                raise Invalid(f"the key `{event.value}` is there twice", line)
            around[-1].key = event.value
            around[-1].seen.add(event.value)
            continue
        else:
            anchors.add(event.anchor or "")
            start, is_scalar = offset(event.start_mark), isinstance(event, yaml.ScalarEvent)
            raw = data[start : offset((event if is_scalar else _closing(events, line)).end_mark)].rstrip()
            end = start + len(raw)
            for _ in filter(None, (event.anchor, getattr(event, "tag", None))):
                raw = b"".join(raw.split(None, 1)[1:])
            key = ".".join(each.key for each in around if each.key is not None)
            yield Entry(key, getattr(event, "value", raw.decode()), end - len(raw), end)
        if around:
            around[-1].key = None


def _closing(events: Iterator[Any], line: int) -> Any:
    """Skip to the end of the collection that has just opened."""
    depth = 1
    while depth:
        event = next(events)
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            raise Invalid(f"it is nested past the limit of {MAX_NESTING} levels", line)
    return event
