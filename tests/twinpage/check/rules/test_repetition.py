import pytest

from support.fidelity import generated

EN = "Save the file, and then restart the service."


@pytest.mark.parametrize(
    ("tag", "answer", "times"),
    [
        ("zh-CN", "保存文件，然后重启重启重启重启重启服务。", 5),
        ("zh-CN", "保存文件并重启服务。保存文件并重启服务。", 2),
        ("de", "Speichern Sie die Datei und die Datei und die Datei und starten Sie neu.", 3),
    ],
)
def test_a_loop_is_an_error_only_where_a_machine_writes(tag, answer, times):
    [(severity, message)] = generated("repetition", EN, answer, "en", tag)
    assert severity == "error"
    assert f"{times} times in a row" in message
    assert generated("repetition", EN, answer, "en", tag, "translated") == []


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("Test it, test it, test it, and ship.", "反复测试，反复测试，反复测试，然后发布。"),
        ("Use an input filter. It gets the history.", "请使用输入过滤器。输入过滤器会收到历史记录。"),
        (
            "| a | b | c | d |\n|-|-|-|-|\n| Yes | OK | Sure | Fine |",
            "| a | b | c | d |\n|-|-|-|-|\n| 支持 | 支持 | 支持 | 支持 |",
        ),
    ],
)
def test_a_repeat_that_the_text_calls_for_is_no_loop(source, answer):
    assert generated("repetition", source, answer, "en", "zh-CN") == []
