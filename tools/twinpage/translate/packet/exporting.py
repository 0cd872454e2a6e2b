"""The work packet's file. People type into it, so writing it again loses no answer that it holds."""

import json
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from twinpage.messages.errors import TwinpageError
from twinpage.messages.findings import command
from twinpage.messages.wording import count
from twinpage.project.pairs import Pair
from twinpage.project.patterns import is_markdown
from twinpage.project.project import Project
from twinpage.store.changes import FileChange, apply
from twinpage.store.state import page_tag
from twinpage.translate.outcome import Options, Problem
from twinpage.translate.packet.reading import read_answers
from twinpage.translate.plan.draft import AFRESH, segment_ids, tag_of
from twinpage.translate.plan.old_ids import PacketAnswer, old_ids
from twinpage.translate.segment import write_packet
from twinpage.translate.work import Work

_FIELDS = {"version", "instructions", "pairs", "segments", "skip_debt", "base", "partial", "unused"}


@dataclass(frozen=True)
class Packet:
    data: bytes | None
    """None if there is no such file yet."""
    fields: dict[str, Any]
    answers: dict[str, str]

    @classmethod
    def read(cls, data: bytes | None, name: str) -> "Packet":
        if data is None:
            return cls(None, {"segments": []}, {})
        answers = read_answers(data, name)
        return cls(data, json.loads(data), answers)

    @property
    def ids(self) -> list[str]:
        return [entry["id"] for entry in self.fields["segments"]]


def open_for_export(file: Path) -> Packet:
    """What `file` holds now. Raises if it must not be replaced."""
    refusal = TwinpageError(
        f"{file} is not a work packet, so it was not overwritten",
        f"name a new file, as in `{command('translate --export', 'packet.json')}`",
    )
    if is_markdown(file.name):
        raise refusal
    try:
        data = file.read_bytes() if file.is_file() else None
    except OSError as error:
        raise TwinpageError(f"cannot read {file}: {error.strerror}", "check its permissions") from None
    if not (data and data.strip()):
        return Packet(data, {"segments": []}, {})
    try:
        packet = Packet.read(data, file.name)
    except TwinpageError as error:
        if b'"translation"' not in data.replace(b"\0", b""):
            raise refusal from None
        raise TwinpageError(
            f"{error.message}; it may hold someone's answers, so it was not overwritten",
            f"mend {file} and run the command again, or delete it",
        ) from None
    is_ours = "instructions" in packet.fields or all("translation" in e for e in packet.fields["segments"])
    if not (is_ours and (packet.ids or packet.fields.keys() <= _FIELDS)):
        raise refusal
    return packet


def write(work: Work, file: Path, old: Packet) -> None:
    """Write the waiting segments, with the answers of the `old` packet that nobody has imported."""
    pending = {key: answer for key, answer in old.answers.items() if not work.has_imported(key, answer)}
    others = _other_pages(work, pending)
    typed = work.placed(pending) | others.placed(pending)
    unfinished = {tag_of(key) for key in typed if key in others.unanswered}
    carried = [segment for key, segment in others.unanswered.items() if tag_of(key) in unfinished]
    own = [segment for key, segment in work.unanswered.items() if key in work.segments or key in typed]
    packet = json.loads(write_packet(work.guided([*own, *carried])))
    # A pair that needs no answer is still written by the import, so the packet names its pairs.
    packet["pairs"] = [pair.name for pair in work.due_pairs()]
    if work.options.skip_debt:
        packet["skip_debt"] = True
    if work.options.base:
        packet["base"] = work.options.base
    if work.outcome.postponed:
        packet["partial"] = True
    for entry in packet["segments"]:
        entry["translation"] = typed[entry["id"]].text if entry["id"] in typed else None
    spare = set(
        left_over(pending, {each.id: typed[each.id] for each in (*own, *carried) if each.id in typed})
    )
    unused = [
        {field: entry.get(field) for field in ("path", "source", "translation")}
        for entry in old.fields["segments"]
        if entry["id"] in spare and pending[entry["id"]].strip()
    ]
    earlier = old.fields.get("unused")
    if kept := [*(earlier if isinstance(earlier, list) else ()), *unused]:
        packet["unused"] = kept
    real = Path(os.path.realpath(file))
    text = json.dumps(packet, ensure_ascii=False, indent=2) + "\n"
    apply(real.parent, [FileChange(real.name, old.data, text.encode(errors="backslashreplace"))])
    work.outcome.packet, work.outcome.carried = file, len(carried)
    if unused:
        message = f'no block waits any more for {count(len(unused), "answer")} here; see "unused" at the end'
        work.outcome.warnings.append(Problem(str(file), 1, message, "use or delete them"))


def exported_pairs(project: Project, pairs: Sequence[Pair], packet: Packet) -> list[Pair]:
    """The pairs that have a segment in the packet, and those that it lists as needing no answer."""
    tags, listed = set(map(tag_of, packet.ids)), packet.fields.get("pairs")
    if not isinstance(listed, list):  # A script may keep only the segments.
        if not tags:
            return list(pairs)
        rest = [pair for pair in pairs if tags.isdisjoint(_origins(pair))]
        listed = [
            job.comparison.pair.name
            for job in Work(project, rest, Options(dry_run=True)).jobs()
            if job.is_ready and any(draft.has_work for draft in job.drafts)
        ]
    named = {path for path in listed if isinstance(path, str)}
    return [p for p in pairs if p.name in named or p.target in named or not tags.isdisjoint(_origins(p))]


def strays(project: Project, pairs: Sequence[Pair], keys: Sequence[str], name: str) -> list[Problem]:
    """Answers that no block waits for. Those imported before, or for pairs left out, are no mistake."""
    if not keys:
        return []
    origins = {tag: sides for pair in project.pairs for tag, sides in _origins(pair).items()}
    chosen = {tag for pair in pairs for tag in _origins(pair)}
    current: set[str] = set()
    for tag in chosen.intersection(map(tag_of, keys)):
        read, written = origins[tag]
        if document := project.pages.document(read):
            for ids in (segment_ids(written, document), *old_ids(written, document.text)):
                current.update(ids.values())
    problems = []
    again = f"export again with `{command('translate --export', name)}`, which keeps the answers"
    for key in keys:
        if (tag := tag_of(key)) not in origins:
            problems.append(Problem(name, 1, f"no block has the id {key[:80]!r}", again))
        elif tag in chosen and key.removesuffix(AFRESH) not in current:
            message = f"the answer {key[:80]} was refused: its block has changed since the export, or is gone"
            problems.append(Problem(origins[tag][0], 1, message, again))
    return problems


def left_over(ids: Iterable[str], placed: Mapping[str, PacketAnswer]) -> list[str]:
    taken = {key for answer in placed.values() for key in answer.given_as}
    return [key for key in ids if key not in taken]


def afresh_tags(ids: Iterable[str]) -> set[str]:
    """The pages that `--all` sent out."""
    return {tag_of(key) for key in ids if key.endswith(AFRESH)}


def _other_pages(work: Work, ids: Collection[str]) -> Work:
    """The work, only looked at, on the pages that these segments belong to and that `work` leaves out."""
    tags, own = set(map(tag_of, ids)), {job.comparison.pair for job in work.jobs()}
    pairs = (
        [p for p in work.project.pairs if p not in own and not tags.isdisjoint(_origins(p))] if tags else []
    )
    return Work(work.project, pairs, Options(dry_run=True), afresh_tags(ids))


def _origins(pair: Pair) -> dict[str, tuple[str, str]]:
    """For the tag of each page that may be written, the page that is read and the page itself."""
    ways = [(pair.source, pair.target), (pair.target, pair.source)][: 1 + pair.mode.either_leads]
    return {page_tag(written): (read, written) for read, written in ways}
