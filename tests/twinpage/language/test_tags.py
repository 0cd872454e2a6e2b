import pickle
import subprocess
import sys

import pytest
from babel.core import get_global

from twinpage.language import (
    CHINESE,
    ENGLISH,
    is_written_in,
    language_for,
    language_of,
    likeliest_language,
    tagged_language,
    tags,
)


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("zh-CN", "zh zh_cn zh-Hans cn"),
        ("zh-TW", "zh_TW zh-hant zh-Hant-TW tw"),
        ("ja", "JA ja_JP jp ja-Jpan-JP"),
        ("ko", "ko-KR kr"),
        ("pt-BR", "pt_br pt-BR"),
        ("pt", "pt"),
        ("es-419", "es_419"),
        ("sr-Latn", "sr-latn"),
    ],
)
def test_all_spellings_of_a_tag_give_one_object(code, spellings):
    language = language_for(code)
    assert language.code == code
    assert {read(word) for word in spellings.split() for read in (language_for, tagged_language)} == {
        language
    }
    assert pickle.loads(pickle.dumps(language)) is language


@pytest.mark.parametrize("word", ["", "docs", "zz", "e", "en--us", "日本語"])
def test_other_words_are_no_tags(word):
    assert language_for(word) is tagged_language(word) is None


@pytest.mark.parametrize("word", ["no-op", "it-works", "my-app", "io", "src"])
def test_a_word_of_a_path_that_only_looks_like_a_tag_names_no_language(word):
    assert tagged_language(word) is None


def test_a_folder_names_only_a_language_that_was_asked_for_and_the_nearest_one():
    portuguese, brazilian = language_for("pt"), language_for("pt-BR")
    assert language_of("id") is language_of("it", [ENGLISH, portuguese]) is None
    assert language_of("pt", [brazilian]) is language_of("pt_BR", [portuguese, brazilian]) is brazilian
    assert language_of("pt", [brazilian, portuguese]) is portuguese


@pytest.mark.parametrize(
    ("tag", "facts"),
    [
        ("es-MX", ("Mexican Spanish", "Latn", "ltr", ".")),
        ("he", ("Hebrew", "Hebr", "rtl", ".")),
        ("bo", ("Tibetan", "Tibt", "ltr", ".")),
        ("wo", ("Wolof", "Latn", "ltr", ",")),
        ("tlh", ("Klingon", "Latn", "ltr", ".")),
    ],
)
def test_a_language_with_no_file_takes_its_facts_from_cldr(tag, facts):
    language = language_for(tag)
    assert (language.name, language.script_code, language.direction, language.decimal) == facts


def test_a_regional_language_inherits_from_its_base():
    assert language_for("es-MX").banner == language_for("es").banner != ENGLISH.banner
    assert language_for("zh-HK").banner == language_for("zh-TW").banner != CHINESE.banner


def test_the_table_of_common_languages_agrees_with_cldr_on_scripts():
    likely = get_global("likely_subtags")
    for code, facts in tags.common_languages().items():
        assert f"_{facts.script}_" in likely.get(code.replace("-", "_"), likely[code.partition("-")[0]]), code


def test_naming_and_recognising_common_languages_does_not_load_babel():
    program = (
        "import sys; from twinpage.language import *\n"
        "for tag in 'ja', 'pt-BR', 'hi': tagged_language(tag).name, is_written_in('a b', language_for(tag))\n"
        "sys.exit('babel' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


SAMPLES = {
    "en": "You can change the port in the file, and it is read when the server starts.",
    "es": "Puedes cambiar el puerto en el archivo, que se lee al iniciar el servidor.",
    "pt": "Você pode mudar a porta no arquivo, que é lido quando o servidor inicia.",
    "de": "Sie können den Port in der Datei ändern, die beim Start gelesen wird.",
    "ru": "Вы можете изменить порт в файле, и это будет учтено при запуске Nginx.",
    "uk": "Ви можете змінити порт у файлі, і це буде враховано, якщо запустити Nginx.",
    "zh-CN": "可以在这个文件里设置 Nginx 的端口，启动时会读取它。",
    "zh-TW": "可以在這個檔案裡設定 Nginx 的連接埠，啟動時會讀取它。",
    "ja": "このファイルで Nginx のポートを変更できます。",
    "ko": "이 파일에서 Nginx 포트를 변경할 수 있습니다.",
}


@pytest.mark.parametrize("code", SAMPLES)
def test_a_sentence_shows_its_language_whatever_code_stands_beside_it(code):
    page = f"{SAMPLES[code]}\n\n```sh\n# this is the port that you can use for it\n```\n"
    assert likeliest_language(page) is language_for(code)
    assert [other for other in SAMPLES if is_written_in(page, language_for(other))] == [code]


def test_a_page_with_hardly_any_prose_is_in_no_language():
    assert likeliest_language("# Nginx\n") is is_written_in("# Nginx\n", CHINESE) is None
