import pytest

from support.fidelity import findings

FILES = {"docs/zh-CN/setup.md": "# 安装", "docs/en/setup.md": "# Setup", "docs/zh-CN/lone.md": "# 孤页"}


def said(english):
    return findings("link-language", "见[安装](setup.md)。", english, files=FILES)


@pytest.mark.parametrize(
    "url", ["../zh-CN/setup.md", "../zh-CN/setup.html#安装", "/zh-CN/setup", "/docs/zh-CN/setup.md"]
)
def test_a_link_into_the_other_language_is_an_error(url):
    [found] = said(f"See [setup]({url}).")
    assert found.severity == "error"
    assert found.help.startswith("link to setup.md")


def test_it_works_towards_chinese_too():
    found = findings(
        "link-language", "见[安装](../en/setup.md)。", "See [it](setup.md).", to_chinese=True, files=FILES
    )
    assert [each.at.path for each in found] == ["docs/zh-CN/page.md"]


@pytest.mark.parametrize(
    "english",
    [
        "See [setup](setup.md).",
        "See [setup](/setup).",
        'See <a href="../zh-CN/setup.md">the Chinese page</a>.',
        "See [a page with no twin](../zh-CN/lone.md).",
        "See [the original of this page](../zh-CN/page.md).",
        "See [setup, in Chinese](../zh-CN/setup.md).",
        "See [setup](../zh-CN/setup.md) (in Chinese).",
        "See [setup](setup.md) or [安装](../zh-CN/setup.md).",
    ],
)
def test_a_link_that_is_meant_or_has_no_better_place_is_left_alone(english):
    assert said(english) == []


def test_one_wrong_link_is_one_finding_among_all_rules():
    found = findings(None, "见[安装](setup.md)。", "See [setup](../zh-CN/setup.md).", files=FILES)
    assert [each.rule for each in found] == ["link-language"]


def test_mkdocs_leads_a_file_name_with_a_slash_after_it_to_the_readers_language(repo):
    languages = "[{locale: en, name: English, default: true}, {locale: zh, name: 中文}]"
    files = {
        "mkdocs.yml": f"site_name: x\nplugins:\n  - i18n:\n      languages: {languages}\n",
        "docs/index.md": "# Home\n\nRead about the [queue](queue.md/) first.\n",
        "docs/index.zh.md": "# 首页\n\n请先阅读[队列](queue.md/)。\n",
        "docs/queue.md": "# Queue\n\nJobs wait here.\n",
        "docs/queue.zh.md": "# 队列\n\n任务在这里等待。\n",
    }
    repo.commit(files=files)
    assert repo.findings() == []
