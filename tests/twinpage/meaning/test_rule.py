"""The `meaning` rule through the commands, with a stand-in for the model."""

import subprocess
import sys

import pytest

import twinpage
from support.inference import ON, stand_in
from support.translating import EN, ZH, configuration, start
from twinpage.check import run as checking

SOURCE = "# 指南\n\n日志会写入当前目录。缓存可以随时删除，程序会自动重建它。\n\n超时之后等待 30 秒再重试。\n"
TARGET = (
    "# Guide\n\nLogs go to the current folder. The cache can be deleted at any time,\n"
    "and the program will **rebuild** it by itself.\n\nAfter a time-out it waits 30 seconds and retries.\n"
)
WRONG = TARGET.replace("will **rebuild**", "will not **rebuild**")


@pytest.fixture
def model(monkeypatch):
    return stand_in(monkeypatch)


@pytest.fixture
def wrong(repo, model):
    return start(repo, SOURCE, WRONG, "translated")


def found(repo, *args):
    return [(f["rule"], f["severity"], f["line"]) for f in repo.findings(*args)]


def asked_about(model, words):
    return any(words in "".join(question) for question in model.asked)


def test_the_rule_is_off_until_it_is_asked_for_and_then_warns(wrong, model):
    assert (found(wrong), model.loads) == ([], 0)
    assert found(wrong, "--meaning") == [("meaning", "warning", 4)]
    assert found(wrong) == []
    assert [finding.rule for finding in twinpage.check(wrong.root, meaning=True).findings] == ["meaning"]


def test_the_configuration_turns_it_on_and_sets_its_severity(wrong):
    wrong.write("twinpage.toml", configuration("translated", '[rules]\nmeaning = "error"'))
    assert found(wrong) == found(wrong, "--meaning") == [("meaning", "error", 4)]


def test_a_finding_marks_the_clause_on_each_side(wrong):
    lines = wrong.twinpage("check", "--meaning").out.splitlines()
    assert lines[0] == "warning[meaning]: the English contradicts the Chinese"
    english, chinese = (line for line in lines if "^" in line)
    assert english.count("^") == len("and the program will not **rebuild** it by itself.")
    assert chinese.count("^") == 2 * len("程序会自动重建它。")


def test_a_paragraph_about_something_else_is_unrelated(repo, model):
    start(repo, "程序退出之前会保存全部状态。\n", "The weather is fine on most days here.\n", "translated")
    assert [f["message"] for f in repo.findings("--meaning")] == [
        "the English seems unrelated to the Chinese"
    ]


def test_a_block_that_another_rule_reports_is_not_judged(repo, model):
    start(repo, SOURCE, TARGET.replace("waits 30", "does not wait 45"), "translated")
    assert found(repo, "--meaning") == [("number", "error", 6)]
    assert not asked_about(model, "45")


def test_a_waiver_holds_until_the_block_changes(wrong):
    assert wrong.twinpage("accept", ZH, "--waive", "meaning").code == 0
    assert found(wrong, "--meaning") == []
    wrong.replace(EN, "by itself", "on its own")
    assert found(wrong, "--meaning") == [("meaning", "warning", 4)]


def test_only_a_changed_block_is_judged_again_and_wrapping_is_no_change(wrong, model):
    found(wrong, "--meaning")
    model.asked.clear()
    wrong.replace(EN, "folder. The", "folder.\nThe")
    assert (found(wrong, "--meaning"), model.loads) == ([("meaning", "warning", 5)], 1)
    wrong.replace(EN, "retries", "tries again")
    found(wrong, "--meaning")
    assert asked_about(model, "tries again") and not asked_about(model, "cache")


def test_a_run_with_the_rule_also_fills_the_cache_for_a_run_without(wrong, monkeypatch):
    found(wrong, "--meaning")
    monkeypatch.setattr(checking, "_inspect_pairs", lambda *_, **__: pytest.fail("a pair was checked again"))
    assert found(wrong) == []


def test_another_model_or_no_cache_judges_afresh(wrong, model):
    found(wrong, "--meaning")
    found(wrong, "--meaning", "--no-cache")
    wrong.write("twinpage.toml", configuration("translated", '[meaning]\nmodel = "./nli"'))
    for weights in ("one", "other"):
        wrong.write("nli/model.safetensors", weights)
        found(wrong, "--meaning")
    assert model.loads == 4


def test_an_interrupted_run_keeps_what_it_judged(repo, model, monkeypatch):
    pages = (
        "".join(text.format(n) for n in range(50))
        for text in ("缓存 {} 可以删除。\n\n", "Cache {} may be deleted.\n\n")
    )
    start(repo, *pages, "translated")
    score = model.score

    def interrupted(questions):
        if len(model.asked) > 30:
            raise KeyboardInterrupt
        return score(questions)

    monkeypatch.setattr(model, "score", interrupted)
    assert repo.twinpage("check", "--meaning").code != 0
    monkeypatch.setattr(model, "score", score)
    assert found(repo, "--meaning") == []
    assert len(model.asked) == len(set(model.asked)) == 100


def test_a_damaged_log_is_passed_over(wrong):
    found(wrong, "--meaning")
    [log] = (wrong.root / ".git").rglob("meaning/*.jsonl")
    log.write_bytes(log.read_bytes()[:-20] + b'\n{"version": 1, "state": {"a": 3}}\n\xff')
    wrong.replace(EN, "# Guide", "# The guide")
    assert found(wrong, "--meaning") == [("meaning", "warning", 4)]


def test_with_a_base_only_the_touched_blocks_are_judged_even_in_a_renamed_page(wrong, model):
    wrong.git("switch", "-qc", "work")
    assert (found(wrong, "--meaning", "--base", "main"), model.loads) == ([], 0)
    wrong.replace(EN, "and retries", "and does not retry")
    for path in (ZH, EN):
        wrong.git("mv", path, path.replace("guide", "manual"))
    wrong.commit()
    assert found(wrong, "--meaning", "--base", "main") == [("meaning", "warning", 6)]
    assert not asked_about(model, "cache")
    assert len(found(wrong, "--meaning")) == 2


def test_the_gate_judges_only_the_touched_blocks(repo, model):
    start(repo, SOURCE, WRONG, "translated", ON)
    repo.git("switch", "-qc", "work")
    repo.replace(EN, "and retries", "and does not retry")
    repo.commit()
    report = twinpage.gate(repo.root, no_changelog="wording only")
    assert [(finding.rule, finding.line) for finding in report.findings] == [("meaning", 6)]
    assert not asked_about(model, "cache")


@pytest.mark.parametrize(
    ("old", "new", "holds", "words"),
    [
        ("等待", "会等待", True, "still seems to hold"),
        ("再重试", "但不再重试", False, "no longer seem to say the same"),
        ("30", "45", False, "no longer seem to say the same"),
        ("重试。\n", "重试。\n\n## 新的一节\n", False, "has no English yet"),
    ],
)
def test_a_stale_finding_says_whether_the_translation_still_holds(repo, model, old, new, holds, words):
    start(repo, SOURCE, TARGET, "translated").replace(ZH, old, new)
    [plain], [finding] = repo.findings(), repo.findings("--meaning")
    assert (finding["rule"], finding["severity"], finding["holds"]) == ("stale", plain["severity"], holds)
    assert words in finding["message"]


def test_a_block_too_long_for_the_model_is_read_to_its_end(repo, model):
    model.longest = 200
    source, target = "程序会保存状态，" * 40, "the program saves its state, " * 40
    start(repo, f"{source}然后不会退出。\n", f"{target}and then it exits.\n", "translated")
    assert found(repo, "--meaning") == [("meaning", "warning", 1)]


def test_a_language_that_the_model_does_not_know_is_skipped_with_a_note(repo, model):
    start(repo, SOURCE, WRONG, "translated")
    repo.write("twinpage.toml", configuration("translated") + 'target-language = "mi"\n')
    run = repo.twinpage("check", "--meaning")
    assert "the `meaning` rule skipped M" in run.out + run.err and model.loads == 0
    repo.write("twinpage.toml", repo.read("twinpage.toml") + '[meaning]\nlanguages = ["zh-CN", "mi"]\n')
    repo.twinpage("check", "--meaning")
    assert model.loads == 1


def test_with_nothing_to_judge_nothing_heavy_is_imported(wrong):
    found(wrong, "--meaning")
    wrong.replace(EN, "# Guide", "# Manual")
    command = [sys.executable, "-X", "importtime", "-m", "twinpage", "check", "--meaning"]
    run = subprocess.run(command, cwd=wrong.root, capture_output=True, text=True)
    assert "warning[meaning]" in run.stdout
    assert not [name for name in ("torch", "transformers", "huggingface_hub") if name in run.stderr]


class TestWithoutTheExtra:
    @pytest.fixture(autouse=True)
    def uninstalled(self, repo, monkeypatch):
        monkeypatch.setitem(sys.modules, "torch", None)
        start(repo, SOURCE, WRONG, "translated", ON)

    def test_the_flag_fails_with_the_command_that_installs_it(self, repo):
        run = repo.twinpage("check", "--meaning")
        assert run.code == 2 and "pip install" in run.err and "[meaning]" in run.err

    def test_the_setting_gives_a_note_which_is_not_cached(self, repo, monkeypatch):
        run = repo.twinpage("check", "--format", "json")
        assert run.code == 0 and "the `meaning` rule did not run" in run.json["notes"][0]
        stand_in(monkeypatch)
        assert found(repo) == [("meaning", "warning", 4)]

    def test_the_gate_says_that_the_rule_did_not_run(self, repo):
        repo.git("switch", "-qc", "work")
        repo.replace(EN, "retries", "tries again")
        repo.commit()
        assert "the `meaning` rule did not run" in repo.twinpage("land", "--check").out
