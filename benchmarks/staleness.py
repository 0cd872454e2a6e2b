"""Measure how exactly a record, and history alone, point at a change to the source.

Each pair of the corpora in TWINPAGE_CORPORA is accepted as it is. Then one source block is changed, added,
removed or moved while an unrelated block of the target is edited too, which hides the change from a tool that
goes by dates. The trial succeeds if exactly one group of blocks is stale. The edits are made on the parsed
blocks, and only on those that are unique in their pair and have one counterpart.

Each pair is also wrapped anew and saved with CRLF line endings, after which nothing may be stale.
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
from twinpage.sync.record import Record, RecordEntry
from twinpage.sync.recording import record_as_accepted
from twinpage.sync.verdicts import STALE

MEASURED_CORPORA = ("nano", "fastapi", "mmengine", "dolphinscheduler", "ant-design")
# After a comma, and before a letter: no such break can start a list or split an address.
SAFE_LINE_BREAK = re.compile(r"(?<=，)(?=[\u4e00-\u9fff])|(?<=[a-z],) (?=[a-z])")


def reword(block: Block, digit: str) -> Block:
    """Return the block with other words, and with a fingerprint that repeats this digit."""
    return block._replace(fingerprint=digit * 16, source=f"never{digit} {block.source}")


def edit_source(
    blocks: tuple[Block, ...], position: int, destination: int, model: Block
) -> dict[str, list[Block]]:
    """Return the page's blocks after each kind of edit at `position`. An added block resembles `model`."""
    block = blocks[position]
    before = list(blocks[:position])
    after = list(blocks[position + 1 :])
    rest = before + after
    return {
        "changed": [*before, reword(block, "0"), *after],
        "added": [*before, block, reword(model, "0"), *after],
        "removed": rest,
        "moved": [*rest[:destination], block, *rest[destination:]],
    }


def replace_blocks(document: Document, blocks: list[Block]) -> Document:
    """Return the document with these blocks, numbered as if each took one line."""
    numbered = []
    for line, block in enumerate(blocks, 1):
        numbered.append(block._replace(line=line, end_line=line, start=line))
    return replace(document, blocks=tuple(numbered))


def rewrap(document: Document) -> Document:
    """Break the paragraphs that are one line long at their commas, and end every line with CRLF."""
    lines = document.text.split("\n")
    for block in document.blocks:
        if block.kind is Kind.PARAGRAPH and lines[block.line - 1] == block.source:
            lines[block.line - 1] = SAFE_LINE_BREAK.sub("\n", block.source)
    return parse_text("\n".join(lines).replace("\n", "\r\n"))


def count_stale_by_record(record: Record, now: Twins) -> int:
    """Count the groups that are stale against the record."""
    verdicts = match_record(record, now.source.blocks, now.target.blocks, now.pair.languages)
    return sum(verdict.state in STALE for verdict in verdicts)


def count_stale_by_history(before: Twins, now: Twins) -> int:
    """Count the groups that are stale with no record, in a history of these two versions."""
    past = Past([PairVersion(before.source, before.target), PairVersion(now.source, now.target)])
    return sum(verdict.state in STALE for verdict in decide(now.pair, None, past))


def find_simple_entries(record: Record, twins: Twins) -> list[RecordEntry]:
    """Return the entries that join one block to one block, in order, where neither has a copy in the pair."""
    copies = Counter(block.fingerprint for block in twins.source.blocks + twins.target.blocks)
    entries = []
    for entry in record:
        is_one_to_one = len(entry.source) == len(entry.target) == 1 and not entry.reordered
        if is_one_to_one and copies[entry.source[0]] == copies[entry.target[0]] == 1:
            entries.append(entry)
    return entries


def run_trials(twins: Twins, random: Random) -> Iterator[tuple[str, bool]]:
    """Yield the name of each trial on this pair, and whether it succeeded."""
    record = record_as_accepted(twins.pair, twins.source, twins.target)
    resaved = replace(twins, source=rewrap(twins.source), target=rewrap(twins.target))
    yield "re-wrapped with CRLF, and quiet", count_stale_by_record(record, resaved) == 0

    entries = find_simple_entries(record, twins)
    if len(entries) < 4:
        return
    edited, destination, polished, model = random.sample(entries, 4)
    target_blocks = []
    for block in twins.target.blocks:
        target_blocks.append(reword(block, "1") if block.fingerprint in polished.target else block)
    target = replace_blocks(twins.target, target_blocks)

    source_blocks = twins.source.blocks
    positions = {block.fingerprint: position for position, block in enumerate(source_blocks)}
    edits = edit_source(
        source_blocks,
        position=positions[edited.source[0]],
        destination=positions[destination.source[0]],
        model=source_blocks[positions[model.source[0]]],
    )
    for name, blocks in edits.items():
        now = replace(twins, source=replace_blocks(twins.source, blocks), target=target)
        yield f"{name}, one finding from the record", count_stale_by_record(record, now) == 1
        yield f"{name}, one finding from history", count_stale_by_history(twins, now) == 1


def main() -> None:
    corpora = os.environ.get("TWINPAGE_CORPORA")
    if not corpora:
        sys.exit("set TWINPAGE_CORPORA to the folder of corpora")
    tried: Counter[str] = Counter()
    succeeded: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for _, project in unpacked(Path(corpora), Path(scratch), MEASURED_CORPORA):
            for twins in read(project):
                for name, has_succeeded in run_trials(twins, Random(twins.pair.source)):
                    tried[name] += 1
                    succeeded[name] += has_succeeded
    for name, count in tried.items():
        print(f"{name:<40}{succeeded[name]:>4} of {count}")


if __name__ == "__main__":
    main()
