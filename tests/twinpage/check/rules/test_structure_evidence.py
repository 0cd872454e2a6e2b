"""A block on one side only is an error where nothing else explains it."""

import pytest

from support.fidelity import findings, translated

INTRO = "Run `pack` to make an archive.\n", "运行 `pack` 来生成归档。\n"
ADVERT = "\n本页由[社区小组](https://example.com/team)用 `make docs` 维护。\n"


def kinds(english, chinese, files=None, mode="translated"):
    found = findings("structure", chinese, english, to_chinese=True, files=files, mode=mode)
    return [(each.kind, each.severity) for each in found]


def others(english, chinese, pages):
    files = {}
    for number in range(pages):
        files |= {f"docs/en/{number}.md": english, f"docs/zh-CN/{number}.md": chinese}
    return files


def test_a_box_that_is_split_in_two_loses_no_text():
    one = "::: tip Note\nRun `pack` first.\n\nThen run `send`.\n:::\n"
    two = "::: tip 提示\n先运行 `pack`。\n:::\n\n::: tip 提示\n再运行 `send`。\n:::\n"
    assert kinds(one, two) == []
    assert kinds(one, two, mode="generated") == [("added", "error")]


def test_an_item_that_is_split_in_two_loses_no_text_but_one_that_is_added_does_count():
    english = (
        "- Learn `pack`. For big folders use `-z`, or `-x` for the smallest result. Use `-q` to hide its "
        "output. A dry run (`pack -n`) is often useful.\n- Use `unpack` to open it.\n"
    )
    chinese = (
        "- 学会使用 `pack`。文件夹很大的时候请使用 `-z`，想要最小的结果就使用 `-x`。"
        "还可以使用 `-q` 来隐藏它的全部输出内容，这样屏幕上就不会出现任何多余的信息。\n"
        "- 试运行（`{}`）往往很有用。\n- 用 `unpack` 打开它。\n"
    )
    assert kinds(english, chinese.format("pack -n")) == []
    assert kinds(english, chinese.format("verify --all")) == [("added", "warning")]


@pytest.mark.parametrize(("pages", "expected"), [(1, ("added", "warning")), (2, ("usual", "warning"))])
def test_a_block_that_three_translations_add_is_a_convention(pages, expected):
    english, chinese = INTRO[0], INTRO[1] + ADVERT
    assert kinds(english, chinese, others(english, chinese, pages)) == [expected]


def test_a_block_that_many_sources_have_is_a_convention_only_if_their_translations_lack_it_too():
    footer = (
        "\nAsk in [the forum](https://example.com/forum).\n",
        "\n请到[论坛](https://example.com/forum)提问。\n",
    )
    english = INTRO[0] + footer[0]
    assert kinds(english, INTRO[1], others(english, INTRO[1], 3)) == [("usual", "warning")]
    assert kinds(english, INTRO[1], others(english, INTRO[1] + footer[1], 3)) == [("lost", "error")]


def test_a_description_that_most_translations_leave_out_is_a_convention():
    english, chinese = (
        f"---\ndescription: Packing\n---\n\n{INTRO[0]}",
        f"---\ndescription: 打包\n---\n\n{INTRO[1]}",
    )
    assert kinds(english, INTRO[1], others(english, INTRO[1], 3)) == [("usual", "warning")]
    assert kinds(english, INTRO[1], others(english, chinese, 3)) == [("summary", "error")]
    from_windows = "\ufeff" + english.replace("\n", "\r\n")
    assert kinds(english, INTRO[1], others(from_windows, INTRO[1], 3)) == [("usual", "warning")]


def test_plain_prose_is_surely_lost_only_where_the_page_is_otherwise_put_block_for_block():
    english = "## Pack\n\nTry this one:\n\n```sh\npack\n```\n\n## Send\n\nNow this:\n\n```sh\nsend\n```\n"
    chinese = "## 打包\n\n```sh\npack\n```\n\n## 发送\n\n```sh\nsend\n```\n"
    assert kinds(english, chinese) == [("lost", "error")] * 2
    english, chinese = english + "\n- Then run `verify`.\n", chinese + "\n然后运行 `verify`。\n"
    assert kinds(english, chinese) == [("doubtful", "warning")] * 2 + [("restyled", "warning")]
    assert kinds(english.replace("Now this", "Use `--all`"), chinese)[1] == ("lost", "error")


def test_a_box_or_an_import_that_only_one_side_has_loses_no_text():
    boxed = f"import {{ Aside }} from 'parts'\n\n# Pack\n\n<Aside type='tip'>\n\n{INTRO[0]}\n</Aside>\n"
    found = translated("structure", boxed, f"# 打包\n\n{INTRO[1]}", "zh", suffix=".mdx")
    assert {each.severity for each in found} == {"warning"}


def test_a_link_beside_a_long_gap_is_no_sure_sign_that_it_changed():
    english = "# Study\n\nFor the whole story, see [the report](https://example.com/report).\n"
    chinese = "# 案例\n\n完整的经过请看[这张图](https://example.org/plan)里的说明。\n"
    assert [each.kind for each in translated("link", english, chinese, "zh")] == ["changed"]
    chinese += "\n```sh\npack\n```\n"
    assert [each.kind for each in translated("link", english, chinese, "zh")] == ["mispaired"]


def test_advice_for_one_part_of_the_world_may_bring_its_command_along():
    advice = "\n中国用户可以改用这个命令：\n\n```sh\npack --slow-network\n```\n"
    assert kinds(INTRO[0], INTRO[1] + advice) == [("local", "warning")]
