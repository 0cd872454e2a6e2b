"""Whole builds, read from disk."""

import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from mkdocs.exceptions import Abort

from support.repo import Repo
from support.site import MKDOCS, build, served
from support.site_sample import sample_project

GITHUB = "https://github.com/example/sample"
DIAGRAM = "# Home\n\n```mermaid\ngraph LR\n  A --> B\n```\n"
LINKS = """\
# 链接

[同语言](install.md#安装步骤) [另一种语言](../en/install.md#Steps) [源码](../../../src/cache.py#L3)
[目录](../../../src/) [根路径](/src/cache.py) [只有英文](../../changelogs/0.9.x.md) [外部](https://a.example/x.md)
[有译文](cache.md#失效策略) <img alt="原样的图" src="img/flow.svg"> ![从语言目录算起](/img/flow.svg)

[丢失](gone.md) [错的锚点](../en/install.md#nowhere) [本页](#没有)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = sample_project(tmp_path_factory.mktemp("plugin") / "sample")
    repo.write("docs/guide/zh-CN/links.md", LINKS)
    repo.write("docs/both.md", "Note: [zh](guide/zh-CN/install.md) or [en](guide/en/install.md)\n")
    repo.write("docs/guide/zh-CN/old.md", "# 旧编码\r\n\r\n这是国标编码的页面。\r\n".encode("gb18030"))
    repo.write("twinpage.toml", '[encodings]\n"**/old.md" = "gb18030"\n')
    repo.write("docs/guide/zh-CN/clash.md", "# 冲突\n\n<<<<<<< HEAD\n甲\n=======\n乙\n>>>>>>> other\n")
    repo.write("docs/guide/zh-CN/draft.md", "# 草稿\n")
    repo.write(
        "docs/tabs.md",
        '---\ntitle: a <b>\n---\n!!! tip\n    See [it][r].\n\n=== "A"\n    a\n\n[r]: both.md\n',
    )
    repo.write("mkdocs.yml", f"{MKDOCS}exclude_docs: draft.md\nsite_url: https://docs.example/sub\n")
    before = repo.files()
    built = build(repo.root)
    assert repo.files() == before
    return built


def menu(page):
    nav = page.html.partition("md-sidebar--primary")[2].partition("md-sidebar--secondary")[0]
    nav = re.sub(r'<nav class="md-nav md-nav--secondary".*?</ul>\s*</nav>', "", nav, flags=re.DOTALL)
    return list(dict.fromkeys(re.findall(r'<span class="md-ellipsis">\s*(.*?)\s*</span>', nav)))


def test_every_page_has_an_address_in_both_languages(site):
    english = {url.removeprefix("en/") for url in site.urls if url.startswith("en/")}
    assert english == {url for url in site.urls if url.partition("/")[0] not in ("en", ".")}
    assert {"research/node.js", "changelogs/0.10.x", "research", "changelogs"} <= english


def test_links_are_resolved_against_the_real_path_and_then_mapped(site):
    assert (
        site["guide/links"].links.items()
        >= {
            "同语言": "../install/#安装步骤",
            "另一种语言": "../../en/guide/install/#steps",
            "源码": f"{GITHUB}/blob/main/src/cache.py#L3",
            "目录": f"{GITHUB}/tree/main/src",
            "根路径": f"{GITHUB}/blob/main/src/cache.py",
            "只有英文": "../../changelogs/0.9.x/",
            "外部": "https://a.example/x.md",
            "原样的图": "../zh-CN/img/flow.svg",
            "从语言目录算起": "../zh-CN/img/flow.svg",
        }.items()
    )


def test_an_untranslated_page_keeps_its_reader_in_their_language_and_at_the_right_section(site):
    assert site["en/guide/links"].links["有译文"] == "../cache/#expiry"
    assert site["changelogs/0.10.x"].links["Expiry"] == "../../guide/cache/#失效策略"


def test_a_page_that_offers_both_languages_leads_to_both(site):
    assert site["both"].links.items() >= {"zh": "../guide/install/", "en": "../en/guide/install/"}.items()


def test_each_warning_comes_once_and_names_real_files(site):
    page = "twinpage: docs/guide/zh-CN/links.md links to"
    clash, *links = site.warnings
    assert clash.startswith("twinpage: docs/guide/zh-CN/clash.md:3 ")
    assert links == [
        f"{page} 'gone.md', but docs/guide/zh-CN/gone.md does not exist",
        f"{page} '../en/install.md#nowhere', but docs/guide/en/install.md has no anchor '#nowhere'",
        f"{page} '#没有', but docs/guide/zh-CN/links.md has no anchor '#没有'",
    ]


def test_sections_are_titled_and_indexed_in_both_navigations(site):
    assert {"首页", "指南", "调研笔记", "更新日志", "翻译状态"} <= set(menu(site["both"]))
    assert {"Home", "Guide", "Research notes", "Changelog", "Translation status"} <= set(
        menu(site["en/both"])
    )
    assert site["en/research"].links["运行时调研"] == "node.js/"
    assert list(site["changelogs"].links) == ["Changelog 0.10", "Changelog 0.9"]


def test_an_excluded_page_is_not_even_named(site):
    assert "guide/draft" not in site.urls
    assert "draft.md" not in site["translation-status"].html


def test_other_encodings_and_mkdocs_syntax_are_read(site):
    assert "这是国标编码的页面。" in site["guide/old"].article
    tabs = site["en/tabs"]
    assert 'class="admonition tip"' in tabs.article and "tabbed-alternate" in tabs.article
    assert tabs.links["it"] == "../both/"
    assert "<title>a &lt;b&gt; - Sample</title>" in tabs.html


def test_the_sitemap_lists_only_canonical_addresses(site):
    urls = re.findall("<loc>https://docs.example/sub/(.*?)</loc>", (site.folder / "sitemap.xml").read_text())
    assert {"guide/cache/", "en/guide/cache/", "research/node.js/"} <= set(urls)
    assert "en/research/node.js/" not in urls


def test_a_users_own_navigation_and_i18n_settings_hold_without_git(tmp_path):
    repo = Repo(tmp_path / "plain")
    repo.write("tool.py", "")
    repo.write("docs/index.md", "# Start\n\n[Use](use.md#flags) and [code](../tool.py)\n")
    repo.write("docs/index.zh.md", "# 开始\n\n[用法](use.md#flags)和[代码](../tool.py)\n")
    repo.write("docs/use.md", "# Use\n\n## Flags\n")
    repo.write("docs/use.zh.md", "# 用法\n\n## 参数\n")
    repo.write("docs/misc/a.md", "# A\n")
    repo.write(
        "mkdocs.yml",
        "site_name: S\ntheme: material\nuse_directory_urls: false\n"
        "nav: [index.md, {Manual: [{Usage: use.md}]}, {Extras: misc/}]\n"
        "plugins:\n- search\n- twinpage: {titles: {Extras: {zh: 其他}}}\n- i18n:\n    languages:\n"
        "    - {locale: zh-CN, name: 中文, site_name: 站, nav_translations: {Manual: 手册}}\n"
        "    - {locale: en, name: English, default: true}\n",
    )
    site = build(repo.root)
    assert site.warnings == []
    assert menu(site["."]) == ["Start", "Manual", "Usage", "Extras", "A", "Translation status"]
    assert menu(site["zh"]) == ["开始", "手册", "用法", "其他", "A", "翻译状态"]
    assert site["zh"].links.items() >= {"用法": "use.html#参数", "代码": None}.items()
    assert 'tp-switch" href="zh/use.html"' in (site.folder / "use.html").read_text("utf-8")
    assert "<title>站</title>" in site["zh"].html
    assert (site.folder / "translation-status.html").read_text("utf-8").count("Not verified") == 2


def test_a_mirrored_source_falls_behind_and_marks_survive_another_plugins_changes(repo):
    config = '[[pairs]]\nsource = "docs/a.zh.md"\ntarget = "docs/a.md"\nmode = "mirrored"\n'
    hook = 'def on_page_markdown(markdown, **_):\n    return "Added\\n\\nlines\\n\\n" + markdown\n'
    repo.write("docs/a.zh.md", "---\ntags: [x]\n---\n\n# 标题\n\n等待 3 秒。\n\n结束。\n")
    repo.write("docs/a.md", "---\ntags: [x]\n---\n\n# Title\n\nWait 3 seconds.\n\nThe end.\n")
    repo.commit(files={"twinpage.toml": config, "hook.py": hook, "mkdocs.yml": f"{MKDOCS}hooks: [hook.py]\n"})
    assert repo.twinpage("accept", "docs/a.md").code == 0
    repo.replace("docs/a.md", "3 seconds", "5 seconds")
    site = build(repo.root)
    assert re.findall("data-tp-stale>([^<]*) <a", site["a"].article) == ["等待 3 秒。"]
    assert "tp-notice" not in site["en/a"].article


@pytest.mark.parametrize(("setting", "is_nested"), [("github", True), ("mkdocs", False)])
def test_the_users_extensions_work_and_can_be_given_whole_pages(repo, setting, is_nested):
    page = "# 标题\n\n[开始](#标题){ .md-button }\n\n公式 $a_1$\n\n- 甲\n  - 乙\n"
    config = MKDOCS.replace("twinpage", f"twinpage: {{markdown: {setting}}}")
    config += "markdown_extensions: [attr_list, pymdownx.arithmatex: {generic: true}]\n"
    repo.commit(files={"docs/index.md": page, "mkdocs.yml": config})
    site = build(repo.root)
    assert site.warnings == []
    assert 'class="md-button"' in site["."].article
    assert '<span class="arithmatex">\\(a_1\\)</span>' in site["."].article
    assert (site["."].article.count("<ul>") == 2) is is_nested


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("mkdocs.yml", "site_name: S\nplugins: [twinpage]\n", "add `theme: material`"),
        ("twinpage.toml", "bsae = 'main'\n", "did you mean `base`?"),
        (
            "mkdocs.yml",
            MKDOCS.replace("twinpage", "twinpage, i18n: {languages: [{locale: fr, name: F, default: true}]}"),
            "the i18n plugin builds: fr",
        ),
        (
            "mkdocs.yml",
            MKDOCS.replace("twinpage", "twinpage: {default_language: ja}"),
            "languages are zh, en",
        ),
        (
            "mkdocs.yml",
            MKDOCS.replace("twinpage", "twinpage: {mermaid: gone.js}"),
            "cannot read Mermaid from",
        ),
    ],
)
def test_a_wrong_setting_stops_the_build_with_its_cure(repo, caplog, path, content, message):
    repo.commit(files={"docs/index.md": DIAGRAM, "mkdocs.yml": MKDOCS, path: content})
    with pytest.raises(Abort):
        build(repo.root)
    assert message in caplog.text


def test_init_and_the_build_say_once_what_cannot_be_shown_and_mermaid_is_taken_from_where_it_is(repo, caplog):
    page = f"{DIAGRAM}\n{{{{ a }}}} {{{{ b }}}}\n"
    repo.commit(files={"docs/en/index.md": page, "docs/zh/index.md": page.replace("Home", "首页")})
    assert "npm install --no-save mermaid@11" in repo.twinpage("init", "--site").out
    caplog.set_level("INFO")
    assert build(repo.root).warnings == []
    assert caplog.text.count("npm install --no-save mermaid@11") == 1
    assert caplog.text.count("placeholder: 4 pieces in docs/en/index.md, docs/zh/index.md") == 1

    repo.write("node_modules/mermaid/dist/mermaid.min.js", "// installed\n")
    assert "npm" not in repo.twinpage("init", "--site").out
    assert (build(repo.root).folder / "assets/twinpage/mermaid.min.js").read_text() == "// installed\n"
    repo.write("elsewhere/m.js", "// fetched\n")
    with served(repo.root / "elsewhere") as top:
        site = build(repo.root, plugins=[{"twinpage": {"mermaid": f"{top}m.js"}}])
    assert (site.folder / "assets/twinpage/mermaid.min.js").read_text() == "// fetched\n"
    assert top not in site["."].html


def test_serve_picks_up_an_edit_and_then_its_acceptance(repo):
    repo.commit(files={"docs/zh/a.md": "# 甲\n\n等 3 秒。\n", "docs/en/a.md": "# A\n\nWait a little.\n"})
    assert repo.twinpage("init", "--site").code == 0
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = f"127.0.0.1:{spare.getsockname()[1]}"

    def shows(url, is_there):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline and server.poll() is None:
            try:
                reply = httpx.get(f"http://{address}/{url}", timeout=60, trust_env=False)
                if reply.is_success and is_there(reply.text):
                    return True
            except httpx.ConnectError:
                pass  # it is still starting
            time.sleep(0.1)
        return False

    command = [sys.executable, "-m", "mkdocs", "serve", "--quiet", "--dev-addr", address]
    with subprocess.Popen(command, cwd=repo.root) as server:
        try:
            assert shows("en/a/", lambda html: "Wait a little." in html and "tp-notice" not in html)
            repo.replace("docs/zh/a.md", "3 秒", "几秒")
            assert shows("a/", lambda html: "几秒" in html)
            assert shows("en/a/", lambda html: "tp-notice" in html)
            assert repo.twinpage("accept", "docs/zh/a.md").code == 0
            assert shows("en/a/", lambda html: "tp-notice" not in html)
        finally:
            server.terminate()


def test_the_mapping_and_the_scaffold_load_without_mkdocs():
    modules = ", ".join(f"twinpage.site.{name}" for name in ("html.article", "html.generated", "scaffold"))
    code = f"import sys, {modules}; sys.exit('mkdocs' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parent).returncode == 0
