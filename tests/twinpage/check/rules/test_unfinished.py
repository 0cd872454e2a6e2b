import pytest

from support.fidelity import generated

EN = "After you change the settings of ESLint, restart the service so that they take effect."


@pytest.mark.parametrize(
    ("tag", "answer", "words"),
    [
        ("zh-CN", "修改 ESLint 的设置之后，请重启服务以使其生", "stops before the English does"),
        ("zh-CN", "修改 ESLint 的设置之后，请……", "stops before"),
        (
            "zh-CN",
            "为了让这些已经修改过的设置能够真正生效，请你务必在修改之后重启服务和 ESLi",
            "stops before",
        ),
        (
            "ja",
            "ESLint の設定を変更したあとは、変更を有効にするために、必ずサービスの再起動を行ってから作業を",
            "stops before",
        ),
        ("de", "Starten Sie den Dienst neu, nachdem Sie die Einstellungen von ESLint geänd", "stops before"),
        ("zh-CN", "TODO", "only holds the place"),
        ("zh-CN", "null", "only holds the place"),
        ("ja", "準備中", "only holds the place"),
        ("zh-CN", "修改 ESLint 的设置之后，请重启服务以使其生效。TODO", "marker"),
    ],
)
def test_a_cut_or_a_placeholder_is_an_error_only_where_a_machine_writes(tag, answer, words):
    [(severity, message)] = generated("unfinished", EN, answer, "en", tag)
    assert severity == "error"
    assert words in message
    assert generated("unfinished", EN, answer, "en", tag, "translated") == []


@pytest.mark.parametrize(
    ("tag", "source", "answer"),
    [
        ("zh-CN", EN, "修改 ESLint 的设置之后，请重启服务以使其生效。"),
        ("zh-CN", "- The client has no access to that file.", "- 客户端没有访问该文件的权限"),
        (
            "ja",
            "- Handlers that process requests or messages.",
            "- リクエストやメッセージを処理するハンドラー",
        ),
        ("ja", "Run the app with the following command:", "次のコマンドで実行します"),
        ("zh-CN", "# Why does the server not start at all?", "# 服务器无法启动"),
        ("zh-CN", "Search the code for TODO comments.", "在代码中搜索 TODO 注释。"),
        ("de", "# The Save button", "# Die Schaltfläche „Speichern“ im Menü"),
        ("th", "Restart the service after you change it.", "รีสตาร์ทบริการหลังจากที่คุณเปลี่ยนแปลง"),
    ],
)
def test_a_whole_translation_may_do_without_its_full_stop(tag, source, answer):
    assert generated("unfinished", source, answer, "en", tag) == []
