"""The site of a real project: the nano sample."""

import re
import subprocess
import sys
from collections import Counter
from html import unescape

import pytest
from markdown_it import MarkdownIt

from support.repo import Repo
from support.site import Built, Reader, served
from twinpage.markdown.parse.parser import parse

pytestmark = pytest.mark.corpora

TERMS = (
    "工具 文件 模型 编辑 读取 写入 替换 权限 评测 上下文 "
    "命令行 截断 超时 换行 配置 环境变量 错误 并发 沙箱 轨迹"
)


@pytest.fixture(scope="module")
def nano_site(corpora, tmp_path_factory):
    """As a user gets it: `twinpage init --site`, then `mkdocs build --strict`."""
    repo = Repo(tmp_path_factory.mktemp("nano"))
    repo.git("clone", "-q", str(corpora / "nano-docs.bundle"), ".")
    assert repo.twinpage("init", "--site").code == 0
    command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    pages = {
        path: f"{'en/' * (path.parent.name == 'en')}{path.parent.parent.name}/{path.stem}/"
        for path in [*repo.root.glob("docs/research/*/*.md"), *repo.root.glob("docs/dev_notes/*/*.md")]
    }
    assert len(pages) == 30
    return Built(repo.root / "site", []), pages


def without_banners(path):
    """The site leaves them out."""
    lines = path.read_text("utf-8").split("\n")
    for notice, block in parse(path.read_bytes()).notices:
        if notice != "switch":
            lines[block.line - 1 : block.end_line] = [""] * (block.end_line - block.line + 1)
    return "\n".join(lines)


def structure(html):
    return re.findall(r"<(/?(?:ul|ol|li|pre|table|tr|blockquote|h[1-6]))[ >]", html)


def test_every_page_has_the_structure_that_a_second_commonmark_parser_gives_it(nano_site):
    site, pages = nano_site
    second = MarkdownIt("commonmark").enable("table")
    for path, url in pages.items():
        assert structure(site[url].article) == structure(second.render(without_banners(path))), url


def test_every_heading_has_the_anchor_that_the_checker_expects(nano_site):
    site, pages = nano_site
    for path, url in pages.items():
        ids = [unescape(name) for name in re.findall(r'<h\d id="([^"]*)"', site[url].article)]
        assert ids == [block.anchor for block in parse(path.read_bytes()).blocks if block.anchor], url


@pytest.mark.browser
def test_search_finds_at_least_98_percent_of_the_pages_that_hold_a_term(nano_site, browser):
    site, pages = nano_site
    texts = {url: without_banners(path) for path, url in pages.items() if not url.startswith("en/")}
    count = Counter()
    with served(site.folder) as top:
        reader = Reader(browser.new_context(), top)
        reader.open()
        for term in TERMS.split():
            expected, found = {url for url, text in texts.items() if term in text}, set(reader.search(term))
            count.update(expected=len(expected), found=len(expected & found))
            count.update(wrong=len(found & texts.keys() - expected) + sum(u.startswith("en/") for u in found))
        assert reader.trouble == []
    print(dict(count))
    assert count["expected"] > 100
    assert count["found"] >= 0.98 * count["expected"]
    assert count["wrong"] == 0
