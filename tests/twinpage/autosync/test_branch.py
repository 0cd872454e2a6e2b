"""What a run leaves on the branch, with plain git."""

import os
import shlex
import sys

import pytest

import twinpage
from support.landing import engine, killed_after
from support.syncing import BRANCH, KNOWN, Team
from support.translating import EN, RECORD, SOURCE, TARGET, ZH, configuration, start
from twinpage.autosync import translating
from twinpage.git.remote import Remote
from twinpage.store.journal import Journal

LOGS_ZH, LOGS_EN = "docs/zh-CN/logs.md", "docs/en/logs.md"
LOGS = "# 日志\n\n重试 3 次。\n\n参见[安装](guide.md#安装)。\n"


@pytest.fixture
def team(repo):
    return Team(repo)


def test_with_no_remote_it_leaves_a_branch_and_does_not_touch_the_checkout(repo):
    start(repo).commit(files={ZH: SOURCE.replace("30", "45")})
    repo.write(ZH, "# 草稿\n")
    before = repo.files(), repo.git("status", "--porcelain"), repo.git("rev-parse", "HEAD")
    options, calls = engine(repo, KNOWN)
    first, second = repo.twinpage("sync", *options), repo.twinpage("sync", *options)
    assert (first.code, second.code, calls.read_text()) == (0, 0, "called\n")
    assert "Nothing new" in second.out
    assert (repo.files(), repo.git("status", "--porcelain"), repo.git("rev-parse", "HEAD")) == before
    assert "+The time-out is 45 seconds." in repo.git(*shlex.split(first.out.split("`")[1])[1:])
    assert len(repo.git("worktree", "list").splitlines()) == 1


def test_no_block_is_paid_for_twice_while_the_base_moves_on(team):
    assert (team.sync().action, team.tip()) == ("nothing", "")
    team.push({ZH: SOURCE.replace("30", "45"), LOGS_ZH: LOGS})
    assert (team.sync().pages, len(team.asked)) == ((EN, LOGS_EN), 4)
    tip = team.tip()
    team.push({"app.py": "pass\n"})
    assert (team.sync(clone=team.clone("--depth=1")).action, team.asked, team.tip()) == ("unchanged", [], tip)
    team.change(ZH, "缓存可以删除", "缓存可以随时删除")
    assert (team.sync().action, team.asked) == ("updated", ["缓存可以随时删除。"])
    assert team.remote.git("rev-list", "--count", f"main..{BRANCH}") == "1"
    assert twinpage.gate(team.clone("-b", BRANCH).root).ready
    team.merge()
    assert "(guide.md#install)" in team.maintainer.read(LOGS_EN)
    assert twinpage.check(team.maintainer.root).findings == ()
    assert (team.sync().action, team.tip()) == ("nothing", "")


def test_a_change_that_the_base_takes_back_leaves_nothing_to_offer(team):
    team.push({ZH: SOURCE.replace("30", "45"), LOGS_ZH: LOGS})
    team.sync()
    team.maintainer.git("rm", "-q", LOGS_ZH)
    team.push({ZH: SOURCE})
    assert (team.sync().action, team.asked, team.tip()) == ("closed", [], "")


def test_a_renamed_source_takes_its_twin_and_the_branchs_answers_along(team):
    team.change(ZH, "30", "45")
    team.sync()
    team.maintainer.git("mv", ZH, "docs/zh-CN/manual.md")
    team.push()
    assert (team.sync().ok, team.asked) == (True, [])
    assert "45 seconds" in team.offered("docs/en/manual.md")
    assert EN not in team.remote.git("ls-tree", "-r", "--name-only", BRANCH)


def test_a_refused_block_holds_back_only_its_page_whose_other_answers_are_kept(team):
    team.push({ZH: SOURCE.replace("30", "45"), LOGS_ZH: LOGS})
    report = team.sync({"重试 3 次。": "It retries 5 times."})
    assert (report.pages, [(each.path, each.line) for each in report.failures]) == ((EN,), [(LOGS_ZH, 3)])
    assert (team.sync().pages, team.asked) == ((EN, LOGS_EN), ["重试 3 次。"])
    assert team.remote.git("for-each-ref", "refs/twinpage") == ""


def test_a_page_that_is_held_back_keeps_what_it_had_on_the_branch(team):
    team.change(ZH, "30", "45")
    team.sync()
    team.change(ZH, "缓存可以删除。", "重试 3 次。")
    assert not team.sync({"重试 3 次。": "TODO"}).ok
    assert "45 seconds" in team.offered(EN)
    assert (team.sync().ok, team.asked) == (True, ["重试 3 次。"])


def test_each_run_goes_on_where_the_limit_stopped_the_last(team):
    team.push({LOGS_ZH: LOGS})
    assert (team.sync(limit=2).postponed, team.tip()) == (1, "")
    assert (team.sync(limit=2).pages, len(team.asked)) == ((LOGS_EN,), 1)


def test_a_run_for_one_language_keeps_the_others_on_the_branch(team):
    japanese = configuration().replace("docs/en", "docs/ja") + 'target-language = "ja"\n'
    team.push({"twinpage.toml": configuration() + japanese, ZH: "# 指南\n"})
    team.sync({"指南": "ガイド"}, languages="ja")
    assert (team.sync(languages="en").pages, team.asked) == ((EN, "docs/ja/guide.md"), [])


def test_with_no_engine_it_writes_what_needs_no_answer_and_lists_the_rest(team):
    team.push({ZH: SOURCE.replace("- 运行\n", ""), LOGS_ZH: LOGS})
    clone = team.clone()
    done = clone.twinpage("sync")
    assert (done.code, f"{LOGS_ZH}: 3 blocks into English" in done.out) == (0, True)
    assert ("- Run" in team.offered(EN), clone.git("rev-parse", BRANCH)) == (False, team.tip())


def test_records_catch_up_with_a_translation_but_alone_make_no_branch(repo):
    team = Team(repo, "translated")
    team.push({ZH: SOURCE.replace("30", "45"), EN: TARGET.replace("30", "45")})
    assert (team.sync().action, team.tip()) == ("nothing", "")
    team.push({LOGS_ZH: LOGS})
    team.sync()
    assert RECORD in team.remote.git("diff", "--name-only", "main", BRANCH)


def test_direct_commits_to_the_base_though_someone_pushes_meanwhile(team):
    team.change(ZH, "30", "45")
    report = team.sync(direct=True, meanwhile=lambda: team.push({"app.py": "pass\n"}))
    assert (report.action, len(team.asked), team.tip()) == ("committed", 1, "")
    team.maintainer.git("pull", "-q", "--ff-only")
    assert "45 seconds" in team.maintainer.read(EN)


def test_of_two_runs_that_race_the_later_builds_on_the_earlier(team):
    team.change(ZH, "30", "45")

    def another_run():
        team.push({LOGS_ZH: LOGS})
        team.sync()

    assert team.sync(meanwhile=another_run).pages == (EN, LOGS_EN)
    assert team.asked == ["超时为 45 秒。"]


@pytest.mark.parametrize("step", [(Journal, "write"), (translating, "staged_tree"), (Remote, "replace")])
def test_a_run_that_is_killed_is_finished_by_the_next(team, step):
    team.change(ZH, "30", "45")
    options, calls = engine(team.maintainer, KNOWN)
    killed_after(team.maintainer, *step, "sync", *options)
    assert team.clone().twinpage("sync", *options).code == 0
    assert ("45 seconds" in team.offered(EN), calls.read_text()) == (True, "called\n")


def test_a_real_kill_leaves_a_work_tree_that_the_next_run_takes_over(repo):
    start(repo).commit(files={ZH: SOURCE.replace("30", "45")})
    killer = shlex.join([sys.executable, "-c", "import os; os.kill(os.getppid(), 9)"])
    program = shlex.join(
        [sys.executable, "-m", "twinpage", "-C", str(repo.root), "sync", "--command", killer]
    )
    assert os.system(program) != 0
    assert repo.twinpage("sync", *engine(repo, KNOWN)[0]).code == 0
    assert len(repo.git("worktree", "list").splitlines()) == 1


def test_the_branch_has_no_say_in_the_engine_that_runs(repo):
    repo.write("engine.py", "import sys\nsys.exit('the base speaks')\n")
    team = Team(repo, extra=f'[translate]\nengine = "command"\ncommand = ["{sys.executable}", "engine.py"]\n')
    team.change(ZH, "30", "45")
    team.sync()
    team.review("engine.py", "base", "branch")
    team.push({LOGS_ZH: LOGS})
    assert team.clone().twinpage("sync").code == 2
    done = team.clone("-b", BRANCH).twinpage("sync", "--approve-engine")
    assert "the base speaks" in done.err
    assert "the branch speaks" in team.offered("engine.py")
