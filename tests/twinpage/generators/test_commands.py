"""What knowing the generator changes in `check`, `translate`, `init` and the gate."""

import pytest

import twinpage
from support.fidelity import translated

ENGLISH = "This page explains how the tool works and what you can do with it.\n"
CHINESE = "本页说明这个工具如何工作，以及你能用它做什么。\n"
ITALIAN = (
    "Questa pagina spiega come funziona lo strumento e che cosa si può fare con esso, per non sbagliare.\n"
)
WORDS = {"Using Vue.js": "使用 Vue.js", "Keys": "密钥", "Notes": "备注", "See": "参见"}


def config(source="docs/en", target="docs/zh", top="", mode="translated"):
    return f"""{top}
        [[pairs]]\nsource = "{source}/**/*.md"\ntarget = "{target}/**/*.md"
        source-language = "en"\ntarget-language = "zh"\nmode = "{mode}"\n"""


def translate(repo):
    def translator(segments):
        answers = [segment.source for segment in segments]
        for english, chinese in WORDS.items():
            answers = [answer.replace(english, chinese) for answer in answers]
        return answers

    assert twinpage.translate(repo.root, translator=translator).ok


def messages(repo, rule="broken-link"):
    return [each["message"] for each in repo.findings() if each["rule"] == rule]


STARLIGHT = {"astro.config.mjs": "starlight({ locales: { root: { lang: 'en' }, zh: {} } })"}
DOCUSAURUS = {"docusaurus.config.js": "({ docs: { sidebarPath: 'x' }, i18n: { defaultLocale: 'en' } })"}
RSPRESS = {"rspress.config.ts": "({ lang: 'en', locales: [{ lang: 'en' }, { lang: 'zh' }] })"}
PLUGIN = "i18n/zh/docusaurus-plugin-content-docs/current"


@pytest.mark.parametrize(
    ("files", "source", "target", "link", "expected"),
    [
        (STARLIGHT, "src/content/docs", "src/content/docs/zh", "/use/b/#keys", "/zh/use/b/#密钥"),
        (DOCUSAURUS, "docs", PLUGIN, "/docs/use/b#keys", "/docs/use/b#密钥"),
        (RSPRESS, "docs/en", "docs/zh", "/use/b#keys", "/use/b#密钥"),
        ({}, "docs", "docs/zh", "/use/b#keys", "/zh/use/b#密钥"),
        ({}, "docs", "docs/zh", "/docs/use/b.md", "/docs/zh/use/b.md"),
        ({}, "docs", PLUGIN, "/docs/use/b", "/docs/use/b"),
    ],
)
def test_a_link_from_the_root_is_pointed_at_the_twin(repo, files, source, target, link, expected):
    pages = {f"{source}/use/a.md": f"See [Keys]({link})\n", f"{source}/use/b.md": "# Keys\n"}
    repo.commit("docs: add", {"twinpage.toml": config(source, target), **files, **pages})
    translate(repo)
    assert repo.read(f"{target}/use/a.md") == f"参见 [密钥]({expected})\n"
    assert repo.findings() == []


def test_the_setting_decides_the_ids_and_no_cached_result_outlives_it(repo):
    page = "# Using Vue.js\n\nSee [Notes](#using-vue-js)\n"
    repo.commit("docs: add", {"twinpage.toml": config(top='generator = "vitepress"'), "docs/en/a.md": page})
    translate(repo)
    assert "(#使用-vue-js)" in repo.read("docs/zh/a.md") and messages(repo) == []
    repo.write("twinpage.toml", config(top='generator = "vitepress"') + 'generator = "hugo"\n')
    assert messages(repo) == [
        "the Chinese links to #使用-vue-js, but Hugo gives that heading the id #使用-vuejs"
    ]
    repo.write("twinpage.toml", config())
    assert messages(repo) == []
    repo.write("mkdocs.yml", "site_name: x\n")
    assert messages(repo)[0].endswith("MkDocs gives that heading the id #vuejs")


def test_a_misspelt_generator_is_refused(repo):
    repo.write("twinpage.toml", 'generator = "vitepres"\n')
    run = repo.twinpage("check")
    assert run.code == 2 and "did you mean `vitepress`?" in run.err


def test_a_counted_id_follows_its_heading_when_another_is_added_above(repo):
    pages = {"docs/en/a.md": "# Keys\n\nSee [Notes](#notes)\n\n## Notes\n", "mkdocs.yml": "site_name: x\n"}
    repo.commit("docs: add", {"twinpage.toml": config(mode="generated"), **pages})
    translate(repo)
    assert "(#_2)" in repo.read("docs/zh/a.md")
    repo.replace("docs/en/a.md", "## Notes", "## See\n\n## Notes")
    translate(repo)
    assert "(#_3)" in repo.read("docs/zh/a.md")


def linked_pages(repo, source, target, more=()):
    files = {f"{source}/use/b.md": "# Keys\n", f"{source}/a.md": "See [Keys](/use/b)\n"}
    repo.commit("docs: add", {"twinpage.toml": config(source, target), **files, **dict(more)})
    translate(repo)
    repo.commit()
    assert messages(repo) == []
    repo.git("switch", "-qc", "work")


def test_a_rename_that_kills_a_root_link_is_found_without_a_generator(repo):
    linked_pages(repo, "docs/en", "docs/zh")
    for path in ("docs/en/use/b.md", "docs/zh/use/b.md", ".twinpage/docs/zh/use/b.md.sync"):
        repo.git("mv", path, path.replace("b.md", "c.md"))
    expected = ["the Chinese links to /use/b, but docs/zh/use/b.md was renamed or deleted"]
    assert messages(repo) == expected
    repo.commit()
    assert messages(repo) == expected
    assert [each.message for each in twinpage.gate(repo.root, no_changelog="docs").findings] == expected


def test_a_new_slug_that_kills_a_link_is_found_by_a_cached_check_and_the_gate(repo):
    source, target = "src/content/docs", "src/content/docs/zh"
    other = {f"{source}/use/c.md": "# Notes\n"}
    linked_pages(repo, source, target, STARLIGHT | other)
    repo.commit("docs: move", {f"{source}/use/b.md": "---\nslug: keys\n---\n\n# Keys\n"})
    expected = "the English links to /use/b, but Starlight serves nothing at /use/b"
    assert messages(repo) == [expected]
    assert expected in [each.message for each in twinpage.gate(repo.root, no_changelog="docs").findings]


def test_a_root_link_into_another_language_is_mended_by_an_address(repo):
    linked_pages(repo, "src/content/docs", "src/content/docs/zh", STARLIGHT)
    repo.replace("src/content/docs/zh/a.md", "/zh/use/b", "/use/b")
    [finding] = [each for each in repo.findings() if each["rule"] == "link-language"]
    assert finding["help"].startswith("link to /zh/use/b,")


def test_init_names_the_generator_and_nobody_owes_a_partial_or_an_unpublished_language(repo):
    files = {f"src/content/docs/{name}.md": ENGLISH for name in ("a", "b", "_part")}
    files |= {f"src/content/docs/zh/{name}.md": CHINESE for name in "ab"}
    repo.commit("docs: add", {**STARLIGHT, **files, "src/content/docs/it/a.md": ITALIAN})
    before = repo.findings()
    assert [(each["path"], each["severity"]) for each in before] == [("src/content/docs/b.md", "warning")]
    said = repo.twinpage("init").out
    assert "Generator: Starlight, from astro.config.mjs (6 pairs)" in said
    assert "astro.config.mjs does not publish Italian" in said
    assert repo.findings() == before


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("## 密钥 {#keys}", []),
        ("## Keys", []),
        ('## 密钥 <a id="keys"></a>', []),
        ("## 密钥 {#key}", [("error", "the Chinese has the id #key where the English has the id #keys")]),
        ("## 密钥", [("warning", "only the English has the id #keys")]),
    ],
)
def test_an_explicit_id_that_a_translation_changed_or_dropped_is_found(heading, expected):
    english, chinese = "# Guide {#guide}\n\n## Keys {#keys}\n", f"# 指南 {{#guide}}\n\n{heading}\n"
    assert [(each.severity, each.message) for each in translated("link", english, chinese, "zh")] == expected
