"""What came from an answer is unreviewed until a person edits or accepts it."""

import pytest

import twinpage
from support import landing
from support.translating import ANSWERS, EN, RECORD, SOURCE, ZH, export, round_trip, start, unreviewed

TIME_OUT, CACHE = "The time-out is 30 seconds.", "The cache may be deleted."
ALL = ["# Guide", TIME_OUT, "## Install", "- Download", "- Run", CACHE]
MODES = pytest.mark.parametrize("mode", ["generated", "translated"])


def translated(repo, mode="generated", source=SOURCE, **answers):
    start(repo, source, None, mode)
    assert round_trip(repo, answers=answers).code == 0
    repo.commit()
    return repo


def line_of(repo, text):
    return f"{EN}:{repo.read(EN).splitlines().index(text) + 1}"


def without(*texts):
    return [text for text in ALL if text not in texts]


@MODES
def test_answers_are_unreviewed_and_no_finding_and_a_copy_has_nothing_to_review(repo, mode):
    translated(repo, mode, SOURCE + "\n```sh\nmake\n```\n")
    assert unreviewed(repo) == ALL and repo.findings() == []
    assert repo.read(RECORD).count(" unreviewed") == len(ALL)


@MODES
def test_accept_marks_one_block_or_the_page_as_reviewed(repo, mode):
    translated(repo, mode)
    twinpage.accept(repo.root, line_of(repo, CACHE))
    assert unreviewed(repo) == without(CACHE)
    twinpage.accept(repo.root, ZH)
    assert unreviewed(repo) == [] and "unreviewed" not in repo.read(RECORD)


def test_waiving_for_a_branch_reviews_only_the_block_that_has_the_finding(repo):
    start(repo, target=None).git("switch", "-qc", "topic")
    round_trip(repo)
    repo.write("twinpage.toml", repo.read("twinpage.toml") + '[glossary]\n"缓存" = "buffer"\n')
    (accepted,) = twinpage.accept(repo.root, waive=["glossary"], base="main").pairs
    assert accepted.waived == ("glossary",) and unreviewed(repo) == without(CACHE)


def test_of_two_equal_blocks_only_the_accepted_one_is_reviewed(repo):
    translated(repo, "translated", SOURCE + "\n## 用法\n\n缓存可以删除。\n")
    twinpage.accept(repo.root, line_of(repo, CACHE))
    repo.replace(EN, "Guide", "Manual")
    assert unreviewed(repo) == [*without("# Guide", CACHE), "## Usage", CACHE]


@MODES
def test_an_edit_ends_it_for_that_block_alone(repo, mode):
    translated(repo, mode).replace(EN, "may be deleted", "can be deleted")
    assert unreviewed(repo) == without(CACHE)
    repo.git("checkout", ".")
    assert unreviewed(repo) == ALL


@MODES
def test_only_the_new_answer_in_a_reviewed_page_is_unreviewed(repo, mode):
    start(repo, mode=mode).replace(ZH, "- 运行", "- 解压\n- 运行")
    round_trip(repo)
    assert unreviewed(repo) == ["- Unpack"]


@MODES
def test_a_change_to_the_source_and_putting_it_off_keep_the_flag(repo, mode):
    translated(repo, mode).replace(ZH, "30", "45")
    repo.commit()
    assert unreviewed(repo) == ALL
    twinpage.accept(repo.root, ZH, later=True)
    assert unreviewed(repo) == ALL and " unreviewed debt " in repo.read(RECORD)


def test_a_copy_edit_of_the_source_that_history_settles_is_no_review(repo):
    translated(repo, "translated").replace(ZH, "缓存可以删除", "可以删除缓存")
    repo.commit("docs: reword\n\nTranslation: unchanged")
    repo.replace(ZH, "30", "45")
    round_trip(repo)
    assert unreviewed(repo) == [text.replace("30", "45") for text in ALL]


@MODES
@pytest.mark.parametrize("is_reviewed", [True, False])
def test_a_block_that_follows_with_no_answer_or_moves_keeps_its_state(repo, mode, is_reviewed):
    source = "# 指南\n\n参见[首页](https://a.example/)。\n\n超时为 30 秒。\n\n缓存可以删除。\n"
    translated(repo, mode, source, **{source.split("\n")[2]: "See [the home page](https://a.example/)."})
    if is_reviewed:
        twinpage.accept(repo.root, ZH)
    repo.write(ZH, "# 指南\n\n缓存可以删除。\n\n参见[首页](https://b.example/)。\n\n超时为 30 秒。\n")
    assert repo.twinpage("translate").code == 0
    expected = ["# Guide", CACHE, "See [the home page](https://b.example/).", TIME_OUT]
    assert unreviewed(repo) == ([] if is_reviewed else expected)


def test_a_translation_from_another_page_keeps_its_state_also_through_an_export(repo):
    translated(repo)
    twinpage.accept(repo.root, line_of(repo, CACHE))
    repo.write("docs/zh-CN/other.md", "# 用法\n\n超时为 30 秒。\n\n缓存可以删除。\n")
    round_trip(repo)
    assert unreviewed(repo, "docs/en/other.md") == ["# Usage", TIME_OUT]


def test_a_renamed_page_and_a_mended_link_keep_it(repo):
    repo.write("docs/zh-CN/other.md", "# 用法\n\n参见[指南](guide.md)。\n")
    translated(repo, **{"参见[指南](guide.md)。": "See [the guide](guide.md)."})
    twinpage.accept(repo.root, line_of(repo, CACHE))
    repo.git("mv", ZH, "docs/zh-CN/manual.md")
    repo.replace("docs/zh-CN/other.md", "guide.md", "manual.md")
    assert repo.twinpage("translate").code == 0
    assert unreviewed(repo, "docs/en/manual.md") == without(CACHE)
    assert unreviewed(repo, "docs/en/other.md") == ["# Usage", "See [the guide](manual.md)."]


def test_a_section_that_moves_to_another_page_keeps_it(repo):
    repo.write("docs/zh-CN/other.md", "# 用法\n")
    translated(repo, "translated")
    twinpage.accept(repo.root, [line_of(repo, CACHE), "docs/en/other.md"])
    head, _, section = SOURCE.partition("\n## ")
    repo.write(ZH, head)
    repo.write("docs/zh-CN/other.md", f"# 用法\n\n## {section}")
    assert repo.twinpage("translate").code == 0
    assert unreviewed(repo, "docs/en/other.md") == ["## Install", "- Download", "- Run"]


def test_an_answer_that_repeats_a_reviewed_translation_leaves_it_reviewed(repo):
    round_trip(start(repo), "--all", answers={"指南": "Manual"})
    assert unreviewed(repo) == ["# Manual"]


def test_a_mirrored_pair_keeps_it_when_the_target_leads(repo):
    start(repo, target=None, mode="mirrored")
    twinpage.translate(repo.root, translator=lambda asked: [ANSWERS[s.source] for s in asked], apply=True)
    repo.commit()
    repo.replace(EN, "30", "45")
    twinpage.translate(repo.root, translator=lambda asked: ["超时为 45 秒。"], apply=True)
    assert "45" in repo.read(ZH) and unreviewed(repo) == without(TIME_OUT)


def test_init_takes_a_generated_page_to_be_unreviewed(repo):
    translated(repo).git("rm", "-qr", ".twinpage")
    assert unreviewed(repo) == ALL
    assert repo.twinpage("init").code == 0
    assert repo.read(RECORD).count(" unreviewed") == len(ALL)


def test_a_conflict_between_records_keeps_each_side_s_review(repo):
    translated(repo, "translated").git("switch", "-qc", "topic")
    twinpage.accept(repo.root, [line_of(repo, CACHE), line_of(repo, "- Run")])
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.replace(ZH, "缓存可以删除", "缓存不可以删除")
    round_trip(repo, answers={"缓存不可以删除。": "The cache must not be deleted."})
    repo.commit()
    repo.git("switch", "-q", "topic")
    assert RECORD in repo.git("merge-tree", "--write-tree", "--name-only", "main", "topic", check=False)
    words = "land", "--no-changelog", "docs"
    landing.run(repo, *words, "--confirm", landing.gate(repo, *words), code=0)
    repo.git("switch", "-q", "main")
    assert unreviewed(repo) == [*without("- Run", CACHE), "The cache must not be deleted."]


def test_two_branches_that_each_accept_an_unreviewed_page_land(repo):
    translated(repo).git("branch", "topic")
    for branch, edit in (("main", ("Guide", "Manual")), ("topic", ("may be", "can be"))):
        repo.git("switch", "-q", branch)
        repo.replace(EN, *edit)
        twinpage.accept(repo.root, ZH)
        repo.commit()
    words = "land", "--no-changelog", "docs"
    landing.run(repo, *words, "--confirm", landing.gate(repo, *words), code=0)
    assert repo.findings() == [] and unreviewed(repo) == []


def test_a_branch_whose_record_is_of_version_2_brings_no_review_into_a_merge(repo):
    def commit_as_version_2():
        repo.commit(files={RECORD: repo.read(RECORD).replace("sync 3", "sync 2").replace(" unreviewed", "")})

    translated(repo)
    commit_as_version_2()
    repo.git("switch", "-qc", "topic")
    repo.replace(ZH, "30", "45")
    round_trip(repo)
    commit_as_version_2()
    repo.git("switch", "-q", "main")
    twinpage.accept(repo.root, line_of(repo, CACHE))
    repo.commit()
    repo.git("switch", "-q", "topic")
    words = "land", "--no-changelog", "docs"
    landing.run(repo, *words, "--confirm", landing.gate(repo, *words), code=0)
    assert unreviewed(repo) == [text.replace("30", "45") for text in without(CACHE)]


def test_following_the_help_of_a_hand_edit_does_not_mark_the_page_as_reviewed(repo):
    translated(repo).replace(EN, "may be deleted", "can be deleted")
    [finding] = repo.findings()
    assert repo.twinpage(*finding["help"].split("`")[1].split()[1:]).code == 0
    assert repo.findings() == [] and unreviewed(repo) == without(CACHE)


def test_a_hand_edit_of_a_block_whose_source_has_moved_is_still_its_translation(repo):
    source = translated(repo).read(ZH)
    repo.write(ZH, source.replace("超时为 30 秒。\n\n", "") + "\n超时为 30 秒。\n")
    repo.replace(EN, "The time-out is 30", "It waits 30")
    twinpage.accept(repo.root, line_of(repo, "It waits 30 seconds."))
    assert export(repo)["segments"] == []
    assert round_trip(repo).code == 0 and repo.read(EN).count("30 seconds") == 1
