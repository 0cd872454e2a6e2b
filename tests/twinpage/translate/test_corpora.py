"""Round trips over real pages."""

import runpy
import subprocess
import tarfile
from pathlib import Path

import pytest

from support.translating import bring_back, export, real_answers
from twinpage.markdown.blocks import Notice
from twinpage.markdown.parse.parser import parse
from twinpage.project.pairs import Pair
from twinpage.project.patterns import is_markdown
from twinpage.translate.assemble.page import build_page
from twinpage.translate.plan.draft import FreshSlot, PageDraft
from twinpage.translate.review import shape

pytestmark = pytest.mark.corpora


def test_every_note_of_the_sample_comes_back_from_its_real_translation(nano):
    assert nano.twinpage("init").code == 0
    nano.commit()
    project = nano.project()
    notes = [pair for pair in project.pairs if pair.mode.owns_target]
    real = {pair: parse(project.tree.read(pair.target)) for pair in notes}
    answers = real_answers(project)
    for pair in notes:
        (nano.root / pair.target).unlink()

    packet = export(nano)
    run = bring_back(nano, packet, lambda segment: answers[segment["id"]])

    assert run.code == 0, run.err
    assert len(notes) == 15
    given = {segment["translation"] for segment in packet["segments"]}
    for pair in notes:
        written = parse((nano.root / pair.target).read_bytes())
        for ours, theirs in zip(written.blocks, real[pair].blocks, strict=True):
            # A block that repeats is asked for once, though the real pages may word it in two ways.
            is_repeat = ours.source in given and theirs.source not in given
            assert is_repeat or (ours.source, ours.fingerprint) == (theirs.source, theirs.fingerprint)
    assert [finding for finding in nano.findings() if finding["severity"] == "error"] == []
    assert nano.twinpage("translate").out == "Nothing to translate.\n"


def test_replaying_the_samples_edits_sends_only_blocks_that_changed(nano):
    script = Path(__file__).parents[3] / "benchmarks" / "translation_savings.py"
    edits = list(runpy.run_path(str(script))["replay"](nano.root))
    assert len(edits) > 20
    assert [edit for edit in edits if edit.unchanged_blocks] == []
    assert 0 < sum(edit.sent_characters for edit in edits) < sum(edit.page_characters for edit in edits) / 2


def pages_of(file, folder):
    """The Markdown files of a corpus, which is an archive or a git bundle."""
    if file.suffix == ".bundle":
        subprocess.run(["git", "clone", "-q", file, folder], check=True)
        return {str(path): path.read_bytes() for path in folder.rglob("*.md*") if is_markdown(path.name)}
    with tarfile.open(file) as archive:
        return {m.name: archive.extractfile(m).read() for m in archive if m.isfile() and is_markdown(m.name)}


ARCHIVES = ["fastapi", "mmengine", "dolphinscheduler", "ant-design", "opentelemetry"]
BUNDLES = ["nano", "rslib", "vitepress"]


@pytest.mark.parametrize("name", [*map("{}.tar.gz".format, ARCHIVES), *map("{}-docs.bundle".format, BUNDLES)])
def test_a_corpus_translated_as_itself_comes_back_unchanged(corpora, tmp_path, name):
    pages = pages_of(corpora / name, tmp_path / "clone")
    for path, data in pages.items():
        page, pair = parse(data, path), Pair(path, str(Path(path).with_stem("other")))
        # A new page leaves out its source's banner, so one that has a banner is written over itself.
        old = page if any(notice is not Notice.SWITCH for notice, _ in page.notices) else None
        slots = (
            FreshSlot("", b, (b,) if old else (), text=shape.tidy_answer(b, b.source)) for b in page.blocks
        )
        assert build_page(PageDraft(pair, page, old, tuple(slots))).document.text == page.text, path
    assert len(pages) > 30
