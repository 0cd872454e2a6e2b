import pytest

from support.fidelity import findings, lines, severities, translated

FILES = {"docs/zh-CN/setup.md": "# 安装\n\n## API 说明\n", "docs/en/setup.md": "# Setup\n\n## API notes\n"}


def said(chinese, english):
    return severities("link", f"见[这里]({chinese})。", f"See [here]({english}).", files=FILES)


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("https://a.test/zh-cn/guide", "https://a.test/en-us/guide"),
        ("https://a.test/zh/guide/", "http://www.a.test/guide"),
        ("https://cn.a.test/guide", "https://a.test/guide"),
        ("https://a.test/guide?hl=zh-CN&v=2", "https://a.test/guide?v=2"),
        ("https://a.test/guide?v=2&lang=zh", "https://a.test/guide?v=2&lang=en"),
        ("https://a.test/zh/guide#install-1", "https://a.test/guide#install"),
        ("https://zh.wikipedia.org/wiki/堆", "https://en.wikipedia.org/wiki/Heap_(data_structure)"),
        ("/zh/guide/", "/guide/index.html"),
        ("../img/flow_zh.png", "../img/flow.png"),
        ("setup.md#安装", "./setup.md#setup"),
        ("setup.md#api-%E8%AF%B4%E6%98%8E", "setup.md#api-notes"),
        ("setup.md", "../en/setup.md"),
    ],
)
def test_the_language_part_of_an_address_may_differ(chinese, english):
    assert said(chinese, english) == []


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("https://a.test/zh/v2/guide", "https://a.test/en/v1/guide"),
        ("https://a.test/guide", "https://b.test/guide"),
        ("https://a.test/guide?v=2", "https://a.test/guide?v=3"),
        ("https://a.test/x.py#L10", "https://a.test/x.py#L20"),
        ("https://en.wikipedia.org/wiki/Heap", "https://en.wikipedia.org/wiki/Stack"),
        ("setup.md", "other.md"),
        ("https://a.test/entry", "https://a.test/try"),
    ],
)
def test_any_other_change_is_an_error(chinese, english):
    assert said(chinese, english) == ["error"]


def test_a_lost_link_says_which_side_has_it():
    [found] = findings("link", "见[指南](https://a.test/x)。", "See the guide.")
    assert found.message == "only the Chinese links to https://a.test/x"


def test_an_address_may_be_code_on_one_side():
    assert severities("link", "打开 <http://a.test:80>。", "Open `http://a.test:80`.") == []


def test_html_images_and_reference_links_are_compared():
    assert severities("link", '<img src="a.png">', '<img src="b.png">') == ["error"]
    assert severities("link", "见[指南][g]。\n\n[g]: /a", "See [this][g].\n\n[g]: /b") == ["error"]


def test_two_uploads_with_random_names_are_a_warning():
    image = "![](https://img.test/{}-0b14-4dc8-afbd-912475c368b5.png)"
    assert severities("link", image.format("aa"), image.format("bb")) == ["warning"]


def test_a_local_edition_on_another_host_is_a_warning():
    assert said("https://cn.tooljs.test/", "https://tool.test/") == ["warning"]


def test_the_finding_is_at_the_line_of_the_address():
    found = findings("link", "见[指南](/a)和[手册](/b)。", "See [a](/a)\nand [the\nmanual](/c).")
    assert lines(found) == [(3, 1)]


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("[指南](https://cn.example.org/guide)", "[Guide](https://other.net/news)"),
        (
            f"![图](https://example.org/{'3f' * 12}.png)",
            f"![Figure](https://example.org/old-{'3f' * 12}.png)",
        ),
    ],
)
def test_an_address_that_cannot_be_a_local_edition_is_an_error(chinese, english):
    assert severities("link", chinese, english) == ["error"]


def test_a_link_from_the_root_and_a_relative_one_to_the_same_page_are_one_link():
    files = {"docs/zh-CN/setup.md": "# 安装", "docs/en/setup.md": "# Setup", "docs/en/other.md": "# Other"}
    assert severities("link", "见[安装](/setup/)。", "See [setup](setup.md).", files=files) == []
    assert severities("link", "见[安装](/setup/)。", "See [setup](other.md).", files=files) == ["error"]


def test_a_link_that_a_translator_adds_is_a_warning_unless_the_page_is_generated():
    pages = "先安装。", "[Install](https://a.test/x) it first."
    assert [each.severity for each in findings("link", *pages)] == ["warning"]
    assert [each.severity for each in findings("link", *pages, mode="generated")] == ["error"]
    assert [each.severity for each in findings("link", *pages, to_chinese=True)] == ["error"]


def test_a_site_for_one_part_of_the_world_is_a_warning_and_a_changed_page_of_it_an_error():
    assert said("https://mirror.example.cn/tool", "https://tool.test/get") == ["warning"]
    assert said("https://example.cn/v1", "https://example.cn/v2") == ["error"]


@pytest.mark.parametrize(
    ("tag", "english", "other"),
    [
        ("ja", "https://a.test/en-US/docs", "https://a.test/ja/docs"),
        ("es", "https://a.test/en-GB/docs", "https://a.test/es-419/docs"),
        ("pt-BR", "https://a.test/docs", "https://a.test/pt-br/docs"),
        ("ru", "https://en.wikipedia.org/wiki/Heap", "https://ru.wikipedia.org/wiki/Куча"),
        ("es", "https://a.test/docs?utm_source=en-site", "https://a.test/docs"),
        ("es", "/mounted/api/", "../mounted/api/"),
    ],
)
def test_addresses_agree_in_any_language_and_however_a_site_spells_them(tag, english, other):
    assert translated("link", f"[1]({english})", f"[1]({other})", tag) == []


def test_the_tag_of_a_third_language_is_a_difference():
    assert translated("link", "[1](https://a.test/en/docs)", "[1](https://a.test/pt/docs)", "es")


def test_the_query_of_a_link_from_the_root_is_compared():
    assert said("/search?q=a", "/search?q=b") == ["error"]


def test_a_query_that_only_one_side_adds_to_the_sites_own_page_is_a_warning():
    assert said("/mounted/api/#top", "/mounted/api/?skip-check#top") == ["warning"]


def test_a_link_that_moved_to_the_next_item_is_not_reported_unless_two_traded_places():
    def messages(chinese, english):
        pages = ("".join(f"- [1](https://a.test/{name})\n" for name in names) for names in (chinese, english))
        return " ".join(each.message for each in findings("link", *pages))

    assert "/b" not in messages("ab", "bc")
    assert "/b" in messages("ab", "ba")


@pytest.mark.parametrize(
    ("english", "chinese", "kind"),
    [
        ("See [it](page.md).", "见[此处](page.md#usage)。", "anchor"),
        ("See [it](/docs/cache).", "见[此处](https://example.com/docs/cache)。", "anchor"),
        ("See [it](https://a.test/en/Tools).", "见[此处](https://a.test/zh/工具)。", "edition"),
        ("See [it](https://a.test/README.md).", "见[此处](https://a.test/more/README-cn.md)。", "edition"),
    ],
)
def test_another_way_to_the_same_page_is_a_warning_unless_generated(english, chinese, kind):
    for mode, severity in (("translated", "warning"), ("generated", "error")):
        found = findings("link", chinese, english, to_chinese=True, mode=mode)
        assert [(each.kind, each.severity) for each in found] == [(kind, severity)]


def test_a_translation_may_have_its_own_screenshot_if_that_exists():
    def kinds(files):
        found = findings("link", "![界面](form.jpg)", "![Form](new.png)", to_chinese=True, files=files)
        return [each.kind for each in found]

    assert kinds({"docs/en/new.png": "", "docs/zh-CN/form.jpg": ""}) == ["edition"]
    assert kinds({"docs/en/new.png": ""}) == ["changed"]
