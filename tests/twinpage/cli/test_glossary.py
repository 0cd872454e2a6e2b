import tomllib

import pytest

from support.translating import start
from twinpage.check.terminology import Counterparts, suggest_terms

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


def terms(headings, sentences):
    """Suggest terms from these sentences, each said of every thing."""
    blocks = [Counterparts(*heading, is_heading=True) for heading in headings]
    for thing, translated in THINGS:
        for chinese, english in sentences:
            blocks.append(Counterparts(chinese.format(thing), english.format(translated), is_heading=False))
    return {each.term: each.translations[0].forms[0] for each in suggest_terms(blocks)}


def test_a_fragment_that_cuts_through_two_words_is_no_term():
    sentences = [
        ("{}：指定环境。", "The {}: in a named environment."),
        ("{}：特定环境。", "The {}: in a named environment."),
        ("指定{}。", "Set the {}."),
        ("特定{}。", "A few {}."),
        ("环境：{}。", "An environment: the {}."),
        ("{}：环境。", "The {}: an environment."),
    ]
    found = terms([("指定环境", "A named environment")], sentences)
    assert found["环境"] == "environment" and "定环境" not in found


def test_everyday_words_are_no_terms_but_may_be_part_of_one():
    headings = [("创建", "Creating"), ("文件", "Files"), ("锁文件", "Lock files"), ("其他", "Others")]
    sentences = [
        ("创建{}。", "Create the {}."),
        ("{}：文件。", "The {}: a file."),
        ("{}：锁文件。", "The {}: a lock file."),
        ("其他{}。", "The other {}."),
    ]
    assert terms(headings, sentences) == {"锁文件": "lock file"}


def test_a_word_with_a_hyphen_is_not_taken_apart():
    sentences = [("{}：外挂。", "The {}: a plug-in."), ("{}。", "The {}.")]
    assert terms([("外挂", "Plug-ins")], sentences) == {"外挂": "plug-in"}
