"""A changed block is an edit of its translation: what the change does not reach keeps its bytes."""

import pytest

import twinpage
from support.translating import FROM_ENGLISH, Translators

CASES = {
    # name: the source, its translation, the source's edit, the answer or None, and the translation's edit
    "a line of code under a translated comment": (
        "```js\n// The time to live\nconst ttl = 30;\n```",
        "```js\n// 存活时间\nconst ttl = 30;\n```",
        ("30", "60"),
        None,
        ("30", "60"),
    ),
    "a new line above the translator's own comment": (
        "```js\nconst a = 1;\nconst ttl = 30;\n```",
        "```js\nconst a = 1;\n// 单位是分钟\nconst ttl = 30;\n```",
        ("1;\n", "1;\nconst b = 2;\n"),
        None,
        ("1;\n", "1;\nconst b = 2;\n"),
    ),
    "a listing that is indented anew": (
        "```js\n// Start the server\nstart();\n```",
        "```js\n// 启动服务\nstart();\n```",
        ("// Start the server\nstart();", "if (ok) {\n  // Start the server\n  start();\n}"),
        None,
        ("// 启动服务\nstart();", "if (ok) {\n  // 启动服务\n  start();\n}"),
    ),
    "a line whose comment was translated": (
        "```js\nport(80); // The first port\nhost(); // The first host\n```",
        "```js\nport(80); // 首个端口\nhost(); // 首个主机\n```",
        ("80", "81"),
        "```js\nport(81); // 首个端口\nhost(); // 第一台主机\n```",
        ("80", "81"),
    ),
    "a comment that wraps": (
        "```py\n# Keep the cache for\n# one day.\nkeep()\n```",
        "```py\n# 把缓存保留\n# 一天。\nkeep()\n```",
        ("one day", "one week"),
        "```py\n# 缓存保留一周。\nkeep()\n```",
        ("# 把缓存保留\n# 一天。", "# 缓存保留一周。"),
    ),
    "a new line of help text": (
        "```text\n  --watch  rebuild on changes\n  --clean  empty the folder\n```",
        "```text\n  --watch  变更时重新构建\n  --clean  清空目录\n```",
        ("folder\n", "folder\n  --quiet  print less output\n"),
        "```text\n  --watch  监听变更\n  --clean  清理\n  --quiet  减少输出\n```",
        ("目录\n", "目录\n  --quiet  减少输出\n"),
    ),
    "a listing that people nested their own way": (
        "1. Start it.\n\n   ```sh\n   run --port 80\n   ```",
        "1. 启动它。\n\n```sh\nrun --port 80\n```",
        ("80", "81"),
        None,
        ("80", "81"),
    ),
    "a line of HTML": (
        '<div>\n<p>The first step</p>\n<img src="/a.png" width="80">\n</div>',
        '<div>\n<p>第一步</p>\n<img src="/a.png" width="80">\n</div>',
        ("80", "90"),
        None,
        ("80", "90"),
    ),
    "a new import": (
        "import A from '@en/shared/a.mdx';\nimport { Tabs } from '@theme';",
        "import A from '@zh/shared/a.mdx';\nimport { Tabs } from '@theme';",
        ("import { Tabs }", "import B from '@en/shared/b.mdx';\nimport { Tab, Tabs }"),
        None,
        ("import { Tabs }", "import B from '@zh/shared/b.mdx';\nimport { Tab, Tabs }"),
    ),
    "a heading with no ordinary word": (
        "## FAQ",
        "## 常见问题",
        ("FAQ", "FAQ 2"),
        "常见问题 2",
        ("问题", "问题 2"),
    ),
    "a heading with an id of the target's own": (
        "## Install",
        "## 安装 {#install}",
        ("## Install", "### Quick install"),
        "快速安装",
        ("## 安装", "### 快速安装"),
    ),
    "a heading whose id the source drops": (
        "## Install {#a}",
        "## 安装 {#a}",
        (" {#a}", ""),
        None,
        (" {#a}", ""),
    ),
    "a new heading where translations keep the source's ids": (
        "## Install\n\n## Remove",
        "## 安装 { #install }\n\n## 卸载 { #remove }",
        ("## Remove", "## Quick start\n\n## Remove"),
        "快速上手",
        ("## 卸载", "## 快速上手 { #quick-start }\n\n## 卸载"),
    ),
    "a new heading where they do not": (
        "## Install\n\n## Remove",
        "## 安装\n\n## 卸载",
        ("## Remove", "## Quick start\n\n## Remove"),
        "快速上手",
        ("## 卸载", "## 快速上手\n\n## 卸载"),
    ),
    "a cell with no words": (
        "| Name | Default |\n|---|---|\n| The port | 80 |",
        "| 名称   | 默认值 |\n| ------ | -----: |\n| 端口号 |     80 |",
        ("80", "8080"),
        None,
        ("    80", "  8080"),
    ),
    "a cell that widens its table": (
        "| Name | Use |\n|---|---|\n| The port | Listens |",
        "| 名称   | 用途 |\n| ------ | ---- |\n| 端口号 | 监听 |",
        ("Listens", "Listens for requests"),
        "| 端口 | 监听请求 |",
        (
            "用途 |\n| ------ | ---- |\n| 端口号 | 监听",
            "用途     |\n| ------ | -------- |\n| 端口号 | 监听请求",
        ),
    ),
    "a padded row in a table that is not padded": (
        "| Name     | Size |\n| -------- | ---- |\n| The port | 1    |",
        "| 名称 | 大小 |\n|---|---|\n| 端口 | 1 |",
        ("1    |", "1    |\n| `x`      | 2    |"),
        None,
        ("1 |", "1 |\n| `x` | 2 |"),
    ),
    "an address alone": (
        "Read [the guide](https://example.com/a) first.",
        "请先阅读[指南](https://example.com/a)。",
        ("/a)", "/b)"),
        None,
        ("/a)", "/b)"),
    ),
    "an address that the translation has in its own language": (
        "Read [the guide](https://example.org/v1/a) first.",
        "请先阅读[指南](https://example.org/zh/v1/a)。",
        ("/v1/", "/v2/"),
        None,
        ("/v1/", "/v2/"),
    ),
    "a paragraph with a link that a person added": (
        "Ask in the forum first.",
        "请先在[论坛](https://example.cn/f)提问。",
        ("Ask", "Always ask"),
        "请务必先在[论坛](https://example.cn/f)提问。",
        ("请先", "请务必先"),
    ),
    "a paragraph that moves as it changes": (
        "Turn on `alpha` and `beta` first.\n\n## Install\n\nRun `x`.\n\nRun `y`.",
        "先打开 `alpha` 和 `beta`。\n\n## 安装\n\n运行 `x`。\n\n运行 `y`。",
        (
            "Turn on `alpha` and `beta` first.\n\n## Install\n\nRun `x`.\n\nRun `y`.",
            "## Install\n\nRun `x`.\n\nRun `y`.\n\nTurn on `alpha` and `beta` last.",
        ),
        "最后打开 `alpha` 和 `beta`。",
        (
            "先打开 `alpha` 和 `beta`。\n\n## 安装\n\n运行 `x`。\n\n运行 `y`。",
            "## 安装\n\n运行 `x`。\n\n运行 `y`。\n\n最后打开 `alpha` 和 `beta`。",
        ),
    ),
    "a new block after a box and the translator's note": (
        ":::tip\nRun `x`.\n:::\n\n## Remove",
        ":::tip\n运行 `x`。\n:::\n\n也欢迎加入我们的中文聊天群，那里每天都有人值班答疑。\n\n---\n\n## 卸载",
        ("## Remove", "## Upgrade\n\n## Remove"),
        "升级",
        ("---\n", "## 升级\n\n---\n"),
    ),
    "new front matter": (
        "# Cache",
        "# 缓存",
        ("# Cache", "---\norder: 3\n---\n\n# Cache"),
        None,
        ("# 缓存", "---\norder: 3\n---\n\n# 缓存"),
    ),
}


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """Every case is a page of one repository, and one run translates them all."""
    team = Translators.create(tmp_path_factory.mktemp("edits") / "repo")
    pages = {f"{number}.{'mdx' if 'import' in name else 'md'}": name for number, name in enumerate(CASES)}
    team.start({page: (CASES[name][0] + "\n", CASES[name][1] + "\n") for page, name in pages.items()})
    before = team.errors()
    for page, name in pages.items():
        team.replace(f"docs/en/{page}", *CASES[name][2])
    asked = set()

    def translator(segments):
        names = [pages[segment.path.removeprefix("docs/en/")] for segment in segments]
        asked.update(names)
        return [CASES[name][3] or "?" for name in names]

    twinpage.translate(team.root, translator=translator)
    written = {name: team.read(f"docs/zh/{page}") for page, name in pages.items()}
    return written, asked, team.errors() - before


@pytest.mark.parametrize("name", CASES)
def test_only_what_the_change_reaches_is_asked_for_and_written(edited, name):
    (written, asked, _), (_, translation, _, answer, edit) = edited, CASES[name]
    assert written[name] == translation.replace(*edit) + "\n"
    assert answer is not None or name not in asked


def test_check_accepts_every_edit(edited):
    assert not edited[2]


def test_a_new_page_takes_its_ids_and_imports_from_the_other_pages(team):
    source = "import A from '@en/a.mdx';\n\n## Install\n\n## Remove\n"
    team.start(
        {"a.mdx": (source, "import A from '@zh/a.mdx';\n\n## 安装 \\{#install}\n\n## 卸载 \\{#remove}\n")}
    )
    team.write("docs/en/b.mdx", "import B from '@en/b.mdx';\n\n## Upgrade\n\n## JSON\n")
    team.translate({"Upgrade": "升级"})
    assert team.read("docs/zh/b.mdx") == "import B from '@zh/b.mdx';\n\n## 升级 \\{#upgrade}\n\n## JSON\n"


def test_without_the_old_source_a_listing_that_a_person_changed_is_asked_for(team):
    team.start({"a.md": ("# Cache\n", "# 缓存\n")})
    team.write("docs/en/a.md", "# Cache\n\n```js\nconst ttl = 30;\n```\n")
    team.write("docs/zh/a.md", "# 缓存\n\n```js\n// 单位是分钟\nconst ttl = 30;\n```\n")
    twinpage.accept(team.root, ["."])
    team.replace("docs/en/a.md", "30", "60")
    (segment,) = twinpage.translate(team.root, dry_run=True).waiting
    assert "单位是分钟" in segment.previous_translation


def test_every_relative_path_resolves_from_a_deeper_target_and_check_agrees(repo):
    repo.write("twinpage.toml", FROM_ENGLISH.replace("docs/zh/", "i18n/zh/docs/"))
    for name in ("Demo.tsx", "a.png", "b.png", "c.mp4", "part.txt"):
        repo.write(f"docs/en/{name}", "x")
    mdx = (
        "---\nimage: ./a.png\n---\n\nimport Demo from './Demo';\n\n<Demo src={require('./a.png')} />\n\n"
        '<video src="./c.mp4" poster="./a.png" />\n\n```js file=./Demo.tsx\nimport x from "./Demo";\n```\n'
    )
    md = '<img srcset="./a.png 1x, ./b.png 2x" src=./a.png>\n\n<!--@include: ./part.txt-->\n'
    repo.commit(files={"docs/en/a.mdx": mdx, "docs/en/b.md": md})
    assert twinpage.translate(repo.root).ok
    far = "../../../docs/en/"
    assert repo.read("i18n/zh/docs/a.mdx") == mdx.replace("./", far).replace(f'"{far}Demo"', '"./Demo"')
    assert repo.read("i18n/zh/docs/b.md") == md.replace("./", far)
    assert repo.findings() == []


def test_the_old_translation_of_a_reworded_block_earns_another_try_and_a_warning(team):
    team.start({"a.md": ("Backups are deleted.\n", "备份会被删除。\n")})
    team.replace("docs/en/a.md", "are", "are never")
    problems = []

    def lazy(segments):
        problems.append(segments[0].problems)
        return [segments[0].previous_translation]

    (warning,) = twinpage.translate(team.root, translator=lazy).warnings
    assert problems == [(), (warning.message,)] and "the translation is as it was" in warning.message


def test_force_redoes_for_the_glossary_only_the_blocks_of_people_that_break_it(team):
    team.start({"a.md": ("Use the fallback.\n\nWait 30 seconds.\n", "使用回滚。\n\n等待 60 秒。\n")})
    team.write("twinpage.toml", f'{FROM_ENGLISH}[glossary]\n"回退" = "fallback"\n')
    assert "translate --force" in next(each["help"] for each in team.findings() if each["rule"] == "glossary")
    assert team.translate({}) == []
    assert team.translate({"Use the fallback.": "使用回退。"}, force=True) == ["Use the fallback."]
    assert team.read("docs/zh/a.md") == "使用回退。\n\n等待 60 秒。\n"


def test_a_block_that_is_translated_and_reworded_before_any_commit_is_asked_for_again(team):
    team.start({"a.md": ("# Cache\n", "# 缓存\n")})
    team.write("docs/en/a.md", "# Cache\n\nThe log is kept.\n")
    team.translate({"The log is kept.": "日志会保留。"})
    team.replace("docs/en/a.md", "is kept", "is never kept")
    assert team.errors() == {("stale", "docs/en/a.md"): 1}
    assert team.translate({"The log is never kept.": "日志从不保留。"}) == ["The log is never kept."]
