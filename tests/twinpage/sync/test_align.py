from hypothesis import given, settings
from hypothesis import strategies as st

from support.fidelity import findings
from twinpage.language import CHINESE, ENGLISH
from twinpage.markdown.parse.parser import parse_text
from twinpage.sync.align import align
from twinpage.sync.aligner.scoring import PairingScorer

PIECES = [
    *(
        "# 标题",
        "## Title",
        "一段话，有 3 个 `x`。",
        "Some words, 4 of `y`.",
        "见 [a](b.md#c)。",
        "$x^2$ 和 ``",
    ),
    *("- alpha 项\n- beta 项", "- beta item\n- alpha item\n- gamma", "|a|b|\n|-|-|\n|1|2|", "<p>字</p>"),
    *("```py\nx = 1 # 注\n```", "```\n```", "    code", "$$\nx\n$$", "!!! note\n\n    注意", "![](a.png)"),
]
pages = st.lists(st.sampled_from(PIECES), max_size=12).map("\n\n".join)


def aligned(chinese, english, known=frozenset()):
    groups = align(parse_text(chinese).blocks, parse_text(english).blocks, (CHINESE, ENGLISH), known)
    return [
        ([block.line for block in group.source], [block.line for block in group.target]) for group in groups
    ]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(pages, pages)
def test_every_block_is_in_one_group_and_sources_keep_their_order(chinese, english):
    groups = aligned(chinese, english)
    assert [line for source, _ in groups for line in source] == [b.line for b in parse_text(chinese).blocks]
    assert sorted(line for _, target in groups for line in target) == [
        b.line for b in parse_text(english).blocks
    ]
    assert all(source or len(target) == 1 for source, target in groups)
    assert all(target or len(source) == 1 for source, target in groups)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(pages, pages)
def test_the_rules_report_in_the_target_whatever_the_alignment(chinese, english):
    assert {each.at.path for each in findings(None, chinese, english)} <= {"docs/en/page.md"}


def test_one_block_a_side_pairs_up_however_unlike():
    assert aligned("好。", "A long paragraph about `other` things, with 3 numbers: 4 and 5.") == [([1], [1])]


def test_reordered_items_find_their_counterparts():
    chinese = "- 修复 Table 排序 #11\n- 新增 Form 校验 #12\n- 优化 Menu 样式 #13\n"
    english = "- Improve Menu styles #13\n- Fix Table sorting #11\n- Add Form validation #12\n"
    assert aligned(chinese, english) == [([1], [2]), ([2], [3]), ([3], [1])]


def test_in_a_list_that_is_searched_items_change_places_by_their_words_alone():
    chinese = "- 删除缓存文件\n- 运行测试命令\n- 更新网络配置\n"
    english = "- Update the network configuration\n- Run the test command\n- Delete the cache files\n- More\n"
    assert aligned(chinese, english) == [([1], [3]), ([2], [2]), ([3], [1]), ([], [4])]


def test_joined_paragraphs_are_one_group():
    chinese = "先运行 `init` 创建配置。\n\n再运行 `check` 检查文件。\n\n## 完"
    english = "Run `init` to create the configuration. Then run `check` to check the files.\n\n## End"
    assert aligned(chinese, english) == [([1, 3], [1]), ([5], [3])]


def test_a_recorded_translation_settles_a_tie():
    chinese, english = "- 苹果\n- 香蕉\n", "- Fruit\n"
    for line, block in enumerate(parse_text(chinese).blocks, 1):
        known = {(block.fingerprint, parse_text(english).blocks[0].fingerprint)}
        assert ([line], [1]) in aligned(chinese, english, known)


def test_work_on_unrelated_files_grows_with_their_length(monkeypatch):
    calls = []
    score = PairingScorer.score
    monkeypatch.setattr(PairingScorer, "score", lambda *args: calls.append(1) or score(*args))

    def work(blocks):
        calls.clear()
        aligned("".join(f"# 第 {n} 节\n" for n in range(blocks)), "# Birds\n" * (blocks * 2))
        return len(calls)

    assert work(2000) < 2 * work(500)


def test_a_rare_name_moves_an_item_however_freely_it_is_worded():
    chinese = "- `a` 选项控制缩进\n- `b` 选项控制颜色\n- `c` 选项控制宽度"
    english = "- `c` says how wide\n- `b` picks a hue\n- `a` says how far in"
    assert aligned(chinese, english) == [([1], [3]), ([2], [2]), ([3], [1])]


def test_with_one_side_empty_every_block_stands_alone():
    assert aligned("一。\n\n二。", "") == [([1], []), ([3], [])]
    assert aligned("", "One.") == [([], [1])]


def test_of_identical_blocks_the_spare_one_is_near_the_end():
    groups = aligned("这是一段话。\n\n" * 300, "This is a paragraph.\n\n" * 299)
    assert [source[0] > 590 for source, target in groups if not target] == [True]
