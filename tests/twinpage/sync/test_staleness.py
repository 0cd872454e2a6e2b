"""What `check` catches and what it lets pass, with a record and from history alone."""

import pytest

from support.pages import (
    CHINESE,
    ENGLISH,
    RECORD,
    SOURCE,
    TARGET,
    change_source,
    page,
    places,
    rules,
    start,
    translate_change,
)
from support.repo import Repo

STALE_AT_3 = [("stale", SOURCE, 3)]


@pytest.fixture(params=[True, False], ids=["record", "history"])
def docs(request, repo):
    return start(repo, recorded=request.param)


def touch_english_elsewhere(repo):
    repo.replace(TARGET, "is rebuilt on", "is built again on")


def stale(repo):
    return places(finding for finding in repo.findings() if finding["rule"] != "hand-edited")


def swap(repo, path, first, second):
    repo.write(path, repo.read(path).replace(first, "\0").replace(second, first).replace("\0", second))


def rename_pair(repo):
    for path in (SOURCE, TARGET):
        (repo.root / path).rename(repo.root / path.replace("cache.md", "缓存 notes.md"))
    return SOURCE.replace("cache.md", "缓存 notes.md")


def test_an_untouched_pair_is_in_sync(docs):
    report = docs.twinpage("check", "--format", "json")
    assert report.code == 0
    assert report.json == {
        "version": 1,
        "pairs": [{"source": SOURCE, "target": TARGET, "blocks": 8, "state": "synced"}],
        "findings": [],
        "notes": [],
    }


def test_a_source_edit_is_stale_before_and_after_it_is_committed(docs):
    change_source(docs)
    [finding] = docs.findings()
    assert places([finding]) == STALE_AT_3
    assert (finding["severity"], finding["related"]) == ("error", {"path": TARGET, "line": 5})
    docs.commit()
    assert docs.findings() == [finding]
    assert docs.twinpage("check").code == 1


@pytest.mark.parametrize("later", [False, True])
def test_touching_the_english_elsewhere_does_not_clear_it(docs, later):
    change_source(docs)
    if later:
        docs.commit()
    touch_english_elsewhere(docs)
    docs.commit()
    assert stale(docs) == STALE_AT_3


@pytest.mark.parametrize("how", ["squash", "rebase", "merge"])
def test_it_stays_stale_however_the_branch_lands(docs, how):
    docs.git("switch", "-qc", "topic")
    change_source(docs)
    docs.commit()
    touch_english_elsewhere(docs)
    docs.commit()
    docs.git("switch", "-q", "main")
    docs.commit("chore: move on", {"other.txt": "x"})
    if how == "rebase":
        docs.git("rebase", "main", "topic")
    else:
        docs.git("merge", "--squash" if how == "squash" else "--no-commit", "topic")
        docs.commit()
    assert stale(docs) == STALE_AT_3


@pytest.mark.parametrize("committed", [False, True])
def test_it_stays_stale_after_a_rename(docs, committed):
    change_source(docs)
    docs.commit()
    source = rename_pair(docs)
    if committed:
        docs.commit()
    assert [found for found in stale(docs) if found[0] != "broken-link"] == [("stale", source, 3)]


def test_a_clean_rename_is_quiet(docs):
    rename_pair(docs)
    docs.replace(
        TARGET.replace("cache.md", "缓存 notes.md"), "(../zh-CN/cache.md)", "(<../zh-CN/缓存 notes.md>)"
    )
    docs.commit()
    assert docs.findings() == []


def test_an_added_block_is_one_finding(docs):
    docs.replace(SOURCE, "## 淘汰策略", "并发运行也是安全的。\n\n## 淘汰策略")
    docs.commit()
    assert stale(docs) == [("stale", SOURCE, 7)]


def test_a_block_added_beside_a_touched_translation_is_still_stale(docs):
    docs.replace(SOURCE, "下一次运行时重建。\n", "下一次运行时重建。\n\n不会报错。\n")
    touch_english_elsewhere(docs)
    docs.commit()
    assert stale(docs) == [("stale", SOURCE, 16)]


def test_a_removed_block_is_one_finding_that_points_at_its_translation(docs):
    docs.replace(SOURCE, CHINESE[2] + "\n\n", "")
    docs.commit()
    [finding] = docs.findings()
    assert (finding["rule"], finding["related"]["line"]) == ("stale", 7)
    assert "removed" in finding["message"]


@pytest.mark.parametrize(("first", "second"), [(CHINESE[1], CHINESE[2]), ("读取不加锁", "写入整体替换")])
def test_a_moved_block_is_stale_until_the_english_moves_too(docs, first, second):
    swap(docs, SOURCE, first, second)
    docs.commit()
    docs.commit("chore: something else", {"other.txt": "x"})
    [finding] = docs.findings()
    assert finding["rule"] == "stale" and "moved" in finding["message"]
    english = ENGLISH[1:3] if first == CHINESE[1] else ("Reads take no lock", "Writes replace the whole")
    swap(docs, TARGET, *english)
    assert docs.findings() == []


def test_of_two_changed_paragraphs_the_untranslated_one_is_stale(docs):
    change_source(docs)
    docs.replace(SOURCE, "内容变化后自动失效", "配置变化后也会失效")
    translate_change(docs)
    docs.commit()
    assert [found for found in stale(docs) if found[0] == "stale"] == [("stale", SOURCE, 5)]


def test_a_block_translated_and_changed_again_is_stale(docs):
    docs.git("switch", "-qc", "topic")
    change_source(docs)
    translate_change(docs)
    if (docs.root / RECORD).exists():
        docs.twinpage("accept", SOURCE)
    docs.commit()
    assert docs.findings() == []
    docs.replace(SOURCE, "重启之后", "升级之后")
    docs.commit()
    assert places(docs.findings("--base", "main")) == STALE_AT_3


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("，", "，\n").replace(", ", ",\n").replace("保存在", "保存\n在"),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("都以 `digest` 作为", "都以`digest`作为").replace("\n- ", "\n* "),
        lambda text: text.encode("utf-16"),
    ],
    ids=["wrapping", "crlf-bom", "spacing", "utf-16"],
)
@pytest.mark.parametrize("path", [SOURCE, TARGET])
def test_what_a_reader_cannot_see_is_no_change(docs, resave, path):
    docs.commit("style: save again", {path: resave(docs.read(path))})
    assert docs.findings() == []


def test_a_record_works_in_a_depth_one_clone(repo, tmp_path):
    change_source(start(repo))
    repo.commit()
    assert places(repo.clone(tmp_path / "shallow", "--depth=1").findings()) == STALE_AT_3


def test_a_shallow_clone_with_no_record_is_unverified_and_init_leaves_it(repo, tmp_path):
    change_source(start(repo, recorded=False))
    repo.commit()
    clone = repo.clone(tmp_path / "shallow", "--depth=1")
    assert "twinpage accept" in clone.twinpage("init").out
    assert not (clone.root / RECORD).exists()
    assert clone.twinpage("check", "--format", "json").json["pairs"][0]["state"] == "unverified"


def test_init_cannot_bless_a_stale_pair(repo):
    change_source(start(repo, recorded=False))
    repo.replace(SOURCE, CHINESE[4] + "\n\n", "")
    swap(repo, SOURCE, "读取不加锁", "写入整体替换")
    repo.commit()
    before = repo.findings()
    repo.twinpage("init")
    assert (repo.root / RECORD).exists()
    assert repo.findings() == before
    assert rules(before) == ["stale"] * 3


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("is rebuilt on", "is built again on"),
        ("## Eviction", "A new remark.\n\n## Eviction"),
        (ENGLISH[4], ""),
    ],
    ids=["edited", "added", "removed"],
)
def test_a_hand_edit_of_generated_english_is_one_finding(repo, old, new):
    start(repo).replace(TARGET, old, new)
    report = repo.twinpage("check", "--format", "json").json
    assert [(f["rule"], f["path"]) for f in report["findings"]] == [("hand-edited", TARGET)]
    assert report["pairs"][0]["state"] == "edited"


def test_people_may_polish_a_translated_page(repo):
    touch_english_elsewhere(start(repo, generated=False))
    assert repo.findings() == []


def test_history_only_warns_of_a_translated_page_but_a_record_is_sure(repo):
    change_source(start(repo, recorded=False, generated=False))
    assert [finding["severity"] for finding in repo.findings()] == ["warning"]
    assert (repo.twinpage("check").code, repo.twinpage("check", "--strict").code) == (0, 1)
    repo.twinpage("init")
    assert [(finding["severity"], finding["debt"]) for finding in repo.findings()] == [("warning", True)]
    repo.replace(SOURCE, "重启之后", "升级之后")
    assert [(finding["severity"], finding["debt"]) for finding in repo.findings()] == [("error", False)]


def test_both_sides_changed_is_unrecorded_until_accepted(repo):
    change_source(start(repo))
    translate_change(repo)
    assert places(repo.findings()) == [("unrecorded", TARGET, 5)]
    assert repo.twinpage("accept", TARGET).code == 0
    assert repo.findings() == []


@pytest.mark.parametrize("recorded", [True, False])
@pytest.mark.parametrize(("path", "old"), [("README.md", "on disk"), ("README.zh-CN.md", "在磁盘上")])
def test_either_side_of_a_mirrored_pair_makes_the_other_stale(repo, recorded, path, old):
    repo.commit("docs: add", {"README.zh-CN.md": page(CHINESE), "README.md": page(ENGLISH)})
    if recorded:
        repo.twinpage("init")
    repo.replace(path, old, "")
    repo.commit()
    assert [(finding["rule"], finding["severity"]) for finding in repo.findings()] == [("stale", "warning")]


def test_a_reordered_list_can_be_accepted_and_its_items_are_still_watched(repo):
    items = [
        ("`alpha` 选项控制缩进", "`alpha` sets the indent"),
        ("`beta` 选项控制颜色", "`beta` sets the colour"),
    ]
    items += [
        ("`gamma` 选项控制宽度", "`gamma` sets the width"),
        ("`delta` 选项控制高度", "`delta` sets the height"),
    ]
    start(repo)
    repo.write(SOURCE, repo.read(SOURCE) + "\n" + "".join(f"- {chinese}\n" for chinese, _ in items))
    repo.write(TARGET, repo.read(TARGET) + "\n" + "".join(f"- {english}\n" for _, english in items[::-1]))
    repo.twinpage("accept", SOURCE)
    assert "reordered" in repo.read(RECORD)
    assert repo.findings() == []
    repo.replace(SOURCE, "控制颜色", "控制字体")
    [finding] = repo.findings()
    assert "`beta`" in repo.read(TARGET).split("\n")[finding["related"]["line"] - 1]


def test_branches_that_change_neighbouring_paragraphs_merge_cleanly(repo):
    start(repo).twinpage("accept", SOURCE)  # Or each branch would mark every entry as reviewed.
    repo.commit()
    repo.git("switch", "-qc", "one")
    change_source(repo)
    translate_change(repo)
    repo.twinpage("accept", SOURCE)
    repo.commit()
    repo.git("switch", "-qc", "two", "main")
    repo.replace(SOURCE, "内容变化后", "配置变化后")
    repo.replace(TARGET, "the content changes", "the configuration changes")
    repo.twinpage("accept", SOURCE)
    repo.commit()
    repo.git("merge", "one")
    assert repo.findings() == []


def test_history_is_read_in_a_sha256_repository(tmp_path):
    repo = start(Repo.create(tmp_path / "repo", "--object-format=sha256"), recorded=False)
    change_source(repo)
    repo.commit()
    assert places(repo.findings()) == STALE_AT_3
