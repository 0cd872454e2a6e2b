"""How much the twinpage plugin adds to a MkDocs build. The target is at most 25%.

The same pages are built twice: in the suffix layout with Material and static-i18n alone, and in the nested
layout with twinpage. The pairs have no records, so twinpage also replays their history; a tenth are stale.

    python benchmarks/site_build.py [--pairs 200] [--runs 3]

With `--corpora FOLDER` it instead builds three projects from TWINPAGE_CORPORA in that folder, to look at, and
counts what their prose still shows of boxes and formulas.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from corpora import unpacked

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.site import Page, raw_syntax

TARGET = 1.25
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
BLOCKS = [
    (
        "读取{a}之前，程序会先检查{b}是否已经过期。如果超过 {n} 秒没有更新，就用 `refresh_{n}()` 重建。",
        "Before it reads the {a}, the program checks whether the {b} has expired. "
        "After {n} seconds without an update, it calls `refresh_{n}()` to make it again.",
    ),
    (
        "- **{a}**最多保留 {n} 份\n- 其余的写入{b}，参见[相关说明]({link})",
        "- Keep at most {n} copies of the **{a}**\n- Write the rest to the {b}; see [the notes]({link})",
    ),
    (
        "| 名称 | 上限 |\n|---|---|\n| {a} | {n} |\n| {b} | 1{n} |",
        "| Name | Limit |\n|---|---|\n| {a} | {n} |\n| {b} | 1{n} |",
    ),
    ("```python\nfor item in load({n}):\n    store.put(item.key, item.value)\n```",) * 2,
]
COMMON = "site_name: Benchmark\nsite_url: https://docs.example/\n"
OURS = f"{COMMON}theme: material\nplugins: [twinpage]\n"
# The features that twinpage turns on, so that both sites have the same menus and highlighted code.
STOCK = f"""{COMMON}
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


def page(number: int, side: int, link: str) -> str:
    """One side of a pair: 0 is Chinese and 1 is English."""
    chance = random.Random(number)
    parts = [f"# {('第 {} 篇', 'Note {}')[side].format(number)}"]
    for section in range(8):
        parts.append(f"## {chance.choice(TERMS)[side]} {section}")
        for template in (BLOCKS[0], BLOCKS[0], chance.choice(BLOCKS[1:]), BLOCKS[0]):
            a, b = (term[side] for term in chance.sample(TERMS, 2))
            parts.append(template[side].format(a=a, b=b, n=chance.randrange(2, 999), link=link))
    return "\n\n".join(parts) + "\n"


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def make_projects(stock: Path, ours: Path, pairs: int) -> None:
    write(stock / "mkdocs.yml", STOCK)
    write(ours / "mkdocs.yml", OURS)
    write(stock / "docs/index.md", "# Benchmark\n")
    write(ours / "docs/index.md", "# Benchmark\n")
    for is_edit in (False, True):
        for number in range(0, pairs, 10 if is_edit else 1):
            section, link = SECTIONS[number % len(SECTIONS)], f"page{number % len(SECTIONS)}.md"
            for side, (suffix, folder) in enumerate([("zh", "zh-CN"), ("en", "en")]):
                text = page(number, side, link) + ("\n这一段是后来加的。\n" if is_edit and not side else "")
                write(stock / f"docs/{section}/page{number}.{suffix}.md", text)
                write(ours / f"docs/{section}/{folder}/page{number}.md", text)
        commit_all(ours)


def commit_all(root: Path) -> None:
    git = ["git", "-C", str(root), "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-q", "--no-gpg-sign", "-m", "docs: write"]):
        subprocess.run([*git, *command], check=True)


def build_seconds(root: Path, *options: str) -> float:
    """Processor time, of MkDocs and every git that it starts."""
    before = os.times()
    command = [sys.executable, "-m", "mkdocs", "build", *options]
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(done.stderr)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def build_corpora(scratch: Path) -> int:
    scratch.mkdir(parents=True)
    total = 0
    for name, project in unpacked(
        Path(os.environ["TWINPAGE_CORPORA"]), scratch, ("mmengine", "fastapi", "vitepress")
    ):
        if not project.git:
            commit_all(project.root)
        command = [Path(sys.executable).with_name("twinpage"), "init", "--site"]
        subprocess.run(command, cwd=project.root, check=True, stdout=subprocess.DEVNULL)
        seconds = build_seconds(project.root)
        pages = sorted((project.root / "site").rglob("index.html"))
        left = [(path, text) for path in pages for text in raw_syntax(Page(path.read_text("utf-8")).article)]
        print(
            f"{name:<10} {len(pages):4} pages in {seconds:5.1f} s, raw syntax in {len(left)} places",
            flush=True,
        )
        print(*(f"  {path}: {text}\n" for path, text in left), sep="", end="")
        total += len(left)
    return int(total > 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--corpora", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    if arguments.corpora:
        return build_corpora(arguments.corpora.resolve())
    with tempfile.TemporaryDirectory() as folder:
        roots = Path(folder, "stock"), Path(folder, "ours")
        make_projects(*roots, arguments.pairs)
        runs = [[build_seconds(root, "--strict") for root in roots] for _ in range(arguments.runs)]
    stock, ours = map(min, zip(*runs, strict=True))
    print(f"{arguments.pairs} pairs, processor time, best of {arguments.runs}")
    print(f"  Material and static-i18n, suffix layout  {stock:6.1f} s")
    print(f"  with twinpage, nested layout             {ours:6.1f} s")
    print(f"  ratio {ours / stock:.2f} (target: at most {TARGET})")
    return int(ours / stock > TARGET)


if __name__ == "__main__":
    sys.exit(main())
