import pytest

from support.fidelity import generated

EN = "The server reads its settings from this folder."
SIMPLIFIED, TRADITIONAL = "服务器从这个文件夹读取设置。", "伺服器從這個資料夾讀取設定。"
FRENCH = "Le serveur lit ses paramètres dans ce dossier."


@pytest.mark.parametrize(
    ("tag", "answer", "words"),
    [
        ("zh-TW", SIMPLIFIED, "Simplified characters"),
        ("zh-CN", TRADITIONAL, "Traditional characters"),
        ("ja", SIMPLIFIED, "Chinese"),
        ("zh-CN", "サーバーはこのフォルダーから設定を読み込みます。", "another script"),
        ("ru", "서버는 이 폴더에서 설정을 읽습니다.", "another script"),
        ("de", FRENCH, "French"),
    ],
)
def test_another_language_is_an_error_only_where_a_machine_writes(tag, answer, words):
    [(severity, message)] = generated("wrong-language", EN, answer, "en", tag)
    assert severity == "error"
    assert f"text in {words}" in message
    assert generated("wrong-language", EN, answer, "en", tag, "translated") == []


def test_english_in_place_of_japanese_is_found_when_the_source_is_chinese():
    assert len(generated("wrong-language", SIMPLIFIED, EN, "zh-CN", "ja")) == 1


@pytest.mark.parametrize(
    ("tag", "source", "answer"),
    [
        ("zh-TW", EN, TRADITIONAL),
        ("fr", EN, FRENCH),
        ("it", "Click Save at the end.", "Fai clic su Salva al termine."),
        ("zh-HK", "Start the client cluster.", "啓動客户端集羣。"),
        ("ja", "# Common Vulnerabilities", "# 共通脆弱性識別子"),
        ("zh-CN", "Choose 한국어 in the menu.", "选择 한국어。"),
        ("zh-TW", "Choose 简体中文.", "選擇简体中文。"),
        ("zh-CN", EN, "The server reads all the settings that it needs from here."),
    ],
)
def test_the_right_language_passes_and_the_sources_is_left_to_untranslated(tag, source, answer):
    assert generated("wrong-language", source, answer, "en", tag) == []
