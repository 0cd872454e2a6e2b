"""Round trips over real pages."""

import runpy
import tarfile
from pathlib import Path

import pytest

from support.translating import bring_back, export, real_answers
from twinpage.markdown.parser import parse
from twinpage.project.pairs import Pair
from twinpage.translate import shape
from twinpage.translate.page import build
from twinpage.translate.plan import Draft, Fresh

pytestmark = pytest.mark.corpora


def test_every_note_of_the_sample_comes_back_from_its_real_translation(nano):
    assert nano.twinpage("init").code == 0
    nano.commit()
    project = nano.project()
    notes = [pair for pair in project.pairs if pair.mode == "generated"]
    real = {pair: parse(project.tree.read(pair.target)) for pair in notes}
    answers = real_answers(project)
    for pair in notes:
        (nano.root / pair.target).unlink()

    run = bring_back(nano, export(nano), lambda segment: answers[segment["id"]])

    assert run.code == 0, run.err
    assert len(notes) == 15
    for pair in notes:
        written = parse((nano.root / pair.target).read_bytes())
        assert [b.source for b in written.blocks] == [b.source for b in real[pair].blocks]
        assert [b.fingerprint for b in written.blocks] == [b.fingerprint for b in real[pair].blocks]
    assert [finding for finding in nano.findings() if finding["severity"] == "error"] == []
    assert nano.twinpage("translate").out == "Nothing to translate.\n"


def test_replaying_the_samples_edits_sends_only_blocks_that_changed(nano):
    script = Path(__file__).parents[3] / "benchmarks" / "translation_savings.py"
    edits = list(runpy.run_path(str(script))["replay"](nano.root))
    assert len(edits) > 20
    assert [edit for edit in edits if edit.unchanged_sent] == []
    assert 0 < sum(edit.sent for edit in edits) < sum(edit.whole for edit in edits) / 2


@pytest.mark.parametrize("name", ["fastapi", "mmengine", "dolphinscheduler", "ant-design"])
def test_a_corpus_translated_as_itself_comes_back_unchanged(corpora, name):
    with tarfile.open(corpora / f"{name}.tar.gz") as archive:
        pages = {m.name: archive.extractfile(m).read() for m in archive if m.name.endswith(".md")}
    for path, data in pages.items():
        page = parse(data)
        slots = tuple(Fresh("", block, text=shape.tidied(block, block.source)) for block in page.blocks)
        assert build(Draft(Pair("zh.md", "en.md"), page, None, slots)).document.text == page.text, path
    assert len(pages) > 100
