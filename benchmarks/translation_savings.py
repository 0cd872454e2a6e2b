"""How much text `translate` sends for real edits, against regenerating each edited file whole.

    python benchmarks/translation_savings.py               the sample history in TWINPAGE_CORPORA
    python benchmarks/translation_savings.py REPOSITORY    any repository with generated pairs

Each commit that edits a source whose translation exists is replayed: the pair is taken as in sync just
before it, and the edit is planned as `translate` would plan it.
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
from twinpage.sync.matching import match_record
from twinpage.sync.recording import record_as_accepted
from twinpage.sync.verdicts import fingerprints
from twinpage.translate.edit.conventions import PairConventions
from twinpage.translate.plan.briefing import build_segments
from twinpage.translate.plan.drafting import plan_page
from twinpage.translate.plan.revision import revise_draft


class Edit(NamedTuple):
    """Sizes are in characters."""

    whole: int
    sent: int
    briefing: int
    """The context, previous source and previous translation that go along."""
    blocks: int
    unchanged_sent: int


def replay(root: Path) -> Iterator[Edit]:
    project = open_project(root)
    git = project.repository
    for pair in project.pairs:
        if not pair.mode.owns_target:
            continue
        for commit in git.run(
            "log", "--no-merges", "--diff-filter=M", "--format=%H", "--", pair.source
        ).split():
            names = (f"{commit}^:{pair.source}", f"{commit}^:{pair.target}", f"{commit}:{pair.source}")
            found = [git.attempt("rev-parse", "--verify", "--quiet", name) for name in names]
            if all(status == 0 for status, _, _ in found):
                yield measure(
                    project.pages, pair, *(parse(git.blob(blob.strip()) or b"") for _, blob, _ in found)
                )


def measure(pages: PageIndex, pair: Pair, before: Document, target: Document, after: Document) -> Edit:
    record = record_as_accepted(pair, before, target)
    verdicts = tuple(match_record(record, after.blocks, target.blocks, pair.languages))
    draft = plan_page(pair, after, target, verdicts, record)
    earlier = {block.fingerprint: block for block in before.blocks}
    draft = revise_draft(draft, earlier, {}, PairConventions(pages, pair, after, target))
    sent = build_segments(draft, draft.unanswered, {})
    extras = (text or "" for s in sent for text in (s.context, s.previous_source, s.previous_translation))
    new = Counter(fingerprints(after.blocks)) - Counter(fingerprints(before.blocks))
    return Edit(
        len(after.text),
        sum(len(segment.source) for segment in sent),
        sum(map(len, extras)),
        len(sent),
        sum(slot.block.fingerprint not in new for slot in draft.unanswered),
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        if len(sys.argv) > 1:
            origin = sys.argv[1]
        elif corpora := os.environ.get("TWINPAGE_CORPORA"):
            origin = os.path.join(corpora, "nano-docs.bundle")
        else:
            sys.exit("name a repository, or set TWINPAGE_CORPORA")
        subprocess.run(["git", "clone", "-q", origin, folder], check=True)
        edits = list(replay(Path(folder)))
    if not edits:
        sys.exit("no commit edits a source that has a generated translation")
    whole, sent, briefing, blocks, unchanged = map(sum, zip(*edits, strict=True))
    print(f"{len(edits)} edits; whole files: {whole:,} characters")
    print(f"sent: {blocks:,} blocks, {unchanged} of them unchanged")
    print(f"to translate: {sent:,} characters; {1 - sent / whole:.1%} saved")
    print(f"with context: {sent + briefing:,} characters; {1 - (sent + briefing) / whole:.1%} saved")


if __name__ == "__main__":
    main()
