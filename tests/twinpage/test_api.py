"""The public API, called as a contributor would: from another folder, with nothing printed."""

import asyncio
import dataclasses
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import twinpage
from support.translating import ANSWERS, EN, ZH, start


@pytest.fixture
def stale(repo, tmp_path, monkeypatch, capfd):
    start(repo).git("switch", "-qc", "work")
    repo.replace(ZH, "30", "45")
    repo.commit("fix: wait longer")
    (tmp_path / "elsewhere/docs").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "elsewhere")
    yield repo
    assert capfd.readouterr() == ("", "")


def look_up(segments):
    return [ANSWERS[segment.source] for segment in segments]


def as_json(result):
    return json.loads(json.dumps(dataclasses.asdict(result)))


def test_check_has_the_fields_of_its_json(stale):
    report = twinpage.check(stale.root, ["docs"])
    assert not report.ok
    assert [(found.rule, found.path, found.line) for found in report.findings] == [("stale", ZH, 3)]
    assert as_json(report).items() <= stale.twinpage("check", "--format", "json").json.items()
    with pytest.raises(dataclasses.FrozenInstanceError):
        report.findings[0].line = 1


def test_the_gate_has_the_fields_of_its_json(stale):
    report = twinpage.gate(str(stale.root), no_changelog="a test")
    assert (report.ready, report.ok) == (False, False)
    assert [step.name for step in report.steps if step.status == "blocked"] == ["docs"]
    shown = stale.twinpage("land", "--check", "--no-changelog", "a test", "--format", "json").json
    assert as_json(report).items() <= shown.items()


def test_a_draft_has_the_fields_of_its_json(stale):
    stale.commit("feat: add a cache", {"src/cache.py": "SIZE = 1\n"})
    draft = twinpage.draft_changelog(stale.root)
    assert (draft.entries[0].group, draft.reason) == ("Added", None)
    assert as_json(draft).items() <= stale.twinpage("changelog", "draft", "--format", "json").json.items()


def test_diff_and_status_name_the_block_that_changed(stale):
    [change] = twinpage.diff(stale.root, ZH).pairs[0].changes
    assert (change.source.before, change.source.now) == ("超时为 30 秒。", "超时为 45 秒。")
    [block] = [each for each in twinpage.status(stale.root).pairs[0].verdicts if each.state != "synced"]
    assert (block.state, block.source_lines, block.target_lines) == ("changed", (3, 3), (5, 5))


def test_accept_says_what_it_waived(stale):
    [pair] = twinpage.accept(stale.root, [Path(EN)], waive=["number"]).pairs
    assert (pair.state, pair.stale, pair.waived, pair.findings) == ("recorded", 1, ("number",), ())
    assert twinpage.check(stale.root).ok


def test_any_function_translates_even_inside_an_event_loop(stale):
    async def main():
        return twinpage.translate(stale.root, translator=look_up)

    report = asyncio.run(main())
    assert (report.ok, report.written) == (True, (EN,))
    assert "45 seconds" in stale.read(EN)
    assert twinpage.check(stale.root).ok


def test_a_refused_answer_goes_back_to_the_function_with_its_problems(stale):
    def translator(segments):
        [segment] = segments
        assert segment.previous_translation == "The time-out is 30 seconds."
        return look_up(segments) if "number" in "".join(segment.problems) else ["The time-out is 9 seconds."]

    assert twinpage.translate(stale.root, translator=translator).written == (EN,)


@pytest.mark.parametrize("answer", ["The time-out is 9 seconds.", "", "...", "超时为 45 秒。"])
def test_a_function_that_keeps_answering_badly_writes_nothing(stale, answer):
    before = stale.files()
    report = twinpage.translate(stale.root, translator=lambda segments: [answer])
    assert (report.ok, [(each.path, each.line) for each in report.failures]) == (False, [(ZH, 3)])
    assert stale.files() == before


def test_with_no_translator_the_blocks_wait_in_the_packet(stale):
    report = twinpage.translate(stale.root)
    assert [segment.source for segment in report.waiting] == ["超时为 45 秒。"]
    assert report.waiting[0].id in report.packet.read_text()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda root: twinpage.check(root / "nowhere"), "is not a folder"),
        (lambda root: twinpage.check(root, ["nowhere.md"]), "does not exist"),
        (lambda root: twinpage.gate(root, base="nowhere"), "is not a branch"),
        (lambda root: twinpage.accept(root, []), "no path"),
        (lambda root: twinpage.accept(root, ZH, waive=["stale"]), "can be waived"),
        (lambda root: twinpage.translate(root, translator=lambda segments: []), "a list of 1"),
        (lambda root: twinpage.translate(root, translator=lambda segments: "x"), "a list of 1"),
        (lambda root: twinpage.translate(root, translator=lambda segments: 1 / 0), "ZeroDivisionError"),
    ],
)
def test_every_failure_is_a_twinpage_error_that_changes_nothing(stale, call, words):
    before = stale.files()
    with pytest.raises(twinpage.TwinpageError, match=words):
        call(stale.root)
    assert stale.files() == before


def test_every_public_name_loads_is_documented_and_needs_no_command_line():
    script = "import sys, twinpage.check.run; from twinpage import *; print(callable(check), *sys.modules)"
    is_function, *loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert is_function == "True"
    assert "twinpage.cli" not in loaded
    page = (Path(__file__).parents[2] / "docs/reference/api.md").read_text()
    assert set(twinpage.__all__) <= set(re.findall(r"\w+", page))
