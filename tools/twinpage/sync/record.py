"""The record of a pair: which target blocks were accepted as the translation of which source blocks."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.runtime.regex import lazy_regex

VERSION = 3

_HEADER = lazy_regex(r"twinpage-sync (\d{1,9})")
_SIDE = r"-|[0-9a-f]{16}(?: [0-9a-f]{16})*"
_ENTRY = lazy_regex(
    rf"({_SIDE}) = ({_SIDE})( reordered)?( unreviewed)?"
    rf"(?: debt ({_SIDE})| ahead ({_SIDE}))?(?: waive ([a-z0-9, -]+))?"
)
_NONE: frozenset[str] = frozenset()


class RecordEntry(NamedTuple):
    """One group of aligned blocks, by their fingerprints. Either side may be empty."""

    source: tuple[str, ...]
    target: tuple[str, ...]
    reordered: bool = False
    """The target stood elsewhere in its page when it was accepted."""
    waived: frozenset[str] = _NONE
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
    def seen(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The source and the target as they stood when the entry was written."""
        source = self.source if self.debt is None else self.debt
        return source, self.target if self.ahead is None else self.ahead


Record = tuple[RecordEntry, ...]
"""Entries in the order of the source."""


def known_pairs(record: Iterable[RecordEntry]) -> set[tuple[str, str]]:
    return {(one, other) for entry in record for one in entry.source for other in entry.target}


def write_record(record: Iterable[RecordEntry]) -> bytes:
    """The blank line between entries lets git merge changes to neighbouring blocks."""
    return "\n\n".join([f"twinpage-sync {VERSION}", *map(_line, record)]).encode() + b"\n"


def record_version(data: bytes) -> int:
    """The oldest version that the file names: a conflict may leave two."""
    return min(map(int, _HEADER.findall(data.decode("utf-8", "replace"))), default=VERSION)


def read_record(data: bytes, path: str) -> Record:
    """Raises Unreadable for a damaged record, and TwinpageError for one from a newer twinpage."""
    entries = []
    versioned = False
    for number, line in _merged_lines(data.decode("utf-8-sig", "replace")):
        if versioned and (match := _ENTRY.fullmatch(line)):
            entries.append(_entry(*match.groups()))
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


def _entry(
    source: str, target: str, reordered: str, unreviewed: str, debt: str, ahead: str, waived: str
) -> RecordEntry:
    return RecordEntry(
        _fingerprints(source),
        _fingerprints(target),
        reordered=bool(reordered),
        waived=frozenset(waived.replace(",", " ").split()) if waived else _NONE,
        debt=_fingerprints(debt) if debt else None,
        ahead=_fingerprints(ahead) if ahead else None,
        unreviewed=bool(unreviewed),
    )


def _fingerprints(side: str) -> tuple[str, ...]:
    return () if side == "-" else tuple(side.split())


def _line(entry: RecordEntry) -> str:
    line = f"{' '.join(entry.source) or '-'} = {' '.join(entry.target) or '-'}"
    if entry.reordered:
        line += " reordered"
    if entry.unreviewed:
        line += " unreviewed"
    if entry.debt is not None:
        line += f" debt {' '.join(entry.debt) or '-'}"
    if entry.ahead is not None:
        line += f" ahead {' '.join(entry.ahead) or '-'}"
    return f"{line} waive {','.join(sorted(entry.waived))}" if entry.waived else line


def _damaged(line: int) -> Unreadable:
    help = "restore it from git, or compare the pair and write it afresh with `twinpage accept`"
    return Unreadable("is not a valid twinpage record", help, line)
