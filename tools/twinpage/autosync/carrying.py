"""Carry files from the standing branch over to today's base.

Each file is merged from three versions: the one at the fork, the base's and the branch's. A translation is
merged block by block, and gets a record that fits the result. Any other file is merged line by line.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from twinpage.autosync.merging import MergeSide, MergeSides, merge_pages, merge_records
from twinpage.autosync.open_work import OpenWork
from twinpage.autosync.reviews import read_reviewer_edits, record_reviewer_edits
from twinpage.autosync.three_way import merge_sequences
from twinpage.git.write import tree_with_entries, write_tree
from twinpage.markdown.encoding import decode, encode
from twinpage.markdown.parse.parser import parse
from twinpage.messages.errors import Unreadable
from twinpage.project.pairs import Pair, record_path
from twinpage.sync.comparison import Comparison
from twinpage.sync.record import write_record
from twinpage.sync.recording import record_verdicts


@dataclass
class _CarriedFiles:
    """What to put into the tree, by the paths that the files have on the base."""

    contents: dict[str, bytes | None] = field(default_factory=dict)
    """Files that were merged."""
    entries: dict[str, str | None] = field(default_factory=dict)
    """Files that are taken whole, as the branch's tree lists them. None deletes one."""


def carry_over(work: OpenWork, tree: str, paths: Iterable[str]) -> str:
    """Return `tree`, which has the base's version of these files, with the branch's changes to them.

    A page takes its record along. A file that the base has deleted stays deleted.
    """
    carried = _CarriedFiles()
    # Translations come last, since a record speaks of the merged source.
    for path in sorted(paths, key=lambda path: _find_pair_of_target(work, path) is not None):
        if work.is_deleted_on_base(path):
            continue
        pair = _find_pair_of_target(work, path)
        if pair and (page_and_record := _merge_translation(work, pair, carried.contents)):
            carried.contents.update(page_and_record)
        else:
            _carry_file(work, path, carried)
            _carry_file(work, record_path(path), carried)
    git = work.place.git
    return tree_with_entries(git, write_tree(git, tree, carried.contents), carried.entries)


def _find_pair_of_target(work: OpenWork, path: str) -> Pair | None:
    return next((pair for pair in work.on_branch.pages.pairs_of(path) if pair.target == path), None)


def _carry_file(work: OpenWork, path: str, carried: _CarriedFiles) -> None:
    """Take the branch's version of a file, or merge it by lines if the base has changed it too."""
    git = work.place.git
    path_on_base = work.get_path_on_base(path)
    fork_blob = git.blob_at(work.fork, path)
    base_blob = git.blob_at(work.place.base, path_on_base)
    branch_blob = git.blob_at(work.tip, path)
    if branch_blob == fork_blob:
        return
    if base_blob and branch_blob and base_blob != fork_blob:
        at_fork = git.content(fork_blob) if fork_blob else b""
        on_base = git.content(base_blob)
        on_branch = git.content(branch_blob)
        is_binary = b"\0" in on_base or b"\0" in on_branch
        if not is_binary:
            carried.contents[path_on_base] = _merge_lines(at_fork, on_base, on_branch)
            return
    carried.entries[path_on_base] = git.tree_entries(work.tip).get(path)


def _merge_lines(at_fork: bytes, on_base: bytes, on_branch: bytes) -> bytes:
    """Merge two versions of a file. Where their lines conflict, the branch's stand."""
    lines = merge_sequences(
        before=at_fork.split(b"\n"),
        ours=on_base.split(b"\n"),
        theirs=on_branch.split(b"\n"),
        resolve=lambda conflict: conflict.theirs,
    )
    return b"\n".join(lines)


def _merge_translation(
    work: OpenWork, pair: Pair, merged_files: Mapping[str, bytes | None]
) -> dict[str, bytes] | None:
    """Return a merged translation and its record, by path, or None if some version cannot be read."""
    on_branch = work.comparisons[pair]
    if on_branch.problem or not (on_branch.source_page and on_branch.target_page):
        return None
    target_path = work.get_path_on_base(pair.target)
    base_pair = next((known for known in work.on_base.pairs if known.target == target_path), pair)
    new_edits = read_reviewer_edits(work.place, work.log.unrecorded, pair)
    sides = MergeSides(
        fork=_to_merge_side(work.fork_comparer.compare(pair)),
        base=_to_merge_side(work.base_comparer.compare(base_pair)),
        branch=MergeSide(on_branch.target, record_reviewer_edits(on_branch, new_edits)),
    )

    target_data = on_branch.target_page.data
    target_encoding = work.on_base.encoding_of(target_path)
    if _has_base_changed_page(sides):
        older_edits = read_reviewer_edits(work.place, work.log.recorded, pair)
        text = merge_pages(sides, reviewers_blocks={*older_edits.written, *new_edits.written})
        _, stored_as = decode(target_data, target_encoding)
        target_data = encode(text, stored_as)
    try:
        source_data = _read_merged_source(work, pair, base_pair, merged_files) or on_branch.source_page.data
        source = parse(source_data, base_pair.source, work.on_base.encoding_of(base_pair.source))
        target = parse(target_data, target_path, target_encoding)
    except Unreadable:
        return None
    record = merge_records(base_pair, sides, source, target)
    return {target_path: target_data, record_path(target_path): write_record(record)}


def _to_merge_side(comparison: Comparison) -> MergeSide:
    if comparison.target is None:
        return MergeSide()
    return MergeSide(comparison.target, record_verdicts(comparison.verdicts))


def _has_base_changed_page(sides: MergeSides) -> bool:
    if sides.base.page is None:
        return False
    return sides.fork.page is None or sides.fork.page.text != sides.base.page.text


def _read_merged_source(
    work: OpenWork, branch_pair: Pair, base_pair: Pair, merged_files: Mapping[str, bytes | None]
) -> bytes | None:
    """Return the source as it will be in the merged tree, or None where the branch's version must do.

    That is so when the branch's was taken whole, and when the base has renamed or deleted the source
    alone. In that last case `translate` sees to the twin.
    """
    if base_pair.source in merged_files:
        return merged_files[base_pair.source]
    if branch_pair.source in work.changed_paths:
        return None
    return work.on_base.tree.read(base_pair.source)
