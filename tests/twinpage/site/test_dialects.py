"""What other generators' syntax becomes."""

import re

import pytest

from support.site import render, shown
from twinpage.project.tree import WorkTree


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```{note}\nx\n```", '<div class="admonition note"><p class="admonition-title">Note</p>\n<p>x</p>'),
        ("````{hint}\n```py\nx\n```\n````", 'Hint</p>\n<div class="language-py highlight">'),
        (":::{note} Some *text*\n:::", "Note</p>\n<p>Some <em>text</em></p>"),
        ("```{admonition} T\n:class: tip\nx\n```", 'tip"><p class="admonition-title">T</p>\n<p>x</p>'),
        ("::: warning Avoid `a`\nx\n:::\ny", "Avoid <code>a</code></p>\n<p>x</p>\n</div>\n<p>y</p>"),
        (":::danger[Stop]\n- x\n  :::\ny", "</ul>\n</div>\n<p>y</p>"),
        ("::: tip\nx.:::\n\ny", "<p>x.</p>\n</div>\n<p>y</p>"),
        (":::: info\n::: tip\nx\n:::\ny\n::::", "<p>x</p>\n</div>\n<p>y</p>\n</div>"),
        ("::: details More {open}\nx\n:::", '<details class="note details" open><summary>More</summary>'),
        ("::: tip {no-title}\nx\n:::", '<div class="admonition tip">\n<p>x</p>'),
        ("/// NOTE | T\n\n<b>x</b>\n///\n\ny", "</div>\n<p>y</p>"),
        ("/// note\n\n<div>x</div>\n///\n\ny", "</div>\n</div>\n<p>y</p>"),
        ('!!! tip "T"\n    x\n\ny', 'tip"><p class="admonition-title">T</p>\n<p>x</p>\n</div>\n<p>y</p>'),
        ("- a\n\n    ??? note\n        x\n- b", "<summary>Note</summary>\n<p>x</p>\n</details>\n</li>"),
        ("> [!TIP]- T\n> x", '<details class="tip"><summary>T</summary>\n<p>x</p>'),
        (
            '{{% alert title="T" color="warning" %}}\nx\n{{% /alert %}}',
            'warning"><p class="admonition-title">T',
        ),
        ("{{< highlight go >}}\nx\n{{< /highlight >}}", '<div class="language-go highlight">'),
        ('[a]({{< ref "b.md" >}})', '<a href="b.md">a</a>'),
        ("```js{2} [a.js]\na\nb\n```", '<span class="filename">a.js</span>'),
        ('```text hl_lines="2"\na\nb\n```', 'a\n<span class="hll">b\n</span>'),
        ("```text\na // [!code highlight]\n```", '<span class="hll">a\n</span>'),
        ('```console\n<font color="red">ok</font>\n```', '<span class="go">ok</span>'),
        (
            "```{code-block} python\n:caption: T\nx\n```",
            'language-python highlight"><span class="filename">T',
        ),
        ("```{figure} a.png\n:alt: A\n\n*B*\n```", '<img alt="A" src="a.png"></p>\n<p><em>B</em></p>'),
        (":::{prf:theorem} T\n:label: a\nx\n:::", "Theorem (T)</p>\n<p>x</p>"),
        ("```{solution} a\n:class: dropdown\nx\n```", "<summary>Solution</summary>\n<p>x</p>"),
        ("```{list-table}\n* - a\n  - b\n* - c\n  - d\n```", "<td>c</td>\n<td>d</td>"),
        ('::callout{type="tip"}\nx\n::', 'tip"><p class="admonition-title">Tip</p>\n<p>x</p>'),
        ("!!! 注意\n    x", 'note"><p class="admonition-title">注意</p>\n<p>x</p>'),
        (":material-plus:\n\n:material-minus: x", "<p>:material-plus:</p>\n<p>:material-minus: x</p>"),
        ("::: tip\n[[toc]]\n:::", "Tip</p>\n</div>"),
        ("```mermaid\nA --> <b>\n```", "A --&gt; &lt;b&gt;"),
        ("(my_label)=\n# T", 'id="my-label"'),
        ("see {ref}`Title <x>` and {class}`A`", "see Title and <code>A</code>"),
        ('![a](b.png){ width="50" } c', '<img alt="a" src="b.png" width="50"> c'),
        ('# A <Badge text="new" />', 'class="tp-label">new</span>'),
        ("**注意：**升级", "<strong>注意：</strong>升级"),
        ("见**“甲”**和**`b`**。", "见<strong>“甲”</strong>和<strong><code>b</code></strong>。"),
        ("`**注意：**升级`", "<code>**注意：**升级</code>"),
        ("```\n**注意：**升级\n::: tip\n{{ x }}\n```", "**注意：**升级\n::: tip\n{{ x }}\n"),
        ("    {{ x }}\n    ::: tip", "{{ x }}\n::: tip"),
    ],
)
def test_syntax_becomes_what_its_generator_shows(text, expected):
    assert expected in render(text)


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ('=== "A"\n    a\n\n=== "B"\n    b', "a.md"),
        ("//// tab | A\n\na\n\n////\n\n//// tab | B\n\nb\n\n////", "a.md"),
        ("::: code-group\n```text [A]\na\n```\n```text [B]\nb\n```\n:::", "a.md"),
        ("::::{tab-set}\n:::{tab-item} A\na\n:::\n:::{tab-item} B\nb\n:::\n::::", "a.md"),
        (
            "{{< tabpane >}} {{% tab A %}}\na\n{{% /tab %}} {{% tab B %}}\nb\n{{% /tab %}} {{< /tabpane >}}",
            "a.md",
        ),
        (
            'import T from "t"\n\n<Tabs>\n  <Tab label="A">\n    a\n  </Tab>\n'
            '  <Tab label="B">\n    b\n  </Tab>\n</Tabs>',
            "a.mdx",
        ),
        (
            "```{eval-rst}\n.. tabs::\n\n  .. code-tab:: text A\n\n    a\n\n"
            "  .. code-tab:: text B\n\n    b\n```",
            "a.md",
        ),
    ],
)
def test_tabs_of_every_dialect_make_one_set(text, path):
    html = render(text, path=path)
    assert re.findall("<label[^>]*>(.*?)<", html) == ["A", "B"]
    assert html.count("tabbed-set") == 1
    assert shown(html) == "AB a b"


@pytest.mark.parametrize(
    "text",
    [
        "$x^2$",
        "$$x^2$$",
        "$$\nx^2\n$$",
        "\\[\nx^2\n\\]",
        "```math\nx^2\n```",
        "{math}`x^2`",
        "> $$\n> x^2\n> $$",
    ],
)
def test_a_formula_becomes_mathml(text):
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in render(text)


def test_a_formulas_text_stays_text_and_bad_tex_stays_readable():
    html = render(r"$\text{<img src=x onerror=a()>} \href{javascript:a()}{b}$")
    assert "<math" in html and "<img" not in html and "href" not in html
    assert "<code>x^1^2</code>" in render("$x^1^2$")
    assert render("$$\n\\begin{aligned}a &= 1 \\\\ b &= 2\\end{aligned}\n$$").count("<mtr>") == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a {{ b }} c", "a {{ b }} c"),
        ('<div>\n{% for a in b %}\n<img src="{{ a }}">\n{% endfor %}\n</div>', "{% for a in b %}"),
        ("{% for a in b %}\n\n{% if a %}\n\nc\n\n{% endif %}\n{% endfor %}", "{% for a in b %}"),
        ("{% raw %}\n\na\n\n{% endraw %}\n\n{# b #}", "a"),
        ("::: package.Class\n    options:\n\na", "package.Class a"),
        ('<Demo src="a" />', "<Demo />"),
        ("<script setup>\nimport a from 'a'\n</script>\n\n[[toc]]\n\na", "a"),
        ('{{< x a="<img src=x>" >}}', '{{< x a="<img src=x>" >}}'),
    ],
)
def test_template_syntax_becomes_a_placeholder_or_nothing(text, expected):
    html = render(text)
    assert shown(html) == expected
    assert ("tp-placeholder" in html) is (expected != "a")
    assert "<img" not in html


def test_an_address_that_a_template_fills_in_is_no_link():
    assert render("[a]({{ b }}/c)") == "<p><a data-tp-unlinked>a</a></p>\n"


@pytest.fixture
def include(repo):
    repo.commit(
        files={
            ".gitignore": "secret.txt\n",
            "src/a.txt": "one\n# region r\ntwo\n# endregion r\n<b>\n",
            "docs/part.md": "*part*\n",
            "docs/loop.md": "again\n\n<!--@include: ./loop.md-->\n",
        }
    )
    repo.write("secret.txt", "hidden\n")
    (repo.root.parent / "outside.txt").write_text("hidden\n")
    (repo.root / "docs/out.txt").symlink_to(repo.root.parent / "outside.txt")
    (repo.root / "docs/in.txt").symlink_to("../secret.txt")
    tree = WorkTree(repo.root, repo.project().git)
    return lambda text: render(text, path="docs/en/page.md", tree=tree)


def test_an_include_shows_its_file_or_the_part_that_it_names(include):
    cases = {
        "{* ../../src/a.txt ln[1,5] *}": "one <b>",
        "<<< @/src/a.txt#r": "two",
        '--8<-- "src/a.txt:3:3"': "two",
        "--8<--\npart.md\nsrc/a.txt:5\n--8<--": "part <b>",
        "```text\nzero\n{{#include ../../src/a.txt:1}}\n```": "zero one",
        "```{literalinclude} ../../src/a.txt\n:lines: 3\n```": "two",
        "<!--@include: ../part.md-->": "part",
        "{!part.md!}": "part",
        '```md\n--8<-- "part.md"\n```': '--8<-- "part.md"',
        "<!--@include: ../loop.md-->": "again This file could not be included: ./loop.md",
    }
    assert {text: shown(include(text)) for text in cases} == cases


def test_an_include_reads_nothing_that_git_does_not_list(include, repo):
    names = [
        "../../../outside.txt",
        repo.root.parent / "outside.txt",
        "out.txt",
        "in.txt",
        "secret.txt",
        ".git/HEAD",
    ]
    for name in names:
        assert shown(include(f"<<< {name}")) == f"This file could not be included: {name}"


def test_boxes_of_any_depth_are_rendered():
    assert "deep" in render("::: tip\n" * 3000 + "deep")


@pytest.mark.parametrize(
    "code",
    [
        "a; // [!code --]\nb; // [!code ++]\nc",
        "// [!code --]\na;\n  # [!code ++]\nb;\nc",
        "a; <!-- [!code --] -->\n{/* [!code ++:1] */}\nb; // [!code word:b]\nc",
    ],
)
def test_removed_and_added_lines_are_told_apart_and_their_marks_go(code):
    removed, added = '<del class="hll tp-removed">a;\n</del>', '<ins class="hll tp-added">b;\n</ins>'
    assert f"<code>{removed}{added}c\n</code>" in render(f"```text\n{code}\n```")


def test_a_mark_reaches_as_many_lines_as_it_says_and_leaves_a_comment_its_words():
    html = render("```text\n// [!code highlight:2]\na\nb\nc // why [!code ++]\n```")
    assert (html.count('<span class="hll">'), shown(html)) == (2, "a b c // why")


@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        ('<PackageManagerTabs command="add a -D" />', "a.mdx", "<PackageManagerTabs /> npm add a -D"),
        ('<PackageManagerTabs command="a b" dlx />', "a.mdx", "<PackageManagerTabs /> npx a b"),
        ("<Run command={{\n npm: 'npm i',\n yarn: 'yarn',\n}} />", "a.mdx", "<Run /> npmyarn npm i yarn"),
        ('Then <Run cmd="a <b>" size="big" />.', "a.mdx", "Then <Run /> a <b>."),
        ('<Run command="make it" />', "a.md", "<Run /> make it"),
        ('<Card title="One <b>" description="Two" icon="x" />', "a.mdx", "<Card /> One <b> · Two"),
        ('<Card title="One">\n\nTwo\n\n</Card>', "a.mdx", "Card One Two"),
        ('{{< card title="One" >}}', "a.md", "card One"),
        ('::card{title="One"}\n#footer\nTwo\n::', "a.md", "card One Two"),
        ('{% if a == "One two" %}', "a.md", '{% if a == "One two" %}'),
        ('<CodeBlock title="T">{`a \\` <b>`}</CodeBlock>', "a.mdx", "Ta ` <b>"),
    ],
)
def test_a_component_that_cannot_be_run_shows_its_text_and_commands(text, path, expected):
    assert shown(render(text, path=path)) == expected


def test_a_components_text_leads_to_its_address_unless_that_is_a_script():
    assert '<a href="/a">' in render('<Card title="One" href="/a" />', path="a.mdx")
    assert "<a" not in render('<Card title="One" href=" javascript:a()" />', path="a.mdx")


@pytest.mark.parametrize("path", ["a.md", "a.mdx"])
def test_a_formula_between_single_dollar_lines_keeps_its_underscores(path):
    html = render("Then:\n$\na_{1} + b_{2}\n$\nholds.", path=path)
    assert html.count("<msub>") == 2
    assert "$" not in html
    assert "<math" not in render("```sh\n$\nls\n$\n```", path=path)


def test_an_imported_page_shows_its_text_through_an_alias_too(repo):
    repo.commit(files={"site/docs/en/part.mdx": "*part*\n", "site/src/shared/more.md": "more\n"})
    tree = WorkTree(repo.root, repo.project().git)
    cases = {
        "../part.mdx": "part",
        "@en/part.mdx": "part",
        "@site/docs/en/part.mdx": "part",
        "@docs/en/part.mdx": "part",
        "~/shared/more.md": "more",
        "@shared/more.md": "more",
        "./gone.mdx": "This file could not be included: ./gone.mdx",
    }
    for page in ("site/docs/en/guide/a.mdx", "site/docs/en/guide/a.md"):
        pages = {
            name: render(f"import Part from '{name}';\n\n<Part />", path=page, tree=tree) for name in cases
        }
        assert {name: shown(html) for name, html in pages.items()} == cases
