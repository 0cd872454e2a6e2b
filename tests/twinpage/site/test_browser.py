"""What a reader gets, in Chromium, from a site hosted under a sub-path."""

from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from support.site import PHONE, Reader, build, fits, served
from support.site_sample import RISKY, sample_project

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    repo = sample_project(tmp_path_factory.mktemp("browser") / "sample")
    with served(repo.root.with_name("sample-site")) as top:
        assert build(repo.root, site_url=top).warnings == []
        yield top


def test_search_finds_chinese_however_it_is_segmented_and_keeps_to_the_readers_language(reader):
    reader.open("guide/install/")
    for query in ["缓存", "失效策略", "算结", "会重新计算", "后端 sqlite", "磁盘缓存目录"]:
        assert reader.search(query) == ["guide/cache/"], query
    assert reader.search("工具安装") == ["guide/install/"], "every word must be there, in any order"
    assert reader.search("pip") == ["guide/install/"]
    assert reader.search("fingerprints") == []
    assert reader.search("标签") == ["research/tags/"]
    expect(reader.page.locator(".md-search-result")).to_contain_text(RISKY)

    reader.open("en/guide/install/")
    assert reader.search("pip") == ["en/guide/install/"]
    assert reader.search("磁盘") == []
    assert reader.search("original") == [], "notices and badges are not indexed"


def test_the_switch_leads_to_the_section_being_read_and_is_remembered(reader):
    page = reader.open("guide/cache/")
    page.get_by_text("第 103 项检查").evaluate("paragraph => paragraph.scrollIntoView()")
    page.get_by_role("link", name="English").focus()
    page.keyboard.press("Enter")
    page.wait_for_url(f"{reader.top}en/guide/cache/#concurrent-writes")
    expect(page.locator("#concurrent-writes")).to_be_in_viewport()

    reader.open().wait_for_url(f"{reader.top}en/")
    assert reader.open("guide/install/").url == f"{reader.top}guide/install/"

    reader.open("en/guide/install/#steps").get_by_role("link", name="中文").click()
    page.wait_for_url(lambda url: unquote(url) == f"{reader.top}guide/install/#安装步骤")
    assert reader.open().url == reader.top


def test_a_stale_translation_marks_each_block_and_links_it_to_the_original(reader):
    page = reader.open("en/guide/cache/")
    expect(page.locator(".tp-notice")).to_contain_text("changed in 3 places")
    expect(page.locator("[data-tp-stale]")).to_contain_text(["kept for 30 days", "an older version"])
    badges = {"Changed in": "90 天", "has more here": "更换后端以后", "Removed from": "常见问题"}
    urls = [page.get_by_role("link", name=badge).evaluate("link => link.href") for badge in badges]
    for url, original in zip(urls, badges.values(), strict=True):
        page.goto(url)
        expect(page.locator("article").get_by_text(original)).to_be_in_viewport()
    expect(page.locator(".tp-notice, [data-tp-stale]")).to_have_count(0)


def test_an_untranslated_page_says_so_and_names_its_real_language_and_address(reader):
    cases = [
        ("en/research/node.js/", "not in English yet", "en", "zh", "research/node.js/"),
        ("changelogs/0.9.x/", "本页暂无中文版", "zh", "en", "en/changelogs/0.9.x/"),
    ]
    for url, notice, menus, text, canonical in cases:
        page = reader.open(url)
        expect(page.locator(f".tp-notice:lang({menus})")).to_contain_text(notice)
        expect(page.locator(f"html:lang({text}) .md-header:lang({menus})")).to_be_visible()
        expect(page.locator(f"article h1:lang({text})")).to_be_visible()
        expect(page.locator("link[rel=canonical]")).to_have_attribute("href", reader.top + canonical)


def test_the_side_by_side_view_pairs_blocks_and_stacks_them_on_a_phone(reader):
    page = reader.open("en/guide/cache/")
    button = page.get_by_role("button", name="Side by side")
    button.focus()
    page.keyboard.press("Space")
    for chinese, english in [
        ("90 天", "30 days"),
        ("否则重新计算", "Otherwise"),
        ("日常开发", "Development"),
    ]:
        cells = page.locator(".tp-row", has_text=chinese).locator(".tp-cell")
        expect(cells).to_contain_text([chinese, english])
    left, right = (cell.bounding_box() for cell in cells.all())
    if page.viewport_size["width"] == PHONE:
        assert left["x"] == right["x"] and left["y"] + left["height"] <= right["y"] + 1
    else:
        assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"] + 1
    expect(page.locator(".tp-row[data-tp-stale]")).to_have_count(3)
    expect(page.locator(".tp-compare #expiry")).to_be_visible()
    assert fits(page)

    button.click()
    expect(page.locator(".tp-compare")).to_be_hidden()
    expect(page.locator("#expiry")).to_be_visible()

    view = reader.open("research/tags/?compare").locator(".tp-compare")
    expect(view).to_contain_text(f"Written as {RISKY}")
    expect(view.locator("img")).to_have_count(0)


def test_the_status_page_shows_every_page_with_its_state_and_a_bar(reader):
    page = reader.open("en/translation-status/")
    rows = page.locator(".tp-status tbody tr")
    expect(rows).to_contain_text(["Cache design", "运行时调研", "Changelog 0.10", "Install", f"Tag {RISKY}"])
    expect(rows).to_contain_text(["Out of date", "Chinese only", "English only", "In sync", "In sync"])
    expect(page.locator("article")).to_contain_text("Pages in sync: 2 of 6.")
    expect(page.locator("article")).to_contain_text("Pages with no translation: 3.")
    bars = rows.locator("progress").evaluate_all("bars => bars.map(bar => [bar.value, bar.max])")
    assert bars == [[50, 52], [0, 2], [0, 2], [0, 2], [3, 3], [2, 2]]
    assert fits(page)


def test_a_chinese_page_reads_as_it_does_on_github(reader):
    page = reader.open("guide/cache/#存储后端")
    article = page.locator("article")
    expect(article.locator("h2:target")).to_contain_text("存储后端")
    assert "磁盘上，随时可以删除。读取失败时，程序会重新计算结果。" in article.inner_text()
    expect(article.locator("ol > li > ul > li")).to_have_count(2)
    expect(article.locator("ol > li pre code")).to_have_text("result = cache.get(key)")
    expect(article.locator(".admonition.note del")).to_have_text("也不必备份")
    assert article.locator("img").evaluate_all("images => images.map(i => i.naturalWidth)") == [8, 8]

    table = article.locator(".md-typeset__scrollwrap")
    assert min(cell.bounding_box()["width"] for cell in table.locator("td").all()) > 60
    assert page.viewport_size["width"] > PHONE or table.evaluate("t => t.scrollWidth > t.clientWidth")
    assert fits(page)

    links = page.locator("link[rel=alternate]").evaluate_all(
        "links => links.map(link => [link.hreflang, link.getAttribute('href')])"
    )
    chinese, english = f"{reader.top}guide/cache/", f"{reader.top}en/guide/cache/"
    assert links == [["zh", chinese], ["en", english], ["x-default", chinese]]


def test_dark_mode_copy_buttons_and_edit_links_work(reader):
    reader.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page = reader.open("guide/cache/")
    page.get_by_title("复制").click()
    assert page.evaluate("navigator.clipboard.readText()").strip() == "result = cache.get(key)"
    edit = "https://github.com/example/sample/edit/main/docs/guide/zh-CN/cache.md"
    expect(page.get_by_title("编辑此页")).to_have_attribute("href", edit)
    page.get_by_title("切换到深色模式").click()
    expect(reader.open("en/").locator("body")).to_have_attribute("data-md-color-scheme", "slate")


def test_a_missing_page_answers_in_the_language_of_its_address(reader):
    page = reader.open("en/no/such/page/")
    expect(page.locator("article h1")).to_have_text("Page not found")
    expect(page.get_by_role("link", name="中文")).to_be_visible()
    page.locator("article").get_by_role("link", name="Home").click()
    page.wait_for_url(f"{reader.top}en/")
    reader.trouble.remove(f"{reader.top}en/no/such/page/")


def test_a_request_outside_the_readers_folder_is_blocked_and_counted(browser, top):
    """The check that every other test relies on can fail."""
    with browser.new_context() as context:
        reader = Reader(context, f"{top}en/")
        reader.open()
        assert f"{top}assets/twinpage/site.css" in reader.trouble
