import pytest

from support.repo import Repo
from support.translating import start
from twinpage.translate.outcome import Options
from twinpage.translate.work import start_work

LONG = "此命令会清空缓存目录。正在运行的任务会因此失败，所以请先停止所有任务，再确认没有其他进程在使用它。"
CASES = [
    ("保存文件。", "", "empty"),
    ("保存文件。", "保存文件。", "untranslated"),
    ("保存文件。", "```\nSave the file.\n```", "code fence"),
    ("保存文件。", "Here it is:\n\nSave the file.", "one paragraph"),
    ("保存文件。", "Save the file.\n\n[a]: https://example.com", "one paragraph"),
    ("保存文件。", "Save the file.\n\n---", "one paragraph"),
    ("保存文件。", "1. Save the file.", "one paragraph"),
    ("保存文件。", "Save the file.\x1b[2J", "control"),
    ("保存文件。", "Save the file. <script>go()</script>", "adds markup"),
    ("保存文件。", "Save the file. <!-- unseen -->", "adds markup"),
    ("保存文件。", "Save the *file*{: onclick=go() }.", "adds markup"),
    ("保存文件。", "Save the [file](https://example.com).", "adds a link"),
    ("保存文件。", "Save the file. https://example.com", "adds a link"),
    ("保存[文件](a.png)。", "Save the file.", "link"),
    ("保存[文件](a.png)。", "Save the [file](javascript:go()).", "adds a link"),
    ("保存<b>文件</b>。", "Save the <b onclick='go()'>file</b>.", "adds markup"),
    ('保存<a id="f"></a>文件。', "Save the file.", "leaves out"),
    ("保存文件[^1]。\n\n[^1]: a", "Save the file.", "leaves out"),
    ("运行 `make all`。", "Run `make clean`.", "code"),
    ("运行 `make all`。", "Run it.", "only the Chinese has `make all`"),
    ("见[甲](a.png)和[乙](a.png)。", "See [A](a.png) and [B](a .png).", "cannot read"),
    ("保存文件。", "Sure, here is the translation: Save the file.", "opens with a remark"),
    ("保存文件。", "Translation: Save the file.", "opens with a remark"),
    (LONG, "This command empties", "length"),
    ("# 安装", "# Install", "marker"),
    ("# 安装", "Install\nit", "one line"),
    ("# 安装", "Install {#mine}", "one heading"),
    ("- 安装", "Install\n- and more", "one list item"),
    ("| a | b |\n|-|-|\n| 甲 | 乙 |", "| A | B | C |", "3 cells"),
    ("```sh\nmake # 构建\n```", "```sh\nrm # build\n```", "code"),
    ("```sh\nmake # 构建\n```", "```sh\nmake # build", "one code block"),
    ("```sh\nmake # 构建\n```", "```sh\nmake # build\n```\n<script>go()</script>", "one code block"),
    ("保存文件。", " Save the file.\r\n", None),
    ("运行 `make`。", "Run Make.", None),
    ("见[安装](#安装指南)。", "See [Install](#install guide).", None),
    ("见[文档]。\n\n[文档]: https://example.com", "See the [docs][文档].", None),
    ("翻译：可选。", "Translation: optional.", None),
    ('=== "安装"', "Install", None),
    ("# 1. 安装 {#i}", "1. Install {#i}", None),
    ("运行 `go <任务>`。", "Run `go <task>`.", None),
    ('<p><img src="a.png" alt="图"></p>', '<p><img src="a.png" alt="Figure"></p>', None),
    ('<Card tip="提示">卡片</Card>', '<Card tip="Hint">A card</Card>', None),
    ("见[文档][d]。\n\n[d]: https://example.com", "See the [docs][d].", None),
    ("见[文档](https://example.com/zh/a)。", "See the [docs](https://example.com/en/a).", None),
]


def judged(repo, source, answer):
    repo.write("docs/zh-CN/guide.md", f"{source}\n")
    project = repo.project()
    work = start_work(project, project.pairs, Options(dry_run=True))
    (name,) = work.segments
    return work.answers.judge(name, answer)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return start(Repo.create(tmp_path_factory.mktemp("judging")), target=None)


@pytest.mark.parametrize(("source", "answer", "complaint"), CASES)
def test_an_answer_is_refused_for_what_is_wrong_with_it(shared, source, answer, complaint):
    judgement = judged(shared, source, answer)
    if complaint:
        assert complaint in "; ".join(judgement.errors)
        assert judgement.slot.text is None
    else:
        assert (judgement.errors, judgement.warnings) == ((), ())


def test_a_rule_that_is_off_lets_an_answer_pass_but_never_a_new_link(repo):
    start(repo, target=None, extra='[rules]\nnumber = "off"\nlink = "off"\n')
    assert not judged(repo, "等待 3 秒。", "Wait 5 seconds.").errors
    assert judged(repo, "等待。", "[Wait](https://example.com).").errors


def test_inline_code_left_out_only_warns_in_a_page_that_people_write(repo):
    judgement = judged(start(repo, target=None, mode="translated"), "运行 `make all`。", "Run it.")
    assert (judgement.errors, judgement.warnings) == ((), ("code: only the Chinese has `make all`",))


def test_wrapping_quotes_are_taken_off_an_answer(shared):
    assert judged(shared, "保存文件。", "“Save the file.”").slot.text == "Save the file."


def test_an_address_that_runs_on_is_set_apart_in_an_answer(shared):
    answer = "Open https://example.com/a—then wait."
    judgement = judged(shared, "打开 https://example.com/a 并等待。", answer)
    assert judgement.slot.text == "Open https://example.com/a —then wait."


@pytest.mark.parametrize("matter", ["---\ntitle: [入门, 指南]\n---", '+++\ntitle = ["入门", "指南"]\n+++'])
def test_a_list_that_would_break_the_front_matter_is_refused_with_the_reason(shared, matter):
    assert "front matter is not valid" in judged(shared, matter, '[Start, "Guide]').errors[0]
    assert not judged(shared, matter, '["Start", "Guide"]').errors


def test_an_extra_sentence_that_may_be_half_of_a_split_one_only_warns(shared):
    answer = "After you change the config of the service, restart the service. It is over in a mere moment."
    judgement = judged(shared, "修改服务的配置之后，请重启服务，很快就好。", answer)
    assert judgement.errors == ()
    assert "ends with a remark" in judgement.warnings[-1]
