"""How well a record, and history alone, pin a change to the source on the corpora in TWINPAGE_CORPORA.

Each pair is accepted as it is. Then one source block is changed, added, removed or moved while another block
of the target is touched, which is what hides the change from a tool that goes by dates.
"""

import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from corpora import Twins, read, unpacked

from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.parse.parser import parse_text
from twinpage.sync.decision import decide
from twinpage.sync.matching import match_record
from twinpage.sync.past import PairVersion, Past
from twinpage.sync.record import Record
from twinpage.sync.recording import record_as_accepted
from twinpage.sync.verdicts import STALE

# After a comma, and before a letter: no such break can start a list or split an address.
BREAK = re.compile(r"(?<=，)(?=[\u4e00-\u9fff])|(?<=[a-z],) (?=[a-z])")

MEASURED = ("nano", "fastapi", "mmengine", "dolphinscheduler", "ant-design")


def reworded(block: Block, digit: str) -> Block:
    return block._replace(fingerprint=digit * 16, source=f"never{digit} {block.source}")


def edits(blocks: tuple[Block, ...], at: int, to: int, stranger: Block) -> Iterator[tuple[str, list[Block]]]:
    before, block, after = list(blocks[:at]), blocks[at], list(blocks[at + 1 :])
    yield "changed", [*before, reworded(block, "0"), *after]
    yield "added", [*before, block, reworded(stranger, "0"), *after]
    yield "removed", before + after
    rest = before + after
    yield "moved", [*rest[:to], block, *rest[to:]]


def with_blocks(document: Document, blocks: list[Block]) -> Document:
    numbered = (block._replace(line=line, end_line=line, start=line) for line, block in enumerate(blocks, 1))
    return replace(document, blocks=tuple(numbered))


def stale_groups(record: Record, twins: Twins) -> int:
    verdicts = match_record(record, twins.source.blocks, twins.target.blocks, twins.pair.languages)
    return sum(verdict.state in STALE for verdict in verdicts)


def rewrapped(document: Document) -> Document:
    lines = document.text.split("\n")
    for block in document.blocks:
        if block.kind is Kind.PARAGRAPH and lines[block.line - 1] == block.source:
            lines[block.line - 1] = BREAK.sub("\n", block.source)
    return parse_text("\n".join(lines).replace("\n", "\r\n"))


def trials(twins: Twins, random: Random) -> Iterator[tuple[str, bool]]:
    record = record_as_accepted(twins.pair, twins.source, twins.target)
    resaved = replace(twins, source=rewrapped(twins.source), target=rewrapped(twins.target))
    yield "re-wrapped with CRLF, and quiet", stale_groups(record, resaved) == 0

    source, target = twins.source.blocks, twins.target.blocks
    positions = {block.fingerprint: position for position, block in enumerate(source)}
    counts = Counter(block.fingerprint for block in source + target)
    plain = [e for e in record if len(e.source) == len(e.target) == 1 and not e.reordered]
    plain = [entry for entry in plain if counts[entry.source[0]] == counts[entry.target[0]] == 1]
    if len(plain) < 4:
        return
    one, other, touched, stranger = random.sample(plain, 4)
    at, to, like = (positions[entry.source[0]] for entry in (one, other, stranger))
    polished = [reworded(b, "1") if b.fingerprint in touched.target else b for b in target]
    for name, blocks in edits(source, at, to, source[like]):
        now = replace(
            twins, source=with_blocks(twins.source, blocks), target=with_blocks(twins.target, polished)
        )
        yield f"{name}, one finding from the record", stale_groups(record, now) == 1
        past = Past([PairVersion(twins.source, twins.target), PairVersion(now.source, now.target)])
        stale = sum(verdict.state in STALE for verdict in decide(now.pair, None, past))
        yield f"{name}, one finding from history", stale == 1


def main() -> None:
    folder = os.environ.get("TWINPAGE_CORPORA") or sys.exit("set TWINPAGE_CORPORA to the folder of corpora")
    tried: Counter[str] = Counter()
    right: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for _, project in unpacked(Path(folder), Path(scratch), MEASURED):
            for twins in read(project):
                for name, outcome in trials(twins, Random(twins.pair.source)):
                    tried[name] += 1
                    right[name] += outcome
    for name, count in tried.items():
        print(f"{name:<40}{right[name]:>4} of {count}")


if __name__ == "__main__":
    main()
