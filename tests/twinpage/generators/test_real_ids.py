"""Each profile gives headings the ids that the generator's own code gives them."""

import json

import markdown
import pytest
from mkdocs.utils import yaml_load

from support.fidelity import Files
from support.generators import TOOLS, Page, build, installed, run
from twinpage.project.pages import PageIndex

pytestmark = pytest.mark.generator

PLAIN = [
    *(
        "Using Vue.js",
        "What's new in 2.0?",
        "1. First steps",
        "C++ & C#",
        "a_b and a/b",
        "Install",
        "Install",
    ),
    *(
        "使用 Vue.js",
        "安装",
        "安装",
        "配置（可选）：第 2 步",
        "はじめに",
        "ガイド、データ",
        "ﾃｽﾄ ＡＢＣ",
        "설치 방법",
    ),
    *(
        "Быстрый старт",
        "Ёлка и йод",
        "Über größere Dateien",
        "Déjà vu : l’été",
        "¿Qué es?",
        "Hướng dẫn cài đặt",
    ),
    *("Οδηγός χρήσης", "راه‌اندازی سریع", "مُقَدِّمَة", "התקנה", "शुरू करें", "การติดตั้ง", "Go 🚀 fast", "x² + ½"),
]
MARKED = ["The `run()` call", "**Bold** and *slanted*", "使用 `a.b` 选项", "Q&A", "Install"]
EXPLICIT = ["Named {#my-Own.id}", "命名 {#named}"]
NODE = {
    "github": """
        const slugger = new (await import("github-slugger")).default();
        return titles.map((title) => slugger.slug(title));""",
    "docusaurus": """
        const { createSlugger, parseMarkdownHeadingId } = await import("@docusaurus/utils");
        const slugger = createSlugger();
        return titles.map((title) => parseMarkdownHeadingId(title).id ?? slugger.slug(title));""",
    "rspress": """
        const slugger = new (await import("@rspress/shared/github-slugger")).default();
        const { extractTextAndId } = await import("@rspress/shared/node-utils");
        return titles.map(extractTextAndId).map(([text, id]) => id || slugger.slug(text.trim()));""",
    "starlight": """
        const processor = await (await import("@astrojs/markdown-remark")).createMarkdownProcessor();
        return (await processor.render(page)).metadata.headings.map((heading) => heading.slug);""",
    "vitepress": """
        const renderer = await (await import("vitepress")).createMarkdownRenderer(".");
        return [...renderer.render(page).matchAll(/<h2 id="([^"]*)"/g)].map((found) => found[1]);""",
}


def page_of(titles):
    return "".join(f"## {title}\n\n" for title in titles)


def our_ids(generator, titles, files=None):
    pages = PageIndex(Files({"docs/a.md": page_of(titles), **(files or {})}), [], generator=generator)
    profile = pages.generator_of("docs/a.md")
    assert profile.knows_ids
    return profile.heading_ids(pages.document("docs/a.md").outline.headings)


@pytest.mark.parametrize(
    ("generator", "titles"),
    [
        ("github", PLAIN),
        ("docusaurus", PLAIN + EXPLICIT),
        ("rspress", PLAIN + EXPLICIT),
        ("starlight", PLAIN + MARKED),
        (
            "vitepress",
            PLAIN + MARKED + EXPLICIT + ["Done :tada:", "New <sup>2</sup>", "[Link](https://a.test)"],
        ),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_ids_are_those_of_the_generators_javascript(generator, titles):
    installed("node_modules")
    program = f"""
        const titles = {json.dumps(titles)}, page = {json.dumps(page_of(titles))};
        console.log(JSON.stringify(await (async () => {{ {NODE[generator]} }})()));"""
    assert our_ids(generator, titles) == json.loads(
        run("node", "--input-type=module", cwd=TOOLS, input=program)
    )


@pytest.mark.parametrize(
    "extensions",
    [
        "[toc]",
        "[attr_list, toc, pymdownx.emoji]",
        "[attr_list, {toc: {separator: _}}]",
        "\n- toc:\n    slugify: !!python/name:markdown.extensions.toc.slugify_unicode",
        "\n- toc:\n    slugify: !!python/object/apply:pymdownx.slugs.slugify {}",
        "\n- toc:\n    slugify: !!python/object/apply:pymdownx.slugs.slugify\n      kwds: {case: lower}",
        "\n- toc:\n    slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower-ascii}}",
    ],
)
def test_ids_are_those_of_mkdocs_with_each_slugify(extensions):
    settings, titles = f"markdown_extensions: {extensions}\n", [*PLAIN, *MARKED, *EXPLICIT, "Done :tada:"]
    named = [
        each if isinstance(each, dict) else {each: {}} for each in yaml_load(settings)["markdown_extensions"]
    ]
    options = {name: value for each in named for name, value in each.items()}
    html = markdown.markdown(page_of(titles), extensions=list(options), extension_configs=options)
    assert our_ids(None, titles, {"mkdocs.yml": settings}) == Page(f"<main>{html}").headings


@pytest.mark.parametrize(
    ("generator", "files", "path"),
    [
        ("hugo", {"hugo.toml": "", "layouts/single.html": "<main>{{ .Content }}</main>"}, "content/a.md"),
        ("mdbook", {"book.toml": "", "src/SUMMARY.md": "- [A](a.md)\n"}, "src/a.md"),
    ],
)
def test_ids_are_those_in_a_real_build(repo, tmp_path, generator, files, path):
    titles = [*PLAIN, *MARKED, *EXPLICIT, "你好！", "Last"]
    for name, text in (files | {path: page_of(titles)}).items():
        repo.write(name, text)
    site = build(generator, repo.root, tmp_path / "built")
    assert our_ids(generator, titles) == site.page("/a/" if generator == "hugo" else "/a.html").headings


def test_ids_are_the_slugs_of_myst(tmp_path):
    titles = PLAIN + MARKED
    html = run(installed("python/bin/myst-anchors"), "--level", "2", cwd=tmp_path, input=page_of(titles))
    assert our_ids("sphinx", titles) == Page(f"<main>{html}").headings
