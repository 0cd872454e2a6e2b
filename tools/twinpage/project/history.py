"""The versions that each page has had, from one `git log`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from twinpage.errors import Unreadable
from twinpage.project.git import Git
from twinpage.project.lookalikes import Lookalikes
from twinpage.project.pairs import Pair
from twinpage.project.patterns import MARKDOWN_ENDINGS, is_markdown
from twinpage.project.tree import Tree


class _Version(NamedTuple):
    step: int
    """The commit's place in the history. Files that changed together share it."""
    commit: str
    blob: str


class Timeline:
    """The first-parent history that leads up to a tree: all of it, or what follows the commit `since`.

    A blob is "" where the file was deleted.
    """

    def __init__(self, git: Git | None, tree: Tree, pairs: Sequence[Pair], tip: str, since: str = "") -> None:
        self._git = git if git and git.resolve(tip) else None
        self._tree = tree
        self._cut_off = self._git.shallow_commits if self._git else frozenset()
        paths = (path for pair in pairs for path in (pair.source, pair.target))
        self._log = _page_versions(self._git, f"{since}..{tip}" if since else tip, paths) if self._git else {}

    def blobs(self, path: str) -> list[str]:
        """The file's contents, oldest first."""
        return [version.blob for version in self._versions(path)]

    def steps(self, pair: Pair) -> list[tuple[str | None, str | None]]:
        """For each commit that touched the pair, its two new blobs. None is a side that did not change."""
        here, there = ({v.step: v.blob for v in self._versions(path)} for path in (pair.source, pair.target))
        return [(here.get(step), there.get(step)) for step in sorted(here.keys() | there.keys())]

    def is_complete(self, pair: Pair) -> bool:
        """Whether the history reaches back to where the pair began."""
        firsts = [versions[0] for path in (pair.source, pair.target) if (versions := self._versions(path))]
        return self._git is not None and (len(firsts) < 2 or max(firsts).commit not in self._cut_off)

    def _versions(self, path: str) -> list[_Version]:
        if path in self._log or not self._log:
            return self._log.get(path, [])
        try:
            former = self._gone.find(_lines(self._tree.read(path)))  # renamed since the last commit
        except Unreadable:
            return []
        return self._log[former] if former else []

    @cached_property
    def _gone(self) -> Lookalikes:
        last = {
            path: versions[-1].blob for path, versions in self._log.items() if path not in self._tree.paths
        }
        return Lookalikes(
            {path: _lines(self._git.blob(blob)) for path, blob in last.items() if blob and self._git}
        )


def _lines(data: bytes | None) -> set[bytes]:
    return set((data or b"").splitlines()) - {b""}


def _page_versions(git: Git, revisions: str, also: Iterable[str]) -> dict[str, list[_Version]]:
    """Each Markdown file's first-parent history, oldest first, following renames.

    `also` names files that count whatever their ending.
    """
    patterns = [f":(icase)*{ending}" for ending in MARKDOWN_ENDINGS]
    patterns += [f":(literal){path}" for path in also if not is_markdown(path)]
    options = "--first-parent --diff-merges=first-parent --root --reverse --raw -z -M --no-abbrev --format=%H"
    log = git.run("log", *options.split(), revisions, "--", *patterns)

    versions: dict[str, list[_Version]] = defaultdict(list)
    fields = iter(log.split("\0"))
    step, commit = -1, ""
    for field in fields:
        words = field.split()
        if len(words) == 1:
            step, commit = step + 1, words[0]
        elif words:
            _, _, _, blob, status = words
            path = next(fields)
            if status.startswith("R"):
                earlier, path = versions.pop(path, []), next(fields)
                versions[path] = earlier
            versions[path].append(_Version(step, commit, "" if status == "D" else blob))
    return dict(versions)
