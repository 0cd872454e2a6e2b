import pytest

from support.fidelity import generated

ZH, EN = "修改配置之后，请重启服务。", "After you change the config, restart the service."
JA, IT = (
    "設定を変更したら、サービスを再起動してください。",
    "Dopo aver cambiato la configurazione, riavvia il servizio.",
)


@pytest.mark.parametrize(
    ("tag", "answer", "words"),
    [
        ("zh-CN", f"好的！{ZH}", "opens with a remark that is not in the English: “好的！”"),
        ("zh-CN", f"{ZH} Let me know if you need more.", "ends with"),
        ("zh-CN", f"{ZH}（注：术语保持不变。）", "“（注：术语保持不变。）”"),
        ("zh-CN", "抱歉，我无法处理这段内容。", "remark"),
        ("zh-TW", "對不起，我不能協助翻譯。", "remark"),
        ("ja", f"以下が翻訳です：{JA}", "opens with"),
        ("ja", "申し訳ありませんが、お手伝いできません。", "has a remark"),
        ("it", f"Certo! {IT}", "“Certo!”"),
        ("it", f"{IT} Ti serve altro?", "“Ti serve altro?”"),
        ("it", f"{IT} (Nota: resa libera)", "“(Nota: resa libera)”"),
        ("it", "I'm sorry, but I cannot do that.", "has a remark"),
    ],
)
def test_what_the_source_does_not_say_is_an_error_in_any_language(tag, answer, words):
    [(severity, message)] = generated("remark", EN, answer, "en", tag)
    assert severity == "error"
    assert words in message


@pytest.mark.parametrize(
    ("tag", "source", "answer"),
    [
        ("zh-CN", ZH, EN),
        ("zh-CN", "抱歉，这个功能还不能用。", "Sorry, this feature is not ready."),
        ("zh-CN", "翻译文件放在这个目录里。", "Translations go in this folder."),
        ("zh-CN", "如何贡献", "How can I contribute?"),
        ("zh-CN", "先保存文件，再重启服务。", "Save the file first. Then restart the service."),
        ("zh-CN", "重启服务（注：需要权限）。", "Restart the service. (Note: this needs permission.)"),
        ("zh-CN", "升级之前必须先备份数据。", "Note: back up your data before you upgrade."),
        ("zh-CN", "有了缓存，构建更快。", "Thanks to the cache, builds are faster."),
        ("it", "Grazie per il tuo contributo.", "Thank you for your contribution."),
    ],
)
def test_the_same_words_pass_where_the_source_gives_cause(tag, source, answer):
    assert generated("remark", source, answer, tag, "en") == []


def test_a_word_that_only_holds_a_telling_one_is_no_remark():
    assert generated("remark", "Build the files first.", "请先编译文件。", "en", "zh-CN") == []


@pytest.mark.parametrize("extra", ["就这样吧。", "今天就说到这里，下回再接着聊。"])
def test_an_extra_sentence_with_no_other_sign_is_an_error_if_brief_or_far_too_much(extra):
    assert [each[0] for each in generated("remark", EN, ZH + extra, "en", "zh-CN")] == ["error"]


def test_a_gloss_in_brackets_is_no_note():
    assert (
        generated("remark", "It has the notion of scopes.", "它有 scope 的概念（作用域）。", "en", "zh-CN")
        == []
    )


def test_a_page_that_people_write_is_only_warned_of_a_pasted_announcement():
    assert generated("remark", ZH, f"Sure! {EN}", "zh-CN", "en", "translated") == []
    [(severity, _)] = generated("remark", ZH, f"Here is the translation: {EN}", "zh-CN", "en", "translated")
    assert severity == "warning"
