import pytest

from support.fidelity import findings, lines, severities, translated

SECTIONS = [
    ("# 部署", "# Deployment"),
    ("本页介绍如何把服务部署到集群。", "This page shows how to deploy the service to a cluster."),
    ("## 备份", "## Backups"),
    (
        "先用 `dump` 导出数据，再把文件复制到远程存储。",
        "Export the data with `dump`, then copy the file to remote storage.",
    ),
    ("每天检查日志。", "Check the logs every day."),
    ("## 升级", "## Upgrades"),
    ("运行 `migrate` 命令，等待它完成。", "Run the `migrate` command and wait until it completes."),
]


def page(side, order):
    return "\n\n".join(SECTIONS[position][side] for position in order) + "\n"


def test_a_dropped_paragraph_is_reported_where_it_would_stand():
    [found] = findings(None, page(0, range(7)), page(1, [0, 1, 2, 4, 5, 6]))
    assert (found.rule, found.severity, lines([found])) == ("structure", "error", [(7, 7)])


def test_an_added_paragraph_is_reported_where_it_stands():
    [found] = findings(None, page(0, [0, 1, 2, 3, 5, 6]), page(1, range(7)))
    assert (found.at.line, found.message) == (
        9,
        "only the English has the paragraph “Check the logs every day.”",
    )


def test_a_missing_section_is_one_finding():
    [found] = findings(None, page(0, range(7)), page(1, [0, 1, 5, 6]))
    assert (found.at.line, found.message) == (5, "only the Chinese has the section “备份” (3 blocks)")


def test_a_moved_section_is_one_finding():
    [found] = findings(None, page(0, range(7)), page(1, [0, 1, 5, 6, 2, 3, 4]))
    assert "in different places" in found.message


@pytest.mark.parametrize("dropped", range(5))
def test_a_dropped_item_among_similar_ones_is_found_at_its_line(dropped):
    words = [
        ("创建", "Create"),
        ("删除", "Delete"),
        ("更新", "Update"),
        ("搜索", "Search"),
        ("导出", "Export"),
    ]
    chinese = "".join(f"- {word}用户\n" for word, _ in words)
    english = "".join(f"- {word} users\n" for position, (_, word) in enumerate(words) if position != dropped)
    assert lines(findings(None, chinese, english)) == [(dropped + 1, dropped + 1)]


def test_formulas_tell_similar_items_apart():
    chinese = "- 常数阶 $O(1)$\n- 线性阶 $O(n)$\n- 平方阶 $O(n^2)$\n"
    assert lines(findings(None, chinese, "- Constant $O(1)$\n- Square $O(n^2)$\n")) == [(2, 2)]


def test_one_dropped_and_one_added_row_do_not_hide_each_other():
    chinese = "| 名称 | 值 |\n|-|-|\n" + "".join(
        f"| {name} | 开 |\n" for name in ("alpha", "beta", "gamma", "delta")
    )
    english = "| Name | Value |\n|-|-|\n" + "".join(
        f"| {name} | on |\n" for name in ("beta", "gamma", "delta", "omega")
    )
    assert [(each.rule, each.at.line) for each in findings(None, chinese, english)] == [
        ("structure", 3),
        ("structure", 6),
    ]


def test_a_split_paragraph_is_fine_unless_a_machine_split_it():
    chinese, english = SECTIONS[3][0] + SECTIONS[4][0], page(1, [3, 4])
    assert severities(None, chinese, english) == []
    assert severities("structure", chinese, english, mode="generated") == ["warning"]


def test_another_heading_level_is_an_error():
    [found] = findings("structure", "## 安装", "### Install")
    assert found.message == "the English has a level 3 heading where the Chinese has a level 2 heading"


def test_headings_that_all_shift_are_one_finding():
    assert severities("structure", "# 一\n# 二\n# 三\n", "## One\n## Two\n## Three\n") == ["warning"]


def test_another_table_shape_is_one_finding_a_table():
    assert severities(
        "structure", "|甲|乙|\n|-|-|\n|a|b|\n|c|d|\n", "|A|B|C|\n|-|-|-|\n|a|b||\n|c|d||\n"
    ) == ["error"]


def test_another_kind_of_admonition_is_a_warning():
    assert severities("structure", "!!! danger\n\n    小心。\n", "!!! tip\n\n    Take care.\n") == ["warning"]


def test_comments_and_blank_markup_need_no_counterpart():
    assert severities("structure", "<!-- 待办 -->\n\n你好。\n\n<br>\n\n&nbsp;\n", "Hello.\n") == []


def test_unrelated_texts_get_one_warning_and_the_other_rules_keep_quiet():
    chinese = "".join(
        f"用 `zh{n}` 设置第 {n} 个 cluster{'，然后重启' * (n % 5)}。\n\n" for n in range(100, 140)
    )
    english = "".join(f"{'Birds sing. ' * (n % 7)}See `bird{n}` on day {n}.\n\n" for n in range(500, 530))
    [found] = findings(None, chinese, english)
    assert (found.severity, found.message[:11]) == ("warning", "cannot tell")


def with_extra(side, extra):
    return f"{page(side, range(4))}\n{extra}\n\n{page(side, [5, 6])}"


def test_a_remark_that_a_translator_adds_is_a_warning_unless_the_page_is_generated():
    def said(extra, **options):
        found = findings("structure", with_extra(0, ""), with_extra(1, extra), **options)
        return [each.severity for each in found]

    assert said("Ask in the forum when in doubt.") == ["warning"]
    assert said("Ask in the forum when in doubt.", mode="generated") == ["error"]
    assert said("Pass `--legacy` when in doubt.") == ["warning"]


@pytest.mark.parametrize(
    "extra", ["国内用户可以改用镜像站。", "- [视频教程](https://www.bilibili.com/video/1)"]
)
def test_a_block_for_one_part_of_the_world_is_a_warning_on_either_side(extra):
    assert severities("structure", with_extra(0, extra), with_extra(1, "")) == ["warning"]


@pytest.mark.parametrize(
    ("suffix", "mark"), [(".md", "<!-- twinpage: local -->"), (".mdx", "{/* twinpage: local */}")]
)
def test_the_help_offers_a_mark_that_settles_a_section_of_one_language(suffix, mark):
    section = "## 镜像\n\n运行 `use-mirror` 即可。"
    [found] = translated(None, with_extra(1, ""), with_extra(0, section), "zh", suffix=suffix)
    assert f"put `{mark}` before it" in found.help
    assert (
        translated(None, with_extra(1, ""), with_extra(0, f"{mark}\n\n{section}"), "zh", suffix=suffix) == []
    )


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        (
            "[源码](https://a.test/s)\n可用参数\n\n- depth：默认为 3",
            "[Source](https://a.test/s)\n\nParameters\n\n- depth: 3 by default",
        ),
        (
            "- 部署：\n  - 先停止全部任务，否则会丢失数据。\n  - 保留 `DATA`。",
            "- Deploying: stop all jobs first, or data is lost.\n  - Keep `DATA`.",
        ),
    ],
)
def test_a_label_that_the_other_side_has_inside_its_neighbour_is_no_error(chinese, english):
    assert "error" not in severities("structure", chinese, english)


def matter(*keys, body):
    return "---\n" + "\n".join(keys) + f"\n---\n\n{body}\n"


def test_keys_that_only_a_translation_carries_are_its_own():
    english = matter("title: Tools", body="Pick a tool.")
    chinese = matter("title: 工具", "source_commit: 0a1b2c3", "translator: 某人", body="请选择工具。")
    assert translated(None, english, chinese, "zh") == []


def test_a_lost_description_is_an_error_and_other_lost_keys_are_one_warning():
    english = matter(
        "title: Tools", "description: What to install", "weight: 3", "toc: false", body="Pick one."
    )
    found = translated("structure", english, matter("title: 工具", body="任选其一。"), "zh")
    assert [(each.severity, each.message) for each in found] == [
        ("error", "only the English has the front-matter key `description`"),
        ("warning", "only the English has the front-matter keys `weight`, `toc`"),
    ]


def test_a_paragraph_that_has_left_its_box_is_a_warning():
    english = "::: danger\nSave first.\n\nThen unplug it.\n:::\n"
    [found] = translated("structure", english, "::: danger\n请先保存。\n:::\n\n然后拔掉电源。\n", "zh")
    assert (found.severity, found.at.line) == ("warning", 5)
    assert "this after the box or tab where the English has this inside" in found.message


def test_no_mark_is_offered_where_it_would_cut_a_table():
    table = "| a | b |\n|-|-|\n| alpha | 1 |\n{}| gamma | 3 |\n"
    [found] = findings("structure", table.format("| beta | 2 |\n"), table.format(""))
    assert "twinpage: local" not in found.help
