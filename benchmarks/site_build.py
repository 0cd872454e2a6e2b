"""Measure how much the twinpage plugin adds to a MkDocs build.

    python benchmarks/site_build.py [--pairs 200] [--runs 3]

The same generated pages are built twice: in the suffix layout with Material and static-i18n alone, and in the
nested layout with twinpage. The pairs have no records, so twinpage also replays their history; a tenth are
stale. The two builds take turns, and each figure is the best processor time of its runs.

With `--corpora FOLDER` it instead builds three projects from TWINPAGE_CORPORA in that folder, to look at, and
lists the places where their prose still shows the raw syntax of a box or a formula, such as `:::` or `$$`.

Exits 1 when the target is missed, or when there is such a place.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from corpora import unpacked

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.site import Page, raw_syntax

TARGET = 1.25
CHINESE, ENGLISH = 0, 1
"""The place of each language in the pairs of texts below."""
TITLE = ("第 {} 篇", "Note {}")
SECTIONS = ("guide", "research", "dev_notes", "design")
TERMS = [
    ("缓存", "cache"),
    ("索引", "index"),
    ("请求", "request"),
    ("配置文件", "configuration file"),
    ("工作目录", "working folder"),
    ("依赖", "dependency"),
    ("日志", "log"),
    ("任务队列", "task queue"),
]
PARAGRAPH = (
    "读取{a}之前，程序会先检查{b}是否已经过期。如果超过 {n} 秒没有更新，就用 `refresh_{n}()` 重建。",
    "Before it reads the {a}, the program checks whether the {b} has expired. "
    "After {n} seconds without an update, it calls `refresh_{n}()` to make it again.",
)
LIST = (
    "- **{a}**最多保留 {n} 份\n- 其余的写入{b}，参见[相关说明]({link})",
    "- Keep at most {n} copies of the **{a}**\n- Write the rest to the {b}; see [the notes]({link})",
)
TABLE = (
    "| 名称 | 上限 |\n|---|---|\n| {a} | {n} |\n| {b} | 1{n} |",
    "| Name | Limit |\n|---|---|\n| {a} | {n} |\n| {b} | 1{n} |",
)
LISTING = ("```python\nfor item in load({n}):\n    store.put(item.key, item.value)\n```",) * 2
COMMON_CONFIG = "site_name: Benchmark\nsite_url: https://docs.example/\n"
TWINPAGE_CONFIG = f"{COMMON_CONFIG}theme: material\nplugins: [twinpage]\n"
# The features that twinpage turns on, so that both sites have the same menus and highlighted code.
STOCK_CONFIG = f"""{COMMON_CONFIG}
theme:
  name: material
  features: [content.action.edit, content.code.copy, navigation.footer, navigation.indexes, navigation.top]
markdown_extensions: [pymdownx.superfences, {{toc: {{permalink: true}}}}]
plugins:
  - search
  - i18n:
      reconfigure_search: false  # its search for duplicates is quadratic, which would flatter twinpage
      languages: [{{locale: zh, name: 中文, default: true}}, {{locale: en, name: English}}]
"""


def make_page(number: int, language: int) -> str:
    """Write one side of a pair. Both sides draw the same random numbers, so they say the same."""
    random = Random(number)
    link = f"page{number % len(SECTIONS)}.md"  # The first page of the same section.
    parts = ["# " + TITLE[language].format(number)]
    for heading in range(8):
        parts.append(f"## {random.choice(TERMS)[language]} {heading}")
        for template in (PARAGRAPH, PARAGRAPH, random.choice([LIST, TABLE, LISTING]), PARAGRAPH):
            first, second = random.sample(TERMS, 2)
            value = random.randrange(2, 999)
            parts.append(template[language].format(a=first[language], b=second[language], n=value, link=link))
    return "\n\n".join(parts) + "\n"


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def make_projects(stock: Path, ours: Path, pairs: int) -> None:
    """Write the same pages into both projects, each in its own layout. Only ours gets a history."""

    def write_page(number: int, suffix: str, folder: str, text: str) -> None:
        section = SECTIONS[number % len(SECTIONS)]
        _write(stock / f"docs/{section}/page{number}.{suffix}.md", text)
        _write(ours / f"docs/{section}/{folder}/page{number}.md", text)

    _write(stock / "mkdocs.yml", STOCK_CONFIG)
    _write(ours / "mkdocs.yml", TWINPAGE_CONFIG)
    _write(stock / "docs/index.md", "# Benchmark\n")
    _write(ours / "docs/index.md", "# Benchmark\n")
    for number in range(pairs):
        write_page(number, "zh", "zh-CN", make_page(number, CHINESE))
        write_page(number, "en", "en", make_page(number, ENGLISH))
    commit_all(ours)
    for number in range(0, pairs, 10):
        write_page(number, "zh", "zh-CN", make_page(number, CHINESE) + "\n这一段是后来加的。\n")
    commit_all(ours)


def commit_all(root: Path) -> None:
    """Commit every file, in a new repository if `root` has none."""
    git = ["git", "-C", str(root), "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-q", "--no-gpg-sign", "-m", "docs: write"]):
        subprocess.run([*git, *command], check=True)


def time_build(root: Path, *options: str) -> float:
    """Build the site, and return the processor time of MkDocs and of every git that it starts."""
    before = os.times()
    command = [sys.executable, "-m", "mkdocs", "build", *options]
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(done.stderr)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def build_corpora(scratch: Path) -> int:
    """Build the sites of three corpora, print where their prose shows raw syntax, and count those places."""
    scratch.mkdir(parents=True)
    corpora = Path(os.environ["TWINPAGE_CORPORA"])
    total = 0
    for name, project in unpacked(corpora, scratch, ("mmengine", "fastapi", "vitepress")):
        if not project.git:
            commit_all(project.root)
        command = [Path(sys.executable).with_name("twinpage"), "init", "--site"]
        subprocess.run(command, cwd=project.root, check=True, stdout=subprocess.DEVNULL)
        seconds = time_build(project.root)
        pages = sorted((project.root / "site").rglob("index.html"))
        places = []
        for path in pages:
            article = Page(path.read_text("utf-8")).article
            places += [f"{path}: {text}" for text in raw_syntax(article)]
        summary = f"{len(pages):4} pages in {seconds:5.1f} s, raw syntax in {len(places)} places"
        print(f"{name:<10} {summary}", flush=True)
        for place in places:
            print(f"  {place}")
        total += len(places)
    return total


def compare_builds(pairs: int, runs: int) -> float:
    """Time both builds, print the times, and return the ratio of ours to the stock one."""
    stock_seconds = our_seconds = math.inf
    with tempfile.TemporaryDirectory() as folder:
        stock = Path(folder, "stock")
        ours = Path(folder, "ours")
        make_projects(stock, ours, pairs)
        for _ in range(runs):
            stock_seconds = min(stock_seconds, time_build(stock, "--strict"))
            our_seconds = min(our_seconds, time_build(ours, "--strict"))
    ratio = our_seconds / stock_seconds
    print(f"{pairs} pairs, processor time, best of {runs}")
    print(f"  Material and static-i18n, suffix layout  {stock_seconds:6.1f} s")
    print(f"  with twinpage, nested layout             {our_seconds:6.1f} s")
    print(f"  ratio {ratio:.2f} (target: at most {TARGET})")
    return ratio


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--corpora", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    if options.corpora:
        has_failed = build_corpora(options.corpora.resolve()) > 0
    else:
        has_failed = compare_builds(options.pairs, options.runs) > TARGET
    return 1 if has_failed else 0


if __name__ == "__main__":
    sys.exit(main())
