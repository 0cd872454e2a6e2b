"""Ways in which real projects keep their translations. The names are made up, and the shapes are not."""

import itertools
import re
from dataclasses import dataclass

import pytest

from twinpage.project.config.file import load_config
from twinpage.project.config.writing import add_layouts
from twinpage.project.detection import detect
from twinpage.project.detection.unchecked import describe_other_formats
from twinpage.project.discovery import find_pairs
from twinpage.project.tree import Tree

TEXTS = {
    "en": "# Cache\n\nThe cache is kept on the disk, and you can delete it at any time.\n",
    "zh-CN": "# 缓存\n\n这个缓存保存在磁盘上，随时可以删除。\n",
    "zh-TW": "# 快取\n\n這個快取儲存在磁碟上，隨時可以刪除。\n",
    "ja": "# キャッシュ\n\nキャッシュはディスクに保存され、いつでも削除できます。\n",
    "ko": "# 캐시\n\n캐시는 디스크에 저장되며 언제든지 삭제할 수 있습니다.\n",
    "ru": "# Кэш\n\nКэш хранится на диске, и вы можете удалить его в любое время.\n",
    "es": "# Caché\n\nLa caché se guarda en el disco, y se puede borrar en cualquier momento.\n",
    "pt-BR": "# Cache\n\nO cache fica no disco, e você pode apagar os dados quando quiser.\n",
    "id": "# Cache\n\nCache ini disimpan di dalam disk, dan anda dapat menghapusnya kapan saja.\n",
}
I18N = "docusaurus-plugin-content"


@dataclass
class Files(Tree):
    """A tree in memory."""

    texts: dict

    @property
    def paths(self):
        return self.texts.keys()

    def read(self, path):
        return self.texts[path].encode() if path in self.texts else None


def expand(words):
    """`a/{b,c}.md d.md` as a list of paths."""
    choices = ([part.split(",") for part in re.split("[{}]", word)] for word in words.split())
    return ["".join(parts) for each in choices for parts in itertools.product(*each)]


def tree_of(pages, **others):
    return Files({path: TEXTS[code] for code, words in pages.items() for path in expand(words)} | others)


# The source language, the pages that are in pairs by language, and the pages that are in none.
LAYOUTS = {
    "docusaurus": (
        "en",
        {
            "en": "site/{docs,blog,community,versioned_docs/version-1.0}/{a,b}.md site/docs/more/c.md",
            "zh-CN": f"site/i18n/zh-Hans/{I18N}-{{docs/current,docs/version-1.0,blog}}/a.md"
            f" site/i18n/zh-Hans/{I18N}-docs-community/current/a.md",
            "ja": f"site/i18n/ja/{I18N}-docs/current/b.md",
        },
        {"en": "README.md site/README.md site/versioned_docs/version-0.9/a.md"},
    ),
    "docusaurus in Chinese": ("zh-CN", {"zh-CN": "docs/a.md", "en": f"i18n/en/{I18N}-docs/current/a.md"}, {}),
    "vitepress with an untagged root": (
        "en",
        {
            "en": "docs/{index,guide/a,guide/b,api/c}.md",
            "zh-CN": "docs/zh/{index,guide/a}.md",
            "pt-BR": "docs/pt-br/guide/a.md",
            "id": "docs/id/{index,guide/b}.md",
        },
        {"en": "docs/.vitepress/notes.md README.md"},
    ),
    "hugo folders": (
        "en",
        {
            "en": "content/en/docs/{_index,a,b,c,d}.md",
            "zh-CN": "content/zh-cn/docs/{_index,a}.md",
            "zh-TW": "content/zh-hant/docs/a.md",
            "ko": "content/ko/docs/a.md",
        },
        {"en": "archetypes/default.md"},
    ),
    "hugo-book": ("en", {"en": "content/docs/{a,b}.md", "zh-CN": "content.zh/docs/a.md"}, {}),
    "mkdocs suffixes": (
        "en",
        {"en": "docs/{index,x/a,x/b}.md", "zh-CN": "docs/{index,x/a}.zh.md", "es": "docs/index.es.md"},
        {"en": "README.md tests/a.md"},
    ),
    "sphinx": (
        "zh-CN",
        {"zh-CN": "docs/source/{a,x/b}.md README_CN.md", "en": "docs/source_en/{a,x/b}.md README.md"},
        {"en": "docs/README.md .github/{SECURITY,ISSUE_TEMPLATE/bug}.md"},
    ),
    "a folder with a tag beside one without": (
        "zh-CN",
        {"zh-CN": "guide/{a,b}.md", "en": "guide_en/a.md"},
        {"zh-CN": "notes/a.md"},
    ),
    "a tag in the folder and the name": (
        "zh-CN",
        {"zh-CN": "doc/doc_ch/a.md", "en": "doc/doc_en/a_en.md"},
        {},
    ),
    "a tag in the folder and the name of one side": (
        "zh-CN",
        {"zh-CN": "doc/a.md", "en": "doc/en/a_en.md"},
        {},
    ),
    "names of languages": (
        "zh-CN",
        {"zh-CN": "README_中文.md docs/Chinese/a.md", "en": "README.md docs/English/a.md"},
        {},
    ),
    "hugo suffixes": (
        "zh-CN",
        {"zh-CN": "docs/content/{_index,x/a}.cn.md", "en": "docs/content/{_index,x/a}.en.md"},
        {},
    ),
    "docusaurus with its docs outside the site": (
        "en",
        {"en": "docs/{a,b}.md", "ja": f"website/i18n/ja/{I18N}-docs/current/{{a,b}}.md"},
        {},
    ),
    "mdbook": (
        "en",
        {"en": "src/{SUMMARY,a,b}.md", "ja": "translations/ja/{SUMMARY,a}.md"},
        {"en": "README.md"},
    ),
    "a copy of the repository": (
        "en",
        {
            "en": "README.md lesson{1,2}/README.md",
            "ko": "translations/ko/{README,lesson1/README,lesson2/README}.md",
            "ru": "translations/ru/{README,lesson1/README}.md",
        },
        {"en": "LICENSE.md .github/a.md tools/README.md"},
    ),
    "readmes": (
        "en",
        {
            "en": "README.md",
            "pt-BR": "README_pt_br.md",
            "zh-TW": "README-zh-Hant.md",
            "ja": "README.jp.md",
            "id": "README-ID.md",
        },
        {"en": "README_dev.md README-it.md AUTHORS.md"},
    ),
    "readmes in a folder": (
        "en",
        {"en": "README.md", "zh-CN": "docs/README-ZH.md", "ru": "docs/README-RU.md"},
        {"en": "docs/build.md"},
    ),
    "a readme in a language folder": ("en", {"en": "README.md", "ja": "docs/ja/README.md"}, {}),
    "strangers beside a suffix": (
        "zh-CN",
        {"zh-CN": "docs/{a,c}.md", "en": "docs/a_en.md"},
        {"en": "docs/b.md .github/a.md", "zh-CN": "notes/d.md"},
    ),
    "a suffix in the root": ("zh-CN", {"zh-CN": "a.md", "en": "a_en.md"}, {"en": "b.md .github/c.md"}),
    "a prefix": ("zh-CN", {"zh-CN": "docs/zh_{a,b}.md", "en": "docs/en_a.md"}, {"en": "docs/c.md"}),
    "a tag in the middle": ("zh-CN", {"zh-CN": "docs/a_cn_v2.md", "en": "docs/a_v2.md"}, {}),
    "files named for their language": ("zh-CN", {"zh-CN": "terms/zh.md", "en": "terms/en.md"}, {}),
    "no Chinese and no English": ("ja", {"ja": "docs/{a,b}.md", "ko": "docs/ko/a.md"}, {}),
    "a name that ends in a word like a tag": (
        "zh-CN",
        {"zh-CN": "docs/{how-it-is,user-id}.zh.md", "en": "docs/{how-it-is,user-id}.en.md"},
        {},
    ),
    "words that look like tags beside real ones": (
        "zh-CN",
        {"zh-CN": "docs/zh/{id,it,cs}/a.md", "en": "docs/en/{id,it,cs}/a.md"},
        {"en": "docs/{id,it,no}/a.md"},
    ),
    "mkdocs suffixes in two languages": (
        "en",
        {"en": "docs/{a,b,c}.md", "zh-CN": "docs/{a,b,c}.zh.md"},
        {},
    ),
    "suffixes in two top folders": (
        "zh-CN",
        {"zh-CN": "{docs,notes}/a.zh.md", "en": "{docs,notes}/a.md"},
        {"en": "tests/a.md"},
    ),
    "a suffix with no twin yet": ("zh-CN", {"zh-CN": "docs/a.zh.md"}, {}),
    "a third language with no twin": (
        "zh-CN",
        {"zh-CN": "docs/a.zh.md", "en": "docs/a.md"},
        {"ja": "docs/b.ja.md"},
    ),
    "a suffix in .github": (
        "zh-CN",
        {"zh-CN": ".github/CONTRIBUTING.zh.md", "en": ".github/CONTRIBUTING.md"},
        {"en": ".github/ISSUE_TEMPLATE/bug.md"},
    ),
    "one translated section": (
        "en",
        {"en": "docs/guide/{a,b}.md", "ja": "docs/ja/guide/a.md"},
        {"en": "docs/api/a.md"},
    ),
    "no Chinese, and a tag on both sides": ("en", {"en": "docs/a.en.md", "ja": "docs/a-ja.md"}, {}),
    "a readme in neither Chinese nor English": ("ja", {"ja": "README.md", "ko": "README.ko.md"}, {}),
    "Brazil by its country": ("en", {"en": "README.md", "pt-BR": "README_br.md"}, {}),
    "a Chinese readme with no twin yet": ("zh-CN", {"zh-CN": "README_zh.md"}, {}),
    "an abandoned folder of the same language": (
        "zh-CN",
        {"zh-CN": "docs/zh_CN/{a,b}.md", "en": "docs/en/{a,b}.md"},
        {"zh-CN": "docs/zh/old.md"},
    ),
    "one language with far more pages than the untagged one": (
        "zh-CN",
        {"zh-CN": "docs/zh/{a,b,c,d}.md", "en": "docs/a.md", "ja": "docs/ja/a.md"},
        {},
    ),
    "an ordinary page with a namesake above it": ("zh-CN", {"zh-CN": "docs/a.zh.md"}, {"en": "a.md"}),
    "vendored code and test data": (
        "zh-CN",
        {"zh-CN": "docs/zh/a.md", "en": "docs/en/a.md"},
        {
            "en": "vendor/x/README.md tests/fixtures/en/a.md",
            "zh-CN": "vendor/x/README_zh.md tests/fixtures/zh/a.md",
        },
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_gives_its_source_and_all_its_languages_and_invents_no_page(name):
    source, paired, strangers = LAYOUTS[name]
    tree = Files(tree_of(paired).texts | tree_of(strangers).texts)
    pairs = find_pairs(detect(tree, None, None, {}).layouts, tree.paths)
    found = {
        path: language.code
        for pair in pairs
        for path, language in zip((pair.source, pair.target), pair.languages, strict=True)
        if path in tree.paths
    }
    assert found == {path: code for code, words in paired.items() for path in expand(words)}
    assert {pair.source_language.code for pair in pairs} == {source}
    assert all(pair.source in tree.paths for pair in pairs)

    written = add_layouts("twinpage.toml", None, detect(tree, None, None, {}).layouts, {})
    config = load_config(Files({"twinpage.toml": written.decode()}), ())
    assert set(find_pairs(config.pairs, tree.paths)) == set(pairs)


@pytest.mark.parametrize("language", ["en", "zh-CN", "ru"])
def test_ordinary_words_in_paths_invent_no_language(language):
    words = "{id,it,no,is,to,go,ui,api,src,dev,cs,ts,ml,de-dup,no-op,es6,es,ch,br,polish}"
    paths = f"docs/a.md docs/{words}/a.md docs/a{{.,-,_}}{words}.md docs/{words}_a.md docs_{words}/a.md"
    assert detect(tree_of({language: paths}), None, None, {}).layouts == ()


@pytest.mark.parametrize(
    ("english", "japanese"),
    [
        ("README.md", "packages/a/README-ja.md"),
        ("packages/a/docs/{index,setup}.md", "packages/b/docs/ja/{index,setup}.md"),
        ("README.md", "notes/ja/{README,a,b}.md"),
        ("notes_en/a.md", "notes_ja/b.md"),
    ],
)
def test_unrelated_pages_that_share_a_name_are_no_pairs(english, japanese):
    assert detect(tree_of({"en": english, "ja": japanese}), None, None, {}).layouts == ()


def pairs_in(pages, **others):
    tree = tree_of(pages, **others)
    return find_pairs(detect(tree, None, None, {}).layouts, tree.paths)


def test_a_docusaurus_site_with_only_chinese_awaits_its_english_in_docs():
    pairs = pairs_in({"zh-CN": f"i18n/zh-Hans/{I18N}-docs/current/a.md"})
    assert [pair.target for pair in pairs] == ["docs/a.md"]


def test_the_catalogs_of_an_mdbook_are_named_as_unchecked():
    book = Files({"book.toml": "", "src/a.md": TEXTS["en"], "po/ja.po": ""})
    assert "1 .po file" in " ".join(describe_other_formats(book, {}))


def test_pages_with_no_language_in_common_owe_each_other_nothing():
    pairs = pairs_in(
        {"en": "docs/a.en.md", "zh-CN": "docs/a.zh.md", "ja": "docs/b.ja.md", "ko": "docs/b.ko.md"}
    )
    assert len(pairs) == 2


def test_five_twins_are_enough_however_many_translations_have_none():
    pairs = pairs_in({"en": "docs/{a,b,c,d,e}.md", "ja": "docs/ja/{a,b,c,d,e,f,g,h,i,j,k}.md"})
    assert any({pair.source, pair.target} == {"docs/a.md", "docs/ja/a.md"} for pair in pairs)


@pytest.mark.parametrize("old_sources", ["versioned_docs/version-1/a.md", ""])
def test_an_old_versions_translations_are_not_paired_with_todays_docs(old_sources):
    japanese = f"i18n/ja/{I18N}-docs/{{current,version-1}}/{{a,b}}.md"
    pairs = pairs_in({"en": f"docs/{{a,b}}.md {old_sources}", "ja": japanese})
    assert not any(pair.source.startswith("docs/") and "version-1" in pair.target for pair in pairs)


def test_an_old_version_keeps_its_own_sources_though_todays_docs_share_more_names():
    english = "docs/{a,b}.md versioned_docs/version-1/a.md"
    pairs = pairs_in({"en": english, "ja": f"i18n/ja/{I18N}-docs/version-1/{{a,b}}.md"})
    assert all(pair.source.startswith("versioned_docs/") for pair in pairs) and pairs


def test_an_untagged_folder_leaves_out_the_pages_of_a_layout_inside_it():
    pairs = pairs_in({"en": "docs/{a,b,README}.md", "ja": "docs/ja/{a,b}.md", "ko": "docs/README-ko.md"})
    assert [pair.target for pair in pairs if pair.source == "docs/README.md"] == ["docs/README-ko.md"]


def test_a_site_that_lists_a_language_without_its_region_publishes_it():
    settings = "plugins:\n- i18n:\n    languages: [{locale: en, default: true}, {locale: pt}]\n"
    pages = {"en": "docs/en/a.md", "pt-BR": "docs/pt-BR/a.md", "ja": "docs/ja/a.md"}
    pairs = pairs_in(pages, **{"mkdocs.yml": settings})
    assert {pair.target: pair.lag for pair in pairs} == {"docs/pt-BR/a.md": False, "docs/ja/a.md": True}


def test_a_word_like_a_tag_needs_text_to_confirm_it():
    tree = tree_of(
        {"en": "sdk/a.md"}, **{f"sdk/{word}/a.md": "# API\n\n```\nrun()\n```\n" for word in ("cs", "id")}
    )
    assert detect(tree, None, None, {}).layouts == ()


def test_a_topic_with_an_untagged_language_is_not_widened_for_its_other_languages():
    pages = {
        "zh-CN": "docs/research/zh/{a,b,c,d,e,f}.md",
        "en": "docs/research/{a,b,c}.md",
        "ja": "docs/research/ja/a.md",
    }
    layouts = detect(tree_of(pages), None, None, {}).layouts
    assert [layout.source for layout in layouts] == ["docs/research/zh/**/*.md"] * 2


def test_topics_with_different_sources_are_not_merged_into_one_pattern():
    tree = tree_of(
        {
            "en": "docs/{a,b}/en/{1,2,3,4}.md docs/c/en/1.md",
            "zh-CN": "docs/{a,b}/zh/1.md docs/c/zh/{1,2,3,4}.md",
        }
    )
    pairs = find_pairs(detect(tree, None, None, {}).layouts, tree.paths)
    assert {(pair.source[:6], pair.source_language.code) for pair in pairs} == {
        ("docs/a", "en"),
        ("docs/b", "en"),
        ("docs/c", "zh-CN"),
    }


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("hugo.toml", 'defaultContentLanguage = "en"\n'),
        ("mkdocs.yml", "plugins:\n- i18n:\n    languages: [{locale: zh}, {locale: en, default: true}]\n"),
    ],
)
def test_the_default_language_of_the_site_leads(file, text):
    detection = detect(
        tree_of({"en": "docs/en/a.md", "zh-CN": "docs/zh/a.md"}, **{file: text}), None, None, {}
    )
    assert detection.layouts[0].source == "docs/en/**/*.md" and file in detection.choices[0]


def test_what_is_not_checked_is_said():
    pages = {
        "en": "docs/en/{a.md,b.rst,c.rst,d.rst}",
        "zh-CN": "docs/zh/{a.md,b.rst,c.rst}",
        "ja": "x/ja/y.md",
    }
    rst, po, lone = detect(
        tree_of(pages, **{"docs/locale/ja/a.po": "", "app/ja.po": ""}), None, None, {}
    ).unchecked
    assert rst.startswith("4 .rst files have twins and are not checked")
    assert "1 .po file " in po and "x/ja/y.md" in lone
