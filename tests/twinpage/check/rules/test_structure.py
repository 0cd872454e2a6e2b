import pytest

from support.fidelity import findings, lines, severities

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


def test_a_split_paragraph_is_a_warning_and_nothing_else():
    chinese, english = SECTIONS[3][0] + SECTIONS[4][0], page(1, [3, 4])
    assert severities(None, chinese, english) == ["warning"]


def test_another_heading_level_is_an_error():
    [found] = findings("structure", "## 安装", "### Install")
    assert found.message == "the English has a level 3 heading where the Chinese has a level 2 heading"


def test_headings_that_all_shift_are_one_finding():
    assert severities("structure", "# 一\n# 二\n# 三\n", "## One\n## Two\n## Three\n") == ["error"]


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
