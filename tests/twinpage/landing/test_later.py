"""Translations that follow later: `lag`, `accept --later` and `land --later`."""

import shlex

import pytest

import twinpage
from support import landing
from support.pages import CHINESE, SOURCE, TARGET, change_source, page
from support.team import (
    CONFIG,
    COPY_EDIT,
    EN,
    RECORD,
    ZH,
    begin,
    branch,
    check,
    edit,
    found,
    gate,
    land,
    step,
)

pytestmark = pytest.mark.long

CHANGE, AGAIN = (ZH, "随时可以删除", "重启之后仍然有效"), (ZH, "重启之后", "升级之后")
NEW_PAGE = {"docs/zh-CN/log.md": "# 日志\n\n日志会保留。\n"}
CHANGELOG = {"CHANGELOG.md": "# Changelog\n\n## [Unreleased]\n\n### Fixed\n\n- Empty files load.\n"}
OWED = [("warning", "stale", ZH, 3), ("warning", "missing", "docs/zh-CN/log.md", 1)]


def leave_behind(repo):
    edit(branch(repo), CHANGE)
    repo.commit("docs: add", NEW_PAGE)
    return repo


@pytest.mark.parametrize("mode", ["translated", "mirrored"])
def test_with_lag_a_source_change_and_a_new_page_are_listed_and_block_nothing(repo, mode):
    config = CONFIG.replace("translated", mode) + "lag = true\n"
    leave_behind(begin(repo, config=config, files=CHANGELOG))
    report = gate(repo)
    assert report.ready and found(report) == OWED and all(finding.debt for finding in report.findings)
    description = landing.run(repo, "land", "--no-changelog", "docs", code=3)["description"]
    for text in (step(report, "docs")[1], description.replace("\\", "")):
        assert (
            f"debt: {EN} is behind {ZH}:3" in text and "debt: docs/en/log.md is still to be written" in text
        )
    land(repo, "squash")
    assert check(repo) == OWED
    assert "debt that may follow later" in landing.run(repo, "release", "--dry-run", code=0)["sync"]


@pytest.mark.parametrize("method", ["merge", "squash"])
def test_land_lets_no_debt_vanish_in_the_merge(repo, method):
    """Not behind a translation that came before the source's last change, nor behind a trailer."""
    branch(begin(repo, config=CONFIG + "lag = true\n"))
    edit(repo, (ZH, "损坏的", "已损坏的"), message=COPY_EDIT)
    edit(repo, CHANGE, (EN, "may be deleted at any time", "outlives a restart"))
    edit(repo, AGAIN, (ZH, "最久没有", "最近"))
    words = "land", "--merge", method, "--no-changelog", "docs"
    landing.run(repo, *words, "--confirm", landing.gate(repo, *words), code=0)
    repo.git("switch", "-q", "main")
    assert check(repo) == [("warning", "stale", ZH, 3), ("warning", "stale", ZH, 9)]


def test_lag_excuses_no_wrong_translation(repo):
    edit(branch(begin(repo, config=CONFIG + "lag = true\n")), (EN, "`digest`", "`hash`"))
    assert [finding[:2] for finding in found(gate(repo))] == [("error", "code")]


def test_lag_holds_for_a_generated_research_note_too(repo):
    landing.start(repo).replace("twinpage.toml", 'mode = "generated"', 'mode = "generated"\nlag = true')
    change_source(repo)
    repo.commit()
    branch(repo).replace(SOURCE, "损坏的", "过期的")
    repo.commit()
    assert found(gate(repo)) == [("warning", "stale", SOURCE, 14)]


@pytest.mark.parametrize(("level", "code"), [("error", 1), ("warning", 0), ("off", 0)])
def test_a_release_heeds_the_gates_levels(repo, level, code):
    edit(begin(repo, config=f'{CONFIG}[gate]\ndocs = "{level}"\n', files=CHANGELOG), CHANGE)
    report = landing.run(repo, "release", "--dry-run", code=code)
    if code:
        assert repo.twinpage(*shlex.split(report["sync"].split("`")[-2])[1:]).code == 0
        repo.commit("docs: leave it for later")
        landing.run(repo, "release", "--dry-run", code=0)


@pytest.mark.parametrize("recorded", [True, False])
def test_accept_later_records_one_branchs_change_as_debt(repo, recorded):
    leave_behind(begin(repo, recorded=recorded))
    assert "`twinpage accept --later`" in gate(repo).findings[0].help
    assert "1 block recorded as debt" in repo.twinpage("accept", "--later").out
    repo.commit("docs: leave it for later")
    before = repo.files()
    assert repo.twinpage("accept", "--later").code == 0 and repo.files() == before
    report = gate(repo)
    assert report.ready and found(report) == found(twinpage.check(repo.root, base="main")) == OWED
    assert "so its English may follow later" in str(report.steps)
    assert (
        f"{ZH}:3 left for later" in step(report, "accepted")[1]
        and "log.md has its" in step(report, "accepted")[1]
    )
    land(repo, "squash")
    assert check(repo) == OWED
    edit(branch(repo), AGAIN)
    assert found(gate(repo)) == [("error", "stale", ZH, 3)]


def test_a_page_that_was_left_for_later_is_then_translated_like_any_other(repo):
    branch(begin(repo)).commit("docs: add", NEW_PAGE)
    twinpage.accept(repo.root, later=True)
    repo.commit()
    by_hand = repo.clone(repo.root.parent / "clone")
    by_hand.commit("docs: translate", {"docs/en/log.md": "# Logs\n\nLogs are kept.\n"})
    options, _ = landing.engine(repo, {"日志": "Logs", "日志会保留。": "Logs are kept."})
    assert repo.twinpage("translate", *options).code == 0
    assert check(repo) == check(by_hand) == []


def test_debt_outlives_an_edit_that_owes_nothing(repo):
    edit(begin(repo), CHANGE)
    twinpage.accept(repo.root, "docs", later=True)
    repo.commit()
    edit(branch(repo), (ZH, "仍然有效。", "仍然有效！"), (EN, "any time.", "any time!"))
    assert not gate(repo).findings and check(repo) == [("warning", "stale", ZH, 3)]


def test_in_a_mirrored_pair_a_target_that_is_ahead_can_be_debt(repo):
    edit(
        branch(begin(repo, config=CONFIG.replace("translated", "mirrored"))), (EN, "may be", "must never be")
    )
    assert found(gate(repo)) == [("error", "stale", EN, 3)]
    twinpage.accept(repo.root, later=True)
    repo.commit()
    assert (
        " ahead " in repo.read(RECORD) and gate(repo).ready and check(repo) == [("warning", "stale", ZH, 3)]
    )
    edit(repo, (ZH, "随时可以", "绝不可以"))
    assert check(repo) == []


def test_a_branch_cannot_put_its_change_off_where_nothing_may_be_self_approved(repo):
    leave_behind(begin(repo, config=CONFIG + '[gate]\naccepted = "error"\n')).twinpage("accept", "--later")
    repo.commit()
    assert step(gate(repo), "accepted")[0] == "blocked"


def test_land_later_records_the_debt_and_asks_no_engine(repo):
    branch(landing.start(repo))
    change_source(repo)
    repo.commit("docs: edit")
    options, calls = landing.engine(repo)
    words, before = ("land", "--later", "--no-changelog", "docs"), (repo.files(), landing.refs(repo))
    assert repo.twinpage(*words, "--check").code == 0
    assert " debt " in landing.run(repo, *words, "--dry-run", code=0)["diff"]
    assert (repo.files(), landing.refs(repo)) == before

    waiting = repo.twinpage(*words, *options)
    assert waiting.code == 3 and repo.twinpage(*shlex.split(waiting.out.splitlines()[-1])[1:]).code == 0
    repo.git("switch", "-q", "main")
    assert not calls.exists() and repo.read(TARGET) == before[0][repo.root / TARGET].decode()
    assert check(repo) == [("warning", "stale", SOURCE, 3)]


def test_base_makes_a_copy_edit_of_many_pages_one_command(repo):
    sources = [f"docs/zh-CN/{number}.md" for number in range(5)]
    files = dict.fromkeys(sources, "缓存默认开启。\n") | {
        p.replace("zh-CN", "en"): "It is on.\n" for p in sources
    }
    edit(begin(repo, files=files), CHANGE)
    branch(repo).commit("docs: reword", dict.fromkeys(sources, "缓存默认是开启的。\n"))
    repo.write(ZH, page([*CHINESE[:-1], "已损坏的文件会被忽略，下一次运行时重建。"]).replace(*CHANGE[1:]))
    shown = twinpage.diff(repo.root, base="main").pairs
    assert [(pair.source, change.source.line) for pair in shown for change in pair.changes] == [
        *((path, 1) for path in sources),
        (ZH, 14),
    ]
    assert repo.twinpage("accept", "--base", "main").out.count("1 stale block accepted") == 6
    assert check(repo) == [("error", "stale", ZH, 3)]
    assert "left no translation behind" in repo.twinpage("diff", "--base", "main").out


@pytest.mark.parametrize("words", [(), ("--later", "--waive", "number"), ("--base", "nowhere")])
def test_accept_refuses_what_it_cannot_do_and_writes_nothing(repo, words):
    before = leave_behind(begin(repo)).files()
    run = repo.twinpage("accept", *words)
    assert run.code == 2 and "help" in run.err and repo.files() == before
