"""In `translated` mode the record is a checkpoint, and the commits since it fill in the rest."""

import pytest

from support.pages import CHINESE, ENGLISH, page
from support.team import EN, RECORD, ZH, begin, check, edit

SOURCE = (ZH, "随时可以删除", "重启之后仍然有效")
TARGET = (EN, "may be deleted at any time", "stays valid after a restart")
STALE = [("error", "stale", ZH, 3)]


@pytest.fixture
def docs(repo):
    edit(begin(repo), SOURCE, TARGET)
    return repo


@pytest.mark.parametrize(("path", "new", "old"), [SOURCE, TARGET])
def test_taking_back_one_side_is_stale(docs, path, new, old):
    assert check(docs) == []
    edit(docs, (path, old, new))
    assert check(docs) == STALE


def test_a_block_dropped_on_both_sides_is_stale_when_its_source_comes_back(docs):
    edit(docs, (ZH, CHINESE[4], ""), (EN, ENGLISH[4], ""))
    edit(docs, (ZH, "## 淘汰策略\n\n", f"## 淘汰策略\n\n{CHINESE[4]}"))
    assert check(docs) == [("error", "stale", ZH, 9)]


def test_without_those_commits_it_is_a_warning(docs, tmp_path):
    clone = docs.clone(tmp_path / "shallow", "--depth=1")
    assert check(clone) == [("warning", "unrecorded", EN, 3)]
    clone.git("fetch", "-q", "--unshallow")
    assert check(clone) == []


@pytest.mark.parametrize("long_before", [True, False])
def test_an_earlier_edit_of_the_target_leaves_a_doubt_whatever_its_date(repo, monkeypatch, long_before):
    begin(repo)
    with monkeypatch.context() as patch:
        if long_before:
            patch.setenv("GIT_COMMITTER_DATE", "2001-01-01T00:00:00Z")
        edit(repo, TARGET)
    edit(repo, SOURCE)
    report = repo.twinpage("check")
    assert check(repo) == [("warning", "stale", ZH, 3)]
    assert "history cannot tell" in report.out and "in sync" not in report.out


def test_each_kind_of_debt_is_a_warning_until_the_translation_follows(repo):
    begin(repo, recorded=False)
    chinese = [
        CHINESE[0],
        "缓存在重启之后仍然有效。",
        *CHINESE[2:4],
        "- 写入整体替换\n- 读取不加锁",
        CHINESE[6],
        "## 日志",
    ]
    repo.commit("docs: edit", {ZH: page(chinese)})
    suspected = check(repo)
    repo.twinpage("init")
    assert len(suspected) == repo.read(RECORD).count(" debt ") == 4 and check(repo) == suspected
    english = [ENGLISH[0], "The cache outlives a restart.", *ENGLISH[2:4]]
    repo.write(
        EN, page([*english, "- Writes replace the whole\n- Reads take no lock", ENGLISH[6], "## Logs"])
    )
    assert check(repo) == []


@pytest.mark.parametrize("recorded", [True, False])
def test_accepting_a_line_settles_that_block_alone(repo, recorded):
    edit(begin(repo, recorded=recorded), SOURCE, (ZH, "损坏的", "过期的"), (ZH, CHINESE[4] + "\n\n", ""))
    _, removed, last = check(repo)
    assert repo.twinpage("accept", f"{EN}:3").code == 0
    assert check(repo) == [removed, last]
    repo.twinpage("accept", f"{ZH}:{removed[3]}")
    assert check(repo) == [last, ("warning", "structure", EN, 9)]


def test_accepting_a_line_without_a_block_writes_nothing(docs):
    before = docs.files()
    run = docs.twinpage("accept", f"{ZH}:2")
    assert run.code == 2 and "no block on line 2" in run.err and docs.files() == before


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_recorded_target_is_paired_with_a_later_source(repo, version):
    begin(repo, files={EN: page([*ENGLISH, "## Logs"])})
    repo.write(RECORD, repo.read(RECORD).replace("sync 3", f"sync {version}"))
    repo.commit("docs: add", {ZH: page([*CHINESE, "## 日志"])})
    assert check(repo) == []
