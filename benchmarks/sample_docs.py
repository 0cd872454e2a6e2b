"""Build a large bilingual repository to measure against. The same arguments give the same files."""

import random
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

Commit = tuple[str, dict[str, str]]
Twins = tuple[str, str]

SUBJECTS = [
    ("调度器", "The scheduler"),
    ("缓存层", "The cache layer"),
    ("每个工作进程", "Each worker process"),
]
ACTIONS = [
    ("在启动时读取配置，并且检查每一项是否有效", "reads the configuration at start-up and checks every item"),
    ("把失败的任务放回队列，等待下一轮处理", "puts failed jobs back in the queue to wait for the next round"),
    ("只在内容真正变化时才写入磁盘", "writes to the disk only when the content has really changed"),
    ("记录请求的来源，方便日后排查问题", "notes where requests come from, to help with later debugging"),
]
TOPICS = [("基本概念", "Basic concepts"), ("错误处理", "Handling errors"), ("性能调优", "Tuning performance")]


def paths(number: int) -> Twins:
    return tuple(f"docs/part{number // 100}/{language}/page{number}.md" for language in ("zh-CN", "en"))


def pages(number: int) -> Twins:
    """About 13.5 kB for the two, with the numbers, code, links, lists and tables of real notes."""
    return _joined(list(_blocks(random.Random(number), number)))


def _joined(blocks: list[Twins]) -> Twins:
    return tuple("\n\n".join(block[side] for block in blocks) + "\n" for side in (0, 1))


def _blocks(chance: random.Random, number: int) -> Iterator[Twins]:
    yield f"# 笔记 {number}", f"# Note {number}"
    for section in range(1, 8 if number % 3 else 9):
        topic = chance.choice(TOPICS)
        yield f"## {section}. {topic[0]}", f"## {section}. {topic[1]}"
        for _ in range(3):
            sentences = [_sentence(chance, number) for _ in range(2)]
            yield "".join(s[0] for s in sentences), " ".join(s[1] for s in sentences)
        items = [_sentence(chance, number) for _ in range(3)]
        if section % 3:
            yield tuple("\n".join(f"- {item[side]}" for item in items) for side in (0, 1))
        else:
            heads = "| 选项 | 说明 |\n|---|---|", "| Option | Meaning |\n|---|---|"
            rows = [[f"| `key_{n}` | {item[side]} |" for n, item in enumerate(items)] for side in (0, 1)]
            yield tuple("\n".join([heads[side], *rows[side]]) for side in (0, 1))
        code = f"```python\npool = Pool(size={chance.randrange(99)})  # {{}}\npool.run(job_{section})\n```"
        yield code.format("按需调整"), code.format("adjust as needed")


def _sentence(chance: random.Random, number: int) -> Twins:
    subject, action, value = chance.choice(SUBJECTS), chance.choice(ACTIONS), chance.randrange(2, 900)
    neighbour = f"page{number - number % 100}.md"
    extra = chance.choice(
        [
            ("", ""),
            ("", ""),
            (f"，最多等待 {value} 毫秒", f", waiting {value} ms at most"),
            (f"，由 `option_{value}` 控制", f", as `option_{value}` directs"),
            (f"，详见[概览]({neighbour})", f"; see the [overview]({neighbour})"),
        ]
    )
    return f"{subject[0]}{action[0]}{extra[0]}。", f"{subject[1]} {action[1]}{extra[1]}."


def docs_history(pairs: int, edits: int) -> Iterator[Commit]:
    """One commit with every pair, then `edits` commits that each change a block on both sides of one."""
    files = {path: text for n in range(pairs) for path, text in zip(paths(n), pages(n), strict=True)}
    yield "docs: add the notes", files
    for number in range(edits):
        (source, target), (chinese, english) = paths(number), pages(number)
        revised = chinese.replace("# 笔记", "# 修订笔记", 1), english.replace("# Note", "# Revised note", 1)
        yield f"docs: revise note {number}", {source: revised[0], target: revised[1]}


def page_history(number: int, edits: int) -> Iterator[Commit]:
    """Commits that each change one paragraph of this pair on both sides, and leave its record alone."""
    chance = random.Random(number)
    blocks = list(_blocks(chance, number))
    paragraphs = [position for position, block in enumerate(blocks) if block[0][0].isalpha()]
    chance.seed(edits)
    for _ in range(edits):
        blocks[chance.choice(paragraphs)] = _sentence(chance, number)
        yield "docs: revise a note", dict(zip(paths(number), _joined(blocks), strict=True))


def build(root: Path, commits: Iterable[Commit]) -> Path:
    """A repository with these commits on main, checked out."""
    subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
    for key, value in (("user.name", "Bench"), ("user.email", "bench@example.com"), ("gc.auto", "0")):
        git(root, "config", key, value)
    append(root, commits, first=True)
    return root


def append(root: Path, commits: Iterable[Commit], first: bool = False) -> None:
    """Add these commits to main, which is checked out."""
    stream = [] if first else ["reset refs/heads/main\nfrom refs/heads/main^0\n\n"]
    for moment, (message, files) in enumerate(commits, 1_700_000_000):
        stream.append(f"commit refs/heads/main\ncommitter Bench <bench@example.com> {moment} +0000\n")
        stream.append(_data(message))
        stream += [f"M 644 inline {path}\n{_data(text)}" for path, text in files.items()]
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input="".join(stream).encode(), check=True)
    git(root, "reset", "-q", "--hard")


def git(root: Path, *args: str) -> None:
    subprocess.run(["git", *args], cwd=root, check=True)


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"
