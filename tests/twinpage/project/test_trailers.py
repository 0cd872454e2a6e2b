"""What `Translation: unchanged` speaks for, on a branch and after each way of merging it."""

import shutil

import pytest

from support import landing
from support.pages import CHINESE, ENGLISH, page
from support.team import COPY_EDIT, EN, ZH, begin, branch, check, edit, found, gate, land, step

MEANING, TYPO = (ZH, "随时可以删除", "不可以删除"), (ZH, "损坏的文件", "已损坏的文件")
OTHER = {"docs/zh-CN/log.md": "日志会保留。\n", "docs/en/log.md": "Logs are kept.\n"}
STALE = [("error", "stale", ZH, 3)]


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
@pytest.mark.parametrize(
    "files", [{}, {"docs/zh-CN/log.md": "日志会保留。\n\n"}], ids=["empty", "blank line"]
)
def test_a_follow_up_commit_settles_the_edit_before_it(repo, files, how):
    edit(branch(begin(repo, files=OTHER)), TYPO)
    assert f"add a commit that only says `{COPY_EDIT.splitlines()[-1]}`" in gate(repo).findings[0].help
    repo.commit(COPY_EDIT, files)
    report = gate(repo)
    assert report.ready and not report.findings and "settled by the trailer" in step(report, "accepted")[1]
    land(repo, how)
    assert check(repo) == ([("warning", "stale", ZH, 14)] if how == "squash" else [])


@pytest.mark.parametrize(("how", "warnings"), [("merge", 0), ("rebase", 1)])
def test_it_speaks_for_its_whole_branch_but_not_for_the_base_or_what_comes_after(repo, how, warnings):
    edit(begin(repo, files=OTHER), MEANING)
    edit(branch(repo), TYPO)
    edit(repo, ("docs/zh-CN/log.md", "会", "将"))
    repo.commit("Translation: unchanged")
    assert not gate(repo).findings
    land(repo, how)
    assert [finding[1:] for finding in check(repo)] == [("stale", ZH, 3), *[("stale", ZH, 14)] * warnings]
    edit(repo, ("docs/zh-CN/log.md", "将", "不"))
    assert ("error", "stale", "docs/zh-CN/log.md", 1) in check(repo)


def test_a_commit_with_an_edit_of_its_own_speaks_for_no_other_page(repo):
    edit(branch(begin(repo, files=OTHER)), MEANING)
    edit(repo, ("docs/zh-CN/log.md", "。", "！"), message=COPY_EDIT)
    assert found(gate(repo)) == STALE


@pytest.mark.parametrize("how", ["merge", "squash"])
def test_a_trailer_and_an_edit_to_both_sides_do_not_add_up_to_a_translation(repo, how):
    both = [(path, "`digest`", "`checksum`") for path in (ZH, EN)]
    edit(branch(begin(repo)), *both)
    edit(repo, (ZH, "每个条目", "每一个条目"), message=COPY_EDIT)
    edit(repo, (ZH, "自动失效", "不会失效"))
    land(repo, how)
    assert [finding[1:] for finding in check(repo)] == [("stale", ZH, 5)]


def test_a_commit_on_the_base_that_does_something_else_settles_nothing(repo):
    edit(begin(repo), MEANING)
    repo.commit(COPY_EDIT, {"app.py": "retries = 3\n"})
    assert [finding[1:] for finding in check(repo)] == [STALE[0][1:]]


@pytest.mark.parametrize(
    ("message", "lines"),
    [
        (f"docs: tidy (#7)\n\n* docs: never delete\n\n* {COPY_EDIT}", [3, 14]),
        (f"docs: tidy (#7)\n\n* {COPY_EDIT}\n\n* docs: never delete", [3, 14]),
        (f"docs: tidy (#7)\n\n* {COPY_EDIT}\n\n* {COPY_EDIT}", []),
        ("docs: tidy\n\n* one typo\n* another\n\nTranslation: unchanged", []),
    ],
)
def test_a_squash_settles_only_what_all_its_commits_did(repo, message, lines):
    edit(begin(repo), MEANING, TYPO, message=message)
    assert check(repo) == [("warning", "stale", ZH, line) for line in lines]


@pytest.mark.parametrize("is_follow_up", [False, True])
@pytest.mark.parametrize(
    "blocks", [[*CHINESE, "并发运行也是安全的。"], CHINESE[:-1]], ids=["added", "removed"]
)
def test_a_trailer_settles_no_new_or_removed_block(repo, blocks, is_follow_up):
    branch(begin(repo)).commit("docs: edit" if is_follow_up else COPY_EDIT, {ZH: page(blocks)})
    repo.commit(COPY_EDIT if is_follow_up else "chore: nothing")
    assert [finding[:2] for finding in found(gate(repo))] == [("error", "stale")]


def test_a_trailer_settles_a_moved_block(repo):
    swapped = [CHINESE[0], CHINESE[2], CHINESE[1], *CHINESE[3:]]
    branch(begin(repo)).commit(COPY_EDIT, {ZH: page(swapped), EN: page(ENGLISH)})
    assert "stale" not in [finding.rule for finding in gate(repo).findings]


@pytest.mark.parametrize("method", ["merge", "squash", "rebase"])
def test_land_keeps_what_the_trailers_settled_however_it_merges(repo, method):
    edit(branch(begin(repo, files=OTHER)), TYPO)
    edit(repo, ("docs/zh-CN/log.md", "会", "将"))
    repo.commit(COPY_EDIT)
    words = "land", "--merge", method, "--no-changelog", "docs"
    waiting = landing.run(repo, *words, code=3)
    assert f"{ZH}:14 settled by the trailer" in waiting["accepted"]
    landing.run(repo, *words, "--confirm", waiting["token"], code=0)
    repo.git("switch", "-q", "main")
    assert check(repo) == []


def test_outside_git_nothing_is_blamed_on_a_shallow_clone(repo):
    begin(repo).replace(*MEANING)
    shutil.rmtree(repo.root / ".git")
    assert check(repo) == STALE and "shallow" not in repo.twinpage("check").out


def test_a_trailer_holds_through_a_name_that_only_its_branch_had(repo):
    def rename(old, new):
        for path in (ZH, EN):
            repo.git("mv", path.replace("cache", old), path.replace("cache", new))
        repo.commit()

    branch(begin(repo))
    rename("cache", "draft")
    edit(repo, (ZH.replace("cache", "draft"), *TYPO[1:]), message=COPY_EDIT)
    rename("draft", "store")
    land(repo)
    assert check(repo) == []


@pytest.mark.parametrize("depth", [1, 2])
def test_a_shallow_clone_that_cannot_see_the_trailer_says_so(repo, tmp_path, depth):
    edit(branch(begin(repo)), TYPO, message=COPY_EDIT)
    land(repo)
    clone = repo.clone(tmp_path / "shallow", f"--depth={depth}")
    [finding] = clone.findings()
    assert "shallow clone" in finding["message"] and "`git fetch --unshallow`" in finding["help"]
    clone.git("fetch", "--unshallow")
    assert clone.findings() == []
