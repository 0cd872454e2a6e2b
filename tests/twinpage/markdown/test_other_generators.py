"""Syntax of Material, MDX, MyST, Nuxt and MDN: what `check` makes of it, and what `translate` writes."""

import pytest

import twinpage
from twinpage.markdown.parse.parser import parse_text

WORDS = {
    "Wait for the queue.": "等待队列。",
    "A long line": "一条长队",
    "Basic example": "基本 示例-甲",
    "Large plan": "大型方案",
}
PAGES = {
    "tabs.mdx": "<Tabs>\n\t<Tab>\n\n    \tWait for the queue.\n\n  \t</Tab>\n</Tabs>\n",
    "code.mdx": 'Wait for the queue.\n\n<CodeBlock title="A long line">\nmake all the files\n</CodeBlock>\n',
    "icons.md": ":material-plus: idle_limit  \n:octicons-arrow-right-24:{ .lg } b_2\n\nA long line\n",
    "exercise.md": "````{exercise} A long line\n:label: ex_1\n\nWait for the queue.\n\n```py\nx\n```\n````\n"
    "```{solution} ex_1\nWait for the queue.\n```\n",
    "theorem.md": ":::{prf:theorem} A long line\n:label: thm\n\nWait for the queue.\n:::\n",
    "figure.md": "````{note}\n```{figure} a.png\n---\nalt: A long line\n---\n"
    "Wait for the queue.\n```\n````\n",
    "nuxt.md": '::card-group\n  :::card{title="Large plan" icon="star"}\n    Wait for the queue.\n  :::\n'
    "  :::card\n  ---\n  title: A long line\n  to: /a\n  ---\n  #footer\n  :b[Large plan]{.c}\n  :::\n::\n\n"
    'Wait for the queue. :badge[Large plan]{color="red"}\n\n::youtube[A long line]{#v1}\n\n'
    "::: tip Large plan\nWait for the queue.\n:::\n",
    "mdn.md": 'Wait for the queue. {{Glossary("Queue", "A long line")}}\n',
}


def in_chinese(text):
    for english, chinese in WORDS.items():
        text = text.replace(english, chinese)
    return text


def start(repo, name, source, target=None, mode="translated"):
    pattern = f"*.{name.partition('.')[2]}"
    settings = f'[[pairs]]\nsource = "en/{pattern}"\ntarget = "zh/{pattern}"\nmode = "{mode}"\n'
    files = {"twinpage.toml": settings + 'source-language = "en"\ntarget-language = "zh"\n'}
    repo.commit(files=files | {f"en/{name}": source} | ({f"zh/{name}": target} if target else {}))


def translate(repo, answer=in_chinese):
    return twinpage.translate(
        repo.root, translator=lambda segments: [answer(each.source) for each in segments]
    )


def found(repo):
    return [(finding.rule, finding.line) for finding in twinpage.check(repo.root).findings]


@pytest.mark.parametrize("name", PAGES)
def test_the_prose_is_translated_and_the_syntax_stays(repo, name):
    start(repo, name, PAGES[name])
    assert not translate(repo).failures
    assert repo.read(f"zh/{name}") == in_chinese(PAGES[name])
    assert found(repo) == []


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("code.mdx", "make all", "make none of"),
        ("icons.md", "material-plus", "material-minus"),
        ("exercise.md", "{solution} ex_1", "{solution} ex_2"),
        ("theorem.md", "thm", "thm_2"),
        ("figure.md", "a.png", "b.png"),
        ("nuxt.md", "card-group", "card-list"),
        ("nuxt.md", "to: /a", "to: /b"),
        ("nuxt.md", "#footer", "#header"),
        ("mdn.md", '"Queue"', '"Stack"'),
    ],
)
def test_changed_syntax_is_found_and_changes_a_fingerprint(repo, name, old, new):
    start(repo, name, PAGES[name], in_chinese(PAGES[name]).replace(old, new))
    assert [rule for rule, _ in found(repo)] == ["code"]
    pages = parse_text(PAGES[name], name), parse_text(PAGES[name].replace(old, new), name)
    assert sum(a.fingerprint != b.fingerprint for a, b in zip(*(p.blocks for p in pages), strict=True)) == 1


def test_indentation_of_a_component_on_several_lines_does_not_count(repo):
    start(
        repo, "a.mdx", '<A>\n\n    \t<B\n\t\t  c="d"\n    \t/>\n\n</A>\n', '<A>\n\n<B\n  c="d"\n/>\n\n</A>\n'
    )
    assert found(repo) == []


def test_a_value_in_a_components_yaml_may_be_wrapped_otherwise(repo):
    page = "::card\n---\ndescription: {}\nto: /a\n---\n::\n"
    start(repo, "a.md", page.format("Wait for\n  the queue."), page.format("等待队列。"))
    assert found(repo) == []


@pytest.mark.parametrize(
    "page", ['<Card href="https://a.example/1" />\n', 'A long line <Card href="/1" />\n']
)
def test_a_translation_follows_the_address_in_a_component(repo, page):
    start(repo, "a.mdx", page, mode="generated")
    translate(repo)
    repo.commit(files={"en/a.mdx": page.replace("/1", "/2")})
    assert "stale" in dict(found(repo))
    translate(repo)
    assert repo.read("zh/a.mdx").endswith(in_chinese(page).replace("/1", "/2"))


def test_a_new_directive_goes_between_two_others_whole(repo):
    one, other = (f"```{{exercise}}\n:label: {n}\n\n{text}\n```\n" for n, text in enumerate(list(WORDS)[:2]))
    start(repo, "a.md", f"{one}\n{other}")
    translate(repo)
    repo.commit()
    source = f"{one}\n{PAGES['theorem.md']}\n{PAGES['nuxt.md']}\n{other}"
    repo.write("en/a.md", source)
    assert not translate(repo).failures
    assert repo.read("zh/a.md") == in_chinese(source)


def test_a_figure_is_found_from_the_translations_folder(repo):
    repo.write("en/a.png", "")
    start(repo, "figure.md", PAGES["figure.md"])
    translate(repo)
    assert "{figure} ../en/a.png\n" in repo.read("zh/figure.md")
    assert found(repo) == []


def test_a_live_sample_follows_its_translated_heading(repo):
    page = '## Basic example\n\n{{EmbedLiveSample("Basic_example", 200)}}\n'
    start(repo, "a.md", page)
    translate(repo)
    assert '{{EmbedLiveSample("基本_示例-甲", 200)}}' in repo.read("zh/a.md")
    assert found(repo) == []
    repo.replace("zh/a.md", "基本_示例-甲", "Basic_example")
    assert ("broken-link", 3) in found(repo)


def test_a_macro_may_gain_a_text_and_a_sample_may_be_named_on_a_fence(repo):
    rest = '\n\n```css live-sample___box\na {}\n```\n\n{{EmbedLiveSample("box")}}\n'
    start(
        repo, "a.md", 'A long line {{Glossary("Queue")}}' + rest, '一条{{glossary("queue", "队列")}}' + rest
    )
    assert found(repo) == []


def test_a_word_in_the_place_of_a_type_is_the_title_of_a_note(repo):
    start(repo, "a.md", "!!! note\n\n    Wait for the queue.\n", "!!! 注意\n\n    等待队列。\n")
    assert found(repo) == []


def test_such_a_word_is_translated_into_a_title(repo):
    start(repo, "a.md", "!!! Attenté\n\n    Wait for the queue.\n")
    translate(repo, lambda text: "请 注意" if text == "Attenté" else in_chinese(text))
    assert repo.read("zh/a.md") == '!!! note "请 注意"\n\n    等待队列。\n'


@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        ("<A>\n \t1. a\n\n\t\t```go\n\t\t\tb\n\t\t```\n</A>", "a.mdx", ["", "a", "\tb", ""]),
        ("<CodeBlock>{`a <b> {\n\nc`}</CodeBlock>", "a.md", ["a <b> {\n\nc"]),
        ('<Code lang="sh" code={`a\n  b`} />', "a.mdx", ["a\n  b"]),
        ("<CodeBlock>\n\n```sh\na\n```\n\n</CodeBlock>", "a.mdx", ["", "a", ""]),
        ("!!! 注意\nb", "a.md", ["!!! 注意 b"]),
        (
            "```md\n::card\n::\n```\n\n    ::before\n\nstd::a{b}",
            "a.md",
            ["::card\n::", "::before", "std::a{b}"],
        ),
        ("````md\n```{figure} a\n```\n````", "a.md", ["```{figure} a\n```"]),
    ],
)
def test_code_is_code_and_what_only_looks_like_syntax_is_not(text, path, expected):
    page = parse_text(text, path)
    assert ([block.text for block in page.blocks], page.faults) == (expected, ())
