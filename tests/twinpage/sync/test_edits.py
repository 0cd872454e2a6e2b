"""An edit answers an edit. These go through `decide`, with pages in memory."""

import pytest

from twinpage.language import CHINESE, ENGLISH, language_for
from twinpage.markdown.parse.parser import parse_text
from twinpage.project.modes import MIRRORED
from twinpage.project.pairs import Pair
from twinpage.sync.decision import decide
from twinpage.sync.past import PairVersion, Past
from twinpage.sync.recording import record_as_accepted

PAIR = Pair("en.md", "zh.md", source_language=ENGLISH, target_language=CHINESE)
ON, OFF, OPEN, SHUT = "The cache is on.", "The cache is off.", "缓存已开启。", "缓存已关闭。"
HEADERS = "| Name | Meaning | Default |\n|---|---|---|\n", "| 名称 | 说明 | 默认 |\n|---|---|---|\n"


def reasons(*versions, pair=PAIR):
    """Why the last version's groups are behind. It must not matter whether the first one is recorded."""
    pages = [
        PairVersion(parse_text(f"# Title\n\n{s}\n"), parse_text(f"# 标题\n\n{t}\n")) for s, t in versions
    ]
    record = record_as_accepted(pair, pages[0].source, pages[0].target)
    with_record, without = (
        [verdict.reason for verdict in decide(pair, each, Past(pages)) if verdict.state != "synced"]
        for each in (record, None)
    )
    assert with_record == without
    return without


def row(source, target):
    return HEADERS[0] + source, HEADERS[1] + target


@pytest.mark.parametrize(
    "target",
    [
        "缓存已开启！",
        "缓存，已开启",
        "缓存**已开启**。",
        "缓存已<b>开启</b>。",
        "缓存已&nbsp;开启。",
        "“缓存”已开启。",
        "缓存已开启。<!-- later -->",
        "缓存已开启。TODO",
        "`缓存`已开启。",
        "缓存\u200b已开启。",
        "[缓存](a.md)已开启。",
    ],
)
def test_an_edit_that_changes_no_word_translates_nothing(target):
    assert reasons((ON, OPEN), (OFF, target)) in (["no-word-answers"], ["source-alone"])


@pytest.mark.parametrize("target", ["THE CACHE IS ON.", "The ca-che is on", "Ｔhe cache is _on_"])
def test_nor_do_case_width_and_hyphens(target):
    assert reasons((OPEN, ON), (SHUT, target), pair=Pair("zh.md", "en.md")) != []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (ON, "The Cache is *on*!"),
        ("Log in, then wait.", "Login; then wait"),
        ("It is on. It is quick.", "It is on.\n\nIt is quick."),
        ("It is on.\n\nIt is quick.", "It is on, it is quick."),
        ("It holds 1,000 keys.", "It holds 1000 keys."),
        ("## Getting Started", "## Getting started"),
    ],
)
def test_nothing_is_owed_for_a_source_edit_that_changes_no_word(before, after):
    target = "\n\n".join(["## 开始" if before.startswith("#") else OPEN] * (1 + before.count("\n\n")))
    assert reasons((before, target), (after, target)) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Wait 1.5 s.", "Wait 15 s."),
        ("Set it to -1.", "Set it to 1."),
        ("Run `a.b`.", "Run `ab`."),
        ("Run `Make`.", "Run `make`."),
        ("See [it](a.md).", "See [it](b.md)."),
        ("It works ✅", "It works ❌"),
        ("It is > 5.", "It is < 5."),
        ("Use C#.", "Use C."),
        ("Use it.", "~~Use it.~~"),
        ("Read, then write.", "Write, then read."),
        ("It is $a_b$.", "It is $ab$."),
        ("## Start", "### Start"),
        ("## Start", "## Start {#begin}"),
    ],
)
def test_a_number_code_link_symbol_or_shape_is_owed(before, after):
    target = "## 开始" if before.startswith("#") else OPEN
    assert reasons((before, target), (after, target)) == ["source-alone"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ((ON, OPEN), (OFF, SHUT)),
        (("Use webpack.", "使用 webpack。"), ("Use Rspack.", "使用 Rspack。")),
        (("Wait 30 s.", "等待 30 秒。"), ("Wait 45 s.", "等待 45 秒。")),
        (("Wait two days.", "等待 2 天。"), ("Wait three days.", "等待 3 天。")),
        (("See [it](/a).", "见[这里](/zh/a)。"), ("See [it](/b).", "见[这里](/zh/b)。")),
        (("See [it](/old).", "见[这里](/new)。"), ("See [it](/new).", "见[这里](/new)。")),
        (
            ("```sh\nrun a  # slow\n```", "```sh\nrun a  # 慢\n```"),
            ("```sh\nrun b  # slow\n```", "```sh\nrun b  # 慢\n```"),
        ),
        ((ON, OPEN), (f"{ON}\n\n## For React", f"{OPEN}\n\n## React")),
        (("Not done.", "未完成。"), ("TODO", "TODO")),
        (("Tasks.", "任务。"), ("The to-do list.", "TODO 列表。")),
        (
            row("| a | Keeps it | Yes |", "| a | 保留 | 是 |"),
            row("| a | Keeps it | No |", "| a | 保留 | 否 |"),
        ),
    ],
)
def test_an_edit_that_answers_the_sources_is_in_sync(before, after):
    assert reasons(before, after) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (("Foo is on.", "Foo 已开启。"), ("Bar is off.", "Bar 已开启。")),
        (("`a` is on.", "`a` 已开启。"), ("`b` is off.", "`b` 已开启。")),
        (("Wait 3 hours.", "等待 3 小时。"), ("Wait 5 days.", "等待 5 小时。")),
        (("[It](/a) is on.", "[它](/zh/a)已开启。"), ("[It](/b) is off.", "[它](/zh/c)已开启。")),
        (
            ("```sh\nrun a  # slow\n```", "```sh\nrun a  # 慢\n```"),
            ("```sh\nrun b  # quick\n```", "```sh\nrun b  # 慢\n```"),
        ),
    ],
)
def test_what_both_sides_did_alike_answers_for_nothing_else(before, after):
    assert reasons(before, after) == ["no-word-answers"]


@pytest.mark.parametrize(
    ("before", "after", "is_owed_in_chinese", "is_owed_in_spanish"),
    [
        ("Keep the the key.", "Keep the key.", False, False),
        ("Using the key.", "Use the key.", False, True),
        ("The entry is kept.", "The entries are kept.", False, True),
        ("The key is kept.", "The key was kept.", True, True),
        ("Keep the key.", "Keep a key.", True, True),
        ("It is on.", "It is one.", True, True),
        ("Serve http.", "Serve https.", True, True),
        ("Keep `key`.", "Keep `keys`.", True, True),
    ],
)
def test_grammar_is_owed_only_to_a_language_that_shows_it(
    before, after, is_owed_in_chinese, is_owed_in_spanish
):
    spanish = Pair("en.md", "es.md", source_language=ENGLISH, target_language=language_for("es"))
    assert bool(reasons((before, "保留 http 键。"), (after, "保留 http 键。"))) == is_owed_in_chinese
    assert (
        bool(reasons((before, "Guarda http."), (after, "Guarda http."), pair=spanish)) == is_owed_in_spanish
    )


def test_a_row_is_stale_until_the_right_cell_follows():
    versions = [
        row("| a | Keeps it | Yes |", "| a | 保留 | 是 |"),
        row("| a | Keeps it | No |", "| a | 会保留 | 是 |"),
    ]
    assert reasons(*versions) == ["other-cell"]
    versions.append(row("| a | Saves it | No |", "| a | 保存 | 是 |"))
    assert reasons(*versions) == ["other-cell"]
    assert reasons(*versions, row("| a | Saves it | No |", "| a   | 保存 | 否 |")) == []


def test_a_block_stays_stale_until_the_targets_words_change():
    versions = [("Foo is on.", "Foo 已开启。"), ("Foo is off.", "Foo 已开启。")]
    for version in [("Foo is off!", "Foo 已开启！"), ("Bar is off!", "Bar 已开启！")]:
        versions.append(version)
        assert reasons(*versions) != []
    assert reasons(*versions, ("Bar is off!", "Bar 已关闭！")) == []


@pytest.mark.parametrize(
    "target",
    ["TODO", "**TBD**", "TODO: translate this", "（待翻译）", "To be translated.", "……", "tbd", "[WIP]"],
)
def test_a_placeholder_is_no_translation(target):
    assert reasons((ON, OPEN), (OFF, target)) == ["placeholder"]
    assert reasons((ON, OPEN), (ON, target)) == ["placeholder"]
    assert reasons((ON, OPEN), (f"{ON}\n\nIt is quick.", f"{OPEN}\n\n{target}")) == ["placeholder"]


@pytest.mark.parametrize("target", ["TODO", "TODO update this", "todo"])
@pytest.mark.parametrize("source", ["请等待缓存写完。", "缓存写完之后，翻译工具就会读取其中的每一个条目……"])
def test_a_source_that_speaks_of_waiting_excuses_no_placeholder(source, target):
    assert reasons((OPEN, ON), (source, target), pair=Pair("zh.md", "en.md")) == ["placeholder"]


@pytest.mark.parametrize(
    ("source", "target"),
    [("敬请期待", "Coming soon"), ("待定", "TBD"), ("……", "..."), ("待办：补上示例", "TODO: add one")],
)
def test_a_source_that_is_unfinished_itself_may_have_one(source, target):
    assert reasons((OPEN, ON), (source, target), pair=Pair("zh.md", "en.md")) == []


def test_a_mark_that_moves_to_another_cell_is_owed():
    target = "| a | ✅ | |"
    assert reasons(row("| a | ✅ | |", target), row("| a | | ✅ |", target)) == ["source-alone"]


def test_a_placeholder_in_one_cell_counts():
    before, after = (
        row("| a | Keeps it | Yes |", "| a | 保留 | 是 |"),
        row("| a | Drops it | Yes |", "| a | TODO | 是 |"),
    )
    assert reasons(before, after) == ["placeholder"]


def test_the_spanish_word_for_all_is_no_placeholder():
    pair = Pair("en.md", "es.md", source_language=ENGLISH, target_language=language_for("es"))
    assert reasons(("Nothing", "Nada"), ("All", "Todo"), pair=pair) == []


def test_a_translation_that_is_taken_back_is_stale_however_it_is_typed():
    assert reasons((ON, OPEN), (OFF, SHUT), (OFF, "缓存已开启！")) == ["taken-back"]


def test_a_polished_target_leaves_a_doubt_only_for_the_next_source_edit():
    versions = [(ON, OPEN), (ON, "缓存是开着的。"), (OFF, "缓存是开着的。")]
    assert reasons(*versions) == ["polished-before"]
    assert reasons(*versions, ("The cache is gone.", "缓存是开着的。")) == ["source-alone"]
    assert reasons((ON, OPEN), (ON, "缓存已开启！"), (OFF, "缓存已开启！")) == ["source-alone"]


@pytest.mark.parametrize(("markers", "expected"), [(("1.", "2."), ["steps-reordered"]), (("-", "-"), [])])
def test_a_target_may_reorder_items_but_not_numbered_steps(markers, expected):
    items = f"{markers[0]} {{}}\n{markers[1]} {{}}".format
    source = items("Back it up.", "Delete it.")
    assert (
        reasons((source, items("先备份。", "再删除。")), (source, items("再删除。", "先备份。"))) == expected
    )


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ((OFF, SHUT), []),
        ((OFF, OPEN), ["source-alone"]),
        ((ON, SHUT), ["target-alone"]),
        (("The cache is on!", SHUT), ["target-alone"]),
        ((ON, "缓存已开启！"), []),
    ],
)
def test_in_a_mirrored_pair_each_side_must_answer_the_other(after, expected):
    assert (
        reasons((ON, OPEN), after, pair=Pair("en.md", "zh.md", MIRRORED, "docs", ENGLISH, CHINESE))
        == expected
    )
