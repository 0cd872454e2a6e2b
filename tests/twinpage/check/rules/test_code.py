import subprocess
import sys
from pathlib import Path

import pytest

from support.fidelity import findings, lines, severities, translated


def fence(label, code):
    return f"```{label}\n{code}\n```\n"


@pytest.mark.parametrize(
    ("label", "chinese", "english"),
    [
        ("python", "# 求和\nx = a + b  # 结果", "# Add\n# them up\nx = a + b"),
        (
            "python",
            'def f():\n    """求和。"""\n    pass',
            'def f():\n    """Add.\n\n    All.\n    """\n    pass',
        ),
        ("python", 'print("完成", n)', "print('Done', n)"),
        ("python", "f(a, b)", "f(\n    a,\n    b,\n)"),
        (
            "java",
            '/* 插入 */\nlog("在 " + i + " 处插入 " + v);',
            '/**\n * Insert\n */\nlog("Put " + v + " at " + i);',
        ),
        ("sql", "SELECT 1; -- 探活", "SELECT 1; -- a health check"),
        ("html", "<!-- 标题 -->\n<h1>你好，世界</h1>", "<!-- title -->\n<h1>Hello, world</h1>"),
        ("yaml", "- name: Build (构建)\n  title: 我的站点", "- name: Build\n  title: My site"),
        ("bash", "run --task <任务>", "run --task <task>"),
        ("bash", "cat ../docs/zh-CN/a.md", "cat ../docs/en/a.md"),
        ("js", "setLocale('zh-CN', zhCN)", "setLocale('en-US', enUS)"),
        ("text", "先读取文件，再写回磁盘。", "Read the file first,\nthen write it back."),
        ("text", "one two\nthree", "one\ntwo three"),
        ("mermaid", "A[开始] --> B[结束]", "A[Start] --> B[End]"),
    ],
)
def test_what_a_translator_changes_in_a_block_is_no_difference(label, chinese, english):
    assert severities("code", fence(label, chinese), fence(label, english)) == []


@pytest.mark.parametrize(
    ("label", "chinese", "english"),
    [
        ("python", "x = 1  # 初值", "x = 2  # start"),
        ("python", "x = a // 2", "x = a // 3"),
        ("python", 'open("a.txt", "写入")', 'open("b.txt", "write")'),
        ("python", 'print("完成", n)', 'print("Done", m)'),
        ("c", "#include <a.h>", "#include <b.h>"),
        ("css", "a { color: #fff }", "a { color: #000 }"),
        ("bash", "curl https://a.test/x", "curl https://a.test/y"),
        ("bash", "rm -r build/*\nmake", "rm -r build/*\nmake all"),
        ("", 'run("任务", 3)', 'run("task", 4)'),
        ("text", "说明如下\nport 80", "As follows\nport 80 81"),
        ("mermaid", "A[开始] --> B[结束]", "A[Start] --> C[End]"),
    ],
)
def test_changed_code_in_a_block_is_an_error(label, chinese, english):
    assert severities("code", fence(label, chinese), fence(label, english)) == ["error"]


def test_the_finding_is_at_the_line_that_differs():
    found = findings("code", fence("py", "a = 1\nb = 2\nc = 3"), fence("py", "# Set up\na = 1\nb = 5\nc = 3"))
    assert lines(found) == [(4, 3)]
    assert found[0].message == "the English has `b = 5` where the Chinese has `b = 2`"


def test_a_lost_line_is_reported_where_it_would_stand():
    assert lines(findings("code", fence("sh", "cd a\nmake\nls"), fence("sh", "cd a\nls"))) == [(3, 3)]


def test_code_in_a_tab_is_compared_at_its_own_line():
    tab = '=== "Go"\n\n    ```go\n    // {}\n    x := {}\n    ```\n'
    assert lines(findings("code", tab.format("初值", 1), tab.format("Start", 2))) == [(5, 5)]


def test_a_formula_may_translate_its_words_but_not_its_signs():
    chinese = "$$\nT = n + 1 \\quad \\text{（次）}\n$$\n"
    assert severities("code", chinese, "$$\nT &= n+1 \\text{ (times)}.\n$$\n") == []
    assert lines(findings("code", chinese, "$$\nT = n - 1 \\text{ (times)}\n$$\n")) == [(2, 2)]


def test_inline_math_that_differs_is_a_warning():
    assert severities("code", "耗时 $O(n)$ 。", "It takes $O(\\log n)$.") == ["warning"]


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("运行 `run <任务>`。", "Use `run <task>`."),
        ("设置 `timeout` 和 retries。", "Set timeout and `retries`."),
        ("返回 `dict`。", "It returns a dictionary."),
        ("见 `zh-CN/a.md`。", "See `en/a.md`."),
        ("调用 `close()`。", "Call `close`."),
        ("把 `size` 设为 `1`。", "Set `size=1`."),
        ("用 `git log` 查看。", "Look at the `git` log."),
        ("先 `b` 后 `a`。", "`a` comes after `b`."),
    ],
)
def test_spans_that_are_marked_or_translated_another_way_are_no_difference(chinese, english):
    assert severities("code", chinese, english) == []


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("运行 `deploy --dry-run`。", "Run `deploy --force`."),
        ("运行 `git push`。", "Run `git push --force`."),
        ("运行 `run <任务> -v`。", "Use `run <task> -q`."),
        ("读取 `a`，再写入 `a`。", "Read `a`, then write `b`."),
        ("先读 `src`，再写 `dst`。", "Read `src`, then write `src`."),
        ("设置 `maxSize=1`。", "Set `maxsize=1`."),
    ],
)
def test_a_changed_span_is_an_error(chinese, english):
    assert severities("code", chinese, english) == ["error"]


@pytest.mark.parametrize(
    ("chinese", "english"),
    [("调用 `fit`。", "Call `Model.fit`."), ("设置 max_retries 即可。", "Just set `max_retires`.")],
)
def test_a_span_that_may_name_the_same_thing_is_a_warning(chinese, english):
    assert severities("code", chinese, english) == ["warning"]


def test_other_punctuation_is_a_warning_and_another_operator_an_error():
    assert severities("code", fence("js", "go(a);"), fence("js", "go(a)")) == ["warning"]
    assert severities("code", fence("js", "a - b"), fence("js", "a + b")) == ["error"]


def test_unlike_spans_are_a_warning_where_the_sides_often_mark_different_words():
    chinese, english = "先打开 `menu`。\n\n", "First open the `toolbar`.\n\n"
    assert severities("code", chinese, english) == ["error"]
    chinese, english = chinese + "再点击 `OK`。\n\n" * 3, english + "Then click OK.\n\n" * 3
    assert severities("code", chinese, english) == ["warning"]


def test_a_moved_line_is_a_warning():
    assert set(severities("code", fence("sh", "get a\nget b"), fence("sh", "get b\nget a"))) == {"warning"}


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("设置 `depth`。", "Set `depth2`."),
        ("设置 depth_limit 即可。", "Just set `depth_limit2`."),
        ("编辑 `site.yaml`。", "Edit `menu.yaml`."),
        ("先设 `depth`，再设 `width`。", "Set `depth`, then `colour`."),
    ],
)
def test_a_changed_span_is_an_error_even_where_the_sides_often_mark_different_words(chinese, english):
    chinese, english = chinese + "\n\n再点击 `OK`。" * 3, english + "\n\nThen click OK." * 3
    assert severities("code", chinese, english) == ["error"]


def test_a_word_marked_on_one_side_does_not_hide_a_changed_span():
    assert severities("code", "若为 true，则读取 `depth`。", "If `true`, it reads `colour`.") == ["error"]


def test_moved_brackets_are_an_error():
    assert severities("code", fence("py", "y = abs(a) - b"), fence("py", "y = abs(a - b)")) == ["error"]


def test_ordinals_and_upright_letters_in_math_are_style():
    chinese, english = (
        "第 $k$ 项与第 $n + 1$ 项之和为 $S$ 。",
        r"The $k^{th}$ and $(n + 1)^{\text{th}}$ add up to $\mathrm{S}$.",
    )
    assert severities("code", chinese, english) == []
    assert severities("code", "$$\nx = \\mathrm{S}\n$$", "$$\nx = \\mathrm{E}\n$$") == ["error"]


def test_a_span_that_the_other_side_leaves_out_is_a_warning_unless_it_could_be_translated():
    assert severities("code", "运行 `make test` 执行测试。", "Run it to execute the tests.") == ["warning"]
    assert severities("code", "覆盖已有的文件。", "Overwrite existing files with `--force`.") == ["warning"]
    assert severities("code", "点击保存草稿按钮。", "Click the `File -> Save Draft` button.") == []


@pytest.mark.parametrize(
    ("label", "chinese", "english"),
    [
        ("bash", "bazel build //app:server", "bazel build //app:client"),
        ("bash", "# 构建\nbazel build //app:server", "# Build\nbazel build //app:client"),
        ("", "bazel build //app:server", "bazel build //app:client"),
        ("lua", "x = a // 2 -- 取整", "x = a // 3 -- round down"),
        ("python", "x = a // 2  # 取整", "x = a // 3  # round down"),
        ("python", 'print(a % 2, "余数")', 'print(a % 3, "remainder")'),
        ("bash", "npm test -- --watch <文件>", "npm test -- --once <file>"),
        ("js", "const t = `a\nb /* 1 */`", "const t = `a\nb /* 2 */`"),
    ],
)
def test_what_only_looks_like_a_comment_is_compared(label, chinese, english):
    assert severities("code", fence(label, chinese), fence(label, english)) == ["error"]


@pytest.mark.parametrize(
    ("label", "chinese", "english"),
    [
        ("haskell", "{- 入口 -}\nmain = go", "{- Start\nhere -}\nmain = go"),
        (
            "python",
            '"""Run("x") 会\n失败。"""\ngo()',
            '"""Calling it fails: see below.\n\nArgs: none"""\ngo()',
        ),
        ("bat", "REM 清理\ndel a", "REM Clean\nREM up\ndel a"),
        ("go", "run() //启动", "run() //start it"),
        ("rust", "run(); /* TODO */", "run();"),
        ("bash", "make // 编译", "make // build it"),
        ("no-such-language", "go 1 // TODO", "go 1"),
        ("bash", "--mode <m>  模式（a | b）", "--mode <m>  the mode (a | b)"),
        ("text", "He said “it’s late”.", 'He said "it\'s late".'),
        ("js", 'say("it’s late")', 'say("it\'s late")'),
    ],
)
def test_comments_of_any_language_and_the_typography_of_text_are_no_difference(label, chinese, english):
    assert severities("code", fence(label, chinese), fence(label, english)) == []


def test_typography_that_breaks_a_program_is_still_a_warning():
    assert severities("code", fence("py", "f(“a”，1)"), fence("py", 'f("a", 1)')) == ["warning"]


def test_a_listing_that_translated_text_explains_loads_no_lexer():
    program = (
        "import sys; from support.fidelity import findings\n"
        "assert not findings('code', '```py\\nx = 1  # 初值\\n```', '```py\\nx = 1  # start\\n```')\n"
        "assert 'pygments' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[3], check=True)


def test_output_shown_as_a_string_on_one_side_is_a_warning():
    assert severities("code", fence("", r'"Ready.\nDone."'), fence("", "Ready.\nDone.")) == ["warning"]


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("顺序为 `r、g、b`。", "The order is `r, g, b`."),
        ("写作 `name=“a”`。", 'Write `name="a"`.'),
        ("类型：`string | false`", "Type: `false | string`"),
        ("若 `mode` 为 `'fast'`，则读取 `cache`。", "With `mode: 'fast'`, the store is read."),
    ],
)
def test_punctuation_order_of_a_union_and_cutting_change_no_span(chinese, english):
    assert "error" not in severities("code", chinese, english)


def test_the_order_of_a_pipeline_matters():
    assert severities("code", "运行 `sort -n | uniq -c`。", "Run `uniq -c | sort -n`.") == ["error"]


@pytest.mark.parametrize(
    ("label", "english", "spanish"),
    [
        ("js", "log('Hello world') // greet", "log('Hola mundo') // saludar"),
        ("js", "title: 'Home'", "title: 'Inicio'"),
        ("html", "<h1>All posts</h1>", "<h1>Todas las entradas</h1>"),
        ("yaml", "name: Build the site", "name: Construye el sitio"),
        ("bash", "git push origin <your-branch>", "git push origin <tu-rama>"),
        ("python", 'def f():\n    """Add them."""', 'def f():\n    """Suma los dos\n    valores."""'),
        ("text", "Saved the file", "Archivo guardado"),
    ],
)
def test_text_in_code_may_be_translated_between_two_languages_in_latin_letters(label, english, spanish):
    pages = f"Push your branch.\n\n{fence(label, english)}", f"Sube tu rama.\n\n{fence(label, spanish)}"
    assert translated("code", *pages, "es") == []


@pytest.mark.parametrize(
    ("english", "spanish"),
    [
        ("mode: 'light'", "mode: 'dark'"),
        ("log('Hello world', 1)", "log('Hola mundo', 2)"),
        ("await open(file)", "await close(file)"),
        ("import a from './a'", "const a = require('./a')"),
    ],
)
def test_changed_code_is_an_error_between_two_languages_in_latin_letters(english, spanish):
    [found] = translated("code", fence("js", english), fence("js", spanish), "es")
    assert found.severity == "error"


@pytest.mark.parametrize(
    ("label", "english", "japanese"),
    [
        ("yaml", "title: Small and simple", "title: 小さく＆シンプル：入門"),
        ("md", "| Name |\n| ---- |", "| 名前 |\n| ------- |"),
    ],
)
def test_wide_signs_in_a_translated_value_and_the_width_of_a_table_are_no_difference(
    label, english, japanese
):
    assert translated("code", fence(label, english), fence(label, japanese), "ja") == []


def test_an_example_that_takes_its_readers_language_is_a_warning():
    [found] = translated("code", fence("js", "locales: { fr: a }"), fence("js", "locales: { ja: a }"), "ja")
    assert found.severity == "warning"


def test_a_closing_bracket_is_not_reported_beside_what_opened_it():
    [found] = findings("code", fence("js", "if (a) {\n  go()\n}"), fence("js", "go()"))
    assert "if (a)" in found.message


def test_a_file_name_is_compared_with_one_that_the_other_side_does_not_mark():
    assert severities("code", "编辑 `menu.config.js`。", "Edit site.config.js now.") == ["error"]


def test_a_span_is_compared_with_a_capitalised_name_in_latin_prose():
    [found] = translated("code", "Read the Header first.", "Lee primero el `Header2`.", "es")
    assert found.severity == "error"
