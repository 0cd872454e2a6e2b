"""`translate` and `check` know the same faults and the same glossary."""

import pytest

from support.translating import EN, TARGET, ZH, export, round_trip, sent, start

LONG = "此命令会清空缓存目录。正在运行的任务会因此失败，所以请先停止所有任务，再确认没有其他进程在使用它。"


@pytest.mark.parametrize(
    ("rule", "source", "answer"),
    [
        ("code", "先运行 `make`，再继续。", "Build it, then go on."),
        ("length", LONG, "This command empties it."),
        ("remark", "请先保存文件。", "Sure! Save the file first."),
        (
            "unfinished",
            "修改配置之后，需要重启服务才能生效。",
            "After you change the settings, restart the serv",
        ),
    ],
)
def test_an_answer_that_import_refuses_is_an_error_in_a_generated_page_too(repo, rule, source, answer):
    start(repo).replace(ZH, "缓存可以删除。", source)
    run = round_trip(repo, answers={source: answer})
    assert (run.code, repo.read(EN)) == (1, TARGET)
    repo.replace(EN, "The cache may be deleted.", answer)
    repo.twinpage("accept", ZH)
    (finding,) = repo.findings()
    assert (finding["rule"], finding["severity"]) == (rule, "error")
    assert finding["message"] in run.err


def test_a_term_that_is_enforced_on_a_plural_is_told_to_the_translator(repo):
    layout = (
        '[[pairs]]\nsource = "en.md"\ntarget = "zh.md"\nsource-language = "en"\ntarget-language = "zh-CN"\n'
    )
    repo.write("twinpage.toml", f'{layout}[glossary]\npolicy = "策略"\n')
    repo.write("en.md", "Read the policies first.\n")
    assert [segment["glossary"] for segment in export(repo)["segments"]] == [{"policy": "策略"}]
    repo.write("zh.md", "请先阅读政策。\n")
    assert [finding["rule"] for finding in repo.findings()] == ["glossary"]


def test_after_a_term_is_added_the_advised_command_translates_its_block_again(repo):
    start(repo, extra='[glossary]\n"缓存" = "store"\n')
    (finding,) = repo.findings()
    assert f"`twinpage translate --force {ZH}`" in finding["help"]
    assert (sent(repo), sent(repo, "--force", ZH)) == ([], ["缓存可以删除。"])
    run = round_trip(repo, "--force", ZH, answers={"缓存可以删除。": "The store may be deleted."})
    assert (run.code, repo.read(EN), repo.findings()) == (0, TARGET.replace("cache", "store"), [])
