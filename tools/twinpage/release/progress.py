"""How far each base's last confirmed release has come in this clone, so that a later run can continue it."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from twinpage.git.history import find_child_with_tree
from twinpage.git.repository import Git
from twinpage.release.plan import Plan
from twinpage.store import state

_FILE = "release.json"


@dataclass(frozen=True)
class Progress:
    plan: Plan
    stage: Literal["confirmed", "proposed", "merged", "published", "finished"]
    """Only a release through a pull request is ever "proposed" or "merged"."""
    tree: str
    """What is committed: the plan's tree, with whatever `prepare` changed."""
    head: str = ""
    """The pull request's commit, and later the merged one. A commit on the base is known by its tree."""

    def commit(self, git: Git) -> str | None:
        if self.head:
            return git.resolve(self.head)
        return find_child_with_tree(git, self.plan.parent, self.tree, self.plan.base)

    def save(self, git: Git) -> "Progress":
        others = [asdict(other) for other in _load_all(git) if other.plan.base != self.plan.base]
        state.save(git.directory / _FILE, asdict(self) | {"others": others})
        return self


def load_progress(git: Git, base: str) -> Progress | None:
    return next((progress for progress in _load_all(git) if progress.plan.base == base), None)


def _load_all(git: Git) -> list[Progress]:
    """The file holds the newest release, and under "others" those of other bases."""

    def read(stored: Any) -> list[Progress]:
        return [_read(stored), *map(_read, stored.get("others", ()))]

    return state.load(git.directory / _FILE, read) or []


def _read(stored: Any) -> Progress:
    """Earlier releases stored no tag, which was always `v` and the version, and no tree of their own."""
    fields: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value for key, value in stored["plan"].items()
    }
    fields.setdefault("tag", f"v{fields['version']}")
    plan = Plan(**fields)
    return Progress(plan, stored["stage"], stored.get("tree", plan.tree), stored.get("head", ""))
