"""One source with several targets, and any language on either side."""

import pytest

import twinpage
from support.model_server import ModelServer
from support.translating import bring_back, export
from twinpage.language import language_for
from twinpage.markdown.parse.parser import parse_text
from twinpage.translate.edit.prose import needs_translation

CONFIGURATION = """\
[[pairs]]
source = "docs/en/*.md"
target = "docs/{lang}/*.md"
source-language = "en"
target-languages = ["ja", "pt-BR"]
mode = "generated"

[glossary.ja]
cache = ["キャッシュ", "一時保存"]
"""
LINK = "Read [the other page](b.md#the-cache) first."
SAID = {
    "ja": {
        "Guide": "ガイド",
        "The cache": "キャッシュ",
        LINK: "まず[別のページ](b.md#the-cache)を読んでください。",
    },
    "pt-BR": {
        "Guide": "Guia",
        "The cache": "O cache",
        LINK: "Leia primeiro [a outra página](b.md#the-cache).",
    },
}


@pytest.fixture
def site(repo):
    pages = {"docs/en/a.md": f"# Guide\n\n{LINK}\n", "docs/en/b.md": "# The cache\n"}
    repo.commit(files={"twinpage.toml": CONFIGURATION, **pages})
    return repo


def answer(segment):
    return SAID[segment["target_language"]][segment["source"]]


def test_one_packet_serves_every_language_with_its_own_terms_links_and_banner(site):
    packet = export(site)
    assert len({segment["id"] for segment in packet["segments"]}) == 6
    terms = [
        (s["glossary"], s.get("glossary_also")) for s in packet["segments"] if s["source"] == "The cache"
    ]
    assert terms == [({"cache": "キャッシュ"}, {"cache": ["一時保存"]}), ({}, None)]
    assert bring_back(site, packet, answer).code == 0
    assert "(b.md#キャッシュ)" in site.read("docs/ja/a.md") and "英語" in site.read("docs/ja/a.md")
    assert "(b.md#o-cache)" in site.read("docs/pt-BR/a.md")
    assert site.findings() == []


def test_a_packet_for_one_language_leaves_the_others_alone(site):
    run = bring_back(site, export(site, "docs/ja/a.md", "docs/ja/b.md"), answer)
    assert run.code == 0 and not (site.root / "docs/pt-BR").exists()


def test_a_refusal_names_its_language_and_holds_up_no_other(site):
    run = bring_back(site, export(site), lambda s: answer(s) if s["target_language"] == "ja" else "")
    assert run.code == 1 and "into Brazilian Portuguese" in run.err
    assert (site.root / "docs/ja/a.md").exists()


def test_each_language_fills_its_own_requests(site):
    with ModelServer(str) as server:
        site.write("twinpage.toml", f"[translate]\nconcurrency = 1\n{CONFIGURATION}")
        site.twinpage("translate", *server.flags())
    first = [request for request in server.requests if "problems" not in request.segments[0]]
    assert [[s["target_language"] for s in request.segments] for request in first] == [
        ["ja"] * 3,
        ["pt-BR"] * 3,
    ]


def test_a_function_is_told_each_segments_languages(site):
    report = twinpage.translate(site.root, translator=lambda some: [answer(vars(each)) for each in some])
    assert report.ok and len(report.written) == 4


@pytest.mark.parametrize(
    ("tag", "sent", "copied"),
    [
        (
            "ja",
            ["# はじめに", "```sh\nmake # ビルド\n```", "`a`、`b`"],
            ["Node.js 20", "```sh\nmake # build\n```"],
        ),
        ("ru", ["# Установка", "```sh\nmake # сборка\n```"], ["“Node.js” 20", "[API](https://a.example/я)"]),
        ("ko", ["# 설치"], ["VitePress"]),
        ("es", ["# Instalación", "Índice", "```sh\nmake # después compila\n```"], ["`make` 4.3", "JSON"]),
        (
            "en",
            [
                "WARNING",
                "::: tip NOTE\n:::",
                "```js\n// site-level options\n```",
                "```sh\nls # list\n```",
                "---\nhero:\n  text: Fast\n---",
            ],
            ["iOS", "---\nlayout: home\n---"],
        ),
    ],
)
def test_what_needs_translating_depends_on_the_sources_language(tag, sent, copied):
    needing = [
        text for text in sent + copied if needs_translation(parse_text(text).blocks[0], language_for(tag))
    ]
    assert needing == sent


@pytest.mark.parametrize("with_targets", [False, True])
def test_a_renamed_page_reuses_each_languages_own_translation(site, with_targets):
    assert bring_back(site, export(site), answer).code == 0
    site.commit()
    site.git("mv", "docs/en/b.md", "docs/en/c.md")
    if with_targets:
        site.git("rm", "-q", "docs/ja/b.md", "docs/pt-BR/b.md")
    site.twinpage("translate", "docs/en/c.md")
    assert site.read("docs/ja/c.md").startswith("# キャッシュ\n")
    assert site.read("docs/pt-BR/c.md").startswith("# O cache\n")
