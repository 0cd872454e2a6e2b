"""For any edit of a source, what it does not reach keeps its bytes, and `check` has no new error."""

import itertools
import os
import random
import re
from collections import Counter
from dataclasses import dataclass, field

import pytest

import twinpage
from support.translating import FROM_ENGLISH
from twinpage.messages.wording import width

PAGES = 30
SEEDS = range(int(os.environ.get("TWINPAGE_SEEDS", "2")))
WORDING = {
    # the source, what a person wrote, and what the engine answers
    "heading": ("Using `{}`", "使用 `{}`", "如何使用 `{}`"),
    "sentence": (
        "The option `{}` is read at start-up.",
        "选项 `{}` 在启动时读取。",
        "启动时会读取选项 `{}`。",
    ),
    "item": ("Turn on `{}` first", "先打开 `{}`", "请先开启 `{}`"),
    "comment": ("// Set {} with care.", "// 请小心设置 {}。", "// 设置 {} 时要当心。"),
    "cell": ("Limit of `{}`", "`{}` 的上限", "`{}` 的最大允许值"),
}
SOURCE, PERSON, ENGINE = range(3)


@dataclass
class Unit:
    """A block, a line of a listing, or what holds several."""

    kind: str
    name: str
    parts: list = field(default_factory=list)
    author: int = PERSON
    own_id: str = ""


class Writer:
    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), itertools.count(100)

    def name(self):
        return f"opt{next(self.numbers)}"

    def leaf(self, kind, author):
        return Unit(kind, self.name(), author=author)

    def part_of(self, holder, author):
        kinds = {"list": ["item"], "table": ["cell"], "box": ["sentence"], "listing": ["code", "comment"]}
        return self.leaf(self.random.choice(kinds[holder]), author)

    def block(self, author):
        kind = self.random.choice(["sentence", "sentence", "heading", "list", "table", "box", "listing"])
        unit = self.leaf(kind, author)
        if kind not in WORDING:
            unit.parts = [self.part_of(kind, author) for _ in range(self.random.randint(2, 4))]
        return unit

    def page(self):
        units = []
        for _ in range(self.random.randint(4, 9)):
            unit = self.block(PERSON)
            if unit.kind == "heading" and self.random.random() < 0.3:
                unit.own_id = f" {{#own-{unit.name}}}"
            if unit.kind == "listing" and self.random.random() < 0.5:
                unit.parts.insert(self.random.randrange(len(unit.parts)), self.leaf("own comment", PERSON))
            units.append(unit)
            if self.random.random() < 0.2:
                units.append(self.leaf(self.random.choice(["own", "own rule"]), PERSON))
        return [self.leaf("title", PERSON), *units]

    def edit(self, page):
        """Change, add, remove or move one block, or one part of a block."""
        holder = self.random.choice([None, None, *(unit for unit in page if unit.parts)])
        units = holder.parts if holder else page
        shared = [unit for unit in units if not unit.kind.startswith(("own", "title"))]
        unit, action = self.random.choice(shared), self.random.choice(["change", "add", "remove", "move"])
        place = self.random.randint(0 if holder else 1, len(units))
        if action == "add":
            units.insert(place, self.part_of(holder.kind, ENGINE) if holder else self.block(ENGINE))
        elif action == "change" and not unit.parts:
            unit.name, unit.author = f"{unit.name}x", ENGINE
        elif action == "remove" and len(shared) > 2:
            units.remove(unit)
        elif action == "move" and not (holder and holder.kind == "listing"):
            units.remove(unit)
            units.insert(min(place, len(units)), unit)


def written(unit, is_source):
    """Return a unit's Markdown, or None if this side lacks it."""
    if unit.kind.startswith("own"):
        own = {
            "own": f"译注：欢迎加入中文群 {unit.name}。",
            "own comment": f"// 译注 {unit.name}",
            "own rule": "***",
        }
        return None if is_source else own[unit.kind]
    parts = list(filter(None, (written(part, is_source) for part in unit.parts)))
    words = WORDING.get(unit.kind, ("",) * 3)[SOURCE if is_source else unit.author].format(unit.name)
    match unit.kind:
        case "title":
            return f"# `{unit.name}`"
        case "heading":
            return f"## {words}{'' if is_source else unit.own_id}"
        case "code":
            return f"const {unit.name} = true;"
        case "list":
            return "\n".join(f"- {part}" for part in parts) + f"\n\n<!-- {unit.name} -->"
        case "box":
            return f":::tip `{unit.name}`\n" + "\n\n".join(parts) + "\n:::"
        case "listing":
            return f'```js title="{unit.name}.js"\n' + "\n".join(parts) + "\n```"
        case "table":
            cells = [f"`{unit.name}`", *parts]
            columns = max(map(width, cells))
            rows = [f"| {cell}{' ' * (columns - width(cell))} |" for cell in cells]
            return "\n".join([rows[0], f"| {'-' * columns} |", *rows[1:]])
    return words


def text_of(page, is_source):
    return "\n\n".join(filter(None, (written(unit, is_source) for unit in page))) + "\n"


def engine(segments):
    """Translate everything afresh, in words that no person has used."""
    answers = []
    for segment in segments:
        text = segment.source
        for source, _, answer in WORDING.values():
            pattern = re.escape(source).replace(r"\{\}", r"(\w+)")
            text = re.sub(pattern, answer.format(r"\1"), text)
        answers.append(text)
    return answers


def lines_of(text):
    return Counter(line for line in text.splitlines() if line and line != "***")


@pytest.mark.parametrize("seed", SEEDS)
def test_an_edit_changes_only_what_it_reaches_and_leaves_no_error(repo, seed):
    writer = Writer(seed)
    pages = [writer.page() for _ in range(PAGES)]
    repo.write("twinpage.toml", FROM_ENGLISH)
    for number, page in enumerate(pages):
        repo.write(f"docs/en/{number}.md", text_of(page, is_source=True))
        repo.write(f"docs/zh/{number}.md", text_of(page, is_source=False))
    twinpage.accept(repo.root, ["."])
    repo.commit()
    old_errors = errors_in(repo)
    for number, page in enumerate(pages):
        for _ in range(writer.random.randint(1, 3)):
            writer.edit(page)
        repo.write(f"docs/en/{number}.md", text_of(page, is_source=True))

    assert twinpage.translate(repo.root, translator=engine).failures == ()

    for number, page in enumerate(pages):
        now, expected = repo.read(f"docs/zh/{number}.md"), text_of(page, is_source=False)
        assert lines_of(now) == lines_of(expected), f"{repo.git('diff', f'docs/*/{number}.md')}"
    assert errors_in(repo) - old_errors == Counter()


def errors_in(repo):
    return Counter((f.rule, f.path) for f in twinpage.check(repo.root).findings if f.severity == "error")
