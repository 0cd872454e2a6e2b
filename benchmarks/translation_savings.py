"""Measure how much text `translate` sends for real edits, against sending each edited file whole.

    python benchmarks/translation_savings.py               the sample history in TWINPAGE_CORPORA
    python benchmarks/translation_savings.py REPOSITORY    any repository with generated pairs

Each commit that edits a source whose translation exists is replayed: the pair is taken as in sync just
before it, and the edit is planned as `translate` would plan it. Sizes are in characters, not tokens. They
are given for the changed blocks alone, and again with the context that goes along with them.

docs/reference/measurements.md has the figures.
"""

import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from twinpage.api.opening import open_project
from twinpage.markdown.blocks import Document
from twinpage.markdown.parse.parser import parse
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.sync.matching import match_record
from twinpage.sync.recording import record_as_accepted
from twinpage.sync.verdicts import fingerprints
from twinpage.translate.edit.conventions import PairConventions
from twinpage.translate.plan.briefing import build_segments
from twinpage.translate.plan.drafting import plan_page
from twinpage.translate.plan.revision import revise_draft


class EditCost(NamedTuple):
    """What `translate` sends for one commit's edit of one source."""

    page_characters: int
    sent_characters: int
    context_characters: int
    """The context, previous source and previous translation that go along with the blocks."""
    sent_blocks: int
    unchanged_blocks: int
    """How many of the blocks that are sent were not changed by the edit. There should be none."""


def replay(root: Path) -> Iterator[EditCost]:
    """Measure each edit in the history of each source whose translation is generated."""
    project = open_project(root)
    for pair in project.pairs:
        if not pair.mode.owns_target:
            continue
        log = project.repository.run(
            "log", "--no-merges", "--diff-filter=M", "--format=%H", "--", pair.source
        )
        for commit in log.split():
            old_source = _parse_at(project, f"{commit}^", pair.source)
            target = _parse_at(project, f"{commit}^", pair.target)
            new_source = _parse_at(project, commit, pair.source)
            if old_source and target and new_source:
                yield measure(project.pages, pair, old_source, target, new_source)


def _parse_at(project: Project, commit: str, path: str) -> Document | None:
    """Parse a page as it is in a commit, or return None if the commit does not have it."""
    status, blob_id, _ = project.repository.attempt("rev-parse", "--verify", "--quiet", f"{commit}:{path}")
    if status != 0:
        return None
    return parse(project.repository.blob(blob_id.strip()) or b"")


def measure(
    pages: PageIndex, pair: Pair, old_source: Document, target: Document, new_source: Document
) -> EditCost:
    """Plan the update of a target that was in sync with `old_source`, and count what would be sent."""
    record = record_as_accepted(pair, old_source, target)
    verdicts = tuple(match_record(record, new_source.blocks, target.blocks, pair.languages))
    draft = plan_page(pair, new_source, target, verdicts, record)
    old_blocks = {block.fingerprint: block for block in old_source.blocks}
    draft = revise_draft(draft, old_blocks, {}, PairConventions(pages, pair, new_source, target))
    segments = build_segments(draft, draft.unanswered, {})

    context_characters = 0
    for segment in segments:
        for text in (segment.context, segment.previous_source, segment.previous_translation):
            context_characters += len(text or "")
    changed = Counter(fingerprints(new_source.blocks)) - Counter(fingerprints(old_source.blocks))
    return EditCost(
        page_characters=len(new_source.text),
        sent_characters=sum(len(segment.source) for segment in segments),
        context_characters=context_characters,
        sent_blocks=len(segments),
        unchanged_blocks=sum(slot.block.fingerprint not in changed for slot in draft.unanswered),
    )


def main() -> None:
    if len(sys.argv) > 1:
        origin = sys.argv[1]
    elif corpora := os.environ.get("TWINPAGE_CORPORA"):
        origin = os.path.join(corpora, "nano-docs.bundle")
    else:
        sys.exit("name a repository, or set TWINPAGE_CORPORA")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "-q", origin, folder], check=True)
        edits = list(replay(Path(folder)))
    if not edits:
        sys.exit("no commit edits a source that has a generated translation")

    whole = sum(edit.page_characters for edit in edits)
    sent = sum(edit.sent_characters for edit in edits)
    with_context = sent + sum(edit.context_characters for edit in edits)
    blocks = sum(edit.sent_blocks for edit in edits)
    unchanged = sum(edit.unchanged_blocks for edit in edits)
    print(f"{len(edits)} edits; whole files: {whole:,} characters")
    print(f"sent: {blocks:,} blocks, {unchanged} of them unchanged")
    print(f"to translate: {sent:,} characters; {1 - sent / whole:.1%} saved")
    print(f"with context: {with_context:,} characters; {1 - with_context / whole:.1%} saved")


if __name__ == "__main__":
    main()
