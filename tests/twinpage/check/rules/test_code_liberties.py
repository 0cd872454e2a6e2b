"""What people change in code without harm is a warning, and the same change beside a real one is an error."""

import pytest

from support.fidelity import findings, translated


def fenced(label, code):
    return f"```{label}\n{code}\n```\n"


def kinds(english, other, tag="zh", **options):
    return [(each.kind, each.severity) for each in translated("code", english, other, tag, **options)]


LIBERTIES = [
    ("format", "ts", 'const o = {\n  "fast": true\n};', "const o = {\n  fast: true,\n}"),
    ("format", "ts", "type A = B | { c: 1 }", "type A =\n  | B\n  | { c: 1 }"),
    ("format", "js", "map(item => ({ 'id': item }))", "map((item) => ({ id: item }))"),
    ("format", "sh", "MODE=fast ./build.sh", "MODE=fast \\\n  ./build.sh"),
    ("format", "yaml", "- term: site generator", '- term: "网站生成器"'),
    ("format", "md", "| :---- | :-- |", "| :--- | :--- |"),
    ("prompt", "sh", "make install", "$ make install"),
    ("prompt", "sh", "$ make install", "ann@host:~/src$ make install"),
    ("prompt", "sql", "mysql> SELECT 1", "SELECT 1"),
    ("order", "sh", "docker run -p 80 --rm -it app", "docker run -ti -p 80 --rm app"),
    ("order", "sh", "curl -X PUT -d 1 host", "curl host -d 1 -X PUT"),
    ("order", "js", "import { one, two } from 'x'", "import { two, one } from 'x'"),
    ("order", "python", "from x import one, two", "from x import two, one"),
    (
        "format",
        "python",
        "say(('Check the disk. '\n     'Then go on.'), 2)",
        "say('先检查磁盘，然后继续。', 2)",
    ),
    ("regional", "js", "start()", "locale('zh-cn')\nstart()"),
    ("regional", "sh", "npm i x", "npm i x --registry https://registry.npmmirror.com"),
]


@pytest.mark.parametrize(("kind", "label", "english", "chinese"), LIBERTIES)
def test_a_liberty_is_a_warning_unless_the_page_is_generated(kind, label, english, chinese):
    english, chinese = fenced(label, english), fenced(label, chinese)
    assert set(kinds(english, chinese)) == {(kind, "warning")}
    generated = findings("code", chinese, english, to_chinese=True, mode="generated")
    assert "error" in [each.severity for each in generated]


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("make install", "$ make uninstall"),
        ("run -p 80 -m 90", "run -m 80 -p 90"),
        ("cp -a one two", "cp -a two one"),
        ("ls -r | sort", "ls | sort -r"),
        ("rm -rf /tmp/x", "rm -rf / tmp x y"),
        ('o = { "fast": true }', "o = { fast: false, }"),
        ("import { one, two } from 'x'", "import { two, three } from 'x'"),
        ("List<Item> items", "List<Node> items"),
    ],
)
def test_a_real_change_is_an_error_even_beside_a_liberty(english, chinese):
    assert kinds(fenced("sh", english), fenced("sh", chinese)) == [("line", "error")]


def test_a_changed_line_is_not_crowded_out_by_matters_of_style():
    lines = [f"step{number} now\n\ncd ." for number in range(5)]
    prompted = [f"$ {line}" for line in lines]
    found = kinds(fenced("sh", "\n".join([*lines, "rm a"])), fenced("sh", "\n".join([*prompted, "rm b"])))
    assert ("line", "error") in found


@pytest.mark.parametrize(
    ("english", "portuguese", "severities"),
    [
        ("./my-app serve", "./minha-aplicacao serve", []),
        ("git clone host:<username>/<project>.git", "git clone host:<usuario>/<projeto>.git", []),
        ("php<php-version>", "php<versao-do-php>", []),
        ("cp myfile{,.old}", "cp meuarquivo{,.old}", []),
        ("./my-app serve --port 80", "./minha-aplicacao serve --port 81", ["error"]),
        ("npm install -g yarn", "npm install -g fio", ["error"]),
    ],
)
def test_a_sample_name_may_be_translated_in_latin_letters(english, portuguese, severities):
    found = kinds(f"Run `{english}` to begin.", f"Execute `{portuguese}` para começar.", "pt")
    assert [each for _, each in found] == severities


def test_a_header_may_have_other_capitals_but_a_flag_may_not():
    assert kinds("Send `Accept-Language`.", "发送 `accept-language`。") == [("words", "warning")]
    assert kinds("Pass `--dry-Run`.", "传入 `--dry-run`。") == [("span", "error")]


def test_an_include_may_lead_to_its_own_language_and_start_from_another_folder():
    english = "<!--@include: @/parts/setup.md-->\n"
    assert kinds(english, english.replace("@/", "@/zh/")) == []
    assert kinds(english, english.replace("@/", "./")) == [("path", "warning")]
    assert kinds(english, english.replace("setup", "other")) == [("syntax", "error")]


@pytest.mark.parametrize(
    ("english", "portuguese", "severities"),
    [
        ("return <div>loading...</div>", "return <div>carregando...</div>", []),
        ("get /schools", "get /escolas", []),
        ("cache = true", "cache = false", ["error"]),
        ("mode = 'strict'", "mode = 'loose'", ["error"]),
    ],
)
def test_text_that_a_program_shows_may_be_translated_but_its_values_may_not(english, portuguese, severities):
    found = kinds(
        f"Of a school:\n\n{fenced('jsx', english)}", f"De uma escola:\n\n{fenced('jsx', portuguese)}", "pt"
    )
    assert [each for _, each in found] == severities


@pytest.mark.parametrize(
    ("english", "chinese", "expected"),
    [
        ("Wrap it in `<Config>`.", "用 `Config` 包住它。", ("partial", "warning")),
        ("Run `deploy --dry-run`.", "运行 `deploy`。", ("span", "error")),
        ("import { A } from 'x'", "import { A, B } from 'x'", ("partial", "warning")),
        ("import { A } from 'x'", "import { B } from 'x'", ("line", "error")),
        ('<Tab label="Go" />', '<Tab value="go" label="Go" />', ("partial", "warning")),
        ('<Tab value="c" />', '<Tab value="go" />', ("syntax", "error")),
    ],
)
def test_more_of_the_same_is_weak_evidence_and_another_value_is_strong(english, chinese, expected):
    assert kinds(english, chinese, suffix=".mdx") == [expected]


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("Run `add <plugin-name>`.", "运行 `add <plugin_name>`。"),
        ('<By date="May 2" />', '<By date="5月2日" />'),
    ],
)
def test_a_placeholder_or_a_date_may_be_spelt_another_way(english, chinese):
    assert kinds(english, chinese, suffix=".mdx") == []


def test_a_foreign_word_is_weak_evidence_in_plain_text_and_strong_in_a_program():
    assert kinds(fenced("text", "enter a"), fenced("text", "entra a"), "pt") == [("words", "warning")]
    assert kinds(fenced("sh", "enter a"), fenced("sh", "entra a"), "pt") == [("line", "error")]


@pytest.mark.parametrize("changed", ["<Badge2>", "<my_Badge>", "<badge>", "<Other>"])
def test_a_tag_is_no_placeholder_that_may_be_spelt_at_will(changed):
    assert kinds(fenced("vue", "<Badge>"), fenced("vue", changed), "es") == [("line", "error")]
