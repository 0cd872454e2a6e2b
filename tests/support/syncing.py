"""A project that `sync` keeps translated, run as CI would: each time in a fresh clone."""

import itertools

import twinpage
from support.repo import Repo
from support.translating import ANSWERS, start

BRANCH = "twinpage/sync"
KNOWN = ANSWERS | {
    "超时为 60 秒。": "The time-out is 60 seconds.",
    "缓存可以随时删除。": "The cache may be deleted at any time.",
    "重试 3 次。": "It retries 3 times.",
    "日志": "Logs",
    "参见[安装](guide.md#安装)。": "See [Install](guide.md#安装).",
}


class Team:
    """A bare repository, its maintainer's clone, and the blocks that the runs have asked for."""

    def __init__(self, repo, mode="generated", **options):
        self.maintainer = start(repo, mode=mode, **options)
        self.remote = Repo.create(repo.root.parent / "remote.git", "--bare")
        repo.git("remote", "add", "origin", str(self.remote.root))
        repo.git("push", "-q", "-u", "origin", "main")
        self.asked = []
        self._numbers = itertools.count()

    def clone(self, *options):
        return self.remote.clone(self.remote.root.parent / f"clone{next(self._numbers)}", *options)

    def change(self, path, old, new):
        self.maintainer.replace(path, old, new)
        self.push()

    def push(self, files=None):
        self.maintainer.commit(files=files)
        self.maintainer.git("push", "-q")

    def review(self, path, old, new):
        """Edit a file on the standing branch, as a reviewer would."""
        reviewer = self.clone("-b", BRANCH)
        reviewer.replace(path, old, new)
        reviewer.commit("Reword")
        reviewer.git("push", "-q")

    def sync(self, answers=None, meanwhile=None, clone=None, **options):
        """Run `sync`, by default in a fresh clone. `meanwhile` is called once, while the engine works."""
        known = KNOWN | (answers or {})
        pending = [meanwhile] if meanwhile else []
        asked = []

        def translator(segments):
            asked.extend(segments)
            if pending:
                pending.pop()()
            return [known[segment.source] for segment in segments]

        report = twinpage.sync((clone or self.clone()).root, translator, **options)
        self.segments = asked
        self.asked = [segment.source for segment in asked]
        return report

    def offered(self, path):
        """Read a file on the standing branch."""
        return self.remote.git("show", f"{BRANCH}:{path}")

    def tip(self):
        """Return the commit of the standing branch, or an empty string if there is none."""
        return self.remote.git("rev-parse", "-q", "--verify", BRANCH, check=False)

    def merge(self, *options):
        self.maintainer.git("fetch", "-q")
        self.maintainer.git("merge", "-q", *options, f"origin/{BRANCH}")
        self.push()


def unreviewed_lines(repo, path):
    """The first line of each block of a translation that nobody has reviewed."""
    [pair] = [pair for pair in twinpage.status(repo.root).pairs if pair.target == path]
    lines = repo.read(path).split("\n")
    return [lines[verdict.target_lines[0] - 1] for verdict in pair.verdicts if not verdict.reviewed]
