"""Skip the pairs that are known to be in sync, without parsing them.

What is known comes from `init`, `accept`, `check` and earlier runs. It is kept in the git directory, by the
content of the files, and may be deleted at any time.
"""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress

from twinpage.check.cache import Cache, Stamps, from_row
from twinpage.check.workers import in_parallel
from twinpage.errors import TwinpageError, Unreadable
from twinpage.project.pairs import Pair
from twinpage.project.project import Project, record_path
from twinpage.store import state
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.record import VERSION, Record, write_record

_FILE = "settled.cache"
_FEW = 16  # so few pairs are compared about as soon as they are looked up
_KEYS_A_PAIR = 3


def unsettled(project: Project, pairs: Sequence[Pair]) -> list[Pair]:
    """These pairs, less some or all of those in which every block is in sync."""
    if not project.git or len(pairs) <= _FEW:
        return list(pairs)
    known = set(_known(project))
    keys = {pair: _key_on_disk(project, pair) for pair in pairs}
    rest = [pair for pair in pairs if keys[pair] not in known]
    if len(rest) > _FEW:
        rest = [pair for pair in rest if keys[pair] + _past(project, pair) not in known]
    if len(rest) > _FEW:
        cache = Cache(project.git.directory)
        stamps = Stamps(project, cache.settings)
        rows = ((pair, cache.get(stamps.key(pair), pair, stamps)) for pair in rest)
        rest = [pair for pair, row in rows if not (row and from_row(pair, row).state == "synced")]
    if len(rest) > _FEW:
        comparer = Comparer(project)
        found = list(in_parallel(lambda n: _settled_key(project, comparer.compare(rest[n])), len(rest)))
        remember(project, found)
        rest = [pair for pair, key in zip(rest, found, strict=True) if not key]
    return rest


def recorded_key(project: Project, comparison: Comparison, record: Record) -> str:
    """What to `remember` of a pair for which `record` accepts every block."""
    return _key(project, comparison.pair, *_pages(comparison), write_record(record))


def remember(project: Project, keys: Iterable[str]) -> None:
    new = [key for key in keys if key]
    if new and project.git and len(project.pairs) > _FEW:
        kept = list(dict.fromkeys([*_known(project), *new]))[-_KEYS_A_PAIR * len(project.pairs) :]
        with suppress(TwinpageError, OSError):  # read-only, or another run got there first
            state.save(project.git.directory / _FILE, kept)


def _known(project: Project) -> list[str]:
    with suppress(TwinpageError, OSError):
        return state.load(project.repository.directory / _FILE, lambda keys: list(map(str, keys))) or []
    return []


def _settled_key(project: Project, comparison: Comparison) -> str:
    pair, stored = comparison.pair, comparison.stored
    if comparison.state != "synced" or (stored and stored.path != record_path(pair.target)):
        return ""
    key = _key(project, pair, *_pages(comparison), stored.data if stored else None)
    return key + _past(project, pair) if comparison.used_history else key


def _pages(comparison: Comparison) -> list[bytes | None]:
    return [page.data if page else None for page in (comparison.source_page, comparison.target_page)]


def _key_on_disk(project: Project, pair: Pair) -> str:
    try:
        return _key(
            project, pair, *map(project.tree.read, (pair.source, pair.target, record_path(pair.target)))
        )
    except Unreadable:
        return ""


def _key(project: Project, pair: Pair, *files: bytes | None) -> str:
    encodings = project.encoding_of(pair.source), project.encoding_of(pair.target)
    digest = hashlib.sha1(ascii((VERSION, pair.source, pair.target, pair.mode.name, encodings)).encode())
    for data in files:
        digest.update(b"%d\0%s" % (-1 if data is None else len(data), data or b""))
    return digest.hexdigest()


def _past(project: Project, pair: Pair) -> str:
    """What else a pair that its record does not vouch for is judged by."""
    return hashlib.sha1(ascii((project.timeline.stamp(pair), project.stray_records)).encode()).hexdigest()
