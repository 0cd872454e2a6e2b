import tomllib

import pytest

from support.translating import start

THINGS = dict(
    zip(
        "日志 任务 镜像 密钥 端口 缓存 队列 证书 插件 分支 标签 磁盘".split(),  # noqa: SIM905
        "logs jobs images secrets ports caches queues certificates plugins branches labels disks".split(),  # noqa: SIM905
        strict=True,
    )
).items()
VERBS = [("读取", "reads"), ("删除", "deletes"), ("复制", "copies"), ("检查", "checks")]


@pytest.fixture
def project(repo):
    """执行器 is a runner eight times and an executor four times, and 钩子 is always a hook."""
    chinese, english = ["# 执行器", "## 钩子"], ["# Runner", "## Hooks"]
    for number, (thing, translated) in enumerate(THINGS):
        verb, does = VERBS[number % 4]
        chinese += [f"执行器{verb}{thing}。", f"{thing}有{number + 2}个钩子。"]
        english += [f"The {'executor' if number % 3 == 0 else 'runner'} {does} {translated}."]
        english += [f"The {translated} get {number + 2} hooks."]
    return start(repo, "\n\n".join(chinese) + "\n", "\n\n".join(english) + "\n", "translated", "# ours")


def test_an_inconsistent_term_comes_first_with_each_translation_counted(project):
    before = project.files()
    _header, first, second, *_ = project.twinpage("glossary", "suggest").out.splitlines()
    assert first.split() == ["执行器", "13", "runner", "(9)", "executor", "(4)"]
    assert second.split() == ["钩子", "13", "hooks", "(13)"]
    assert project.files() == before


def test_written_terms_keep_the_file_as_it_was_and_make_check_find_the_rest(project):
    before = project.read("twinpage.toml")
    assert "Added 2 terms" in project.twinpage("glossary", "suggest", "--write").out
    assert project.read("twinpage.toml").startswith(before)
    assert tomllib.loads(project.read("twinpage.toml"))["glossary"] == {"执行器": "runner", "钩子": "hooks"}
    assert len(project.findings("--rule", "glossary")) == 4
    assert "nothing to suggest" in project.twinpage("glossary", "suggest", "--write").out


def test_terms_are_written_beside_a_configuration_in_pyproject(project):
    settings = project.read("twinpage.toml").replace("[[pairs]]", "[[tool.twinpage.pairs]]")
    (project.root / "twinpage.toml").unlink()
    project.write("pyproject.toml", f"{settings}\n[tool.other]\nx = 1\n".replace("\n", "\r\n"))
    assert project.twinpage("glossary", "suggest", "--write").code == 0
    assert project.project().config.glossary["执行器"] == "runner"
    assert "\n" not in project.read("pyproject.toml").replace("\r\n", "")
