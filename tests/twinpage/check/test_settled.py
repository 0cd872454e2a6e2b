import pytest

import twinpage
from support.team import CONFIG
from twinpage.check.settled import unsettled


@pytest.mark.parametrize("first", [("init",), ("accept", "docs"), ("check",), ("diff",)])
def test_pairs_that_an_earlier_command_found_in_sync_are_not_parsed_again(repo, first):
    texts = {"zh-CN": "缓存 {} 默认开启。\n", "en": "Cache {} is on by default.\n"}
    files = {f"docs/{side}/{n}.md": text.format(n) for side, text in texts.items() for n in range(20)}
    repo.commit("docs: add", files | {"twinpage.toml": CONFIG})
    repo.twinpage(*first)
    repo.replace("docs/zh-CN/7.md", "开启", "关闭")
    project = repo.project()
    assert [pair.source for pair in unsettled(project, project.pairs)] == ["docs/zh-CN/7.md"]
    assert project.pages.load.cache_info().misses == 0
    assert [pair.source for pair in twinpage.diff(repo.root).pairs] == ["docs/zh-CN/7.md"]
