"""The work packet, from export to import."""

import json
import shlex

import pytest

from support.translating import (
    ANSWERS,
    EN,
    RECORD,
    SOURCE,
    TARGET,
    ZH,
    bring_back,
    export,
    packet_file,
    round_trip,
    sent,
    start,
)


def test_a_missing_page_is_written_with_its_banner_and_record(repo):
    start(repo, target=None)
    assert round_trip(repo).code == 0
    assert repo.read(EN) == TARGET
    assert (repo.root / RECORD).exists()
    assert repo.findings() == []


def test_with_nothing_to_do_no_byte_changes(repo):
    start(repo)
    repo.replace(ZH, "缓存可以", "缓存\n可以")
    before = repo.files()
    assert repo.twinpage("translate").out == "Nothing to translate.\n"
    assert round_trip(repo).code == 0
    assert repo.files() == before


def test_a_changed_block_goes_out_alone_with_all_that_is_known_of_it(repo):
    start(repo, extra='[glossary]\n"超时" = "time-out"\n"缓存" = "cache"\n')
    repo.replace(ZH, "30", "45")
    (segment,) = export(repo)["segments"]
    assert (segment["path"], segment["source"], segment["translation"]) == (ZH, "超时为 45 秒。", None)
    assert segment["previous_source"] == "超时为 30 秒。"
    assert segment["previous_translation"] == "The time-out is 30 seconds."
    assert segment["context"] == "Section: 指南\nBefore: 指南\nAfter: 安装"
    assert segment["glossary"] == {"超时": "time-out"}
    assert round_trip(repo).code == 0
    assert repo.read(EN) == TARGET.replace("30", "45")
    assert repo.findings() == []


def test_blocks_with_nothing_to_translate_are_copied(repo):
    start(repo)
    copied = "\n```sh\nmake\n```\n\nPostgreSQL 16\n\n$$\nx\n$$\n"
    repo.write(ZH, f"{SOURCE}{copied}\n`a`、`b`\n\n```sh\nmake # 构建\n```\n")
    assert sent(repo) == ["`a`、`b`", "```sh\nmake # 构建\n```"]
    answers = {"`a`、`b`": "`a`, `b`", "```sh\nmake # 构建\n```": "make # build"}
    assert round_trip(repo, answers=answers).code == 0
    assert repo.read(EN) == f"{TARGET}{copied}\n`a`, `b`\n\n```sh\nmake # build\n```\n"


def test_moved_removed_and_reframed_blocks_need_no_answer(repo):
    start(repo)
    repo.write(ZH, "# 指南\n\n缓存可以删除。\n\n### 安装\n\n- 运行\n\n超时为 30 秒。\n")
    assert repo.twinpage("translate").code == 0
    assert repo.read(EN).endswith(
        "hand.\n\nThe cache may be deleted.\n\n### Install\n\n- Run\n\nThe time-out is 30 seconds.\n"
    )
    assert repo.findings() == []


@pytest.mark.parametrize(
    ("old_target", "recorded"),
    [("kept", True), ("removed", True), ("renamed", True), ("kept", False), ("renamed", False)],
)
def test_a_renamed_source_reuses_its_translation(repo, old_target, recorded):
    start(repo)
    if not recorded:
        repo.git("rm", "-q", RECORD)
        repo.commit()
    repo.git("mv", ZH, "docs/zh-CN/new.md")
    if old_target != "kept":
        repo.git(*(("rm", "-q", EN) if old_target == "removed" else ("mv", EN, "docs/en/new.md")))
    assert repo.twinpage("translate").code == 0
    assert repo.read("docs/en/new.md") == TARGET.replace("guide.md", "new.md")


def test_a_block_moved_to_another_page_takes_its_translation_along(repo):
    start(repo)
    repo.replace(ZH, "\n缓存可以删除。\n", "")
    repo.write("docs/zh-CN/b.md", "# 用法\n\n缓存可以删除。\n")
    assert sent(repo) == ["用法"]


def test_all_translates_afresh_and_its_import_needs_no_flag(repo):
    start(repo)
    packet = export(repo, "--all")
    assert len(packet["segments"]) == 6
    assert bring_back(repo, packet, lambda s: (ANSWERS | {"下载": "Fetch"})[s["source"]]).code == 0
    assert repo.read(EN) == TARGET.replace("Download", "Fetch")


def test_with_no_engine_the_packet_leaves_the_tree_clean_and_the_next_command_works(repo):
    start(repo, target=None)
    run = repo.twinpage("translate")
    assert (run.code, repo.git("status", "--porcelain")) == (0, "")
    *_, file = command = shlex.split(run.out.rpartition("run: twinpage ")[2])
    packet = json.loads(repo.read(file))
    for segment in packet["segments"]:
        segment["translation"] = ANSWERS[segment["source"]]
    repo.write(file, json.dumps(packet))
    repo.twinpage("translate")  # must not wipe what was filled in
    assert repo.twinpage(*command).code == 0
    assert repo.read(EN) == TARGET


def test_one_bad_answer_keeps_its_page_unwritten_and_the_good_ones_for_later(repo):
    start(repo, target=None)
    repo.write("docs/zh-CN/b.md", "# 用法\n")
    run = round_trip(repo, answers={"超时为 30 秒。": "The time-out is 60 seconds."})
    assert run.code == 1
    assert f"{ZH}:3" in run.err and "60" in run.err
    assert not (repo.root / EN).exists() and not (repo.root / RECORD).exists()
    assert (repo.root / "docs/en/b.md").exists()
    assert sent(repo) == ["超时为 30 秒。"]


def test_an_unfilled_packet_writes_nothing(repo):
    start(repo, target=None)
    run = bring_back(repo, export(repo), lambda _: None)
    assert (run.code, repo.git("status", "--porcelain")) == (1, "")
    assert "holds no answer" in run.err


def test_an_answer_for_a_block_that_has_changed_since_is_refused(repo):
    start(repo)
    repo.replace(ZH, "30", "45")
    packet = export(repo)
    repo.replace(ZH, "45 秒", "45 秒钟")
    run = bring_back(repo, packet, lambda segment: ANSWERS[segment["source"]])
    assert run.code == 1 and "changed since the export" in run.err
    assert repo.read(EN) == TARGET


def test_importing_twice_is_harmless_and_other_pairs_are_left_alone(repo):
    start(repo, target=None)
    repo.write("docs/zh-CN/b.md", "# 用法\n")
    assert bring_back(repo, export(repo, ZH), lambda segment: ANSWERS[segment["source"]]).code == 0
    before = repo.files()
    assert repo.twinpage("translate", "--import", packet_file(repo)).code == 0
    assert repo.files() == before


def test_a_dry_run_shows_what_would_be_sent_and_writes_nothing(repo):
    start(repo)
    repo.replace(ZH, "30", "45")
    before = repo.files()
    run = repo.twinpage("translate", "--dry-run", "--engine", "openai")
    assert "超时为 45 秒。" in run.out and "Would send 1 block" in run.out
    assert (
        "+The time-out is 45 seconds."
        in bring_back(repo, export(repo), lambda s: ANSWERS[s["source"]], "--dry-run").out
    )
    assert repo.files() == before
    assert sent(repo) == ["超时为 45 秒。"]


def test_a_rewritten_page_keeps_its_encoding_and_line_endings(repo):
    named = '[encodings]\n"docs/**" = "gb18030"'
    start(repo, SOURCE.encode("gb18030"), TARGET.replace("\n", "\r\n").encode("utf-16"), extra=named)
    repo.write(ZH, SOURCE.replace("30", "45").encode("gb18030"))
    assert round_trip(repo).code == 0
    assert (repo.root / EN).read_bytes() == TARGET.replace("\n", "\r\n").replace("30", "45").encode("utf-16")


def test_an_unreadable_source_is_named(repo):
    start(repo)
    repo.write(ZH, b"\xff\x00")
    run = repo.twinpage("translate")
    assert run.code == 1 and ZH in run.err
    assert repo.read(EN) == TARGET


def test_a_waiver_lets_an_answer_through_and_is_recorded(repo):
    start(repo)
    repo.replace(ZH, "30", "45")
    assert (
        round_trip(repo, "--waive", "number", answers={"超时为 45 秒。": "The time-out is 0.7 min."}).code
        == 0
    )
    assert "waive number" in repo.read(RECORD)
    assert repo.findings() == []


def test_export_and_import_exclude_each_other(repo):
    start(repo)
    assert repo.twinpage("translate", "--export", "a", "--import", "b").code == 2


def test_export_never_overwrites_a_file_that_is_no_packet(repo):
    start(repo)
    assert [repo.twinpage("translate", "--export", path).code for path in (ZH, "twinpage.toml")] == [2, 2]
    assert repo.git("status", "--porcelain") == ""


def test_a_packet_cut_down_to_its_segments_still_writes_the_pages_that_need_no_answer(repo):
    start(repo).write("docs/zh-CN/new.md", "# 用法\n")
    repo.replace(ZH, "- 运行\n", "")
    run = bring_back(repo, {"segments": export(repo)["segments"]}, lambda _: "Usage")
    assert run.code == 0, run.err
    assert repo.read(EN) == TARGET.replace("- Run\n", "")


def test_a_page_left_wholly_unanswered_in_a_cut_down_packet_is_reported(repo):
    start(repo).write("docs/zh-CN/new.md", "# 新页\n")
    repo.replace(ZH, "30", "45")
    run = bring_back(repo, {"segments": export(repo)["segments"]}, lambda each: ANSWERS.get(each["source"]))
    assert (run.code, "docs/zh-CN/new.md:1" in run.err) == (1, True)


def test_a_packet_outside_the_current_folder_is_named_by_its_plain_path(repo):
    run = start(repo, target=None).twinpage("translate", "--export", repo.root / ".." / "packet.json")
    assert run.out.endswith(f"--import {packet_file(repo)}\n")


def test_a_half_filled_packet_with_a_slip_in_its_json_is_not_overwritten(repo):
    start(repo, target=None).twinpage("translate")
    file = ".git/twinpage/packet.json"
    repo.replace(file, '"translation": null', '"translation": "The "best" guide"')
    run = repo.twinpage("translate")
    assert (run.code, "not valid JSON at line" in run.err) == (2, True)
    assert '"best"' in repo.read(file)


def test_all_asks_again_after_answers_that_changed_nothing(repo):
    first = sent(start(repo), "--all")
    assert round_trip(repo, "--all").code == 0
    assert first and sent(repo, "--all") == first
