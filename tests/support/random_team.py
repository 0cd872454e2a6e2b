"""A team that edits one pair at random. Each block carries its number, so that a test can read any commit."""

import os
import re
import subprocess
from itertools import count, product
from random import Random

import twinpage
from support.team import CONFIG, COPY_EDIT

SOURCE, TARGET = "zh-CN", "en"
TEXTS = {SOURCE: "选项 `key_{}` 控制 cache{} 的{}。", TARGET: "The option `key_{}` controls the cache{} {}."}
_CHINESE_PARTS = ("大小高低长短快慢", ("容量", "寿命", "位置", "格式", "权限", "速度"), "值表")
_ENGLISH_PARTS = (
    ("big", "small", "high", "low", "long", "short", "fast", "slow"),
    ("size", "age", "place", "form", "mode", "rate"),
    ("value", "table"),
)
WORDS = {
    SOURCE: ["".join(parts) for parts in product(*_CHINESE_PARTS)],
    TARGET: [" ".join(parts) for parts in product(*_ENGLISH_PARTS)],
}
"""The phrases with which a block can end. Rewording a block gives it the next one."""
STOPS = {SOURCE: "。！", TARGET: ".!"}


class RandomTeam:
    """Makes random commits, and keeps its own account of what they should leave stale.

    `owed` holds the blocks whose source surely has a change on this branch that nothing answers. `polished`
    holds those whose translation changed first, which may answer the next change to their source.
    """

    def __init__(self, repo, seed):
        self.repo = repo
        self.random = Random(seed)
        self.numbers = count()
        self.words = {side: iter(self.random.sample(words, len(words)) * 9) for side, words in WORDS.items()}
        self.owed = set()
        self.polished = set()
        self._commit_first_pages(is_recorded=seed % 3 != 0)

    def _commit_first_pages(self, is_recorded):
        repo = self.repo
        numbers = [next(self.numbers) for _ in range(6)]
        for side in TEXTS:
            self.write(side, {number: self.new_text(side, number) for number in numbers})
        repo.commit("docs: add", {"twinpage.toml": CONFIG})
        if is_recorded:
            twinpage.accept(repo.root, "docs")
            repo.commit("chore: adopt twinpage")

    def new_text(self, side, number, name=""):
        return TEXTS[side].format(number, name, next(self.words[side]))

    def path(self, side):
        files = [*(self.repo.root / "docs" / side).glob("*.md")]
        return f"docs/{side}/{files[0].name if files else 'page.md'}"

    def read(self, side):
        """Return the text of each block of a page, by its number."""
        texts = self.repo.read(self.path(side)).strip().split("\n\n")
        return {int(re.search(r"\d+", text)[0]): text for text in texts}

    def write(self, side, blocks):
        self.repo.write(self.path(side), "\n\n".join(blocks.values()) + "\n")

    def number_at(self, line):
        """Return the number of the source's block at a line. Every block is one line and a blank one."""
        return list(self.read(SOURCE))[line // 2]

    def some_block(self):
        return self.random.choice(sorted(self.read(SOURCE).keys() & self.read(TARGET).keys()))

    def change(self, side, number, edit):
        blocks = self.read(side)
        self.write(side, blocks | {number: edit(blocks[number])})

    def reword(self, side, number):
        name = re.search(r"cache(\w*) ", self.read(side)[number])[1]
        self.change(side, number, lambda _: self.new_text(side, number, name))

    def start_branch(self):
        self.repo.git("switch", "-qc", "topic")
        self.owed = set()
        self.polished = set()

    def commit_something(self):
        """Do one random action and commit it. An action that needs a certain message returns it."""
        actions = [self.edit_source, self.edit_both, self.edit_both, self.polish, self.follow, self.follow]
        actions += [self.punctuate, self.rename_in_both, self.add, self.drop, self.move, self.rename_files]
        actions += [self.copy_edit, self.follow_up, self.accept, self.put_off, self.revert]
        action = self.random.choice(actions)
        message = action()
        self.repo.commit(message or f"docs: {action.__name__}")

    def edit_source(self):
        number = self.some_block()
        self.reword(SOURCE, number)
        if number not in self.polished:
            self.owed.add(number)
        self.polished.discard(number)

    def edit_both(self):
        number = self.some_block()
        self.reword(SOURCE, number)
        self.reword(TARGET, number)
        self.owed.discard(number)

    def polish(self, number=None):
        """Reword a translation alone."""
        if number is None:
            number = self.some_block()
        self.reword(TARGET, number)
        if number not in self.owed:
            self.polished.add(number)
        self.owed.discard(number)

    def follow(self):
        """Bring a translation that is owed up to date."""
        self.polish(min(self.owed, default=None))

    def punctuate(self):
        """Change only the last sign of a block, which neither owes nor answers anything."""
        side = self.random.choice([SOURCE, TARGET])
        number = min(self.owed, default=self.some_block())
        self.change(side, number, lambda text: text[:-1] + STOPS[side].replace(text[-1], ""))

    def rename_in_both(self):
        """Change the same name on both sides, which does not answer an earlier change."""
        number = min(self.owed, default=self.some_block())
        name = "".join(self.random.sample("bcdfghjk", 4))
        for side in TEXTS:
            self.change(side, number, lambda text: re.sub(r"cache\w* ", f"cache{name} ", text))

    def add(self):
        number = next(self.numbers)
        position = self.random.randrange(len(self.read(TARGET)))
        for side in TEXTS:
            blocks = list(self.read(side).items())
            blocks.insert(position, (number, self.new_text(side, number)))
            self.write(side, dict(blocks))

    def drop(self):
        if len(self.read(TARGET)) > 5:
            number = self.some_block()
            self.owed.discard(number)
            for side in TEXTS:
                self.write(side, {key: text for key, text in self.read(side).items() if key != number})

    def move(self):
        number = self.some_block()
        for side in TEXTS:
            blocks = self.read(side)
            self.write(side, {number: blocks[number]} | blocks)

    def rename_files(self):
        name = f"page{next(self.numbers)}.md"
        for side in TEXTS:
            self.repo.git("mv", self.path(side), f"docs/{side}/{name}")

    def copy_edit(self):
        """Reword a source, with the trailer which says that its translation still holds."""
        self.reword(SOURCE, self.some_block())
        return COPY_EDIT

    def follow_up(self):
        """Give that trailer in a commit of its own."""
        self.owed.clear()
        return COPY_EDIT

    def accept(self):
        if self.owed:
            number = min(self.owed)
            line = 2 * list(self.read(SOURCE)).index(number) + 1
            twinpage.accept(self.repo.root, f"{self.path(SOURCE)}:{line}")
            self.owed.remove(number)

    def put_off(self):
        twinpage.accept(self.repo.root, later=True)
        self.owed.clear()

    def revert(self):
        """Revert the last commit. What is owed is then unknown, so nothing is taken as surely owed."""
        if self.repo.git("rev-list", "--no-merges", "main..HEAD"):
            self.repo.git("revert", "--no-commit", "HEAD")
            self.owed.clear()
            self.polished.update(self.read(SOURCE))

    def copy_with_other_dates_and_authors(self, copy):
        """Fill the empty repository `copy` with the same commits, made by other people at other times."""

        def other_person(match):
            name = self.random.choice([b"ann", b"bo"])
            time = self.random.choice([600, 3000, 90_000])
            return b"%s %s <%s@example.org> %d +0000" % (match[1], name, name, 1_700_000_000 + time)

        export = subprocess.run(
            ["git", "fast-export", "--all"], cwd=self.repo.root, capture_output=True
        ).stdout
        stream = re.sub(rb"(?m)^(author|committer) .*$", other_person, export)
        subprocess.run(["git", "fast-import", "--quiet"], cwd=copy.root, input=stream, check=True)
        copy.git("checkout", "-qf", self.repo.git("branch", "--show-current"))
        return copy


def seeds(default):
    """Return the seeds of the histories to try. TWINPAGE_SEEDS sets how many."""
    return range(int(os.environ.get("TWINPAGE_SEEDS", default)))
