"""`check` and a real build give one answer on where a link leads."""

import pytest

from support.repo import Repo
from support.site import MKDOCS, build

TREE = "https://github.com/example/sample/tree/main"
# Each link of docs/en/guide/links.md, and the address that the English reader gets.
WORKING = {
    "install.md": "../install/",
    "install": "../install/",
    "install.html": "../install/",
    "install/": "../install/",
    "./install.md?plain=1": "../install/",
    "../install/": "../install/",
    "install.md#setup-now": "../install/#setup-now",
    "install.md#setup_now": "../install/#setup-now",
    "install#Setup-Now": "../install/#setup-now",
    "install.html#by_hand": "../install/#by-hand",
    "#Last_Words": "#last-words",
    "#top": "#top",
    "../tools": "../../tools/",
    "../tools/": "../../tools/",
    "../tools/#all_tools": "../../tools/#all-tools",
    "/guide/install": "../install/",
    "/en/guide/install.html#setup_now": "../install/#setup-now",
    "/docs/en/guide/install.md": "../install/",
    "/tools/": "../../tools/",
    "../../../src": f"{TREE}/src",
    "/art/": f"{TREE}/art",
    "/meant/for/the/host": "/meant/for/the/host",
    "https://example.com/gone.md#gone": "https://example.com/gone.md#gone",
}
BROKEN = [
    *("gone.md", "gone", "gone.html", "gone/", "../install.md", "../../../src/gone.py"),
    *("#gone", "install.md#gone", "install#gone", "../tools/#gone", "/guide/install#gone"),
]


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("links") / "sample")
    repo.git("remote", "add", "origin", "git@github.com:example/sample.git")
    links = "".join(f"[`{url}`]({url})\n\n" for url in (*WORKING, *BROKEN))
    repo.commit(
        files={
            "mkdocs.yml": f"{MKDOCS[:-2]}, unrecognized_links: warn}}\n",
            "src/README.md": "# Source\n",
            "art/logo.svg": "",
            "docs/zh-CN/guide/install.md": '# 安装\n\n## 立即设置\n\n<a id="by-hand"></a>也可以手动安装。\n',
            "docs/en/guide/install.md": '# Install\n\n## Setup now\n\n<a id="by-hand"></a>Or by hand.\n',
            "docs/zh-CN/tools/README.md": "# 所有工具\n",
            "docs/en/tools/README.md": "# All tools\n",
            "docs/zh-CN/guide/links.md": "# 链接\n\n## 结语\n",
            "docs/en/guide/links.md": f"# Links\n\n{links}## Last words\n",
            "docs/notes.md": "# Notes\n\n[Set up](en/guide/install#setup_now)\n",
        }
    )
    return repo


@pytest.fixture(scope="module")
def site(repo):
    return build(repo.root)


def test_check_and_the_build_call_the_same_links_broken(repo, site):
    findings = repo.twinpage("check", "--format", "json").json["findings"]
    messages = [each["message"] for each in findings if each["rule"] == "broken-link"]
    by_check = [message.partition(" links to ")[2].partition(", but")[0] for message in messages]
    by_build = [warning.split("'")[1] for warning in site.warnings]
    assert sorted(by_check) == sorted(by_build) == sorted(BROKEN)


def test_each_working_link_leads_to_its_page_and_heading(site):
    assert {url: site["en/guide/links"].links[url] for url in WORKING} == WORKING


def test_a_loosely_spelt_fragment_is_carried_over_to_the_readers_language(site):
    assert site["notes"].links["Set up"] == "../guide/install/#立即设置"
