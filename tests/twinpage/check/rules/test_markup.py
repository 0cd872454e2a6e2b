import pytest

from support.fidelity import findings

TABLE = "| a | b |\n|-|-|\n"
BROKEN = [
    (
        "请先备份[^1]。\n\n[^1]: 注释。",
        "Back up first.\n\n[^1]: A note.",
        "footnote mark of the Chinese: [^1]",
    ),
    ("请先备份[^1]。\n\n[^1]: 注释。", "Back up first[^2].\n\n[^1]: A note.", "leads nowhere: [^2]"),
    (TABLE + "| 类型 | 甲或乙 |", TABLE + "| Type | A | B |", "3 cells in a table of 2 columns"),
    (TABLE + r"| 类型 | `a \| b` |", TABLE + "| Type | `a | b` |", "3 cells in a table of 2 columns"),
    (TABLE + "| 类型 | 数字 |", TABLE + "| Type ｜ Number |", "only 1 of this row's 2 cells"),
    ("按 <kbd>K</kbd> 键。", "Press &lt;kbd&gt;K&lt;/kbd&gt;.", "shows a tag as text"),
    ("按 <kbd>K</kbd> 键。", r"Press \<kbd>K\</kbd>.", "shows a tag as text"),
    ("请<b>先</b>备份。", "Back up <b>first.", "never closes a tag: <b>"),
    ("请<b>先</b>备份。", "Back up first</b>.", "not open: </b>"),
    ("运行 go <任务>。", "Run go <task>.", "never closes a tag: <task>"),
    ("保存文件。", "Save the file. <script>go()</script>", "adds markup"),
    ("保存<b>文件</b>。", "Save the <b onclick='go()'>file</b>.", "onclick"),
    ("**注意：** 请先备份。", "**Note:**Back up first.", "shows its marks: **Note:**"),
    ('新功能 <Badge type="info" text="新" />', 'New <Badge type="tip" text="new" />', "changes a component"),
    ("请**先**备份。", "Back up ** first **.", "shows its marks"),
    ("请**先**备份。", "Back up **first.", "shows its marks"),
    ("请*先*备份。", r"Back up \*first\*.", "shows its marks"),
    ("见[文档](https://a.example/b)。", "See the [docs](https://a.example/ b).", "cannot read"),
]
DOUBTFUL = [
    ('保存<a id="f"></a>文件。', "Save the file.", "leaves out markup of the Chinese: <a id=f>"),
    ('图 <img src="a.png" width="5">', 'Figure <img src="a.png" width="9">', "in place of <img src width=5>"),
    ("保存文件。", "Save the file. <!-- unseen -->", "adds markup"),
    ("保存文件。", "Save the \u202efile.", "U+202E"),
]
SOUND = [
    ("请*先*备份。", "Back up <em>first</em>."),
    ('新功能 <Badge type="info" text="新" />', 'New <Badge type="info" text="new" />'),
    ("请先备份[^注]。\n\n[^注]: 注释。", "Back up first[^note].\n\n[^note]: A note."),
    ("匹配 `[^a]` 即可。", "Match `[^a]` or `[^b]`."),
    (TABLE + "| 类型 | |", TABLE + "| Type |"),
    ("请<b>先</b>备份。", "Back up first.<br>Then go on."),
    ('<p class="a b"><img src="a.png" alt="图"></p>', '<p class="b a"><img alt="Figure" src="a.png"></p>'),
    ('<embed src="a.zh-CN.md"></embed>', '<embed src="a.en.md"></embed>'),
    ("用 `<b>` 加粗。", "Use `<b>` or `<strong>` for bold."),
    ("传入 **kwargs 和 a_b_c，得到 2 * 3。", "Pass **kwargs and a_b_c to get 2 * 3 * 1."),
    ("**注意：**请先备份。", "**Note:** Back up first."),
    ("```\n甲 <b>\n```", "```\nA ** <i>\n```"),
]


@pytest.mark.parametrize(("chinese", "english", "said"), BROKEN)
def test_what_readers_will_see_broken_is_an_error(chinese, english, said):
    [found] = findings("markup", chinese, english)
    assert found.severity == "error" and said in found.message


@pytest.mark.parametrize(("chinese", "english", "said"), DOUBTFUL)
def test_what_a_person_may_mean_is_an_error_only_in_a_generated_page(chinese, english, said):
    for mode, severity in (("translated", "warning"), ("generated", "error")):
        [found] = findings("markup", chinese, english, mode=mode)
        assert found.severity == severity and said in found.message


@pytest.mark.parametrize(("chinese", "english"), SOUND)
def test_what_renders_alike_passes(chinese, english):
    assert findings("markup", chinese, english) == []


def test_emphasis_that_only_some_sites_read_beside_chinese_is_a_warning():
    [found] = findings(
        "markup", "第一行。\n**注意：**请先备份。", "One line.\n**Note:** Back up.", to_chinese=True
    )
    assert (found.severity, found.at.line, found.at.mark) == ("warning", 2, "**注意：**")


def test_underscores_between_chinese_letters_are_no_emphasis_anywhere():
    [found] = findings("markup", "请_先_备份。", "Back up _first_.", to_chinese=True)
    assert (found.severity, found.at.mark) == ("error", "_先_")


def test_an_element_may_be_closed_in_another_block():
    found = findings(
        "markup", "<div>请先备份。</div>\n\n然后继续。", "<div>Back up first.\n\nThen go on.</div>"
    )
    assert {finding.severity for finding in found} == {"warning"}
