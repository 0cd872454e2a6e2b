from support.fidelity import findings, severities

CHINESE = [
    "此命令会清空缓存目录。",
    "正在运行的任务会因此失败，所以请先停止所有任务，再确认没有其他进程在使用它。",
]
ENGLISH = [
    "This command empties the cache folder. ",
    "Running jobs will fail as a result, so stop all of them first "
    "and make sure that no other process uses it.",
]


def test_a_full_translation_is_no_finding():
    assert severities("length", "".join(CHINESE), "".join(ENGLISH)) == []


def test_a_sentence_lost_on_either_side_is_a_warning():
    assert severities("length", "".join(CHINESE), ENGLISH[0]) == ["warning"]
    assert severities("length", CHINESE[0], "".join(ENGLISH)) == ["warning"]


def test_short_blocks_may_vary():
    assert severities("length", "见下。", "See the notes below.") == []


def test_two_sentences_may_become_one():
    english = "".join(ENGLISH).replace(". Running", ", and running")
    assert severities("length", "".join(CHINESE), english) == []


def test_a_translator_who_is_always_wordy_is_measured_by_that_habit():
    wordy = (
        "".join(ENGLISH) + " That is to say, it is best if nothing at all is going on at the time you do it."
    )
    assert len(findings("length", "".join(CHINESE), wordy)) == 1
    assert findings("length", ("".join(CHINESE) + "\n\n") * 20, (wordy + "\n\n") * 20) == []


def test_a_short_lost_sentence_is_found_by_the_code_that_went_with_it():
    chinese = "服务启动时会先读取配置文件，再连接数据库并检查每一张表的结构。随后调用 {} 方法。"
    english = (
        "At start the service reads its settings, "
        "then connects to the database and checks each table's layout in turn."
    )
    assert severities("length", chinese.format("`run`"), english) == ["warning"]
    assert severities("length", chinese.format(""), english) == []
