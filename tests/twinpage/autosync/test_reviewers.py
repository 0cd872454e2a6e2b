"""No edit that a reviewer pushes to the branch is lost."""

import pytest

import twinpage
from support.syncing import BRANCH, Team, unreviewed_lines
from support.translating import EN, SOURCE, TARGET, ZH

pytestmark = pytest.mark.long

ANSWER, MENDED = "The time-out is 45 seconds.", "It times out after 45 seconds."
CACHE = "The cache may be deleted at any time."


@pytest.fixture(params=["generated", "translated"])
def team(repo, request):
    team = Team(repo, request.param)
    team.change(ZH, "30", "45")
    team.sync()
    return team


def merged_cleanly(team, path=EN):
    """The unreviewed blocks once the branch is merged."""
    team.merge()
    assert twinpage.check(team.maintainer.root).findings == ()
    return unreviewed_lines(team.maintainer, path)


def test_the_next_run_records_an_edit_as_reviewed_and_keeps_the_reviewers_commit(team):
    team.review(EN, ANSWER, MENDED)
    theirs = team.tip()
    team.change(ZH, "缓存可以删除", "缓存可以随时删除")
    assert (team.sync().ok, team.asked) == (True, ["缓存可以随时删除。"])
    assert team.sync().action == "unchanged"
    team.remote.git("merge-base", "--is-ancestor", theirs, BRANCH)
    assert merged_cleanly(team) == [CACHE]
    assert MENDED in team.maintainer.read(EN)


@pytest.mark.parametrize("updates_the_branch", [False, True])
def test_their_text_is_the_previous_translation_when_its_source_changes_again(team, updates_the_branch):
    team.review(EN, ANSWER, MENDED)
    team.change(ZH, "45", "60")
    if updates_the_branch:
        reviewer = team.clone("-b", BRANCH)
        reviewer.git("merge", "-q", "origin/main")
        reviewer.git("push", "-q")
    team.sync()
    [segment] = team.segments
    assert (segment.previous_source, segment.previous_translation) == ("超时为 45 秒。", MENDED)
    assert merged_cleanly(team) == ["The time-out is 60 seconds."]


def test_a_push_that_races_with_a_run_is_kept_and_nothing_is_asked_again(team):
    team.change(ZH, "缓存可以删除", "缓存可以随时删除")
    team.sync(meanwhile=lambda: team.review(EN, ANSWER, MENDED))
    assert (team.asked, MENDED in team.offered(EN), CACHE in team.offered(EN)) == (
        ["缓存可以随时删除。"],
        True,
        True,
    )


def test_a_block_that_a_reviewer_translates_for_a_held_back_page_is_not_asked_for(team):
    team.change(ZH, "- 运行", "- 解压\n- 运行")
    team.sync({"解压": "TODO"})
    reviewer = team.clone("-b", BRANCH)
    reviewer.git("merge", "-q", "origin/main")
    reviewer.replace(EN, "- Run", "- Extract\n- Run")
    reviewer.commit()
    reviewer.git("push", "-q")
    assert (team.sync().ok, team.asked) == (True, [])
    assert merged_cleanly(team) == [ANSWER]


def test_an_amended_commit_is_a_persons(team):
    reviewer = team.clone("-b", BRANCH)
    reviewer.replace(EN, ANSWER, MENDED)
    reviewer.git("commit", "-qa", "--amend", "--no-edit")
    reviewer.git("push", "-qf")
    team.change(ZH, "缓存可以删除", "缓存可以随时删除")
    team.sync()
    assert MENDED in team.offered(EN)


def test_edits_to_neighbouring_lines_on_the_base_and_the_branch_both_stay(team):
    team.review(EN, "- Download", "- Fetch")
    team.maintainer.replace(EN, "- Run", "- Start")
    twinpage.accept(team.maintainer.root, [f"{EN}:10"])
    team.push()
    assert (team.sync().ok, team.asked) == (True, [])
    assert merged_cleanly(team) == [ANSWER]
    assert "- Fetch\n- Start\n" in team.maintainer.read(EN)


def test_what_a_person_translates_on_the_base_replaces_an_answer(team):
    team.review(EN, "- Download", "- Fetch")
    team.maintainer.write(EN, TARGET.replace("The time-out is 30 seconds.", MENDED))
    twinpage.accept(team.maintainer.root, [EN])
    team.push()
    team.sync()
    assert (merged_cleanly(team), team.asked) == ([], [])
    assert team.maintainer.read(EN) == TARGET.replace("The time-out is 30 seconds.", MENDED).replace(
        "Download", "Fetch"
    )


@pytest.mark.parametrize("moves_the_twin", [False, True])
def test_an_edit_follows_its_page_through_a_rename_and_later_runs(team, moves_the_twin):
    source, target = "docs/zh-CN/manual.md", "docs/en/manual.md"
    team.review(EN, "- Download", "- Fetch")
    team.maintainer.git("mv", ZH, source)
    if moves_the_twin:
        twinpage.translate(team.maintainer.root, limit=1)
    team.push()
    team.sync()
    team.change(source, "缓存可以删除", "缓存可以随时删除")
    team.sync()
    assert merged_cleanly(team, target) == [ANSWER, CACHE]
    assert "- Fetch" in team.maintainer.read(target)


def test_a_branch_that_was_squashed_is_not_offered_again(team):
    team.review(EN, ANSWER, MENDED)
    team.sync()
    team.merge("--squash")
    team.maintainer.replace(EN, MENDED, "It gives up after 45 seconds.")
    twinpage.accept(team.maintainer.root, [EN])
    team.push()
    team.sync()
    assert team.tip() == ""


def test_an_acceptance_on_the_branch_is_kept(team):
    reviewer = team.clone("-b", BRANCH)
    twinpage.accept(reviewer.root, [f"{EN}:5"])
    reviewer.commit()
    reviewer.git("push", "-q")
    team.push({ZH: SOURCE.replace("30", "45").replace("可以删除", "可以随时删除")})
    team.sync()
    assert merged_cleanly(team) == [CACHE]


def test_an_edit_to_a_page_that_only_the_branch_has_follows_its_source_through_a_rename(team):
    team.push({"docs/zh-CN/logs.md": "# 日志\n\n重试 3 次。\n"})
    team.sync()
    team.review("docs/en/logs.md", "It retries", "It tries again")
    team.maintainer.git("mv", "docs/zh-CN/logs.md", "docs/zh-CN/retries.md")
    team.push()
    assert (team.sync().ok, team.sync().action, team.asked) == (True, "unchanged", [])
    assert merged_cleanly(team, "docs/en/retries.md") == ["# Logs"]
    assert "It tries again 3 times." in team.maintainer.read("docs/en/retries.md")
    assert not (team.maintainer.root / "docs/en/logs.md").exists()


def test_an_edit_in_a_page_with_crlf_endings_is_merged_and_keeps_them(repo):
    team = Team(repo, target=TARGET.replace("\n", "\r\n"))
    team.change(ZH, "30", "45")
    team.sync()
    team.review(EN, ANSWER, MENDED)
    team.maintainer.replace(EN, "- Run", "- Start")
    twinpage.accept(team.maintainer.root, [f"{EN}:10"])
    team.push()
    team.sync()
    assert merged_cleanly(team) == []
    expected = TARGET.replace("The time-out is 30 seconds.", MENDED).replace("Run", "Start")
    assert team.maintainer.read(EN) == expected.replace("\n", "\r\n")
