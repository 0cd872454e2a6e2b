"""The gate judges the net change to each block, and `check` agrees once it is merged."""

import pytest

import twinpage
from support.pages import BANNER, CHINESE, ENGLISH, page, pair_files, start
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

SOURCE = (ZH, "随时可以删除", "重启之后仍然有效")
TARGET = (EN, "may be deleted at any time", "stays valid after a restart")
AGAIN = (ZH, "重启之后", "升级之后")
TYPO = (EN, "kept on disk", "stored on disk")
ELSEWHERE = (ZH, "损坏的文件", "过期的文件")
STALE = [("error", "stale", ZH, 3)]


@pytest.fixture(params=[True, False], ids=["record", "no record"])
def docs(request, repo):
    return begin(repo, recorded=request.param)


@pytest.mark.parametrize(
    ("commits", "how"),
    [([[SOURCE, TARGET]], "squash"), ([[SOURCE], [TARGET]], "merge"), ([[SOURCE], [TARGET]], "rebase")],
)
def test_both_sides_pass_and_the_next_source_edit_is_stale(repo, commits, how):
    branch(begin(repo))
    for changes in commits:
        edit(repo, *changes)
    report = gate(repo)
    assert report.ready and not report.findings and step(report, "accepted")[0] == "passed"
    land(repo, how)
    assert check(repo) == []
    edit(repo, AGAIN)
    assert check(repo) == STALE


def test_a_source_that_changed_again_after_its_translation_blocks(docs):
    edit(branch(docs), SOURCE, TARGET)
    edit(docs, AGAIN)
    report = gate(docs)
    assert found(report) == STALE and "changed again" in report.findings[0].message


def test_the_merge_commit_that_ci_checks_out_does_not_hide_it_from_check(repo):
    edit(branch(begin(repo)), SOURCE, TARGET)
    edit(repo, AGAIN)
    repo.git("switch", "-q", "--detach", "main")
    repo.git("merge", "--no-ff", "topic")
    assert check(repo) == found(gate(repo, "main")) == STALE


def test_it_still_blocks_once_the_base_is_merged_in(docs):
    edit(branch(docs), SOURCE, TARGET)
    edit(docs, AGAIN)
    docs.git("switch", "-q", "main")
    edit(docs, ELSEWHERE, (EN, "A damaged", "An old"))
    docs.git("switch", "-q", "topic")
    assert found(gate(docs)) == STALE
    docs.git("merge", "main")
    assert found(gate(docs)) == found(twinpage.check(docs.root, base="main")) == STALE


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_a_target_that_changed_before_its_source_passes_with_a_warning(repo, how):
    edit(branch(begin(repo)), TARGET)
    edit(repo, SOURCE)
    report = gate(repo)
    assert report.ready and found(report) == [("warning", "stale", ZH, 3)]
    land(repo, how)
    assert twinpage.check(repo.root).ok


def test_a_reverted_translation_blocks_and_check_agrees(docs):
    edit(branch(docs), SOURCE)
    edit(docs, TARGET)
    docs.git("revert", "--no-edit", "HEAD")
    assert found(gate(docs)) == STALE
    assert [finding[1:] for finding in check(docs)] == [STALE[0][1:]]


def test_a_typo_fixed_on_the_base_is_no_translation_before_or_after_it_is_merged_in(docs):
    edit(branch(docs), SOURCE)
    docs.git("switch", "-q", "main")
    edit(docs, TYPO)
    docs.git("switch", "-q", "topic")
    assert found(gate(docs)) == STALE
    docs.git("merge", "main")
    assert found(gate(docs)) == STALE
    assert [finding[1:] for finding in check(docs)] == [STALE[0][1:]]  # so `translate` has work to do


def test_a_conflict_resolved_with_the_old_translation_blocks(repo):
    edit(branch(begin(repo)), SOURCE, TARGET)
    twinpage.accept(repo.root, ZH)
    repo.commit()
    repo.git("switch", "-q", "main")
    edit(repo, TYPO)
    repo.git("switch", "-q", "topic")
    repo.git("merge", "-X", "theirs", "main")
    assert found(gate(repo)) == STALE


@pytest.mark.parametrize("keep", [False, True], ids=["renamed", "copied"])
def test_a_new_name_does_not_hide_an_edit(docs, keep):
    source, target = (path.replace("cache", "store") for path in (ZH, EN))
    branch(docs).write(source, docs.read(ZH).replace(*SOURCE[1:]))
    docs.write(target, docs.read(EN))
    if not keep:
        docs.git("rm", "-q", ZH, EN)
    docs.commit()
    assert found(gate(docs)) == [("error", "stale", source, 3)]


def test_a_translation_that_was_written_first_is_paired_with_its_source(docs):
    docs.commit("docs: add", {EN: docs.read(EN) + "\nLogs are kept forever.\n"})
    branch(docs).commit("docs: add", {ZH: docs.read(ZH) + "\n日志会永久保留。\n"})
    report = gate(docs)
    assert report.ready and f"{ZH}:16 paired with a translation" in step(report, "accepted")[1]
    assert check(docs) == []


@pytest.mark.parametrize("how", ["merge", "squash"])
def test_a_trailer_settles_a_copy_edit_for_good(repo, how):
    edit(branch(begin(repo)), SOURCE, message=COPY_EDIT)
    report = gate(repo)
    assert report.ready and f"{ZH}:3 settled by the trailer" in step(report, "accepted")[1]
    land(repo, how)
    assert check(repo) == []
    edit(repo, AGAIN)
    assert check(repo) == STALE


def test_a_trailer_speaks_only_for_its_own_commit(repo):
    edit(branch(begin(repo)), SOURCE)
    edit(repo, AGAIN, ELSEWHERE, message=COPY_EDIT)
    assert found(gate(repo)) == STALE


def test_a_generated_page_takes_no_trailer_and_needs_its_record(repo):
    source, target = (f"docs/research/{language}/log.md" for language in ("zh-CN", "en"))
    branch(start(repo)).replace("docs/research/zh-CN/cache.md", *SOURCE[1:])
    banner = BANNER.replace("cache", "log")
    repo.commit(COPY_EDIT, {source: "日志会永久保留。\n", target: page([banner, "Logs are kept forever."])})
    assert [finding[:2] for finding in found(gate(repo))] == [("error", "stale"), ("error", "unrecorded")]


def test_a_shallow_clone_does_not_make_a_generated_page_new(repo, tmp_path):
    start(repo, recorded=False).commit("chore: later")
    clone = branch(repo.clone(tmp_path / "shallow", "--depth=1"))
    edit(clone, ("docs/research/zh-CN/cache.md", *SOURCE[1:]), ("docs/research/en/cache.md", *TARGET[1:]))
    assert found(gate(clone)) == []


def with_debt(repo, source=ZH, target=EN):
    repo.commit("docs: add", pair_files(False, source, target))
    edit(repo, (source, *ELSEWHERE[1:]))
    repo.twinpage("init", "--source-language", "zh-CN")
    repo.commit("chore: adopt twinpage")
    return branch(repo)


def test_debt_blocks_only_whoever_changes_that_block_alone(repo):
    edit(with_debt(repo), SOURCE, TARGET)
    assert check(repo) == [("warning", "stale", ZH, 14)]
    assert found(gate(repo)) == []
    edit(repo, (ZH, "过期的", "陈旧的"))
    assert found(gate(repo)) == [("error", "stale", ZH, 14)]
    edit(repo, (EN, "A damaged", "An old"))
    assert found(gate(repo)) == check(repo) == []


def test_whoever_edits_a_research_note_answers_for_all_of_it(repo):
    source, target = (path.replace("docs/", "docs/research/") for path in (ZH, EN))
    edit(with_debt(repo, source, target), (source, *SOURCE[1:]), (target, *TARGET[1:]))
    assert found(gate(repo)) == [("error", "stale", source, 14)]


def test_init_does_not_write_off_the_branchs_own_change_as_debt(repo):
    edit(branch(begin(repo, recorded=False)), SOURCE)
    repo.twinpage("init")
    repo.commit()
    assert " debt " not in repo.read(RECORD) and found(gate(repo)) == STALE


def test_a_finding_points_at_the_line_that_the_branch_changed(repo):
    wrapped = {ZH: page(["# 缓存", "缓存保存在磁盘上，\n随时可以删除。", "最多保留 30 天。"])}
    wrapped[EN] = page([*ENGLISH[:2], "It is kept for 30 days at most."])
    edit(branch(begin(repo, files=wrapped)), SOURCE)
    edit(repo, (ZH, "30", "60"), message=COPY_EDIT)
    assert [finding[1:] for finding in found(gate(repo))] == [("stale", ZH, 4), ("number", ZH, 6)]


def test_a_block_marked_local_passes_and_is_listed(docs):
    branch(docs).commit(
        "docs: add", {ZH: page([*CHINESE, "<!-- twinpage: local -->", "国内用户请使用镜像。"])}
    )
    report = gate(docs)
    assert not report.findings and "marked `twinpage: local`" in step(report, "accepted")[1]


def test_each_target_of_one_source_is_judged_and_named_on_its_own(repo):
    config = CONFIG.replace("docs/en", "docs/{lang}") + 'target-languages = ["en", "de"]\n'
    german = "docs/de/cache.md"
    files = {ZH: page(CHINESE[:2]), EN: page(ENGLISH[:2])}
    files[german] = page(
        ["# Der Cache", "Der Cache liegt auf der Platte und darf jederzeit gelöscht werden."]
    )
    edit(branch(begin(repo, files=files, config=config)), SOURCE, TARGET)
    [finding] = gate(repo).findings
    assert finding.related.path == german and f"`twinpage accept {german}:3`" in finding.help
    repo.twinpage("accept", f"{german}:3")
    repo.commit()
    assert gate(repo).ready


def test_a_copy_does_not_inherit_the_excuse_for_its_templates_faults(repo):
    files = {
        ZH: page([*CHINESE, "最多保留 30 天。"]),
        EN: page([*ENGLISH, "It is kept for 60 days at most."]),
    }
    copies = {path.replace("cache", "store"): text for path, text in files.items()}
    branch(begin(repo, files=files)).commit("docs: copy", copies)
    assert found(gate(repo)) == [("error", "number", "docs/en/store.md", 16)]
