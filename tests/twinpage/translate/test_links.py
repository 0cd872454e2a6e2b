"""Links, fragments and notices in a translated page."""

import re

from support.translating import ANSWERS, EN, TARGET, ZH, bring_back, export, round_trip, start


def translate(repo, *args):
    """Answer as a model would: with the words translated and the addresses as they were."""

    def answer(segment):
        return ANSWERS.get(segment["source"]) or re.sub("见", "See ", segment["source"])

    run = bring_back(repo, export(repo, *args), answer)
    assert run.code == 0, run.err


def test_links_follow_the_language_and_the_translated_heading(repo):
    links = {
        "[a](#用法)": "[a](#usage)",
        "[b](guide.md#安装)": "[b](guide.md#install)",
        "[c](../zh-CN/guide.md#%E5%AE%89%E8%A3%85)": "[c](guide.md#install)",
        "[d](/docs/zh-CN/guide.md)": "[d](/docs/en/guide.md)",
        "[e](guide#安装)": "[e](guide#install)",
        '![f](img/a.png "t")': '![f](../zh-CN/img/a.png "t")',
        '<img src="./img/a.png">': '<img src="../zh-CN/img/a.png">',
        "![g](<img/a b.png>)": "![g](<../zh-CN/img/a b.png>)",
        "![h](own.png)": "![h](own.png)",
        "[i](../../README.md) `[j](img/a.png)`": "[i](../../README.md) `[j](img/a.png)`",
        "[k](https://example.com/#安装)": "[k](https://example.com/#安装)",
        "[Chinese](guide.md)": "[Chinese](../zh-CN/guide.md)",
        "[m](guide.md) (in Chinese)": "[m](../zh-CN/guide.md) (in Chinese)",
        "[Chinese fonts, and how to add one](guide.md)": "[Chinese fonts, and how to add one](guide.md)",
    }
    start(repo, target=None)
    for path in ("zh-CN/img/a.png", "zh-CN/img/a b.png", "zh-CN/own.png", "en/own.png", "../README.md"):
        repo.write(f"docs/{path}", "")
    body = "".join(f"见{link}\n\n" for link in links)
    repo.write("docs/zh-CN/b.md", f"# 用法\n\n{body}见[l][r]\n\n[r]: guide.md#安装\n")
    translate(repo)
    expected = "".join(f"See {link}\n\n" for link in links.values())
    assert repo.read("docs/en/b.md").endswith(f"{expected}See [l][r]\n\n[r]: guide.md#install\n")
    assert repo.findings() == []


def test_a_link_to_an_untranslated_page_stays_valid_and_moves_once_it_is_translated(repo):
    start(repo, target=None)
    repo.write("docs/zh-CN/b.md", "见[a](guide.md#安装)\n")
    translate(repo, "docs/zh-CN/b.md")
    assert "[a](../zh-CN/guide.md#安装)" in repo.read("docs/en/b.md")
    translate(repo)
    assert repo.twinpage("translate").code == 0
    assert "[a](guide.md#install)" in repo.read("docs/en/b.md")
    assert repo.findings() == []


def test_a_link_follows_a_heading_that_is_translated_anew(repo):
    start(repo)
    repo.write("docs/zh-CN/b.md", "见[a](guide.md#安装)\n")
    translate(repo)
    bring_back(repo, export(repo, "--all", ZH), lambda s: (ANSWERS | {"安装": "Set up"})[s["source"]])
    assert repo.twinpage("translate").code == 0
    assert "[a](guide.md#set-up)" in repo.read("docs/en/b.md")
    assert repo.findings() == []


def test_a_changed_definition_reaches_the_translation(repo):
    source, target = "见[a][r]\n\n[r]: https://example.com/1\n", "See [a][r]\n\n[r]: https://example.com/1\n"
    start(repo, source, target, mode="translated")
    repo.replace(ZH, "/1", "/2")
    translate(repo)
    assert repo.read(EN) == target.replace("/1", "/2")


def test_a_suffix_layout_moves_links_and_turns_the_switch_line_around(repo):
    repo.write("a.zh-CN.md", "# 指南\n\n[English](a.md) | 简体中文\n\n见[b](b.zh-CN.md)\n")
    repo.write("b.zh-CN.md", "# 用法\n")
    repo.write("twinpage.toml", '[[pairs]]\nsource = "*.zh-CN.md"\ntarget = "*.md"\n')
    translate(repo)
    assert repo.read("a.md") == "# Guide\n\nEnglish | [简体中文](a.zh-CN.md)\n\nSee [b](b.md)\n"


def test_the_sources_own_banner_gives_way_to_the_generated_one(repo):
    start(repo, target=None)
    repo.replace(ZH, "\n\n", "\n\n> 本文是中文原文，[英文](../en/guide.md)据此生成。\n\n")
    assert round_trip(repo).code == 0
    assert repo.read(EN) == TARGET


def test_a_configured_banner_of_any_wording_is_a_banner(repo):
    start(repo, extra='[translate]\nbanner = "Robot work. Change [the original]({link}) instead."\n')
    assert repo.twinpage("translate").code == 0
    assert "> Robot work. Change [the original](../zh-CN/guide.md) instead. <!--" in repo.read(EN)
    assert "Generated from" not in repo.read(EN)
    assert repo.findings() == []
    assert repo.twinpage("translate").out == "Nothing to translate.\n"
