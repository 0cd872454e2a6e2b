"""Other generators' Markdown and several languages, in Chromium, under a sub-path and with no `site_url`."""

from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from support.site import DESKTOP, build, fits, npm_file, served
from support.site_foreign import foreign_project

pytestmark = pytest.mark.browser

OURS = (
    ".tp-control, .tp-languages, .tp-notice, .tp-badge, .tp-translated, .tp-row-head, .tp-nothing, "
    ".tp-unreviewed, "
    ".tp-status, .tp-bar, .tp-placeholder, .tp-absent, .tabbed-set > input"
)
HEADER = 48


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    repo = foreign_project(
        tmp_path_factory.mktemp("foreign") / "demo", npm_file("mermaid/dist/mermaid.min.js")
    )
    built = build(repo.root)
    assert all("gone.md" in warning for warning in built.warnings), built.warnings
    with served(built.folder) as top:
        yield top


def scroll_to(element, y):
    element.evaluate("(element, y) => scrollBy(0, element.getBoundingClientRect().top - y)", y)


def y_of(element):
    return element.bounding_box()["y"]


def switch_to(page, name):
    page.locator(".tp-languages summary").click()
    page.locator(".tp-languages").get_by_role("link", name=name).click()


def test_boxes_formulas_and_includes_read_as_their_authors_meant(reader):
    requests = []
    reader.page.on("request", lambda request: requests.append(request.url))
    page = reader.open("zh/syntax/")
    article = page.locator("article")
    expect(article.locator(".admonition")).to_have_text(["说明 正文 1", "警告 正文 2", "提示 正文 4"])
    expect(article.get_by_text("正文 3")).to_be_hidden()
    article.get_by_text("语法 3").click()
    expect(article.get_by_text("正文 3")).to_be_visible()
    article.locator("label", has_text="pip").click()
    expect(article.get_by_text("pip install demo")).to_be_visible()
    expect(article.get_by_text("npm add demo")).to_be_hidden()

    above, below = article.locator("math mfrac > *").all()
    assert y_of(above) + above.bounding_box()["height"] <= y_of(below)
    expect(article.locator(".language-py .hll")).to_have_text("return 42")
    expect(article.locator(".tp-absent")).to_contain_text("src/gone.py")
    expect(article.locator(".tp-placeholder")).to_have_text("{{ site.version }}")
    expect(article.locator("strong")).to_have_text("注意：")
    expect(article.get_by_text("正文 5")).to_be_visible()
    expect(article.get_by_role("link", name="正文 5")).to_have_count(0)
    assert fits(page)
    assert not any("mermaid" in url for url in requests)


def test_a_diagram_is_drawn_from_the_sites_own_script_under_a_quiet_translation_line(reader):
    page = reader.open("zh/diagram/")
    expect(page.locator(".tp-diagram svg .node")).to_have_text(["流程 1", "流程 2"], timeout=60_000)
    expect(page.locator(".tp-diagram pre")).to_be_hidden()
    assert (
        page.get_by_role("link", name="本页译自英文原文").evaluate("a => a.href") == f"{reader.top}diagram/"
    )
    expect(page.locator("article")).not_to_contain_text("by hand")
    page.get_by_role("button", name="对照阅读").click()
    expect(page.locator(".tp-compare svg .node")).to_have_text(["Flow 1", "Flow 2", "流程 1", "流程 2"])
    assert fits(page)


def test_each_language_has_an_edition_a_search_and_its_direction(reader):
    page = reader.open("fa/long/")
    expect(page.locator("html:lang(fa) article h1:dir(rtl)")).to_be_visible()
    expect(page.locator("article p:lang(en):dir(ltr)")).to_have_text("All rights reserved.")
    assert reader.search("بررس") == ["fa/long/"]
    expect(reader.open("fa/syntax/").locator("article h1:lang(en):dir(ltr)")).to_be_visible()
    expect(page.locator(".tp-notice:lang(fa):dir(rtl)")).to_contain_text("فارسی")
    assert fits(page)

    # The site has no Dutch words of its own, and says so to a screen reader.
    expect(reader.open("nl/syntax/").locator(".tp-notice:lang(en)")).to_contain_text("not in Dutch yet")
    assert reader.search("controle") == ["nl/long/"]
    reader.open().get_by_role("link", name="Chinese").click()
    page.wait_for_url(f"{reader.top}zh/")


def test_the_switch_keeps_a_section_whose_heading_is_near_the_top(reader):
    page = reader.open("nl/long/")
    scroll_to(page.locator("#deel-3"), 140)
    switch_to(page, "中文")
    page.wait_for_url(lambda url: unquote(url) == f"{reader.top}zh/long/#发版-3")
    reader.open().wait_for_url(f"{reader.top}zh/")


def test_search_finds_the_changelog_and_jumps_to_a_hit_on_the_same_page(reader):
    page = reader.open("zh/long/")
    assert reader.search("更新日志") == ["zh/CHANGELOG/"]
    reader.search("发版 5")
    page.locator(".md-search-result__link", has=page.locator("h2", has_text="发版 5")).click()
    page.wait_for_function("!__search.checked && !document.body.hasAttribute('data-md-scrolllock')")
    assert HEADER <= y_of(page.locator("[id='发版-5']")) < 140


def test_side_by_side_opens_and_closes_where_the_reader_is(reader):
    page = reader.open("zh/long/")
    heading, button = page.locator("[id='发版-4']"), page.get_by_role("button", name="对照阅读")
    scroll_to(heading, 60)
    expect(button).to_be_in_viewport()
    button.click()
    row = page.locator(".tp-row", has=heading)
    expect(row.locator(".tp-cell")).to_contain_text(["Part 4", "发版 4"])
    assert abs(y_of(heading) - 60) < 3
    expect(page.locator(".tp-row", has_text="国内镜像")).to_contain_text("此段只用于一种语言")

    page.locator(".tp-cell:lang(en) .footnote-ref").click()
    expect(page.locator(".tp-cell :target")).to_contain_text("Check 99")
    expect(page.locator(".tp-cell :target")).to_be_in_viewport()
    page.locator(".tp-cell:lang(en) .footnote-backref").click()
    expect(page.locator(".tp-cell:lang(en) .footnote-ref")).to_be_in_viewport()
    if page.viewport_size["width"] == DESKTOP:
        page.locator(".md-sidebar--secondary").get_by_role("link", name="发版 2").click()
        expect(page.locator(".tp-cell [id='发版-2']")).to_be_in_viewport()

    scroll_to(heading, 60)
    button.click()
    expect(page.locator(".tp-compare")).to_be_hidden()
    assert abs(y_of(heading) - 60) < 3


def test_the_original_is_set_beside_any_translation_and_its_heading_clears_the_header(reader):
    page = reader.open("long/?compare=nl#part-3")
    expect(page.locator(".tp-row", has=page.locator("#part-3"))).to_contain_text("Deel 3")
    assert HEADER <= y_of(page.locator("#part-3")) < 140
    page.get_by_role("combobox").select_option("fa")
    expect(page.locator(".tp-row", has=page.locator("#part-3")).locator(".tp-cell:dir(rtl)")).to_have_text(
        "بخش 3"
    )
    assert fits(page)


def test_the_menu_has_the_projects_order_and_each_languages_titles(reader):
    for url, first in [("", "Start here"), ("zh/", "从这里开始")]:
        links = reader.open(url).locator(".md-nav--primary .md-nav__link .md-ellipsis").all_text_contents()
        assert list(dict.fromkeys(map(str.strip, links)))[1:4] == [first, "First", "Second"]


def test_the_status_counts_pages_with_no_twin_and_debt_for_each_language(reader):
    page = reader.open("zh/translation-status/")
    expect(page.locator(".tp-overview tbody tr")).to_contain_text(["3 / 7", "0 / 7", "0 / 7"])
    expect(page.locator("article")).to_contain_text("有 3 个页面还没有译文")
    expect(page.locator("tr", has_text="CHANGELOG.md")).to_contain_text("仅有英文版")
    expect(page.locator("tr", has_text="long.md")).to_contain_text("已知有 1 块待更新")
    assert fits(page)
    expect(reader.open("translation-status.zh.svg").locator("text")).to_have_text(["docs: zh", "3/7 in sync"])


def test_a_bad_address_gets_its_editions_menu_search_and_switch(reader):
    page = reader.open("zh/no/page/")
    expect(page.locator("article h1")).to_have_text("找不到这个页面")
    expect(page.locator(".md-nav--primary")).to_contain_text("从这里开始")
    assert page.locator(".md-header").evaluate("header => getComputedStyle(header).position") == "sticky"
    expect(page.locator(".tp-compare-button")).to_have_count(0)
    assert reader.search("检查") == ["zh/long/"]
    page.keyboard.press("Escape")
    switch_to(page, "English")
    page.wait_for_url(reader.top)
    # Without `site_url` the page looks for the top of the site, from its own folder upwards.
    assert all(url.startswith(f"{reader.top}zh/") for url in reader.trouble)
    reader.trouble.clear()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_fault_in_our_own_controls(reader, scheme):
    reader.page.emulate_media(color_scheme=scheme)
    faults = []
    for url, shown in [
        ("zh/long/?compare", ".tp-compare"),
        ("fa/syntax/", ".tp-notice"),
        ("zh/translation-status/", ".tp-overview"),
    ]:
        page = reader.open(url)
        page.locator(shown).wait_for()
        page.locator(".tp-languages summary").click()
        page.add_script_tag(path=npm_file("axe-core/axe.min.js"))
        report = page.evaluate("ours => axe.run(ours, {resultTypes: ['violations']})", OURS)
        assert any(rule["id"] == "color-contrast" for rule in report["passes"])
        serious = (rule for rule in report["violations"] if rule["impact"] in ("serious", "critical"))
        faults += [(url, rule["id"], node["html"]) for rule in serious for node in rule["nodes"]]
    assert faults == []
