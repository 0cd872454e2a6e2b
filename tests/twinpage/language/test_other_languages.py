"""The rules and the aligner on pairs other than Chinese and English."""

import pytest

from support.fidelity import Files
from twinpage.check.case import Case
from twinpage.check.rules import all_rules
from twinpage.language import CHINESE, language_for, load_language_classes
from twinpage.markdown.blocks import Notice
from twinpage.markdown.parse.notices import split_notices
from twinpage.markdown.parse.parser import parse_text
from twinpage.project.modes import TRANSLATED
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.sync.align import align


def findings(name, tags, source, target):
    pair = Pair("a.md", "b.md", TRANSLATED, "docs", *map(language_for, tags.split()))
    pages = PageIndex(Files({"a.md": source, "b.md": target}), [pair])
    one, other = pages.document("a.md"), pages.document("b.md")
    case = Case(pair, one, other, align(one.blocks, other.blocks, pair.languages), pages)
    return all_rules()[name].findings(case, case.config)


def severities(*arguments):
    return [finding.severity for finding in findings(*arguments)]


def both_ways(tag, english, other):
    forward = severities("number", f"en {tag}", english, other)
    assert forward == severities("number", f"{tag} en", other, english)
    return forward


@pytest.mark.parametrize(
    ("tag", "english", "other"),
    [
        ("de", "Up to 1,500 rows.", "Bis zu 1.500 Zeilen."),
        ("de", "Up to 1,500 rows.", "Bis zu 1,500 Zeilen."),
        ("de", "It costs 1,234.56 euros.", "Es kostet 1.234,56 Euro."),
        ("de", "Released on 2024-03-15.", "Erschienen am 15.03.2024."),
        ("de-CH", "Up to 1,500 rows.", "Bis zu 1’500 Zeilen."),
        ("ru", "Up to 1,500,000 rows.", "До 1 500 000 строк."),
        ("ru", "Wait 2 minutes.", "Подождите 120 секунд."),
        ("ru", "There are 3 modes.", "Есть три режима."),
        ("fr", "Up to 1500 rows in 0.5 s.", "Jusqu’à 1\u202f500 lignes en 0,5 s."),
        ("fr", "It has 22 rules.", "Il a vingt-deux règles."),
        (
            "es",
            "Python 3.10 on 192.168.100.200 takes 1.5 GB.",
            "Python 3.10 en 192.168.100.200 ocupa 1,5 GB.",
        ),
        ("es", "It has 2.5 billion rows.", "Tiene 2500 millones de filas."),
        ("es", "Use cores 1,2 for it.", "Usa los núcleos 1,2 para ello."),
        ("es", "Add 5 more.", "Añade 5 más."),
        ("pl", "Released on 2024-03-15.", "Wydano 15 marca 2024."),
        ("fi", "There are 3 modes.", "Tiloja on kolme."),
        ("hi", "It has 150,000 rows.", "इसमें 1,50,000 पंक्तियाँ हैं।"),
        ("hi", "It has 200,000 rows.", "इसमें २ लाख पंक्तियाँ हैं।"),
        ("fa", "Up to 1,500 rows in 2.5 seconds.", "تا ۱٬۵۰۰ ردیف در ۲٫۵ ثانیه."),
        ("ja", "It has 120 million rows.", "1億2000万行あります。"),
        ("ja", "It has 35,000 rows.", "３万５千行あります。"),
        ("ja", "Set it once.", "1 回設定します。"),
        ("ja", "More than 6 levels are ignored.", "7 階層以上は無視されます。"),
        ("ko", "It has 35,000 rows.", "3만 5천 행이 있습니다."),
        ("ko", "It has 200 million rows.", "2억 행이 있습니다."),
        ("ko", "Only Vue 3 works.", "Vue 3만 동작합니다."),
        ("zh-TW", "It has 300 million rows and 20,000 columns.", "它有 3 億列和兩萬欄。"),
        ("zh-TW", "It needs 14 or more nodes.", "它需要超過 13 個節點。"),
        ("zh-TW", "It takes at most 12 nodes.", "它需要少於 13 個節點。"),
        ("zh-TW", "It takes fewer than 14 nodes.", "它需要 13 個以內的節點。"),
        ("zh-CN", "Needs version 4 or later.", "版本需 > 3。"),
        ("zh-CN", "About $30$ billion years.", "约 $300$ 亿年。"),
    ],
)
def test_one_value_agrees_however_each_language_writes_it(tag, english, other):
    assert both_ways(tag, english, other) == []


@pytest.mark.parametrize(
    ("tag", "english", "other"),
    [
        ("de", "Up to 1,500 rows.", "Bis zu 1,5 Zeilen."),
        ("de", "It takes 1.5 GB.", "Es braucht 1.500 GB."),
        ("de", "It takes 2.5 GB.", "Es braucht 2,6 GB."),
        ("zh-CN", "Up to 1,500 rows.", "最多 1.500 行。"),
        ("ru", "Up to 1,500 rows.", "До 15 000 строк."),
        ("ru", "Wait 5 minutes.", "Подождите 5 секунд."),
        ("es", "It has 2 billion rows.", "Tiene 2 billones de filas."),
        ("fi", "There are 3 modes.", "Tiloja on 4."),
        ("fa", "Wait 30 seconds.", "۶۰ ثانیه صبر کنید."),
        ("ja", "It has 3 million rows.", "3万行あります。"),
        ("ja", "Set it once.", "3 回設定します。"),
        ("ja", "More than 6 levels are ignored.", "8 階層以上は無視されます。"),
        ("ko", "It has 5 rows.", "5만 개의 행이 있습니다."),
        ("ko", "It has 5,000 rows.", "5만 행이 있습니다."),
        ("zh-CN", "Out on May 14, 2025.", "2025 年 6 月 14 日发布。"),
        ("zh-CN", "Wait 2 minutes.", "等待 120 分钟。"),
        ("ja", "Vue 2 has two parts.", "Vue 2 には 4 つの部分があります。"),
        ("ja", "Use 6 levels. More than 6 fail.", "7 階層を使います。7 以上は失敗します。"),
        ("zh-TW", "It has 3 billion rows.", "它有 3 億列。"),
        ("zh-CN", "The zero is where $x = 0$.", "零点在 $x = 7$，即 0 处。"),
    ],
)
def test_another_value_is_an_error_in_any_language(tag, english, other):
    assert both_ways(tag, english, other) == ["error"]


ENGLISH = "Save the file before you restart the server, or all of your changes will be lost."
SPANISH = "Guarda el archivo antes de reiniciar el servidor, o se perderán todos los cambios."
RUSSIAN = "Сохраните файл перед перезапуском, если вы не хотите, чтобы это было потеряно."
SIMPLIFIED = "重启服务器之前请先保存设置，否则这些改动会丢失。"
JAPANESE = "サーバーを再起動する前に設定を保存してください。"
TEXTS = {
    "en": ENGLISH,
    "es": SPANISH,
    "et": "Salvesta fail enne serveri taaskäivitamist, muidu on kõik muudatused kadunud.",
    "ru": RUSSIAN,
    "uk": "Збережіть файл перед перезапуском, якщо ви не хочете, щоб це було втрачено.",
    "zh-CN": SIMPLIFIED,
    "zh-TW": "重新啟動伺服器之前請先儲存設定，否則這些變更會遺失。",
    "ja": JAPANESE,
    "ko": "서버를 다시 시작하기 전에 설정을 먼저 저장해야 합니다.",
    "th": "บันทึกไฟล์ก่อนเริ่มเซิร์ฟเวอร์ใหม่ มิฉะนั้นการเปลี่ยนแปลงจะหายไป",
}


@pytest.mark.parametrize("source", TEXTS)
def test_a_copied_paragraph_is_untranslated_in_every_other_language_and_a_translation_is_not(source):
    for target in TEXTS.keys() - {source}:
        tags = f"{source} {target}"
        assert severities("untranslated", tags, TEXTS[source], TEXTS[source]) == ["error"], tags
        assert severities("untranslated", tags, TEXTS[source], TEXTS[target]) == [], tags


@pytest.mark.parametrize("tags", ["en es", "es en", "zh-CN ja", "ja zh-CN", "zh-CN zh-TW", "ru en", "ko en"])
def test_one_sentence_left_among_translated_ones_is_found(tags):
    source, target = (TEXTS[tag] for tag in tags.split())
    assert severities("untranslated", tags, f"{source} {source}", f"{target} {source}") == ["error"]


def test_an_older_english_paragraph_in_a_spanish_page_is_found_by_its_words():
    assert severities("untranslated", "en es", ENGLISH, ENGLISH.replace("Save", "Keep")) == ["error"]


@pytest.mark.parametrize(
    ("tags", "text"),
    [
        ("zh-CN ja", "# 概要"),
        ("ja zh-CN", "# 使用方法"),
        ("zh-CN zh-TW", "使用方法如下。"),
        ("pt pt-BR", SPANISH),
    ],
)
def test_text_that_is_right_in_both_languages_may_be_the_same(tags, text):
    assert severities("untranslated", tags, text, text) == []


@pytest.mark.parametrize("tags", ["en es", "es ru", "ru ja", "zh-CN ja", "ko th"])
def test_a_dropped_paragraph_is_found_at_its_place(tags):
    def page(tag, steps):
        return "\n\n".join(f"{TEXTS[tag]} ({step})" for step in steps)

    source, target = tags.split()
    (found,) = findings(
        "structure", tags, page(source, range(10, 18)), page(target, (10, 11, 12, 14, 15, 16, 17))
    )
    assert (found.severity, found.related.line) == ("error", 7)


def test_front_matter_is_matched_by_key_and_a_local_block_with_nothing():
    source = parse_text("---\ntitle: One\nsummary: Two\n---\n\nThree.\n\nFour.\n")
    target = parse_text(
        "---\nhint: Dos\ntitle: Uno\n---\n\nTres.\n\n<!-- twinpage: local -->\nOtro.\n\nCuatro.\n"
    )
    groups = align(source.blocks, target.blocks, (language_for("en"), language_for("es")))
    assert ["=".join(block.text for block in group.source + group.target) for group in groups] == [
        *("One=Uno", "Two", "Dos"),
        *("Three.=Tres.", "Otro.", "Four.=Cuatro."),
    ]


def test_the_length_ratio_is_learned_from_the_other_pages_and_the_cache_follows_them(repo):
    def write(pages, times):
        for page in pages:
            repo.write(f"en/{page}.md", f"{ENGLISH} {page}\n\n{ENGLISH}\n")
            repo.write(
                f"et/{page}.md",
                f"{'Salvesta fail enne ' * times}{page}\n\n{'Muidu kaob see kõik ' * times}\n",
            )

    def too_long():
        findings = repo.twinpage("check", "en/a.md", "--format", "json").json["findings"]
        return sum(finding["rule"] == "length" for finding in findings)

    layout = 'source = "en/*.md"\ntarget = "et/*.md"\nsource-language = "en"\ntarget-language = "et"\n'
    repo.write("twinpage.toml", f"[[pairs]]\n{layout}")
    write("a", 10)
    assert too_long() == 2
    write("bcde", 10)
    assert too_long() == 0
    write("bcde", 4)
    assert too_long() == 2


@pytest.mark.parametrize("code", load_language_classes())
def test_each_language_recognises_its_own_banner(code):
    language = language_for(code)
    banner = language.banner.format(language=language.name_of(CHINESE), link="[a.md](../zh/a.md)")
    assert [notice for notice, _ in parse_text(f"# A\n\n> {banner}\n").notices] == [Notice.GENERATED]


@pytest.mark.parametrize(
    "line",
    [
        "[日本語](a.ja.md) | 한국어",
        "[Español](a.es.md)",
        "Idiomas: [Français](a.fr.md) · [Português (Brasil)](a.pt.md) · Русский",
    ],
)
def test_a_switch_line_in_any_language_is_a_notice_but_was_none_for_version_1_records(line):
    ((notice, block),) = parse_text(line).notices
    assert notice is Notice.SWITCH
    assert split_notices([block], version_1=True) == ((block,), (), False)


@pytest.mark.parametrize("line", ["[Polish the docs](a.md)", "See [Dutch](a.md) auctions.", "[Laos](a.md)"])
def test_a_line_that_only_mentions_a_language_is_a_block(line):
    assert parse_text(line).notices == ()
