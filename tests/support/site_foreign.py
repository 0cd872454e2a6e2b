"""A small project written for other site generators, in English with three translations."""

from support.repo import Repo
from support.site import MKDOCS

CONFIG = """\
[[pairs]]
source = "docs/en/**/*.md"
target = "docs/{lang}/**/*.md"
source-language = "en"
target-languages = ["zh", "fa", "nl"]
"""

SYNTAX = """\
# {title}

```{{note}}
{body} 1
```

:::{{warning}}
{body} 2
:::

::: details {title} 3
{body} 3
:::

/// Tip

{body} 4

///

::: code-group

```sh [npm]
npm add demo
```

```sh [pip]
pip install demo
```

:::

$$
\\frac{{a + 1}}{{b}} = \\sqrt{{c}}
$$

<table class="wide"><tr><td><pre><code>{long}</code></pre></td>
<td><pre><code>{long}</code></pre></td></tr></table>

{{* ../../src/app.py hl[2] *}}

{{* ../../src/gone.py *}}

{body} {{{{ site.version }}}} [{body} 5](gone.md)

{last}
""".replace("{long}", "x" * 200)
DIAGRAM = "# {title}\n\n```mermaid\ngraph LR\n  A[{title} 1] --> B[{title} 2]\n```\n"
BANNER = "Generated from the English source [`diagram.md`](../en/diagram.md). Do not edit by hand.\n\n"


def _long(title, section, line, extra=""):
    parts = [f"# {title}"]
    for number in range(1, 7):
        parts += [f"## {section} {number}", *(f"{line} {number}{place}." for place in range(8))]
        if number == 4:
            parts += [f"{line} 9[^n].", extra]
    return "\n\n".join([*parts, f"[^n]: {line} 99.\n"])


def foreign_project(root, mermaid):
    """`mermaid` is the path of that script. The Chinese long page has one block of debt."""
    local = "<!-- twinpage: local -->\n\n国内镜像见附录。"
    kept = "<!-- twinpage: keep -->\n\nAll rights reserved."
    repo = Repo.create(root)
    repo.commit(
        files={
            "twinpage.toml": CONFIG,
            "mkdocs.yml": MKDOCS.replace("[twinpage]", f"[twinpage: {{mermaid: '{mermaid}'}}]"),
            "src/app.py": "def main():\n    return 42\n",
            "CHANGELOG.md": "# Changelog\n\n- The first release has everything that it needs.\n",
            "docs/en/index.md": "# Demo\n\nAlso in [Chinese](../zh/).\n",
            "docs/zh/index.md": "# 演示\n\n另有[中文版](../zh/)。\n",
            "docs/en/_meta.json": '[{"name": "z_first", "label": "Start here"}, "syntax", "long"]',
            "docs/zh/_meta.json": '[{"name": "z_first", "label": "从这里开始"}]',
            "docs/en/z_first/a.md": "---\nweight: 2\n---\n\n# Second\n",
            "docs/en/z_first/b.md": "---\nweight: 1\n---\n\n# First\n",
            "docs/en/syntax.md": SYNTAX.format(title="Syntax", body="Text", last="**Note:** upgrade"),
            "docs/zh/syntax.md": SYNTAX.format(title="语法", body="正文", last="**注意：**升级"),
            "docs/en/diagram.md": DIAGRAM.format(title="Flow"),
            "docs/zh/diagram.md": DIAGRAM.format(title="流程").replace(
                "\n\n",
                "\n\n> " + BANNER,
            ),
            "docs/en/long.md": _long("Notes", "Part", "Check", "All rights reserved."),
            "docs/zh/long.md": _long("笔记", "发版", "检查", f"{kept}\n\n{local}"),
            "docs/fa/long.md": _long("یادداشت‌ها", "بخش", "بررسی", kept),
            "docs/nl/long.md": _long("Notities", "Deel", "Controle", kept),
        }
    )
    repo.replace("docs/en/long.md", "Check 61.", "Check 61 twice.")
    repo.commit()
    assert repo.twinpage("init").code == 0
    return repo
