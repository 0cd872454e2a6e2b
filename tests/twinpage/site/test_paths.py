import pytest

from twinpage.language import CHINESE, ENGLISH, LANGUAGES
from twinpage.project.pairs import Pair
from twinpage.site.model.addresses import Addresses, make_relative
from twinpage.site.model.navigation import MenuFolder, build_outline
from twinpage.site.model.pages import group_into_pages


def entries(paths, pairs=(), docs="docs"):
    found = group_into_pages(paths, pairs, docs, LANGUAGES, detect_language=lambda path: ENGLISH)
    return {key: (entry.files.get(CHINESE), entry.files.get(ENGLISH)) for key, entry in found.items()}


@pytest.mark.parametrize(
    ("chinese", "english", "key"),
    [
        ("docs/guide/zh-CN/a/x.md", "docs/guide/en/a/x.md", "guide/a/x.md"),
        ("docs/zh_cn/guide/x.md", "docs/en/guide/x.md", "guide/x.md"),
        ("docs/zh/docs/x.md", "docs/en/docs/x.md", "x.md"),
        ("docs/zh/x.md", "docs/x.md", "x.md"),
        ("docs/x.zh-CN.md", "docs/x.en-US.md", "x.md"),
        ("docs/x_zh.md", "docs/x.md", "x.md"),
        ("docs/node.js.zh.md", "docs/node.js.md", "node.js.md"),
        ("docs/chinese/x.md", "docs/english/x.mdx", "x.md"),
        ("docs/guide/zh/README.md", "docs/guide/en/README.md", "guide/index.md"),
        ("docs/home/zh-CN/index.md", "docs/home/en/index.md", "index.md"),
        ("README.zh-CN.md", "README.md", "readme.md"),
    ],
)
def test_a_pair_is_one_page_whatever_the_layout_and_direction(chinese, english, key):
    for pair in (Pair(chinese, english), Pair(english, chinese, "translated", "docs", ENGLISH, CHINESE)):
        assert entries([chinese, english], [pair]) == {key: (chinese, english)}


def test_the_docs_folder_may_be_one_languages_own():
    pair = Pair("zh/README.md", "en/README.md")
    assert entries([pair.source, pair.target], [pair], "zh") == {"index.md": (pair.source, pair.target)}


def test_files_outside_any_pair_are_matched_by_their_language_tags():
    assert entries(["docs/a.md", "docs/a.zh.md", "docs/setup-cn.md"]) == {
        "a.md": ("docs/a.zh.md", "docs/a.md"),
        "setup-cn.md": (None, "docs/setup-cn.md"),
    }


def test_no_page_is_lost_when_two_want_one_address():
    paths = ["docs/zh/a.md", "docs/en/a.md", "docs/a.md", "docs/a/index.md"]
    found = entries(paths, [Pair(*paths[:2])])
    assert {path for files in found.values() for path in files if path} == set(paths)
    assert len({Addresses(LANGUAGES).get_output_path(key, CHINESE) for key in found}) == 3


def test_addresses_follow_the_default_language_and_the_url_style():
    assert Addresses(LANGUAGES).get_url("index.md", CHINESE) == ""
    assert Addresses(LANGUAGES).get_url("a/笔记.md", ENGLISH) == "en/a/%E7%AC%94%E8%AE%B0/"
    assert (
        Addresses((ENGLISH, CHINESE), directory_urls=False).get_url("a/index.md", CHINESE)
        == "zh/a/index.html"
    )
    assert [make_relative(url, "a/b/") for url in ("", "a/b/", "a/c.png")] == ["../../", "./", "../c.png"]


def test_pages_are_listed_in_reading_order():
    keys = ["changelogs/0.9.x.md", "changelogs/0.10.x.md", "s10.md", "s2.md", "install.md", "index.md"]
    newest_first = MenuFolder("changelogs/", ("changelogs/0.10.x.md", "changelogs/0.9.x.md"))
    assert build_outline(keys).items == ("index.md", "install.md", "s2.md", "s10.md", newest_first)


def test_a_folders_index_decides_the_order_of_the_pages_it_links_to():
    keys = ["g/a.md", "g/b.md", "g/c.md", "g/index.md"]
    folder = build_outline(keys, "g/", lambda index: ["g/c.md", "other.md", "g/b.md"])
    assert folder.items == ("g/index.md", "g/c.md", "g/b.md", "g/a.md")
