"""Write the work packet's file.

People type into that file, so writing it again loses no answer that has not been imported. An answer whose
block still waits stays in `segments`, even if its page is not in this run. Any other moves to `unused`.
"""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from twinpage.messages.errors import TwinpageError
from twinpage.messages.findings import command
from twinpage.messages.wording import count
from twinpage.project.patterns import is_markdown
from twinpage.store.changes import FileChange, apply
from twinpage.translate.outcome import Options, Problem
from twinpage.translate.packet.contents import build_packet, format_packet
from twinpage.translate.packet.importing import (
    find_unmatched_ids,
    match_answers,
    was_imported,
    writes_any_page,
)
from twinpage.translate.packet.reading import Packet
from twinpage.translate.plan.old_ids import PacketAnswer
from twinpage.translate.plan.segment_ids import find_afresh_tags, tag_of
from twinpage.translate.segment import WorkSegment
from twinpage.translate.work import Work, start_work

_FIELDS = {"version", "instructions", "pairs", "segments", "skip_debt", "base", "partial", "unused"}


def open_for_export(file: Path) -> Packet:
    """Return the packet that `file` holds now. Raises TwinpageError if the file must not be replaced."""
    not_a_packet = TwinpageError(
        f"{file} is not a work packet, so it was not overwritten",
        f"name a new file, as in `{command('translate --export', 'packet.json')}`",
    )
    if is_markdown(file.name):
        raise not_a_packet
    try:
        data = file.read_bytes() if file.is_file() else None
    except OSError as error:
        raise TwinpageError(f"cannot read {file}: {error.strerror}", "check its permissions") from None
    if data is None or not data.strip():
        return Packet(data, fields={"segments": []}, answers={})
    try:
        packet = Packet.parse(data, file.name)
    except TwinpageError as error:
        if b'"translation"' not in data.replace(b"\0", b""):  # UTF-16 has a zero byte beside each letter.
            raise not_a_packet from None
        raise TwinpageError(
            f"{error.message}; it may hold someone's answers, so it was not overwritten",
            f"mend {file} and run the command again, or delete it",
        ) from None
    if not _looks_like_ours(packet):
        raise not_a_packet
    return packet


def write_packet(work: Work, file: Path, old_packet: Packet) -> None:
    """Write the waiting segments to `file`, with the answers of the old packet that nobody has imported."""
    pending = {}
    for packet_id, answer in old_packet.answers.items():
        if not was_imported(work, packet_id, answer):
            pending[packet_id] = answer

    matched = match_answers(work, pending)
    carried: list[WorkSegment] = []
    if other_work := _plan_other_pages(work, pending):
        matched |= match_answers(other_work, pending)
        carried = _list_segments_of_begun_pages(other_work, matched)
    segments = _list_own_segments(work, matched) + carried
    fields = _build_fields(work, segments, matched)

    placed = [matched[segment.id] for segment in segments if segment.id in matched]
    unused = _list_unused_answers(old_packet, pending, placed)
    unused_before = old_packet.fields.get("unused")
    all_unused = unused_before + unused if isinstance(unused_before, list) else unused
    if all_unused:
        fields["unused"] = all_unused

    real_file = Path(os.path.realpath(file))
    data = format_packet(fields).encode(errors="backslashreplace")
    apply(real_file.parent, [FileChange(real_file.name, old_packet.data, data)])
    work.outcome.packet = file
    work.outcome.carried = len(carried)
    if unused:
        message = f'no block waits any more for {count(len(unused), "answer")} here; see "unused" at the end'
        work.outcome.warnings.append(Problem(str(file), 1, message, "use or delete them"))


def _looks_like_ours(packet: Packet) -> bool:
    """Return whether this is a work packet, and not another program's file with a list of "segments"."""
    entries = packet.fields["segments"]
    if not entries:
        return packet.fields.keys() <= _FIELDS
    return "instructions" in packet.fields or all("translation" in entry for entry in entries)


def _plan_other_pages(work: Work, packet_ids: Collection[str]) -> Work | None:
    """Plan, as a dry run, the pages that these ids belong to and that `work` leaves out, if there are any."""
    if not packet_ids:
        return None
    tags = set(map(tag_of, packet_ids))
    own_pairs = {job.comparison.pair for job in work.plan.jobs}
    other_pairs = [pair for pair in work.project.pairs if pair not in own_pairs]
    pairs = [pair for pair in other_pairs if writes_any_page(pair, tags)]
    return start_work(work.project, pairs, Options(dry_run=True), find_afresh_tags(packet_ids))


def _list_own_segments(work: Work, answered_ids: Collection[str]) -> list[WorkSegment]:
    """Return the blocks to ask for, and any repeat or postponed block that someone has answered already."""
    segments = []
    for segment in work.unanswered.values():
        if segment.id in work.segments or segment.id in answered_ids:
            segments.append(segment)
    return segments


def _list_segments_of_begun_pages(work: Work, answered_ids: Collection[str]) -> list[WorkSegment]:
    """Return all waiting blocks of each page that someone has begun to answer."""
    begun_tags = {tag_of(segment_id) for segment_id in answered_ids if segment_id in work.unanswered}
    return [segment for segment in work.unanswered.values() if tag_of(segment.id) in begun_tags]


def _build_fields(
    work: Work, segments: Sequence[WorkSegment], answers: Mapping[str, PacketAnswer]
) -> dict[str, Any]:
    """Return the new packet, with these answers filled in and with the options that its import needs."""
    fields = build_packet(work.guidance.add_to(segments))
    for entry in fields["segments"]:
        if entry["id"] in answers:
            entry["translation"] = answers[entry["id"]].text
    # A pair that needs no answer is still written by the import, so the packet names its pairs.
    fields["pairs"] = _list_due_pairs(work)
    if work.options.skip_debt:
        fields["skip_debt"] = True
    if work.options.base:
        fields["base"] = work.options.base
    if work.outcome.postponed:
        fields["partial"] = True
    return fields


def _list_due_pairs(work: Work) -> list[str]:
    """Return the names of the pairs that will be written once every block has its answer."""
    pairs = [job.comparison.pair for job in work.plan.jobs if job.is_due]
    pairs += [move.pair for move in work.plan.moves if move.former]
    pairs += [removal.pair for removal in work.plan.removals]
    return [pair.name for pair in dict.fromkeys(pairs)]


def _list_unused_answers(
    old_packet: Packet, pending: Mapping[str, str], placed: Sequence[PacketAnswer]
) -> list[dict[str, object]]:
    """Return the old packet's entries whose pending answer has no place in the new one."""
    unused_ids = set(find_unmatched_ids(pending, placed))
    unused = []
    for entry in old_packet.fields["segments"]:
        if entry["id"] in unused_ids and pending[entry["id"]].strip():
            unused.append({field: entry.get(field) for field in ("path", "source", "translation")})
    return unused
