"""Take the answers of a filled work packet."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from twinpage.messages.findings import command
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.state import page_tag
from twinpage.translate.outcome import Options, Problem
from twinpage.translate.packet.reading import Packet
from twinpage.translate.plan.old_ids import PacketAnswer, convert_old_answers, list_old_ids
from twinpage.translate.plan.segment_ids import AFRESH_SUFFIX, assign_ids, tag_of
from twinpage.translate.work import Work, start_work

_LONGEST_QUOTED_ID = 80


class _PageDirection(NamedTuple):
    """One way in which a pair is translated: from the page that is read into the page that is written."""

    read: str
    written: str


def add_export_options(options: Options, packet: Packet) -> Options:
    """Return the options with the `--skip-debt` and `--base` that the packet was exported with."""
    if packet.fields.get("skip_debt") is True:
        options = replace(options, skip_debt=True)
    base = packet.fields.get("base")
    if isinstance(base, str) and not options.base:
        options = replace(options, base=base)
    return options


def find_exported_pairs(project: Project, pairs: Sequence[Pair], packet: Packet) -> list[Pair]:
    """Return the pairs that have a segment in the packet, and those that it lists as needing no answer."""
    tags = set(map(tag_of, packet.ids))
    listed = packet.fields.get("pairs")
    if not isinstance(listed, list):  # A script may keep only the segments.
        if not tags:
            return list(pairs)
        listed = _list_ready_pairs(project, [pair for pair in pairs if not writes_any_page(pair, tags)])
    names = {name for name in listed if isinstance(name, str)}
    exported = []
    for pair in pairs:
        if pair.name in names or pair.target in names or writes_any_page(pair, tags):
            exported.append(pair)
    return exported


def import_answers(work: Work, pairs: Sequence[Pair], packet: Packet, name: str) -> None:
    """Keep the packet's good answers, and report those that are bad, missing or for no block."""
    matched = match_answers(work, packet.answers)
    for segment_id, answer in matched.items():
        judgement = work.answers.judge(segment_id, answer.text)
        if judgement.errors:
            help = f"correct it in {name} and import that again; the good answers are kept"
            work.refuse(segment_id, judgement.errors, help)
            continue
        work.keep(judgement)
        if not work.options.dry_run:
            for packet_id in answer.packet_ids:
                work.receipts.add(tag_of(packet_id), [f"{packet_id} {packet.answers[packet_id]}"])
    _report_missing_answers(work, packet, name)
    unmatched = find_unmatched_ids(packet.answers, matched.values())
    work.outcome.failures += _report_stray_answers(work.project, pairs, unmatched, name)


def was_imported(work: Work, packet_id: str, answer: str) -> bool:
    """Return whether `import_answers` has taken this very answer before, in this clone."""
    return work.receipts.holds(tag_of(packet_id), f"{packet_id} {answer}")


def match_answers(work: Work, answers: Mapping[str, str]) -> dict[str, PacketAnswer]:
    """Return the answers that belong to a block of this run, by the id that the block has today."""
    matched = {}
    unmatched_tags = set()
    for packet_id, text in answers.items():
        if work.answers.has_block(packet_id):
            matched[packet_id] = PacketAnswer(text, (packet_id,))
        else:
            unmatched_tags.add(tag_of(packet_id))
    for draft in work.plan.drafts:
        if page_tag(draft.pair.target) in unmatched_tags:
            for segment_id, answer in convert_old_answers(draft, answers).items():
                matched.setdefault(segment_id, answer)
    return matched


def find_unmatched_ids(packet_ids: Iterable[str], matched: Iterable[PacketAnswer]) -> list[str]:
    """Return the ids of a packet that none of the matched answers came from."""
    used: set[str] = set()
    for answer in matched:
        used.update(answer.packet_ids)
    return [packet_id for packet_id in packet_ids if packet_id not in used]


def writes_any_page(pair: Pair, tags: Set[str]) -> bool:
    """Return whether translating the pair may write a page that has one of these tags."""
    return not tags.isdisjoint(_directions_by_tag([pair]))


def _list_ready_pairs(project: Project, pairs: Sequence[Pair]) -> list[str]:
    """Return the names of the pairs that have something to write and need no answer for it."""
    names = []
    for job in start_work(project, pairs, Options(dry_run=True)).list_jobs():
        if job.is_ready and any(draft.has_work for draft in job.drafts):
            names.append(job.comparison.pair.name)
    return names


def _report_missing_answers(work: Work, packet: Packet, name: str) -> None:
    """Fail each block that still waits, unless `--limit` kept it out of the packet."""
    exported = set(packet.ids)
    was_limited = packet.fields.get("partial") is True
    for segment_id in list(work.segments):
        if was_limited and segment_id not in exported:
            work.drop(segment_id)
            work.outcome.postponed += 1
        else:
            help = "fill it in, or export again if it is not there"
            work.refuse(segment_id, [f"{name} holds no answer for it"], help)


def _report_stray_answers(
    project: Project, pairs: Sequence[Pair], packet_ids: Sequence[str], name: str
) -> list[Problem]:
    """Return a problem for each id that is unknown, or whose block has changed.

    An answer that was imported before, or is for a pair that the run leaves out, is no mistake.
    """
    if not packet_ids:
        return []
    directions = _directions_by_tag(project.pairs)
    tags_in_run = _directions_by_tag(pairs).keys()
    valid_ids: set[str] = set()
    for tag in tags_in_run & set(map(tag_of, packet_ids)):
        valid_ids |= _list_valid_ids(project, directions[tag])

    problems = []
    help = f"export again with `{command('translate --export', name)}`, which keeps the answers"
    for packet_id in packet_ids:
        tag = tag_of(packet_id)
        quoted = packet_id[:_LONGEST_QUOTED_ID]
        if tag not in directions:
            problems.append(Problem(name, 1, f"no block has the id {quoted!r}", help))
        elif tag in tags_in_run and packet_id.removesuffix(AFRESH_SUFFIX) not in valid_ids:
            message = f"the answer {quoted} was refused: its block has changed since the export, or is gone"
            problems.append(Problem(directions[tag].read, 1, message, help))
    return problems


def _list_valid_ids(project: Project, direction: _PageDirection) -> set[str]:
    """Return the ids of all blocks of the page that is read, as any version of twinpage gives them."""
    document = project.pages.document(direction.read)
    if not document:
        return set()
    valid_ids = set(assign_ids(direction.written, document.blocks).values())
    for old_ids in list_old_ids(direction.written, document.text):
        valid_ids.update(old_ids.values())
    return valid_ids


def _directions_by_tag(pairs: Iterable[Pair]) -> dict[str, _PageDirection]:
    """Return the directions of these pairs, by the tag of the page that is written."""
    directions = {}
    for pair in pairs:
        directions[page_tag(pair.target)] = _PageDirection(read=pair.source, written=pair.target)
        if pair.mode.either_leads:
            directions[page_tag(pair.source)] = _PageDirection(read=pair.target, written=pair.source)
    return directions
