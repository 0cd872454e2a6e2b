"""The record of a pair: which target blocks were accepted as the translation of which source blocks."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from twinpage.errors import TwinpageError, Unreadable

VERSION = 1

_HEADER = re.compile(r"twinpage-sync (\d{1,9})")
_SIDE = r"-|[0-9a-f]{16}(?: [0-9a-f]{16})*"
_ENTRY = re.compile(rf"({_SIDE}) = ({_SIDE})( reordered)?(?: waive ([a-z, -]+))?")
_NONE: frozenset[str] = frozenset()


class Entry(NamedTuple):
    """One group of aligned blocks, by their fingerprints. Either side may be empty."""

    source: tuple[str, ...]
    target: tuple[str, ...]
    reordered: bool = False
    """The target stood elsewhere in its list or table when it was accepted."""
    waived: frozenset[str] = _NONE


Record = tuple[Entry, ...]
"""Entries in the order of the source."""


def known_pairs(record: Iterable[Entry]) -> set[tuple[str, str]]:
    return {(one, other) for entry in record for one in entry.source for other in entry.target}


def write_record(record: Iterable[Entry]) -> bytes:
    """The blank line between entries lets git merge changes to neighbouring blocks."""
    return "\n\n".join([f"twinpage-sync {VERSION}", *map(_line, record)]).encode() + b"\n"


def read_record(data: bytes, path: str) -> Record:
    """Raises Unreadable for a damaged record, and TwinpageError for one from a newer twinpage."""
    entries = []
    versioned = False
    for number, line in _merged_lines(data.decode("utf-8-sig", "replace")):
        if versioned and (match := _ENTRY.fullmatch(line)):
            source, target, reordered, waived = match.groups()
            rules = frozenset(waived.replace(",", " ").split()) if waived else _NONE
            entries.append(Entry(_fingerprints(source), _fingerprints(target), bool(reordered), rules))
        elif header := _HEADER.fullmatch(line):
            versioned = True
            if int(header[1]) > VERSION:
                raise TwinpageError(
                    f"{path} was written by a newer twinpage (record version {header[1]}; this one reads "
                    f"up to {VERSION})",
                    "upgrade twinpage",
                )
        else:
            raise _damaged(number)
    if not versioned:
        raise _damaged(1)
    return tuple(entries)


def _merged_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that hold something. Entries are facts, so a conflict reads as both of its sides."""
    side = ""
    ours: set[str] = set()
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line:
            continue
        if line.startswith(("<<<<<<<", "|||||||", "=======", ">>>>>>>")):
            side = line[0]
            if side == "<":
                ours.clear()
        elif side != "|" and not (side == "=" and line in ours):
            if side == "<":
                ours.add(line)
            yield number, line


def _fingerprints(side: str) -> tuple[str, ...]:
    return () if side == "-" else tuple(side.split())


def _line(entry: Entry) -> str:
    line = f"{' '.join(entry.source) or '-'} = {' '.join(entry.target) or '-'}"
    if entry.reordered:
        line += " reordered"
    return f"{line} waive {','.join(sorted(entry.waived))}" if entry.waived else line


def _damaged(line: int) -> Unreadable:
    help = "restore it from git, or compare the pair and write it afresh with `twinpage accept`"
    return Unreadable("is not a valid twinpage record", help, line)
