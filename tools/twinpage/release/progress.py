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
    """A confirmed release, and the last stage that it reached."""

    plan: Plan
    stage: Literal["confirmed", "proposed", "merged", "published", "finished"]
    """Only a release through a pull request is ever "proposed" or "merged"."""
    tree: str
    """What is committed: the plan's tree, with whatever `prepare` changed."""
    head: str = ""
    """The pull request's commit, and later the merged one. A commit on the base is known by its tree."""

    def find_commit(self, git: Git) -> str | None:
        """Return the release commit, or None if it was never made or is gone."""
        if self.head:
            return git.resolve(self.head)
        return find_child_with_tree(git, self.plan.parent, self.tree, self.plan.base)

    def save(self, git: Git) -> "Progress":
        """Store this in place of its base's earlier release, and return it."""
        others = [asdict(other) for other in _load_all(git) if other.plan.base != self.plan.base]
        state.save(git.directory / _FILE, asdict(self) | {"others": others})
        return self


def load_progress(git: Git, base: str) -> Progress | None:
    """Return the last release that was confirmed for this base, finished or not."""
    return next((progress for progress in _load_all(git) if progress.plan.base == base), None)


def _load_all(git: Git) -> list[Progress]:
    return state.load(git.directory / _FILE, _parse_file) or []


def _parse_file(stored: Any) -> list[Progress]:
    """Read the newest release, and under "others" those of other bases."""
    return [_parse_progress(stored), *map(_parse_progress, stored.get("others", ()))]


def _parse_progress(stored: Any) -> Progress:
    fields: dict[str, Any] = {}
    for key, value in stored["plan"].items():
        fields[key] = tuple(value) if isinstance(value, list) else value
    # Earlier releases stored no tag, which was always `v` and the version, and no tree of their own.
    fields.setdefault("tag", f"v{fields['version']}")
    plan = Plan(**fields)
    return Progress(plan, stored["stage"], stored.get("tree", plan.tree), stored.get("head", ""))
