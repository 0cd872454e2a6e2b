"""Build a large bilingual repository to measure against. The same arguments give the same files."""

import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

Commit = tuple[str, dict[str, str]]
"""A message, and the new text of each path that the commit writes."""


class Bilingual(NamedTuple):
    """A text, or a path, in both languages. The Chinese is the source."""

    chinese: str
    english: str


SUBJECTS = [
    Bilingual("调度器", "The scheduler"),
    Bilingual("缓存层", "The cache layer"),
    Bilingual("每个工作进程", "Each worker process"),
]
ACTIONS = [
    Bilingual(
        "在启动时读取配置，并且检查每一项是否有效",
        "reads the configuration at start-up and checks every item",
    ),
    Bilingual(
        "把失败的任务放回队列，等待下一轮处理",
        "puts failed jobs back in the queue to wait for the next round",
    ),
    Bilingual("只在内容真正变化时才写入磁盘", "writes to the disk only when the content has really changed"),
    Bilingual(
        "记录请求的来源，方便日后排查问题", "notes where requests come from, to help with later debugging"
    ),
]
TOPICS = [
    Bilingual("基本概念", "Basic concepts"),
    Bilingual("错误处理", "Handling errors"),
    Bilingual("性能调优", "Tuning performance"),
]
PAGES_IN_FOLDER = 100
FIRST_COMMIT_TIME = 1_700_000_000


def paths(number: int) -> Bilingual:
    """Return the paths of the pair with this number."""
    folder = f"docs/part{number // PAGES_IN_FOLDER}"
    return Bilingual(f"{folder}/zh-CN/page{number}.md", f"{folder}/en/page{number}.md")


def docs_history(pairs: int, edits: int) -> Iterator[Commit]:
    """Yield one commit that adds every pair, and then `edits` commits that each retitle one on both sides."""
    files = {}
    for number in range(pairs):
        files |= _make_files(number, _make_blocks(Random(number), number))
    yield "docs: add the notes", files
    for number in range(edits):
        blocks = _make_blocks(Random(number), number)
        blocks[0] = Bilingual(f"# 修订笔记 {number}", f"# Revised note {number}")
        yield f"docs: revise note {number}", _make_files(number, blocks)


def page_history(number: int, edits: int) -> Iterator[Commit]:
    """Yield commits that each change one paragraph of this pair on both sides, and leave its record alone."""
    blocks = _make_blocks(Random(number), number)
    paragraphs = [position for position, block in enumerate(blocks) if block.chinese[0].isalpha()]
    random = Random(edits)
    for _ in range(edits):
        sentence = _make_sentence(random, number)
        blocks[random.choice(paragraphs)] = sentence
        yield "docs: revise a note", _make_files(number, blocks)


def _make_files(number: int, blocks: list[Bilingual]) -> dict[str, str]:
    source, target = paths(number)
    return {
        source: "\n\n".join(block.chinese for block in blocks) + "\n",
        target: "\n\n".join(block.english for block in blocks) + "\n",
    }


def _make_blocks(random: Random, number: int) -> list[Bilingual]:
    """Write a pair of about 13.5 kB, with the numbers, code, links, lists and tables of real notes."""
    blocks = [Bilingual(f"# 笔记 {number}", f"# Note {number}")]
    sections = 8 if number % 3 == 0 else 7
    for section in range(1, sections + 1):
        topic = random.choice(TOPICS)
        blocks.append(Bilingual(f"## {section}. {topic.chinese}", f"## {section}. {topic.english}"))
        for _ in range(3):
            first = _make_sentence(random, number)
            second = _make_sentence(random, number)
            blocks.append(Bilingual(first.chinese + second.chinese, f"{first.english} {second.english}"))
        items = [_make_sentence(random, number) for _ in range(3)]
        blocks.append(_make_table(items) if section % 3 == 0 else _make_list(items))
        code = f"```python\npool = Pool(size={random.randrange(99)})  # {{}}\npool.run(job_{section})\n```"
        blocks.append(Bilingual(code.format("按需调整"), code.format("adjust as needed")))
    return blocks


def _make_list(items: list[Bilingual]) -> Bilingual:
    chinese = "\n".join(f"- {item.chinese}" for item in items)
    english = "\n".join(f"- {item.english}" for item in items)
    return Bilingual(chinese, english)


def _make_table(items: list[Bilingual]) -> Bilingual:
    chinese = "| 选项 | 说明 |\n|---|---|"
    english = "| Option | Meaning |\n|---|---|"
    for row, item in enumerate(items):
        chinese += f"\n| `key_{row}` | {item.chinese} |"
        english += f"\n| `key_{row}` | {item.english} |"
    return Bilingual(chinese, english)


def _make_sentence(random: Random, number: int) -> Bilingual:
    subject = random.choice(SUBJECTS)
    action = random.choice(ACTIONS)
    value = random.randrange(2, 900)
    overview = f"page{number - number % PAGES_IN_FOLDER}.md"  # The first page of the same folder.
    ending = random.choice(
        [
            Bilingual("", ""),
            Bilingual("", ""),
            Bilingual(f"，最多等待 {value} 毫秒", f", waiting {value} ms at most"),
            Bilingual(f"，由 `option_{value}` 控制", f", as `option_{value}` directs"),
            Bilingual(f"，详见[概览]({overview})", f"; see the [overview]({overview})"),
        ]
    )
    return Bilingual(
        f"{subject.chinese}{action.chinese}{ending.chinese}。",
        f"{subject.english} {action.english}{ending.english}.",
    )


def build(root: Path, commits: Iterable[Commit]) -> Path:
    """Create a repository at `root` with these commits on main, checked out. Return `root`."""
    subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
    for key, value in (("user.name", "Bench"), ("user.email", "bench@example.com"), ("gc.auto", "0")):
        git(root, "config", key, value)
    _import_commits(root, commits, preamble="")
    return root


def append(root: Path, commits: Iterable[Commit]) -> None:
    """Add these commits to main, which is checked out."""
    _import_commits(root, commits, preamble="reset refs/heads/main\nfrom refs/heads/main^0\n\n")


def _import_commits(root: Path, commits: Iterable[Commit], preamble: str) -> None:
    """Write the commits with `git fast-import`, as thousands of `git commit` would take too long."""
    stream = [preamble]
    for moment, (message, files) in enumerate(commits, FIRST_COMMIT_TIME):
        stream.append(f"commit refs/heads/main\ncommitter Bench <bench@example.com> {moment} +0000\n")
        stream.append(_format_data(message))
        stream += [f"M 644 inline {path}\n{_format_data(text)}" for path, text in files.items()]
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input="".join(stream).encode(), check=True)
    git(root, "reset", "-q", "--hard")


def _format_data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"


def git(root: Path, *args: str) -> None:
    """Run git in `root`, and raise if it fails."""
    subprocess.run(["git", *args], cwd=root, check=True)
