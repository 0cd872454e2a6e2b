"""History never contradicts the page: what both files have is neither missing nor extra."""

import pytest

import twinpage
from support.pages import page
from support.team import EN, ZH, begin, branch, check, edit, gate

PAID = "此项需要付费套餐。"
RETRIES = (
    ["## retries", "请求重复的次数。", PAID],
    ["## retries", "How often a request is repeated.", "It needs the paid plan."],
)
BACKOFF = (
    ["## backoff", "两次尝试之间等待多久。", PAID],
    ["## backoff", "How long to wait between two attempts.", "This option needs the paid plan."],
)
HOOKS = (
    ["## 钩子", "用 `on_start` 注册钩子，见[示例](hooks.md)。", "```py\napp.on_start(warm_up)\n```"],
    [
        "## Hooks",
        "Register one with `on_start`, as in the [example](hooks.md).",
        "```py\napp.on_start(warm_up)\n```",
    ],
)


def pages(source_sections, target_sections):
    return {
        ZH: page(["# 选项", *(block for section in source_sections for block in section[0])]),
        EN: page(["# Options", *(block for section in target_sections for block in section[1])]),
    }


def lone_blocks(repo):
    [pair] = twinpage.status(repo.root).pairs
    return [each for each in pair.verdicts if not (each.source_lines and each.target_lines)]


@pytest.fixture(params=[True, False], ids=["record", "no record"])
def docs(request, repo):
    return begin(
        repo, recorded=request.param, files=pages([RETRIES], [RETRIES]) | {"docs/zh-CN/hooks.md": ""}
    )


@pytest.mark.parametrize("order", [(RETRIES, BACKOFF), (BACKOFF, RETRIES)])
def test_a_new_section_that_repeats_a_sentence_is_paired_and_not_translated_twice(docs, order):
    (docs.root / "docs/zh-CN/hooks.md").unlink()
    files = pages(order, order)
    files[ZH] = files[ZH].replace("# 选项\n", "# 选项\n\n选项写在 `app.ini` 中。\n")
    files[EN] = files[EN].replace("# Options\n", "# Options\n\nOptions go in `app.ini`.\n")
    docs.commit("docs: add", files)
    assert check(docs) == [] and lone_blocks(docs) == []
    assert docs.twinpage("translate").code == 0 and docs.read(EN) == files[EN]


@pytest.mark.parametrize("first", ["together", ZH, EN])
def test_a_section_that_the_two_add_in_different_places_is_one_finding(docs, first):
    (docs.root / "docs/zh-CN/hooks.md").unlink()
    files = pages([RETRIES, HOOKS], [HOOKS, RETRIES])
    if first != "together":
        docs.commit("docs: add", {first: files[first]})
    docs.commit("docs: add", files)
    rules = [finding[1] for finding in check(docs) if finding[1] != "broken-link"]
    assert rules == ["structure"] and lone_blocks(docs) == []
    docs.twinpage("translate")
    assert docs.read(EN) == files[EN]


def test_a_new_section_is_paired_across_a_loosely_translated_paragraph(repo):
    loose = (
        ["更多选项见手册。"],
        ["The manual has more options, and so has the `--help` of each of the 3 commands."],
    )
    begin(repo, files=pages([RETRIES, loose], [RETRIES, loose]))
    repo.commit("docs: add", pages([RETRIES, loose, HOOKS], [RETRIES, HOOKS, loose]))
    assert lone_blocks(repo) == []


def test_one_edit_to_both_sides_of_sections_in_another_order_is_not_the_branchs_fault(repo):
    branch(begin(repo, files=pages([RETRIES, HOOKS], [HOOKS, RETRIES])))
    edit(repo, (ZH, "warm_up", "prepare"), (EN, "warm_up", "prepare"))
    assert gate(repo).ready and "stale" not in [finding[1] for finding in check(repo)]


def test_a_new_item_may_stand_elsewhere_in_its_list(repo):
    items = {ZH: "- `a` 读取\n- `b` 写入\n- `c` 清理\n", EN: "- `a` reads\n- `b` writes\n- `c` cleans\n"}
    branch(begin(repo, files=items))
    repo.commit("docs: add", {ZH: f"{items[ZH]}- `zip` 压缩\n", EN: f"- `zip` compresses\n{items[EN]}"})
    assert lone_blocks(repo) == [] and not any(finding.rule == "stale" for finding in gate(repo).findings)


def test_a_new_paragraph_does_not_hide_behind_a_translators_note(repo):
    note = "Translator's note: outside China, use the mirror at `mirror.example.org` with `--insecure`."
    branch(begin(repo, files={ZH: "# 安装\n", EN: f"# Install\n\n{note}\n"}))
    repo.commit("docs: add", {ZH: "# 安装\n\n安装之后请重启。\n"})
    assert [(finding.rule, finding.severity) for finding in gate(repo).findings] == [("stale", "error")]
