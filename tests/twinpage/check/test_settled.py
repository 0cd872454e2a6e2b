import pytest

import twinpage
from support.team import CONFIG, COPY_EDIT
from twinpage.check.settled import drop_synced_pairs


@pytest.mark.parametrize("first", [("init",), ("accept", "docs"), ("check",), ("diff",)])
def test_pairs_that_an_earlier_command_found_in_sync_are_not_parsed_again(repo, first):
    texts = {"zh-CN": "缓存 {} 默认开启。\n", "en": "Cache {} is on by default.\n"}
    files = {f"docs/{side}/{n}.md": text.format(n) for side, text in texts.items() for n in range(20)}
    repo.commit("docs: add", files | {"twinpage.toml": CONFIG})
    repo.twinpage(*first)
    repo.replace("docs/zh-CN/7.md", "开启", "关闭")
    project = repo.project()
    assert [pair.source for pair in drop_synced_pairs(project, project.pairs)] == ["docs/zh-CN/7.md"]
    assert project.pages.load.cache_info().misses == 0
    assert [pair.source for pair in twinpage.diff(repo.root).pairs] == ["docs/zh-CN/7.md"]


def test_a_pair_that_history_settled_is_compared_again_when_history_changes(repo):
    texts = {"zh-CN": "缓存 {} 默认开启。\n", "en": "Cache {} is on by default.\n"}
    files = {f"docs/{side}/{n}.md": text.format(n) for side, text in texts.items() for n in range(20)}
    repo.commit("docs: add", files | {"twinpage.toml": CONFIG})
    repo.commit(COPY_EDIT, {"docs/zh-CN/7.md": "缓存 7 默认是开启的。\n"})
    assert twinpage.diff(repo.root).pairs == ()
    repo.git("commit", "--amend", "-qm", "docs: edit")
    assert [pair.source for pair in twinpage.diff(repo.root).pairs] == ["docs/zh-CN/7.md"]
