"""Only the versions that matter are parsed, and leaving the others out changes no verdict."""

import pytest

from support.pages import page
from support.team import EN, ZH, begin, check, edit
from twinpage.sync.comparison import Comparer

PAGES = {
    ZH: page(
        [
            "# 缓存",
            "Foo 默认开启。",
            "1. 先备份数据\n2. 再删除文件",
            "| 名称 | 默认 |\n|---|---|\n| 压缩日志 | 是 |",
            "第一行，\n第二行。",
            "见[手册][m]。",
            "[m]: https://example.org/a",
        ]
    ),
    EN: page(
        [
            "# Cache",
            "Foo is on by default.",
            "1. Back up the data\n2. Delete the files",
            "| Name | Default |\n|---|---|\n| Compress logs | Yes |",
            "One line,\nand another.",
            "See the [manual][m].",
            "[m]: https://example.org/a",
        ]
    ),
}


def add_honest_commits(repo, first, count):
    for number in range(first, first + count):
        repo.commit(
            "docs: add",
            {
                ZH: f"{repo.read(ZH)}\n第 {number} 步写入日志。\n",
                EN: f"{repo.read(EN)}\nStep {number} writes the log.\n",
            },
        )


@pytest.mark.parametrize("recorded", [True, False])
@pytest.mark.parametrize(
    ("commits", "line"),
    [
        (
            [
                [(ZH, "默认开启", "默认关闭")],
                [(ZH, "Foo", "Bar"), (EN, "Foo", "Bar")],
                [(EN, "default.", "default!")],
            ],
            3,
        ),
        ([[(ZH, "默认开启", "通常开启"), (EN, "by default", "as a rule")], [(ZH, "通常", "从不")]], 3),
        ([[(ZH, "| 是", "| 否")], [(ZH, "压缩日志", "压缩文件"), (EN, "logs", "files")]], 10),
        ([[(EN, "Back up the data\n2. Delete the files", "Delete the files\n2. Back up the data")]], 5),
        ([[(ZH, "\n第二行。", "")]], 12),
        ([[(ZH, "org/a", "org/b")]], 15),
        ([[(ZH, "Foo 默认开启。\n\n", "")]], 2),
    ],
    ids=["rename", "again", "cell", "steps", "line", "definition", "removed"],
)
def test_a_stale_block_is_found_under_many_later_commits(repo, recorded, commits, line):
    begin(repo, recorded=recorded, files=PAGES)
    add_honest_commits(repo, 0, 2)
    for changes in commits:
        edit(repo, *changes)
    add_honest_commits(repo, 2, 13)
    assert [finding[1:] for finding in check(repo)] == [("stale", ZH, line)]


def test_a_history_of_answered_edits_is_not_parsed(repo):
    add_honest_commits(begin(repo, recorded=False, files=PAGES), 0, 5)
    edit(repo, (ZH, "默认开启", "默认关闭"), (EN, "is on", "is off"))
    project = repo.project()
    [pair], history = project.pairs, Comparer(project).history
    past = history.past(pair, None, project.pages.document(ZH), project.pages.document(EN))
    assert len(past.versions) == 1
