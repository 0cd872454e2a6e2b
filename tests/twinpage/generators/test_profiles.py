"""Which generator builds a page, what its settings say, and where it leads a link."""

import pytest

from support.fidelity import Files
from twinpage.generators import PROFILES, GeneratorName, Generators
from twinpage.generators.script import UNREAD_ENTRIES, Computed, Script
from twinpage.language import ENGLISH, language_for
from twinpage.links.anchors import has_anchor
from twinpage.links.routes import dead_address, follow
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair

I18N = """plugins:
- i18n:
    languages: [{locale: en, default: true}, {locale: ja}, {locale: it, build: false}]
"""
DOCUSAURUS = """export default {
  i18n: { defaultLocale: 'en', locales: ['en', 'ja'] },
  presets: [['classic', { docs: { sidebarPath: './s.js' } }]],
}"""
RSPRESS = "({ root: path.join(__dirname, 'src'), lang: 'en', locales: [{ lang: 'en' }, { lang: 'ja' }] })"
STARLIGHT = """const locales = { root: { lang: 'en' }, ja: { lang: 'ja' } };
export default { base: '/kit', integrations: [starlight({ locales })] };"""
VITEPRESS = "({ locales: { root: { label: 'English', lang: 'en' }, ja: { label: '日本語' } } })"
HUGO = 'defaultContentLanguage = "en"\ndisableLanguages = ["it"]\n[languages]\nen = {}\nja = {}\nit = {}\n'
SITES = {
    "mkdocs": ("mkdocs.yml", I18N, "docs/a.md"),
    "vitepress": ("docs/.vitepress/config/index.ts", VITEPRESS, "docs/a.md"),
    "docusaurus": ("web/docusaurus.config.ts", DOCUSAURUS, "web/docs/a.md"),
    "rspress": ("web/rspress.config.ts", RSPRESS, "web/src/en/a.md"),
    "starlight": ("astro.config.mjs", STARLIGHT, "src/content/docs/a.md"),
    "hugo": ("config/_default/hugo.toml", HUGO, "content/a.md"),
    "mdbook": ("book.toml", '[book]\nsrc = "text"\n', "text/a.md"),
    "sphinx": ("docs/conf.py", "extensions = ['myst_parser']\n", "docs/a.md"),
}


def index(files, pairs=(), **options):
    return PageIndex(Files(files), pairs, **options)


def test_the_setting_can_name_each_profile():
    assert sorted(profile.name for profile in PROFILES) == sorted(GeneratorName.__args__)


@pytest.mark.parametrize("name", SITES)
@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["LF", "CRLF"]
)
def test_a_site_is_known_by_its_settings_and_builds_only_its_own_pages(name, saved):
    file, text, page = SITES[name]
    pages = index({file: saved(text)})
    site = pages.generator_of(page)
    assert (site.name, pages.generator_of("README.md").is_guess) == (name, True)
    if name not in ("mdbook", "sphinx"):
        assert (site.default_language, site.languages) == ("en", ("en", "ja"))


@pytest.mark.parametrize("name", SITES)
@pytest.mark.parametrize(
    "damage",
    [
        "",
        pytest.param("[" * 200 + "- " * 2000, id="deep"),
        "\0{'`/*",
        "docs_dir: [1]\nplugins: 3\nlanguages: [[]]",
        "languages = 1\nbook = 2",
    ],
)
def test_settings_that_make_no_sense_count_as_not_said(name, damage):
    file, _, page = SITES[name]
    pages = index({file: damage, page: "# A\n"})
    site = pages.generator_of(page)
    assert (site.default_language, site.languages, pages.is_page(page)) == ("", (), True)
    assert has_anchor(pages, page, "a") and follow(pages, page, "/none/b") is None


@pytest.mark.parametrize(
    ("file", "text", "page"),
    [
        ("config.toml", "[server]\nport = 1\n", "content/a.md"),
        ("conf.py", "PORT = 1\n", "a.md"),
        ("astro.config.mjs", "export default {}", "src/content/docs/a.md"),
        ("mkdocs.yml", "plugins: [twinpage]\n", "docs/a.md"),
        ("my-mkdocs.yml", "site_name: x\n", "docs/a.md"),
    ],
)
def test_another_programs_settings_name_no_generator(file, text, page):
    assert index({file: text}).generator_of(page).is_guess


def test_a_site_may_take_its_pages_from_a_folder_beside_it():
    files = {"web/docusaurus.config.js": "({ docs: { path: '../docs' } })"}
    assert index(files).generator_of("docs/a.md").name == "docusaurus"


def test_a_pair_names_its_generator_before_the_project_does_and_a_readme_stays_githubs():
    pairs = [
        Pair("docs/a.md", "docs/ja/a.md", generator="hugo"),
        Pair("README.zh.md", "README.md", kind="readme"),
    ]
    pages = index({"mkdocs.yml": ""}, pairs, generator="vitepress")
    names = [pages.generator_of(path).name for path in ("docs/ja/a.md", "docs/b.md", "README.md")]
    assert names == ["hugo", "vitepress", "github"]


def test_a_new_language_gets_the_ids_of_its_sources_site():
    pair = Pair("en/docs/a.md", "ja/docs/a.md", source_language=ENGLISH, target_language=language_for("ja"))
    pages = index({"en/mkdocs.yml": "site_name: x\n", pair.target: "# 入口\n"}, [pair])
    assert pages.ids(pair.target).all == {"_1"}


def test_a_script_gives_its_literals_and_no_more():
    script = Script(
        """// base: 'no'
        const clean = (text) => text.replace(/["{]/g, ''), url = 'https://a.test/#b'
        export default define({ nav: [{ base: '/inner' }], /* { */ base: "/kit" as string,
          root: join(here, `docs`), title: `${name}`, locales: { ...others, 'zh-cn': { on: true } } })"""
    )
    assert list(script.values("base")) == ["/kit", "/inner"]
    assert [script.value(key) for key in ("url", "root", "title", "none")] == [
        *("https://a.test/#b", Computed(("docs",)), Computed(()), None)
    ]
    assert script.value("locales") == {UNREAD_ENTRIES: Computed(()), "zh-cn": {"on": True}}


def test_inherited_settings_count_and_are_part_of_the_stamp():
    files = {"ja/mkdocs.yml": "INHERIT: ../base.yml\n", "base.yml": "INHERIT: ja/mkdocs.yml\n" + I18N}
    assert index(files).generator_of("ja/docs/a.md").default_language == "en"
    assert Generators(Files(files)).stamp != Generators(Files(files | {"base.yml": ""})).stamp


JA = "web/i18n/ja/docusaurus-plugin-content-docs/current"
DOCS = "src/content/docs"
LINKS = {
    "docusaurus": (
        {
            **dict.fromkeys(("web/docs/01-use/b.md", f"{JA}/01-use/b.md", "web/docs/01-use/only.md"), ""),
            f"{JA}/01-use/c.md": "---\nslug: /moved\n---\n",
            "web/static/img/a.png": "",
        },
        f"{JA}/01-use/a.md",
        {
            **dict.fromkeys(
                ("b.md", "./b", "/docs/use/b", "/ja/docs/use/b/", "01-use/b.md"), f"{JA}/01-use/b.md"
            ),
            **dict.fromkeys(("only.md", "/docs/use/only"), "web/docs/01-use/only.md"),
            "/docs/moved": f"{JA}/01-use/c.md",
            "/img/a.png": "web/static/img/a.png",
            "/docs/use/c": "dead",
            "/docs/category/use": None,
            "/blog": None,
        },
    ),
    "rspress": (
        dict.fromkeys(("web/src/en/use/b.mdx", "web/src/ja/use/b.mdx", "web/src/en/use/only.md"), ""),
        "web/src/ja/use/a.md",
        {
            **dict.fromkeys(("./b", "b.mdx", "/use/b", "/ja/use/b.html"), "web/src/ja/use/b.mdx"),
            "/en/use/b": "web/src/en/use/b.mdx",
            "/use/only": "dead",
        },
    ),
    "starlight": (
        dict.fromkeys((f"{DOCS}/use/My Page.md", f"{DOCS}/use/b.md", f"{DOCS}/ja/use/b.md"), ""),
        f"{DOCS}/ja/use/a.md",
        {
            **dict.fromkeys(("../b/", "/kit/ja/use/b"), f"{DOCS}/ja/use/b.md"),
            "/kit/use/b/": f"{DOCS}/use/b.md",
            "/kit/ja/use/my-page/": f"{DOCS}/use/My Page.md",
            "./b.md": "dead",
            "/kit/ja/use/gone/": "dead",
            "/other/use/b/": None,
        },
    ),
    "hugo": (
        {
            "content/use/b.ja.md": "---\naliases:\n  - /old/b/\n  - older\n---\n",
            "content/use/c.ja.md": '+++\nurl = "/far"\n+++\n',
            "content/use/a/plan.png": "",
        },
        "content/use/a/index.ja.md",
        {
            **dict.fromkeys(("/old/b/", "/ja/use/older/"), "content/use/b.ja.md"),
            "/far/": "content/use/c.ja.md",
            "plan.png": "content/use/a/plan.png",
            "/ja/use/": None,
            "/ja/tags/x/": None,
            "/ja/use/index.xml": None,
        },
    ),
    "sphinx": ({"docs/b.rst": ""}, "docs/use/a.md", {"/b": "docs/b.rst", "a-label": None}),
}


@pytest.mark.parametrize("name", LINKS)
def test_a_link_leads_to_a_file_or_is_dead_or_cannot_be_told(name):
    (file, text, _), (files, page, expected) = SITES[name], LINKS[name]
    pages = index({file: text, page: "", **files})
    for url, outcome in expected.items():
        reached = follow(pages, page, url)
        assert (reached.path if reached else dead_address(pages, page, url) and "dead") == outcome, url


@pytest.mark.parametrize(
    "more",
    [
        {"docs/.vitepress/config.js": "({ rewrites(id) { return id } })"},
        {"docs/.vitepress/config.js": "({ ignoreDeadLinks: true })"},
        {"docs/[name].paths.js": ""},
        {"docs/public/_redirects": ""},
    ],
)
def test_no_address_is_dead_on_a_site_that_has_some_from_elsewhere(more):
    files = {"docs/.vitepress/config.js": "", "docs/a.md": ""}
    assert dead_address(index(files), "docs/a.md", "/gone") == "/gone"
    assert dead_address(index(files | more), "docs/a.md", "/gone") is None


def test_hugo_falls_back_where_the_default_language_is_mounted_again():
    mounts = [("en", "en"), ("ja", "ja"), ("en", "ja")]
    table = '[[module.mounts]]\nsource = "content/{}"\ntarget = "content"\nlang = "{}"\n'
    for count, expected in (2, None), (3, ("content/en/b.md", "")):
        settings = "".join(table.format(*mount) for mount in mounts[:count])
        pages = index({"hugo.toml": settings, "content/en/b.md": ""})
        assert follow(pages, "content/ja/a.md", "../b/") == expected


@pytest.mark.parametrize(
    ("files", "works"),
    [
        ({}, False),
        ({"package.json": '{"devDependencies": {"vitepress": "^1.6.4"}}'}, False),
        ({"package.json": '{"devDependencies": {"vitepress": "2.0.0-alpha.1"}}'}, True),
        ({"docs/.vitepress/config.js": "({ markdown: { anchor: { slugify } } })"}, True),
    ],
)
def test_a_fragment_is_held_to_the_exact_id_only_where_that_is_known(files, works):
    pages = index({"docs/.vitepress/config.js": "", "docs/a.md": "# Using Vue.js\n", **files})
    assert has_anchor(pages, "docs/a.md", "Using-Vue.js") is works


def test_a_page_that_includes_another_may_have_its_headings_but_not_those_of_its_source():
    pair = Pair("en.mdx", "zh.mdx")
    part = 'import Part from "./part.mdx"\n\n'
    pages = index({"en.mdx": f"{part}# Install\n", "zh.mdx": f"{part}# 安装\n"}, [pair])
    assert [has_anchor(pages, "zh.mdx", name) for name in ("in-the-part", "install")] == [True, False]


@pytest.mark.parametrize(
    ("name", "path", "text", "is_page"),
    [
        ("mkdocs", "docs/m.md", "---\ntitle: m\n---\n# `m`\n\n::: pkg.m\n    options:\n      a: 1\n", False),
        ("mkdocs", "docs/m.md", "# `m`\n\nIt counts words.\n\n::: pkg.m\n", True),
        ("mkdocs", "docs/_m.md", "# Only a title\n", True),
        ("sphinx", "docs/m.md", "# m\n\n```{eval-rst}\n.. automodule:: m\n```\n", False),
        ("docusaurus", "web/docs/_part.mdx", "Text.", False),
        ("rspress", "web/src/en/_parts/a.md", "Text.", False),
        ("starlight", f"{DOCS}/_parts/a.md", "Text.", False),
        ("hugo", "content/_index.md", "Text.", True),
        ("hugo", "content/parts/index.md", "---\nheadless: true\n---\nText.", False),
    ],
)
def test_a_partial_or_a_stub_is_no_page(name, path, text, is_page):
    file, settings, _ = SITES[name]
    assert index({file: settings, path: text}).is_page(path) is is_page
