"""The record of a pair: which target blocks were accepted as the translation of which source blocks.

Its file has a header, and then one line for each group, with `-` for a side that has no block:

    twinpage-sync 3

    0f3a9c51d2b7e864 = 7be10a44c9d35f02 unreviewed waive number
"""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.runtime.regex import lazy_regex

VERSION = 3

_HEADER = lazy_regex(r"twinpage-sync (\d{1,9})")
_FINGERPRINT = "[0-9a-f]{16}"
_SIDE = rf"-|{_FINGERPRINT}(?:\ {_FINGERPRINT})*"
_ENTRY = lazy_regex(
    rf"""
    (?P<source>{_SIDE})\ =\ (?P<target>{_SIDE})
    (?P<reordered>\ reordered)?
    (?P<unreviewed>\ unreviewed)?
    (?:\ debt\ (?P<debt>{_SIDE}) | \ ahead\ (?P<ahead>{_SIDE}))?
    (?:\ waive\ (?P<waived>[a-z0-9,\ -]+))?                          # waive code,number
    """,
    re.VERBOSE,
)
_SIMPLE_ENTRY = lazy_regex(rf"({_FINGERPRINT}) = ({_FINGERPRINT})( unreviewed)?")
"""Nearly every line has this form, which is much quicker to read than `_ENTRY`."""
_CONFLICT_MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")

Sides = tuple[tuple[str, ...], tuple[str, ...]]
"""A group's source and target, by their fingerprints."""


class RecordEntry(NamedTuple):
    """One group of aligned blocks, by their fingerprints. Either side may be empty."""

    source: tuple[str, ...]
    target: tuple[str, ...]
    reordered: bool = False
    """The target stood elsewhere in its page when it was accepted."""
    waived: frozenset[str] = frozenset()
    """The rules whose findings on this group were accepted."""
    debt: tuple[str, ...] | None = None
    """For a group that was already stale when it was recorded, the source blocks that it had then.
    `source` is still the earlier text, which the target translates."""
    ahead: tuple[str, ...] | None = None
    """The same the other way round, in a mirrored pair: a target that the source had not followed."""
    unreviewed: bool = False
    """The target came from an answer to `translate`, and no person has accepted it."""

    @property
    def is_debt(self) -> bool:
        return self.debt is not None or self.ahead is not None

    @property
    def sides(self) -> Sides:
        """The source and the target as they were when they were last in sync."""
        return self.source, self.target

    @property
    def seen(self) -> Sides:
        """The source and the target as they stood when the entry was written."""
        source = self.source if self.debt is None else self.debt
        target = self.target if self.ahead is None else self.ahead
        return source, target

    @property
    def seen_fingerprints(self) -> tuple[str, ...]:
        """Both sides of `seen`, in one run."""
        source, target = self.seen
        return source + target


Record = tuple[RecordEntry, ...]
"""Entries in the order of the source."""


def known_pairs(record: Iterable[RecordEntry]) -> set[tuple[str, str]]:
    """Return each source fingerprint with each target fingerprint that shares an entry with it."""
    pairs: set[tuple[str, str]] = set()
    for entry in record:
        pairs.update(product(entry.source, entry.target))
    return pairs


def write_record(record: Iterable[RecordEntry]) -> bytes:
    """Return a record's file. The blank line between entries lets git merge changes to neighbours."""
    return "\n\n".join([f"twinpage-sync {VERSION}", *map(_format_entry, record)]).encode() + b"\n"


def record_version(data: bytes) -> int:
    """Return the oldest version that a record's file names: a conflict may leave two."""
    return min(map(int, _HEADER.findall(data.decode("utf-8", "replace"))), default=VERSION)


def read_record(data: bytes, path: str) -> Record:
    """Read a record's file, of this version or an older one.

    Raises Unreadable for a damaged record, and TwinpageError for one from a newer twinpage.
    """
    entries = []
    has_header = False
    for number, line in _read_merged_lines(data.decode("utf-8-sig", "replace")):
        if has_header and (entry := _parse_entry(line)):
            entries.append(entry)
        elif header := _HEADER.fullmatch(line):
            has_header = True
            if int(header[1]) > VERSION:
                raise TwinpageError(
                    f"{path} was written by a newer twinpage (record version {header[1]}; this one reads "
                    f"up to {VERSION})",
                    "upgrade twinpage",
                )
        else:
            raise _damaged_at(number)
    if not has_header:
        raise _damaged_at(1)
    return tuple(entries)


def _read_merged_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the lines that hold something, each after its number.

    An entry stays true whichever branch wrote it, so a merge conflict reads as both of its sides. A line that
    both have counts once, and the lines of their common ancestor (after `|||||||`) do not count.
    """
    last_marker = ""
    our_lines: set[str] = set()
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line:
            continue
        if line.startswith(_CONFLICT_MARKERS):
            last_marker = line[0]
            if last_marker == "<":
                our_lines.clear()
            continue
        if last_marker == "<":
            our_lines.add(line)
        elif last_marker == "|" or (last_marker == "=" and line in our_lines):
            continue
        yield number, line


def _parse_entry(line: str) -> RecordEntry | None:
    if match := _SIMPLE_ENTRY.fullmatch(line):
        source, target, unreviewed = match.groups()
        return RecordEntry((source,), (target,), unreviewed=bool(unreviewed))
    if not (match := _ENTRY.fullmatch(line)):
        return None
    return RecordEntry(
        source=_parse_side(match["source"]),
        target=_parse_side(match["target"]),
        reordered=bool(match["reordered"]),
        waived=frozenset((match["waived"] or "").replace(",", " ").split()),
        debt=_parse_side(match["debt"]) if match["debt"] else None,
        ahead=_parse_side(match["ahead"]) if match["ahead"] else None,
        unreviewed=bool(match["unreviewed"]),
    )


def _parse_side(side: str) -> tuple[str, ...]:
    return () if side == "-" else tuple(side.split())


def _format_entry(entry: RecordEntry) -> str:
    line = f"{_format_side(entry.source)} = {_format_side(entry.target)}"
    if entry.reordered:
        line += " reordered"
    if entry.unreviewed:
        line += " unreviewed"
    if entry.debt is not None:
        line += f" debt {_format_side(entry.debt)}"
    if entry.ahead is not None:
        line += f" ahead {_format_side(entry.ahead)}"
    if entry.waived:
        line += f" waive {','.join(sorted(entry.waived))}"
    return line


def _format_side(side: tuple[str, ...]) -> str:
    return " ".join(side) if side else "-"


def _damaged_at(line: int) -> Unreadable:
    help = "restore it from git, or compare the pair and write it afresh with `twinpage accept`"
    return Unreadable("is not a valid twinpage record", help, line)
