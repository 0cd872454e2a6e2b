"""Plan what `init` writes: the detected layout, and the record that history gives each pair."""

import tomllib
from collections.abc import Iterator, Sequence

from twinpage.check.workers import in_parallel
from twinpage.errors import TwinpageError
from twinpage.markdown.encoding import decode, encode
from twinpage.project.changes import Change
from twinpage.project.config import CONFIG_FILE
from twinpage.project.config.file import layout_tables
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.sync.comparison import Comparer

_PREFACE = """\
# Detected by `twinpage init`; correct what is wrong. The first table that matches a file wins.
# mode: "generated" (twinpage writes the target), "translated" (people do), "mirrored" (either side may lead).
# To make English the source, swap the paths and set source-language = "en" and target-language = "zh-CN".

"""


def config_changes(project: Project) -> list[Change]:
    """Write the detected layouts down, at the end of the configuration if there is one."""
    if project.config.pairs:
        return []
    file = project.config.file or CONFIG_FILE
    before = project.tree.read(file)
    tables = _PREFACE + layout_tables(
        project.layouts, "pairs" if file == CONFIG_FILE else "tool.twinpage.pairs"
    )
    if before is None:
        return [Change(file, None, tables.encode())]
    return [Change(file, before, _appended(file, before, tables))]


def record_changes(project: Project, pairs: Sequence[Pair]) -> Iterator[list[Change]]:
    """For each pair, the record that history gives it, in which stale blocks stay stale.

    A pair with no history is left for an explicit `accept`.
    """
    comparer, timeline = Comparer(project), project.timeline

    def work(position: int) -> list[Change]:
        if not timeline.is_complete(pairs[position]):
            return []
        comparison = comparer.compare(pairs[position])
        return comparison.record_changes(comparison.record) if comparison.origin == "history" else []

    return in_parallel(work, len(pairs))


def _appended(file: str, before: bytes, tables: str) -> bytes:
    text, form = decode(before)
    text = f"{text.rstrip()}\n\n{tables}"
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        help = "remove the empty `pairs` key, or write the [[pairs]] tables yourself"
        raise TwinpageError(f"cannot add the detected pairs to {file}: {error}", help) from None
    return encode(text, form)
