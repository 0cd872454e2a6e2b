"""Clone a team's history and work in the clone, for the benchmarks that replay commits."""

import subprocess
from pathlib import Path

TWINPAGE_FILES = ("twinpage.toml", ".twinpage")
"""What adopting twinpage adds to a repository. The team's own commits do not have these."""
_SETTINGS = ("-c", "user.name=Replay", "-c", "user.email=replay@example.com", "-c", "gc.auto=0")


def find_history(team: str, corpora: str) -> Path:
    """Return `team` itself if it is a repository's path, and otherwise its bundle among the corpora."""
    return Path(team) if Path(team).is_dir() else Path(corpora, f"{team}-docs.bundle")


def clone(history: Path, root: Path) -> None:
    """Clone a bundle or a repository into `root`, with no remote, so that only local branches count."""
    subprocess.run(["git", "clone", "-q", history, root], check=True)
    git(root, "remote", "remove", "origin")


def git(root: Path, *args: str) -> str:
    """Run git in `root` and return its output, with line endings as they are."""
    done = subprocess.run(["git", *_SETTINGS, *args], cwd=root, check=True, capture_output=True)
    return done.stdout.decode()


def stage_commit(root: Path, commit: str, left_alone: list[str]) -> None:
    """Make the index and the work tree match the commit, except for twinpage's files and `left_alone`."""
    exclusions = [f":(exclude,literal){path}" for path in (*TWINPAGE_FILES, *left_alone)]
    git(root, "restore", f"--source={commit}", "--staged", "--worktree", "--", ".", *exclusions)
