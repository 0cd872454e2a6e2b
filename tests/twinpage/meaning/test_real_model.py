"""The default model itself. The first run downloads it."""

import shutil
import subprocess
import sys

import pytest

from support.translating import configuration, start
from twinpage.meaning.loading import load, locate
from twinpage.meaning.scores import EntailmentQuestion
from twinpage.project.config.meaning import DEFAULT_MODEL

pytestmark = pytest.mark.meaning

PAGE = [
    ("缓存默认关闭。", "The cache is on by default.", "contradicts"),
    ("缓存默认关闭。", "The cache is off by default.", None),
    ("删除的文件无法恢复。", "Deleted files can be restored.", "contradicts"),
    ("删除的文件无法恢复。", "There is no getting a deleted file back.", None),
    ("每个插件都有自己的配置文件。", "Questions are welcome on the mailing list.", "unrelated"),
    ("如果没有设置 `out`，就不会生成文件。", "Unless `out` is set, no file is written.", None),
]
SOURCE, TARGET = ("".join(f"{row[side]}\n\n" for row in PAGE) for side in (0, 1))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return locate(tmp_path_factory.getbasetemp(), DEFAULT_MODEL, print)


def using(repo, model):
    start(repo, SOURCE, TARGET, "translated")
    repo.write("twinpage.toml", configuration("translated", f"[meaning]\nmodel = '{model}'"))
    return repo


def test_it_finds_the_wrong_sentences_and_no_others(repo, folder):
    findings = start(repo, SOURCE, TARGET, "translated").findings("--meaning")
    expected = [(2 * number + 1, word) for number, (_, _, word) in enumerate(PAGE) if word]
    assert [finding["line"] for finding in findings] == [line for line, _ in expected]
    assert all(word in finding["message"] for finding, (_, word) in zip(findings, expected, strict=True))


def test_batching_and_narrowed_positions_change_no_score(folder):
    import torch

    model = load(folder)
    questions = [EntailmentQuestion(*row[:2]) for row in PAGE[:3]] + [
        EntailmentQuestion(SOURCE * 2, TARGET * 2)
    ]
    scores = model.score(questions)
    for question, ours in zip(questions, scores, strict=True):
        with torch.inference_mode():
            inputs = model.tokenizer(*question, return_tensors="pt").to(model.network.device)
            entailment, _, contradiction = model.network(**inputs).logits.softmax(-1)[0].tolist()
        assert ours == pytest.approx((entailment, contradiction), abs=1e-3)


def test_only_the_flag_downloads_and_a_hub_out_of_reach_is_explained(repo, tmp_path, monkeypatch):
    start(repo, SOURCE, TARGET, "translated", '[rules]\nmeaning = "warning"')
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    plain, asked = (
        subprocess.run(
            [sys.executable, "-m", "twinpage", "check", *flag], cwd=repo.root, capture_output=True, text=True
        )
        for flag in ([], ["--meaning"])
    )
    assert plain.returncode == 0 and "`twinpage check --meaning` downloads it" in plain.stdout
    assert asked.returncode == 2 and "could not be downloaded" in asked.stderr


@pytest.mark.parametrize(
    ("weights", "words"),
    [("pytorch_model.bin", "has no safetensors weights"), ("model.safetensors", "cannot be used")],
)
def test_a_pickle_or_damaged_weights_are_refused(repo, folder, tmp_path, weights, words):
    copy = shutil.copytree(folder, tmp_path / "nli", ignore=shutil.ignore_patterns("*.safetensors"))
    (copy / weights).write_text("not weights")
    run = using(repo, copy).twinpage("check", "--meaning")
    assert run.code == 2 and words in run.err


def test_a_model_without_its_tokenizer_is_refused(repo, folder, tmp_path):
    (tmp_path / "nli").mkdir()
    for name in ("config.json", "model.safetensors"):
        (tmp_path / "nli" / name).symlink_to(folder / name)
    run = using(repo, tmp_path / "nli").twinpage("check", "--meaning")
    assert run.code == 2 and "cannot be used" in run.err


def test_code_that_comes_with_a_model_is_never_run(repo, tmp_path):
    repo.write("nli/config.json", '{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}')
    repo.write("nli/own.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    repo.write("nli/model.safetensors", "")
    assert using(repo, "nli").twinpage("check", "--meaning", input="y\n").code == 2
    assert not (tmp_path / "ran").exists()
