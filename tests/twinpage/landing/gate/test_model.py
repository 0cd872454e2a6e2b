"""Random branches, against a model that only remembers which text each block had on the base.

TWINPAGE_SEEDS sets how many histories are tried.
"""

import os
import re
from itertools import count
from random import Random

import pytest

import twinpage
from support.team import CONFIG, COPY_EDIT, branch, gate, land

SYNC_RULES = ("stale", "unrecorded")
TEXTS = {"zh-CN": "选项 `key_{}` 控制缓存的{}。", "en": "The option `key_{}` controls the {} of the cache."}
WORDS = {
    "zh-CN": [
        one + other
        for one in "大小高低长短快慢"
        for other in ("容量", "寿命", "位置", "格式", "权限", "速度")
    ],
    "en": [
        f"{a} {b}"
        for a in ["big", "small", "high", "low", "long", "short", "fast", "slow"]
        for b in ["size", "age", "place", "form", "mode", "rate"]
    ],
}


class Team:
    """Each block carries its number, so the model can read any commit without twinpage's help."""

    def __init__(self, repo, seed):
        self.repo, self.random, self.numbers, self.name = repo, Random(seed), count(), "page"
        self.words = {side: iter(self.random.sample(words, len(words)) * 9) for side, words in WORDS.items()}
        self.accepted = set()
        numbers = [next(self.numbers) for _ in range(6)]
        for side in TEXTS:
            self.write(side, {number: self.text(side, number) for number in numbers})
        repo.commit("docs: add", {"twinpage.toml": CONFIG})
        if seed % 2 == 0:
            twinpage.accept(repo.root, "docs")
            repo.commit("chore: adopt twinpage")

    def text(self, side, number):
        return TEXTS[side].format(number, next(self.words[side]))

    def path(self, side):
        [file] = (self.repo.root / "docs" / side).glob("*.md")
        return f"docs/{side}/{file.name}"

    def read(self, side):
        return {
            int(re.search(r"\d+", text)[0]): text
            for text in self.repo.read(self.path(side)).split("\n\n")[:-1]
        }

    def write(self, side, blocks):
        path = self.path(side) if (self.repo.root / "docs" / side).exists() else f"docs/{side}/page.md"
        self.repo.write(path, "".join(f"{text}\n\n" for text in blocks.values()))

    def state(self):
        return {side: self.read(side) for side in TEXTS}

    def reword(self, *sides, number=None):
        number = (
            self.random.choice(sorted(self.read("en").keys() & self.read("zh-CN").keys()))
            if number is None
            else number
        )
        for side in sides:
            self.write(side, self.read(side) | {number: self.text(side, number)})
        return number

    def act(self, base):
        action = self.random.choice(
            [
                "source",
                "both",
                "both",
                "target",
                "follow",
                "add",
                "drop",
                "accept",
                "trailer",
                "revert",
                "rename",
            ]
        )
        now, message = self.state(), "docs: edit"
        alone = changed_alone(base, now)
        if action in ("source", "both", "target"):
            self.reword(*{"source": ["zh-CN"], "both": TEXTS, "target": ["en"]}[action])
        elif action == "follow" and alone:
            self.reword("en", number=min(alone))
        elif action == "add":
            number, at = next(self.numbers), self.random.randrange(len(now["en"]))
            for side, blocks in now.items():
                items = list(blocks.items())
                self.write(side, dict([*items[:at], (number, self.text(side, number)), *items[at:]]))
        elif action == "drop" and len(now["en"]) > 5:
            number = self.random.choice(sorted(now["en"]))
            for side, blocks in now.items():
                self.write(side, {n: text for n, text in blocks.items() if n != number})
        elif action == "accept" and alone:
            line = 2 * list(now["zh-CN"]).index(min(alone)) + 1
            twinpage.accept(self.repo.root, f"{self.path('zh-CN')}:{line}")
            self.accepted.add(now["zh-CN"][min(alone)])
        elif action == "trailer" and not alone:
            number, message = self.reword("zh-CN"), COPY_EDIT
            self.accepted.add(self.read("zh-CN")[number])
        elif action == "revert" and self.repo.git("rev-list", "--first-parent", "main..HEAD"):
            self.repo.git("revert", "--no-commit", "HEAD")
        elif action == "rename":
            name = f"page{next(self.numbers)}.md"
            for side in TEXTS:
                self.repo.git("mv", self.path(side), f"docs/{side}/{name}")
        self.repo.commit(message)


def changed_alone(base, now):
    return {
        number
        for number, text in now["zh-CN"].items()
        if text != base["zh-CN"].get(number) and now["en"].get(number) == base["en"].get(number)
    }


@pytest.mark.parametrize("seed", range(int(os.environ.get("TWINPAGE_SEEDS", "4"))))
def test_the_gate_stops_a_source_that_changed_alone_and_nothing_else(repo, seed):
    team = Team(repo, seed)
    for _ in range(5):
        base = team.state()
        team.accepted.clear()
        branch(repo)
        for _ in range(team.random.randint(1, 4)):
            team.act(base)
        if team.random.random() < 0.3:  # the base moves on, and the branch takes that in
            repo.git("switch", "-q", "main")
            team.reword("en")
            repo.commit("docs: polish")
            base = team.state()
            repo.git("switch", "-q", "topic")
            repo.git("merge", "-X", "theirs", "main", check=False)
            repo.commit("Merge main")
        now = team.state()
        alone = changed_alone(base, now)
        owed = {number for number in alone if now["zh-CN"][number] not in team.accepted}
        report = gate(repo)
        lines = {f.line for f in report.findings if f.severity == "error" and f.rule in SYNC_RULES}
        stopped = {list(now["zh-CN"])[line // 2] for line in lines}
        assert owed <= stopped <= alone
        if report.ready:
            land(repo, team.random.choice(["merge", "squash"]))
            assert twinpage.check(repo.root).ok
        else:
            repo.git("switch", "-q", "main")
            repo.git("branch", "-qD", "topic")
