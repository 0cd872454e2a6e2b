"""Let a twin and its record follow a source that was renamed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from twinpage.links.paths import file_at
from twinpage.links.relative import resolve
from twinpage.markdown.blocks import Document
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
from twinpage.translate.plan.orphans import last_record
from twinpage.translate.plan.relocation import Relocation, addresses_in
from twinpage.translate.plan.selection import link_words


def find_renames(project: Project, comparer: Comparer, pairs: Sequence[Pair]) -> dict[Pair, Pair]:
    """Return the renames that involve one of these pairs: the old pair, by the new one."""
    paths, chosen = project.tree.paths, set(pairs)
    orphans = defaultdict(list)
    for pair in project.pairs:
        if pair.source not in paths and project.tree.real_path(pair.target) == pair.target:
            orphans[pair.languages].append(pair)
    renames: dict[Pair, Pair] = {}
    for languages, candidates in orphans.items():
        missing = [pair for pair in project.pairs if pair.languages == languages and pair.target not in paths]
        if missing and not chosen.isdisjoint([*missing, *candidates]):
            renames |= _matched(project, comparer, missing, candidates)
    return {new: old for new, old in renames.items() if new in chosen or old in chosen}


def _matched(
    project: Project, comparer: Comparer, missing: Sequence[Pair], orphans: Sequence[Pair]
) -> dict[Pair, Pair]:
    """Go by the renames that git sees, and else by the blocks that an orphan's source had."""
    free = {orphan.source: orphan for orphan in orphans}
    found = {}
    for pair in missing:
        former = next(
            (name for name in comparer.history.timeline.former_names(pair.source) if name in free), None
        )
        if former:
            found[pair] = free.pop(former)
    rest = [pair for pair in missing if pair not in found]
    blocks = {}
    for name, orphan in free.items() if rest else ():
        blocks[name] = {value for entry in last_record(comparer, orphan) for value in entry.seen[0]}
    lookalikes = Lookalikes(blocks)
    for pair in rest if blocks else ():
        source = project.pages.document(pair.source)
        former = lookalikes.find(set(fingerprints(source.blocks))) if source else None
        if former in free:
            found[pair] = free.pop(former)
    return found


def follow_renames(project: Project, comparer: Comparer, renames: Mapping[Pair, Pair]) -> list[Update]:
    """Return the updates that move these twins, after those that mend other translations' links to them."""
    compared = {}
    for new, old in renames.items():
        comparison = _compare_across(comparer, new, old)
        if comparison.source and comparison.target and not comparison.problem:
            compared[new] = comparison
    moves = {comparison.pair.target: new.target for new, comparison in compared.items()}
    images: dict[Pair, list[FileChange]] = defaultdict(list)
    for new, comparison in compared.items():
        for old_file, new_file in _own_files(project, comparison, renames[new], new):
            if old_file not in moves:
                moves[old_file], data = new_file, project.pages.data(old_file)
                images[new] += [FileChange(new_file, None, data), FileChange(old_file, data, None)]
    updates = []
    for pair in _linking_pairs(project, renames, moves):
        if changes := _relocate(project, comparer.compare(pair), pair, moves):
            updates.append(Update(pair, tuple(changes)))
    for new, comparison in compared.items():
        changes = [*_relocate(project, comparison, new, moves), *images[new]]
        updates.append(Update(new, tuple(changes), former=comparison.pair.target))
    return updates


def _compare_across(comparer: Comparer, new: Pair, old: Pair) -> Comparison:
    """Compare the renamed source with the twin that has not moved yet."""
    loaded = comparer.load(replace(new, target=old.target))
    is_followed = old.source in comparer.history.timeline.former_names(new.source)
    if loaded.origin == "none" and not is_followed:  # History would take the two for a new pair, in sync.
        loaded = replace(loaded, record=last_record(comparer, old), origin="record")
    return comparer.judge(loaded)


def _own_files(project: Project, comparison: Comparison, old: Pair, new: Pair) -> Iterator[tuple[str, str]]:
    """Yield the old and new path of each image of the twin's own whose original moved with the source."""
    pages = project.pages
    for address in sorted(_shared_addresses(comparison)):
        places = [resolve(page, address) for page in (old.source, new.source, old.target, new.target)]
        was, now, own, wanted = (place.path if place else "" for place in places)
        has_moved = pages.is_file(now) and not pages.is_file(was)
        is_own = pages.is_file(own) and not pages.page_of(own) and project.tree.real_path(own) == own
        if has_moved and is_own and not pages.exists(wanted) and not wanted.startswith(".."):
            yield own, wanted


def _linking_pairs(
    project: Project, renames: Mapping[Pair, Pair], moves: Mapping[str, str]
) -> Iterator[Pair]:
    """Yield the other pairs whose translation may name one of the files that move."""
    words = {word.encode() for path in moves for word in link_words(path)}
    languages = {pair.target_language for pair in renames}
    for pair in project.pairs if moves else ():
        if pair.target_language in languages and pair.target not in moves and not pair.mode.either_leads:
            page = project.pages.data(pair.target)
            if any(word in page for word in words):
                yield pair


def _relocate(
    project: Project, comparison: Comparison, pair: Pair, moves: Mapping[str, str]
) -> list[FileChange]:
    """Return the changes that put the compared target at `pair.target`, with its addresses mended."""
    old_path, old = comparison.pair.target, comparison.target_page
    if comparison.problem or not (old and comparison.source):
        return []
    # What the source spells alike and has not mended is one mistake, and follows once it is mended there.
    broken = {each for each in _shared_addresses(comparison) if _is_dead(project, pair, each, moves)}
    relocation = Relocation(project.pages, old_path, pair.target, moves, frozenset(broken))
    relocated = relocation.pad(old.document)
    if relocated.page is old.document and old_path == pair.target:
        return []
    data = old.data
    if relocated.page is not old.document:
        data = encode(relocated.page.text, decode(old.data, project.encoding_of(old_path))[1])
    if old_path == pair.target:
        changes = [FileChange(old_path, old.data, data)]
    else:
        changes = [FileChange(pair.target, None, data), FileChange(old_path, old.data, None)]
    if comparison.origin == "none":
        return changes
    record = comparison.record if pair.mode.owns_target else record_verdicts(comparison.lasting_verdicts)
    changes += replace(comparison, pair=pair).record_changes(relocated.record(record))
    return [_over_any_record(project, pair, change) for change in changes]


def _over_any_record(project: Project, pair: Pair, change: FileChange) -> FileChange:
    """The new name may have a record already, of debt or of an earlier page."""
    if change.path == record_path(pair.target) and change.before is None:
        with suppress(Unreadable):
            return replace(change, before=project.tree.read(change.path))
    return change


def _shared_addresses(comparison: Comparison) -> set[str]:
    pages: list[Document | None] = [comparison.source, comparison.target]
    return set.intersection(*(addresses_in(page) if page else set() for page in pages))


def _is_dead(project: Project, pair: Pair, address: str, moves: Mapping[str, str]) -> bool:
    """Whether an address of the source leads to no file of the source's own."""
    file = file_at(project.pages, pair.source, address)
    return file is None or file in moves
