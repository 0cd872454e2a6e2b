"""`twinpage: local` and `twinpage: keep`, on either side."""

import pytest

from support.translating import BANNER, EN, SOURCE, TARGET, ZH, round_trip, sent, start

LOCAL, KEEP = "<!-- twinpage: local -->\n", "<!-- twinpage: keep -->\n"
MODES = {"generated": TARGET, "translated": TARGET.replace(f"{BANNER}\n\n", "")}


@pytest.mark.parametrize(
    ("before", "local"),
    [
        ("# 指南", f"{LOCAL}仅限国内。\n\n"),
        ("超时", f"{LOCAL}\n仅限国内。\n\n"),
        ("## 安装", f"{LOCAL}## 镜像\n\n仅限国内。\n\n### 其他\n\n- 甲\n\n"),
        ("## 安装", f"{LOCAL}::: tip 镜像\n仅限国内。\n:::\n\n"),
        ("## 安装", f'{LOCAL}{{{{% alert title="镜像" %}}}}\n仅限国内。\n{{{{% /alert %}}}}\n\n'),
        ("## 安装", f"{LOCAL}| 甲 | 乙 |\n|-|-|\n| 丙 | 丁 |\n\n"),
        ("- 运行", f"- 换镜像 {LOCAL}"),
    ],
)
def test_what_is_local_to_the_source_is_neither_sent_nor_written(repo, before, local):
    start(repo, SOURCE.replace(before, local + before), None)
    assert round_trip(repo).code == 0
    assert (repo.read(EN), sent(repo), repo.findings()) == (TARGET, [], [])


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("local", [f"{LOCAL}Only here.\n\n", f"{LOCAL}## Abroad\n\nOnly here.\n\n"])
def test_what_is_local_to_the_target_outlasts_everything(repo, mode, local):
    start(repo, target=MODES[mode], mode=mode)
    repo.replace(EN, "## Install", f"{local}## Install")
    repo.replace(ZH, "## 安装", "日志写入 `app.log`。\n\n## 安装")
    assert round_trip(repo).code == 0
    assert repo.findings() == []
    written = repo.read(EN)
    assert local in written and "Logs go" in written
    assert round_trip(repo, "--all", "--force").code == 0
    assert repo.read(EN) == written


def test_what_the_source_keeps_is_copied_with_its_mark(repo):
    kept = f"{KEEP}学而时习之，不亦说乎。\n\n"
    start(repo, SOURCE.replace("## 安装", f"{kept}## 安装"), None)
    assert round_trip(repo).code == 0
    assert (repo.read(EN), repo.findings()) == (TARGET.replace("## Install", f"{kept}## Install"), [])


@pytest.mark.parametrize("mode", MODES)
def test_what_the_target_keeps_follows_the_source_untranslated(repo, mode):
    start(repo, target=MODES[mode].replace("The cache may be deleted.", f"{KEEP}缓存可以删除。"), mode=mode)
    repo.replace(ZH, "缓存可以删除。", "缓存可以随时删除。")
    assert repo.twinpage("translate").code == 0
    assert repo.read(EN).endswith(f"- Run\n\n{KEEP}缓存可以随时删除。\n")
    repo.replace(ZH, "缓存可以", "日志写入 `app.log`。\n\n缓存可以")
    assert round_trip(repo).code == 0
    assert repo.read(EN).endswith(f"`app.log`.\n\n{KEEP}缓存可以随时删除。\n") and repo.findings() == []
