import pytest

from support.fidelity import findings, severities, translated


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("启用 Diskusage 插件。", "Enable the disk_usage plugin."),
        ("调大 max_retry_count 即可。", "Just raise max_retries_count."),
        ("调用 useFormState 读取状态。", "Call useFromState to read the state."),
        ("加上 --dry-runs1 参数。", "Add the --dry-run flag."),
        ("设置 LOG_LEVEL 变量。", "Set the log_level variable."),
    ],
)
def test_a_name_that_is_spelt_another_way_is_an_error(chinese, english):
    assert severities("identifier", chinese, english) == ["error"]


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("启用磁盘用量插件。", "Enable the disk_usage plugin."),
        ("启用 disk_usage 插件。", "Enable the disk usage plugin."),
        ("启用 `disk_usage` 插件。", r"Enable the disk\_usage plugin."),
        ("代码托管在 Github 上。", "The code is on GitHub."),
        ("onChange 会被调用。", "OnChange is called."),
        ("列出 configMap。", "List the configMaps."),
        ("先运行数据 preprocessor。", "Run the data_preprocessor first."),
    ],
)
def test_a_name_that_is_translated_marked_or_inflected_is_no_difference(chinese, english):
    assert severities("identifier", chinese, english) == []


def test_other_capitals_in_camel_case_are_a_warning():
    assert severities("identifier", "读取 userID 字段。", "Read the userId field.") == ["warning"]


def test_the_finding_names_both_spellings_at_their_lines():
    [found] = findings("identifier", "启用 Diskusage 插件。", "Enable the\ndisk_usage plugin.")
    assert (found.message, found.at.line) == ("the English has disk_usage where the Chinese has Diskusage", 2)


def test_a_similar_word_of_another_latin_language_is_a_translation():
    assert (
        translated("identifier", "Read the auto_config notes.", "Lee las notas de autoconfigurar.", "es")
        == []
    )
