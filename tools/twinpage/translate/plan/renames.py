"""Let a twin and its record follow a source that was renamed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from twinpage.links.paths import file_at
from twinpage.links.relative import resolve
from twinpage.markdown.encoding import decode, encode
from twinpage.messages.errors import Unreadable
from twinpage.project.lookalikes import Lookalikes
from twinpage.project.pairs import Pair, record_path
from twinpage.project.project import Project
from twinpage.store.changes import FileChange
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.recording import record_verdicts
from twinpage.sync.verdicts import fingerprints
from twinpage.translate.outcome import Update
from twinpage.translate.plan.orphans import find_last_record
from twinpage.translate.plan.relocation import Relocation, list_addresses
from twinpage.translate.plan.selection import link_words


def find_renames(project: Project, comparer: Comparer, pairs: Sequence[Pair]) -> dict[Pair, Pair]:
    """Return the renames that involve one of these pairs: the old pair, by the new one.

    After a rename, the old pair is an orphan, and the new one lacks its target.
    """
    paths = project.tree.paths
    chosen = set(pairs)
    orphans_by_languages = defaultdict(list)
    for pair in project.pairs:
        if pair.source not in paths and project.tree.real_path(pair.target) == pair.target:
            orphans_by_languages[pair.languages].append(pair)

    renames: dict[Pair, Pair] = {}
    for languages, orphans in orphans_by_languages.items():
        same_languages = [pair for pair in project.pairs if pair.languages == languages]
        missing = [pair for pair in same_languages if pair.target not in paths]
        if not missing or chosen.isdisjoint([*missing, *orphans]):
            continue
        unclaimed = {orphan.source: orphan for orphan in orphans}
        renames |= _claim_by_git_history(comparer, missing, unclaimed)
        still_missing = [pair for pair in missing if pair not in renames]
        renames |= _claim_by_content(project, comparer, still_missing, unclaimed)
    return {new: old for new, old in renames.items() if new in chosen or old in chosen}


def follow_renames(project: Project, comparer: Comparer, renames: Mapping[Pair, Pair]) -> list[Update]:
    """Return the updates that move these twins, after those that mend other translations' links to them."""
    comparisons = {}
    for new, old in renames.items():
        comparison = _compare_with_old_twin(comparer, new, old)
        if comparison.source and comparison.target and not comparison.problem:
            comparisons[new] = comparison

    moves = {comparison.pair.target: new.target for new, comparison in comparisons.items()}
    image_changes: dict[Pair, list[FileChange]] = defaultdict(list)
    for new, comparison in comparisons.items():
        for old_path, new_path in _find_own_images(project, comparison, renames[new], new):
            if old_path not in moves:
                moves[old_path] = new_path
                data = project.pages.data(old_path)
                image_changes[new] += [FileChange(new_path, None, data), FileChange(old_path, data, None)]

    updates = []
    for pair in _find_linking_pairs(project, renames, moves):
        if changes := _relocate_target(project, comparer.compare(pair), pair, moves):
            updates.append(Update(pair, tuple(changes)))
    for new, comparison in comparisons.items():
        changes = _relocate_target(project, comparison, new, moves) + image_changes[new]
        updates.append(Update(new, tuple(changes), former=comparison.pair.target))
    return updates


def _claim_by_git_history(
    comparer: Comparer, missing: Sequence[Pair], unclaimed: dict[str, Pair]
) -> dict[Pair, Pair]:
    """Match pairs to orphans by the renames that git sees, taking each match out of `unclaimed`."""
    renames = {}
    for pair in missing:
        for former_name in comparer.history.timeline.former_names(pair.source):
            if former_name in unclaimed:
                renames[pair] = unclaimed.pop(former_name)
                break
    return renames


def _claim_by_content(
    project: Project, comparer: Comparer, missing: Sequence[Pair], unclaimed: dict[str, Pair]
) -> dict[Pair, Pair]:
    """Match pairs to orphans by the blocks that their source had, taking each match out of `unclaimed`."""
    if not (missing and unclaimed):
        return {}
    blocks_by_source: dict[str, set[str]] = {}
    for path, orphan in unclaimed.items():
        blocks_by_source[path] = set()
        for entry in find_last_record(comparer, orphan):
            seen_source, _ = entry.seen
            blocks_by_source[path].update(seen_source)

    lookalikes = Lookalikes(blocks_by_source)
    renames = {}
    for pair in missing:
        if source := project.pages.document(pair.source):
            former_name = lookalikes.find(set(fingerprints(source.blocks)))
            if former_name in unclaimed:
                renames[pair] = unclaimed.pop(former_name)
    return renames


def _compare_with_old_twin(comparer: Comparer, new: Pair, old: Pair) -> Comparison:
    """Compare the renamed source with the twin that has not moved yet."""
    loaded = comparer.load(replace(new, target=old.target))
    git_sees_rename = old.source in comparer.history.timeline.former_names(new.source)
    if loaded.origin == "none" and not git_sees_rename:  # History would take the two for a new pair, in sync.
        loaded = replace(loaded, record=find_last_record(comparer, old), origin="record")
    return comparer.judge(loaded)


def _find_own_images(
    project: Project, comparison: Comparison, old: Pair, new: Pair
) -> Iterator[tuple[str, str]]:
    """Yield the old and new path of each image of the twin's own whose original moved with the source."""
    pages = project.pages
    for address in sorted(_list_shared_addresses(comparison)):
        old_original = _resolve_path(old.source, address)
        new_original = _resolve_path(new.source, address)
        if pages.is_file(old_original) or not pages.is_file(new_original):
            continue
        old_copy = _resolve_path(old.target, address)
        new_copy = _resolve_path(new.target, address)
        is_image = pages.is_file(old_copy) and not pages.page_of(old_copy)
        if not is_image or project.tree.real_path(old_copy) != old_copy:
            continue
        if not pages.exists(new_copy) and not new_copy.startswith(".."):
            yield old_copy, new_copy


def _resolve_path(page: str, address: str) -> str:
    place = resolve(page, address)
    return place.path if place else ""


def _find_linking_pairs(
    project: Project, renames: Mapping[Pair, Pair], moves: Mapping[str, str]
) -> Iterator[Pair]:
    """Yield the other pairs whose translation may name one of the files that move."""
    if not moves:
        return
    words = link_words(moves)
    languages = {pair.target_language for pair in renames}
    for pair in project.pairs:
        if pair.target_language in languages and pair.target not in moves and not pair.mode.either_leads:
            page = project.pages.data(pair.target)
            if any(word in page for word in words):
                yield pair


def _relocate_target(
    project: Project, comparison: Comparison, pair: Pair, moves: Mapping[str, str]
) -> list[FileChange]:
    """Return the changes that put the compared target at `pair.target`, with its addresses mended."""
    old_path, old_page = comparison.pair.target, comparison.target_page
    if comparison.problem or not (old_page and comparison.source):
        return []
    # An address that is broken in the source too is one mistake, and follows once it is mended there.
    broken = set()
    for address in _list_shared_addresses(comparison):
        file = file_at(project.pages, pair.source, address)
        if file is None or file in moves:
            broken.add(address)
    relocation = Relocation(project.pages, old_path, pair.target, moves, unchanged=frozenset(broken))
    relocated = relocation.rewrite_page(old_page.document)

    is_rewritten = relocated.page is not old_page.document
    data = old_page.data
    if is_rewritten:
        _, file_format = decode(old_page.data, project.encoding_of(old_path))
        data = encode(relocated.page.text, file_format)
    if old_path != pair.target:
        changes = [FileChange(pair.target, None, data), FileChange(old_path, old_page.data, None)]
    elif is_rewritten:
        changes = [FileChange(old_path, old_page.data, data)]
    else:
        return []

    if comparison.origin == "none":
        return changes
    record = comparison.record if pair.mode.owns_target else record_verdicts(comparison.lasting_verdicts)
    changes += replace(comparison, pair=pair).record_changes(relocated.rewrite_record(record))
    return [_replace_existing_record(project, pair, change) for change in changes]


def _replace_existing_record(project: Project, pair: Pair, change: FileChange) -> FileChange:
    """Let the change overwrite a record that the new name has already, of debt or of an earlier page."""
    if change.path == record_path(pair.target) and change.before is None:
        with suppress(Unreadable):
            return replace(change, before=project.tree.read(change.path))
    return change


def _list_shared_addresses(comparison: Comparison) -> set[str]:
    """Return the addresses that the source and the target spell alike."""
    if not (comparison.source and comparison.target):
        return set()
    return list_addresses(comparison.source) & list_addresses(comparison.target)
