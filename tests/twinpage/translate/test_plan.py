"""People's work is safe, in each mode."""

import pytest

from support.translating import BANNER, EN, SOURCE, TARGET, ZH, bring_back, export, round_trip, sent, start

PLAIN = TARGET.replace(f"{BANNER}\n\n", "")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("may be deleted", "can be deleted"),
        ("is 30", "is by default 30"),
        ("- Run\n", "- Run\n- Enjoy\n"),
        ("- Run\n", ""),
    ],
)
def test_a_hand_edit_is_overwritten_only_with_force(repo, old, new):
    start(repo)
    repo.replace(EN, old, new)
    repo.replace(ZH, "30", "45")
    before = repo.files()
    run = round_trip(repo)
    assert run.code == 1 and f"twinpage accept {ZH}" in run.err
    assert repo.files() == before
    assert repo.twinpage("translate", "--force").code == 0
    assert repo.read(EN) == TARGET.replace("30", "45")
    assert repo.findings() == []


def test_an_accepted_hand_edit_outlives_the_next_translation(repo):
    start(repo, target=TARGET.replace("may be", "can be"))
    repo.replace(ZH, "30", "45")
    assert round_trip(repo).code == 0
    assert repo.read(EN) == TARGET.replace("may be", "can be").replace("30", "45")


def test_a_generated_block_that_fails_check_is_redone_with_force(repo):
    start(repo, target=TARGET.replace("30", "60"))
    assert f"twinpage translate --force {ZH}" in repo.twinpage("translate").err
    assert sent(repo, "--force") == ["超时为 30 秒。"]
    assert round_trip(repo, "--force").code == 0
    assert repo.read(EN) == TARGET


def test_a_block_that_a_generated_page_never_had_is_translated(repo):
    start(repo, target=TARGET.replace("\nThe cache may be deleted.\n", ""))
    assert round_trip(repo).code == 0
    assert repo.read(EN) == TARGET


def test_in_translated_mode_what_people_added_and_reworded_stays(repo):
    start(repo, target=PLAIN, mode="translated")
    theirs = PLAIN.replace("may be", "can be").replace("## I", "> A note for our readers.\n\n## I")
    repo.write(EN, theirs)
    repo.replace(ZH, "30", "45")
    assert round_trip(repo).code == 0
    assert repo.read(EN) == theirs.replace("30", "45")
    assert {finding["rule"] for finding in repo.findings()} <= {"structure"}


def test_a_block_that_people_changed_on_both_sides_is_not_overwritten(repo):
    start(repo, target=PLAIN, mode="translated")
    repo.write(ZH, SOURCE.replace("30", "45").replace("删除", "清空"))
    repo.replace(EN, "deleted", "emptied")
    assert round_trip(repo).code == 0
    assert repo.read(EN) == PLAIN.replace("30", "45").replace("deleted", "emptied")
    assert repo.findings() == []


@pytest.mark.parametrize("leaders", [(ZH,), (EN,), (ZH, EN)])
def test_a_mirrored_change_is_proposed_in_either_direction_and_applied_on_request(repo, leaders):
    start(repo, target=PLAIN, mode="mirrored")
    source, target = SOURCE, PLAIN
    if ZH in leaders:
        repo.replace(ZH, "30", "45")
        source, target = source.replace("30", "45"), target.replace("30", "45")
    if EN in leaders:
        repo.replace(EN, "deleted", "emptied")
        source, target = source.replace("删除", "清空"), target.replace("deleted", "emptied")
    before = repo.files()
    run = round_trip(repo, answers={"The cache may be emptied.": "缓存可以清空。"})
    assert run.code == 0 and repo.files() == before
    assert ("+The time-out is 45 seconds." in run.out) == (ZH in leaders)
    assert ("+缓存可以清空。" in run.out) == (EN in leaders)
    assert repo.twinpage("translate", "--apply").code == 0
    assert (repo.read(ZH), repo.read(EN)) == (source, target)
    assert repo.findings() == []


def test_a_pair_that_nobody_verified_is_not_vouched_for(repo, tmp_path):
    start(repo, target=None)
    repo.commit(files={EN: PLAIN})
    shallow = repo.clone(tmp_path / "shallow", "--depth=1")
    assert "cannot tell what changed" in shallow.twinpage("translate").err
    assert shallow.twinpage("check", "--format", "json").json["pairs"][0]["state"] == "unverified"


def test_english_may_be_the_source(repo):
    languages = 'source-language = "en"\ntarget-language = "zh-CN"\nmode = "generated"\n'
    repo.write("twinpage.toml", f'[[pairs]]\nsource = "{EN}"\ntarget = "{ZH}"\n{languages}')
    repo.write(EN, "---\nlayout: home\nlang: en\n---\n\n# Guide\n\n`make` 4.3\n\n```sh\nmake all\n```\n")
    packet = export(repo)
    assert [segment["source"] for segment in packet["segments"]] == ["Guide"]
    assert bring_back(repo, packet, lambda _: "指南").code == 0
    assert repo.read(ZH).startswith("---\nlayout: home\nlang: zh-CN\n---\n\n# 指南\n\n> 本文由英文源文件")
    assert repo.findings() == []
