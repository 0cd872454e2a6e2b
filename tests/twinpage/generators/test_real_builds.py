"""What `translate` writes works on the real generator's site, and `check` agrees with that site."""

from typing import NamedTuple

import pytest

import twinpage
from support.generators import build
from support.repo import Repo

pytestmark = pytest.mark.generator

WORDS = {
    "Using Vue.js": "使用 Vue.js",
    "Set up": "ガイド設定",
    "Notes": "備考",
    "Home": "入口",
    "See": "参照",
}
GUIDE = "# Set up\n\n## Using Vue.js\n\n## Notes\n\n## Notes\n"
IMAGE = '<svg xmlns="http://www.w3.org/2000/svg"/>'
MKDOCS = """\
site_name: x
theme: {name: null, custom_dir: theme}
plugins:
  - i18n:
      docs_structure: %s
      languages: [{locale: en, name: English, default: true}, {locale: ja, name: 日本語}]
"""
MKDOCS_THEME = {"theme/main.html": "<main>{{ page.content }}</main>"}
MKDOCS_LINKS = [
    *("b.md", "b.md#using-vuejs", "b.md#set-up", "b.md#notes_1", "#notes", "../b/#notes", "/guide/b/#notes"),
    *("../index.md", "/", "../ref/api.md", "../../ref/api/", "/ref/api/", "!../img/a.svg", "!/img/a.svg"),
    '<img alt="{}" src="../../img/a.svg">',
    '<a href="../b/#notes">{}</a>',
]
MKDOCS_TABLE = [
    *("b.md", "b.md#vuejs", "b.md#_1", "b.md#_3", "../b/", "/ja/guide/b/", "../ref/api.md", "/ja/ref/api/"),
    *(
        "b.md#使用-vuejs",
        "b.md#using-vuejs",
        "b.md#_4",
        "b/",
        "b",
        "gone.md",
        "/ja/guide/gone/",
        "/guide/b.md",
    ),
    *(
        "../../en/guide/b.md#_3",
        "!../img/a.svg",
        "!../img/gone.svg",
        "!/img/gone.svg",
        '<img alt="{}" src="../img/a.svg">',
    ),
]
HUGO_THEME = {
    **dict.fromkeys(("layouts/single.html", "layouts/list.html"), "<main>{{ .Content }}</main>"),
    "static/img/a.svg": IMAGE,
}
HUGO = 'disableKinds = ["taxonomy", "term"]\nmarkup.goldmark.renderer.unsafe = true\n'
HUGO_LINKS = [
    *("b.md", "b.md#using-vuejs", "../b/#notes-1", "/guide/b/#set-up", "/guide/b.md#notes", "#notes", "/"),
    *("/ref/api/", "../../ref/api/", "/guide/moved/", "!/img/a.svg", "!../../img/a.svg"),
    '<a href="/guide/b/#notes">{}</a>',
]
HUGO_TABLE = [
    *(
        "b.md",
        "b.md#使用-vuejs",
        "../b/#備考-1",
        "/ja/guide/b/",
        "/guide/b/#備考",
        "/ja/guide/moved/",
        "/ref/api/",
    ),
    *("b.md#使用-vue-js", "../b/#notes", "gone.md", "../gone/", "/ja/guide/gone/", "../../ref/api/"),
    *("/ja/guide/c/", "/ja/guide/b.md", "!/img/a.svg", "!/img/gone.svg", '<a href="b.md">{}</a>'),
]
VITEPRESS_LINKS = [
    *("./b", "b.md#using-vue-js", "./b.html#set-up", "/guide/b#notes-1", "/guide/b.md", "#notes", "/", "../"),
    *("../ref/api", "/ref/api", "!../img/a.svg", "!/logo.svg"),
]
VITEPRESS_TABLE = [
    *("./b", "b.md#使用-vue-js", "/ja/guide/b#備考-1", "/ja/", "/ref/api", "../../ref/api.md", "!/logo.svg"),
    *(
        "./b#使用-vuejs",
        "./b#ガイド設定",
        "./b/",
        "./gone",
        "/ja/guide/gone",
        "/ja/ref/api",
        "../ref/api",
        "/gone",
    ),
]


class Sample(NamedTuple):
    """`source` and `target` have `*` for a page's name. A link that starts with `!` is an image."""

    generator: str
    files: dict
    source: str
    target: str
    links: list
    table: list
    ending: str = "/"
    home: str = "index"


def hugo(settings, source, target):
    files = {"hugo.toml": HUGO + settings, **HUGO_THEME}
    return Sample("hugo", files, source, target, HUGO_LINKS, HUGO_TABLE, home="_index")


def mkdocs(structure, source, target):
    files = {"mkdocs.yml": MKDOCS % structure, source.replace("*.md", "img/a.svg"): IMAGE, **MKDOCS_THEME}
    return Sample("mkdocs", files, source, target, MKDOCS_LINKS, MKDOCS_TABLE)


def vitepress(settings, folder):
    files = {
        "docs/.vitepress/config.mjs": f"export default {{ {settings} }}",
        "docs/.vitepress/theme/index.js": """import { h } from "vue"; import { Content } from "vitepress";
            export default { Layout: () => h("main", h(Content)) }""",
        **dict.fromkeys((f"{folder}/img/a.svg", "docs/public/logo.svg"), IMAGE),
    }
    return Sample(
        "vitepress", files, f"{folder}/*.md", "docs/ja/*.md", VITEPRESS_LINKS, VITEPRESS_TABLE, ".html"
    )


SAMPLES = {
    "mkdocs-suffix": mkdocs("suffix", "docs/*.md", "docs/*.ja.md"),
    "mkdocs-folder": mkdocs("folder", "docs/*.md", "docs/ja/*.md"),
    "mkdocs-folders": mkdocs("folder", "docs/en/*.md", "docs/ja/*.md"),
    "hugo-suffix": hugo("[languages.en]\n[languages.ja]\n", "content/*.md", "content/*.ja.md"),
    "hugo-folder": hugo(
        '[languages]\nen.contentDir = "content/en"\nja.contentDir = "content/ja"\n',
        "content/en/*.md",
        "content/ja/*.md",
    ),
    "vitepress": vitepress("", "docs"),
    "vitepress-rewrites": vitepress("rewrites: { 'en/:rest*': ':rest*' }", "docs/en"),
}


def page_with(links, word="See"):
    """Each link is known by its number, which is its text."""
    lines = ["# Notes"]
    for number, link in enumerate(links):
        form = link if "{}" in link else "!" * link.startswith("!") + f"[{{}}]({link.lstrip('!')})"
        lines.append(f"{word} {form.format(number)}")
    return "\n\n".join(lines) + "\n"


def translator(segments):
    answers = []
    for segment in segments:
        text = segment.source
        for english, japanese in WORDS.items():
            text = text.replace(english, japanese)
        answers.append(text)
    return answers


class Outcome(NamedTuple):
    sample: Sample
    site: object
    findings: list


@pytest.fixture(scope="module", params=SAMPLES)
def outcome(request, tmp_path_factory):
    """A sample that is translated, all but `ref/`, and built with a table of links beside it."""
    sample, folder = SAMPLES[request.param], tmp_path_factory.mktemp("site")
    repo = Repo.create(folder / "repo")
    source, target = (side.replace("*", "**/*") for side in (sample.source, sample.target))
    config = f"""[[pairs]]
        source = "{source}"\ntarget = "{target}"\nsource-language = "en"\ntarget-language = "ja"
        exclude = ["**/ref/**"]"""
    pages = {
        sample.home: "# Home\n",
        "guide/a": page_with(sample.links),
        "guide/b": GUIDE,
        "ref/api": "# API\n",
    }
    pages["guide/c"] = "---\nslug: moved\n---\n\n# Home\n"
    files = {sample.source.replace("*", name): text for name, text in pages.items()}
    repo.commit("docs: start", {"twinpage.toml": config, **sample.files, **files})
    report = twinpage.translate(repo.root, translator=translator)
    assert report.ok, report.failures
    repo.write(sample.source.replace("*", "guide/table"), page_with([]))
    repo.write(sample.target.replace("*", "guide/table"), page_with(sample.table, "参照"))
    findings = twinpage.check(repo.root).findings
    return Outcome(sample, build(sample.generator, repo.root, folder / "built"), findings)


def test_each_translated_link_reaches_the_twin_of_what_its_source_reaches(outcome):
    sample, site, findings = outcome
    english, japanese = (site.follow(f"{prefix}/guide/a{sample.ending}") for prefix in ("", "/ja"))
    assert len(english) == len(sample.links)
    for number, link in enumerate(sample.links):
        assert english[str(number)] and japanese[str(number)], link
        (file, heading), (twin, translation) = english[str(number)], japanese[str(number)]
        is_translated = file.endswith(".html") and not file.startswith("ref/")
        assert twin in ([f"ja/{file}"] if is_translated else [file, f"ja/{file}"]), link
        assert translation == WORDS.get(heading, ""), link
    assert [each for each in findings if "table" not in each.path] == []


def test_check_calls_broken_just_the_links_that_are_dead_on_the_site(outcome):
    sample, site, findings = outcome
    reached = site.follow(f"/ja/guide/table{sample.ending}")
    dead = [link for number, link in enumerate(sample.table) if reached[str(number)] is None]
    lines = [each.line for each in findings if each.rule == "broken-link" and "table" in each.path]
    assert [sample.table[(line - 3) // 2] for line in lines] == dead
    assert 5 <= len(dead) <= len(sample.table) - 5
