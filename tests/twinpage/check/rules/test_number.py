import pytest

from support.fidelity import findings, lines, severities


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("共 2720 万行。", "27.2M lines."),
        ("共 24.8 万行。", "248,000 lines."),
        ("有 5850 亿个参数。", "It has 585 billion parameters."),
        ("有 70 亿个参数。", "It has 7B parameters."),
        ("共 100 万行。", "A million lines."),
        ("共三百零五行。", "305 lines."),
        ("共 25 行。", "Twenty-five lines."),
        ("方法二", "Method 2"),
        ("结果是 0。", "The result is zero."),
        ("2024 年 8 月 3 日发布。", "Released on August 3, 2024."),
        ("2024.08.03 发布。", "Released on Aug 3rd, 2024."),
        ("端口是 ８０８０。", "The port is 8080."),
        ("需要 3～5 万条。", "It needs 30,000 to 50,000."),
        ("需要 300 万到 500 万条。", "It needs 3-5 million."),
        ("占百分之三十。", "It takes 30%."),
        ("占一半。", "It takes 50%."),
        ("打 8 折。", "It is 20% off."),
        ("用补码表示。", "It uses 2's complement."),
        ("始于 20 世纪 80 年代。", "It began in the 1980s."),
        ("等待 120 秒。", "Wait for 2 minutes."),
        ("等待 30 秒。", "Wait for 30s."),
        ("15:00 开始。", "It starts at 3 pm."),
        ("偏移量为负 1。", "The offset is -1."),
        ("需要 3 个-5 个。", "It needs 3 to 5."),
        ("从 $5 涨到 $10，以及$HOME。", "From $5 to $10, and $HOME."),
        ("长 5 米。", "It is 5 m long."),
        ("上限是 100M。", "The limit is 100 MB."),
        ("默认值是 `3`。", "The default is 3."),
        ("长度为 $8$ 。", "The length is 8."),
        ("部署到 K8s。", "Deploy to Kubernetes."),
        ("## 1.2 安装", "## Install"),
        ("重试 3 次，共 3 次。", "It retries 3 times in all."),
    ],
)
def test_the_same_value_in_another_form_is_no_difference(chinese, english):
    assert severities("number", chinese, english) == []


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("学习率为 0.01。", "The rate is 0.001."),
        ("共 5 万行。", "5 million lines."),
        ("有 7B 个参数。", "It has 7M parameters."),
        ("等待 5 分钟。", "Wait for 5 seconds."),
        ("需要 Python 3.10。", "It needs Python 3.1."),
        ("需要 v2.4.7。", "It needs v2.4.8."),
        ("端口是 ８０８０。", "The port is 8081."),
        ("等待 1 秒。", "Wait for a pause of 4 seconds."),
        ("从 2 增加到 3。", "It grows from 3 to 3."),
        ("复杂度为 $O(n^2)$ 。", "It takes $O(n^3)$ time."),
        ("偏移量为 -1。", "The offset is 1."),
    ],
)
def test_values_that_disagree_are_an_error(chinese, english):
    assert severities("number", chinese, english) == ["error"]


def test_a_value_on_one_side_is_a_warning():
    assert severities("number", "最多重试 7 次。", "It retries.") == ["warning"]


def test_number_words_never_raise_a_finding():
    assert severities("number", "重试三次。", "It retries five times.") == []


def test_the_finding_names_both_values_at_the_line_that_differs():
    english = "The pool has 4 workers\nand each of them\nwaits for 60 seconds."
    found = findings("number", "池中有 4 个工作进程，\n每个等待 30 秒。", english)
    assert lines(found) == [(3, 2)]
    assert found[0].message == "the English says 60 seconds where the Chinese says 30 秒"


def test_a_changed_number_is_told_from_an_equal_one_on_an_earlier_line():
    found = findings("number", "从 2 开始，增加到 3。", "It starts at 2\nand grows to 2.")
    assert lines(found) == [(2, 1)]


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("共有三种写法。", "There are 4 ways to write it."),
        ("## 方案二：缓存", "## Option 3: a cache"),
        ("只要 4 行代码。", "It takes only two lines of code."),
        ("每格占 2 字节，两端相同。", "A cell takes 3 bytes, the same at both ends."),
        ("二叉堆的一个节点有 $1$ 个父节点。", "A node of a binary heap has $2$ parents."),
    ],
)
def test_a_wrong_value_is_an_error_although_words_for_numbers_stand_near(chinese, english):
    assert severities("number", chinese, english) == ["error"]


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("最多存放一百多万条记录。", "It holds over 1 million records."),
        ("最多 $25000$ 条。", "At most $25{,}000$."),
        ("用 1 个二维数组。", "Use a 2D array."),
        ('![图](a.png){ width="60%" }', "![Figure](a.png)"),
    ],
)
def test_more_spellings_of_one_value_pass(chinese, english):
    assert severities("number", chinese, english) == []
