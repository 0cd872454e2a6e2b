"""What is asked for: each block once, only a branch's changes or one language, and no more than the limit."""

import json

import pytest

import twinpage
from support.translating import FROM_ENGLISH, bring_back, export, packet_file

WORDS = {"Install": "安装", "Remove": "卸载", "Upgrade": "升级", "Cache": "缓存", "Help": "帮助"}


def answer(segment):
    return WORDS[segment["source"]]


def test_a_block_that_repeats_is_asked_for_once(team):
    team.start({"a.md": ("# Cache\n", "# 缓存\n")})
    team.commit(files={"docs/en/b.md": "## Install\n\n### Install\n", "docs/en/c.md": "# Install\n"})
    packet = export(team)
    assert [segment["source"] for segment in packet["segments"]] == ["Install"]
    assert bring_back(team, packet, answer).code == 0
    assert (team.read("docs/zh/b.md"), team.read("docs/zh/c.md")) == ("## 安装\n\n### 安装\n", "# 安装\n")


def test_a_refused_answer_names_every_page_that_waits_for_it(team):
    team.start({"a.md": ("# Cache\n", "# 缓存\n")})
    team.commit(files={"docs/en/b.md": "Wait 30 seconds.\n", "docs/en/c.md": "Wait 30 seconds.\n"})
    report = twinpage.translate(team.root, translator=lambda segments: ["等待 60 秒。"] * len(segments))
    assert [problem.path for problem in report.failures] == ["docs/en/b.md", "docs/en/c.md"]


@pytest.mark.parametrize("is_recorded", [True, False])
def test_a_block_that_the_project_has_translated_is_reused_with_links_that_suit_the_page(team, is_recorded):
    team.start(
        {"a.md": ("# Cache\n\nSee [the site](/help).\n", "# 缓存\n\n参见[网站](/help)。\n")}, is_recorded
    )
    team.write("docs/en/deep/b.md", "# Help\n\nSee [the site](/help).\n")
    assert team.translate(WORDS) == ["Help"]
    assert team.read("docs/zh/deep/b.md") == "# 帮助\n\n参见[网站](/help)。\n"


@pytest.mark.parametrize("is_recorded", [True, False])
def test_base_picks_what_the_branch_changed_and_leaves_the_rest_as_stale_as_it_was(team, is_recorded):
    team.start({"a.md": ("# Cache\n\nRun `x`.\n", "# 缓存\n\n运行 `x`。\n")}, is_recorded)
    team.commit(files={"docs/en/a.md": "# Help\n\nRun `x`.\n", "docs/en/b.md": "# Remove\n"})
    team.git("switch", "-qc", "work")
    before = [(each["rule"], each["severity"], each["path"]) for each in team.findings()]
    team.commit(files={"docs/en/a.md": "# Help\n\nRun `x`.\n\n## Install\n", "docs/en/b.md": "# Upgrade\n"})
    packet = export(team, "--base", "main")
    assert [segment["source"] for segment in packet["segments"]] == ["Install"]
    assert bring_back(team, packet, answer).code == 0
    assert team.read("docs/zh/a.md") == "# 缓存\n\n运行 `x`。\n\n## 安装\n"
    assert [(each["rule"], each["severity"], each["path"]) for each in team.findings()] == before


def test_base_moves_the_twin_of_a_page_that_the_branch_renamed(team):
    team.start({"a.md": ("# Cache\n\nRun `x`.\n", "# 缓存\n\n运行 `x`。\n")})
    team.git("switch", "-qc", "work")
    team.git("mv", "docs/en/a.md", "docs/en/b.md")
    team.commit(files={"docs/en/b.md": "# Cache\n\nRun `x`.\n\n## Help\n"})
    assert team.translate(WORDS, base="main") == ["Help"]
    assert team.read("docs/zh/b.md") == "# 缓存\n\n运行 `x`。\n\n## 帮助\n"


def test_language_picks_one_language_and_an_unknown_one_is_named(repo):
    japanese = FROM_ENGLISH.replace("docs/zh", "docs/ja").replace("zh-CN", "ja")
    repo.commit(files={"twinpage.toml": FROM_ENGLISH + japanese, "docs/en/a.md": "# Help\n"})
    assert [each["target_language"] for each in export(repo, "--language", "ja")["segments"]] == ["ja"]
    assert "'ko'" in repo.twinpage("translate", "--language", "ko").err


def test_each_run_asks_for_no_more_than_the_limit_and_the_next_goes_on(team):
    team.start({"a.md": ("# Cache\n", "# 缓存\n")})
    team.write("docs/en/b.md", "# Install\n\n## Remove\n\n## Upgrade\n")
    run = bring_back(team, export(team, "--limit", "2"), answer)
    assert (run.code, run.out) == (0, "The limit left 1 more block; the next run goes on with them.\n")
    assert len(json.loads(packet_file(team).read_bytes())["segments"]) == 2
    assert team.translate(WORDS, limit=2) == ["Upgrade"]
    assert team.read("docs/zh/b.md") == "# 安装\n\n## 卸载\n\n## 升级\n"


def test_under_a_limit_recent_changes_come_before_old_debt(team):
    team.start({"a.md": ("# Cache\n", "# 缓存\n"), "b.md": ("# Help\n", "# 帮助\n")})
    team.write("docs/en/a.md", "# Cache\n\n## Remove\n")
    twinpage.accept(team.root, ["docs/en/a.md"], later=True)
    team.write("docs/en/b.md", "# Help\n\n## Install\n")
    assert team.translate(WORDS, limit=1) == ["Install"]
