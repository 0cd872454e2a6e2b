"""Reading with a thumb, a keyboard or a right-to-left script, in Chromium."""

from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from support.repo import Repo
from support.site import DESKTOP, MKDOCS, PHONE, build, fits, served

pytestmark = pytest.mark.browser
on_a_phone = pytest.mark.parametrize("reader", [PHONE], indirect=True)
on_a_desktop = pytest.mark.parametrize("reader", [DESKTOP], indirect=True)

CONFIG = """\
[[pairs]]
source = "docs/en/**/*.md"
target = "docs/{lang}/**/*.md"
source-language = "en"
target-languages = ["fa", "ja"]
"""
HOME = """\
---
layout: home
hero:
  name: Demo
  text: {0}
  tagline: {1}
  actions:
    - theme: brand
      text: {2}
      link: ./long
features:
  - title: {3} 1
    details: {4} 10
  - title: {3} 2
    details: {4} 20
---
"""
PERSIAN = """\
# گزینه‌ها

## گزینه `--port <port>`

با `--port <port>` یک درگاه انتخاب می‌شود.

پیکربندی کتابخانه در نسخه ۹۹ آمده است.
"""


def long_page(title, section, line):
    parts = [f"# {title}"]
    for number in range(1, 9):
        level = "#" * {3: 3, 4: 4, 5: 5}.get(number, 2)
        parts.append(f"{level} {section} {number} {{#part-{number}}}")
        parts += (f"[{line}](index.md) {number}{place}." for place in range(10))
    return "\n\n".join(parts) + "\n"


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("reading") / "demo")
    repo.commit(
        files={
            "twinpage.toml": CONFIG,
            "mkdocs.yml": MKDOCS,
            "docs/en/index.md": HOME.format("Quick builds", "Ready in 5 steps", "Start", "Feature", "Detail"),
            "docs/ja/index.md": HOME.format("速いビルド", "5 つの手順で完了", "始める", "機能", "詳細"),
            "docs/en/long.md": long_page("Notes", "Part", "Check"),
            "docs/ja/long.md": long_page("ノート", "段階", "確認"),
            "docs/en/options.md": "---\ntitle: Options\n---\n\nThe server has a guide to its API.\n",
            "docs/ja/options.md": "---\ntitle: オプション\n---\n\nサーバーの API のガイドとﾃﾞﾓです。\n",
            "docs/fa/options.md": PERSIAN,
            "docs/en/tools/index.md": "---\ntitle: Tools\n---\n",
            "docs/ja/tools/index.md": "---\ntitle: ツール\n---\n",
            "docs/en/tools/saw.md": "# Saw\n\nIt cuts.\n",
        }
    )
    repo.replace("docs/en/index.md", "Detail 20", "Detail 25")
    repo.commit()
    built = build(repo.root)
    assert built.warnings == []
    with served(built.folder) as top:
        yield top


def top_of(page, selector):
    """Where an element is once the page has stopped moving."""
    page.wait_for_function("!document.body.hasAttribute('data-md-scrolllock')")
    page.wait_for_function("document.getAnimations().length === 0")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.locator(selector).evaluate("element => element.getBoundingClientRect().top")


def scroll_to(page, selector, y):
    page.locator(selector).evaluate("(element, y) => scrollBy(0, element.getBoundingClientRect().top - y)", y)


def hit(page, title):
    return page.locator(".md-search-result__link", has=page.locator("h2", has_text=title))


def in_screen_order(element, text):
    """The characters of `text` in an element, as they are drawn from left to right."""
    script = """(element, text) => {
      const nodes = document.createNodeIterator(element, NodeFilter.SHOW_TEXT);
      let node;
      while (!(node = nodes.nextNode()).data.includes(text));
      const left = (place) => {
        const range = new Range(), start = node.data.indexOf(text) + place;
        range.setStart(node, start);
        range.setEnd(node, start + 1);
        return range.getBoundingClientRect().left;
      };
      return [...Array(text.length).keys()].sort((a, b) => left(a) - left(b)).map((place) => text[place]);
    }"""
    return "".join(element.evaluate(script, text))


@on_a_phone
@pytest.mark.parametrize("start", [0, 900])
def test_a_tap_on_a_hit_in_the_page_being_read_leads_to_its_section(reader, start):
    page = reader.open("ja/long/")
    page.evaluate("y => scrollTo(0, y)", start)
    reader.search("段階 6")
    page.wait_for_function("document.body.hasAttribute('data-md-scrolllock')")
    hit(page, "段階 6").tap()
    assert 48 <= top_of(page, "#part-6") < 100


@on_a_desktop
def test_after_a_switch_by_keyboard_side_by_side_is_one_key_away_and_opens_at_the_same_section(reader):
    page = reader.open("long/")
    scroll_to(page, "#part-6", 70)
    page.locator(".tp-languages summary").focus()
    for key in ("Enter", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url(f"{reader.top}ja/long/#part-6")
    expect(page.locator(".tp-languages summary")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".tp-row", has=page.locator("#part-6"))).to_contain_text("Part 6")
    assert 48 <= top_of(page, "#part-6") < 100

    expect(reader.open("ja/options/").locator(".tp-languages summary")).not_to_be_focused()


def test_code_in_persian_text_reads_as_it_was_written(reader):
    page = reader.open("fa/options/")
    places = ["article h2", "article p:has(code)"]
    if page.viewport_size["width"] == DESKTOP:
        places.append(".md-sidebar--secondary .md-nav__link")
    for place in places:
        assert in_screen_order(page.locator(place), "--port <port>") == "--port <port>", place
    reader.search("درگاه")
    assert in_screen_order(hit(page, "گزینه").locator("p"), "--port <port>") == "--port <port>"


@on_a_desktop
def test_search_finds_a_word_however_the_keyboard_spells_it(reader):
    page = reader.open("fa/options/")
    for query, written in {
        "پيكربندي": "پیکربندی",
        "میشود": "می‌شود",
        "می‌شود": "می‌شود",
        "کتاب‌خانه": "کتابخانه",
        "کِتابخانه": "کتابخانه",
        "٩٩": "۹۹",
    }.items():
        assert reader.search(query) == ["fa/options/"], query
        expect(page.locator(".md-search-result mark")).to_have_text(written)
    assert reader.search("می شود") == reader.search("یک‌درگاه") == ["fa/options/"]
    assert reader.search("پيكان") == reader.search("ـ") == []

    reader.open("ja/options/")
    for query, written in {"ｻｰﾊﾞｰ": "サーバー", "ｶﾞｲﾄﾞ": "ガイド", "デモ": "ﾃﾞﾓ", "ＡＰＩ": "API"}.items():
        assert reader.search(query) == ["ja/options/"], query
        expect(page.locator(".md-search-result mark")).to_have_text(written)


def test_side_by_side_shows_the_texts_of_front_matter(reader):
    page = reader.open("ja/")
    expect(page.locator("[data-tp-stale]")).to_contain_text(["詳細 20"])
    page.locator(".tp-compare-button").click()
    originals = ["Demo", "Quick builds", "Ready in 5", "Start", "Feature 1", "Detail 10", "Feature 2", "25"]
    expect(page.locator(".tp-cell:lang(en)")).to_contain_text(originals)
    expect(page.locator(".tp-row", has_text="Start").locator(".tp-cell")).to_have_text(["Start", "始める"])
    expect(page.locator(".tp-row[data-tp-stale] .tp-cell")).to_contain_text(["Detail 25", "詳細 20"])
    assert fits(page)

    titles = reader.open("ja/options/?compare").locator(".tp-cell h1")
    expect(titles).to_have_text(["Options", "オプション"])


def test_a_reload_keeps_the_place_in_the_side_by_side_view(reader):
    page = reader.open("ja/long/?compare#part-2")
    page.locator(".tp-compare").wait_for()
    scroll_to(page, "#part-6", 130)
    page.reload()
    page.locator(".tp-compare").wait_for()
    assert abs(top_of(page, "#part-6") - 130) < 3

    reader.open("ja/options/")
    page.go_back()
    page.locator(".tp-compare").wait_for()
    assert abs(top_of(page, "#part-6") - 130) < 3


def test_a_search_hit_keeps_the_side_by_side_view(reader):
    page = reader.open("ja/options/?compare")
    for number in (6, 2):  # on another page, and then on the same one
        page.locator(".tp-compare").wait_for()
        reader.search(f"段階 {number}")
        hit(page, f"段階 {number}").click()
        page.wait_for_url(lambda url, number=number: unquote(url).endswith(f"#part-{number}"))
        expect(page.locator(f".tp-compare #part-{number}")).to_be_visible()
        assert 48 <= top_of(page, f"#part-{number}") < 100


@on_a_desktop
@pytest.mark.parametrize("view", ["", "?compare"])
def test_the_contents_list_marks_the_section_that_the_reader_arrives_at(reader, view):
    page = reader.open(f"ja/long/{view}#part-2")
    contents = page.locator(".md-sidebar--secondary")
    expect(contents.locator(".md-nav__link--active")).to_have_text("段階 2")
    for title in ("段階 5", "段階 3", "段階 4"):
        contents.get_by_role("link", name=title).click()
        expect(contents.locator(".md-nav__link--active")).to_have_text(title)


@on_a_desktop
def test_the_contents_list_marks_a_section_that_is_too_near_the_end_to_reach_the_top(reader):
    reader.page.set_viewport_size({"width": DESKTOP, "height": 1600})
    page = reader.open("ja/long/#part-7")
    contents = page.locator(".md-sidebar--secondary")
    marked = contents.locator(".md-nav__link--active")
    expect(marked).to_have_text("段階 7")
    for title in ("段階 8", "段階 7", "段階 2", "段階 7"):
        contents.get_by_role("link", name=title).click()
        expect(marked).to_have_text(title)
    scroll_to(page, "#part-3", 60)
    expect(marked).to_have_text("段階 3")


@on_a_desktop
def test_an_index_with_nothing_to_read_lists_its_pages(reader):
    page = reader.open("ja/tools/")
    expect(page.locator("article h1")).to_have_text("ツール")
    expect(page.locator(".tp-compare-button")).to_have_count(0)
    page.locator("article").get_by_role("link", name="Saw").click()
    page.wait_for_url(f"{reader.top}ja/tools/saw/")
