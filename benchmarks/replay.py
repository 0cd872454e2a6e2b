"""Adopt twinpage part-way through a team's history, and replay the rest as pull requests.

Nobody in the replay runs twinpage after `init`, and every commit is merged whatever the gate says. A commit
that changes both languages is judged twice: whole, and with its translations withheld. A team for which
`init` sets `lag` is replayed without it, where the targets apply, and then with it.
Needs TWINPAGE_CORPORA. Exits 1 when a target is missed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import twinpage

OTHER_LANGUAGES = {
    "rslib": (),
    "vitepress": tuple(f"docs/{tag}" for tag in ("es", "fa", "ja", "ko", "pt", "ru")),
}
"""For each team, the folders that are left out so that only English and Chinese remain."""
SYNC_RULES = ("stale", "unrecorded", "hand-edited", "unreadable")
MOST_BLOCKED, FEWEST_CAUGHT = 0.10, 0.95
LAG = "lag = true\n"
OURS = ("twinpage.toml", ".twinpage")


class Replay:
    """A clone whose `main` holds the team's files, and what `init` wrote."""

    def __init__(self, bundle: Path, root: Path, commits: int, left_out: Sequence[str], lag: bool) -> None:
        subprocess.run(["git", "clone", "-q", bundle, root], check=True)
        self.root, self.left_out = root, left_out
        self.git("remote", "remove", "origin")
        adopted, *self.commits = self.git("rev-list", "--first-parent", "--reverse", "HEAD").split()[
            -commits - 1 :
        ]
        self.git("checkout", "-qB", "main", adopted)
        if left_out:
            self.git("rm", "-rq", "--ignore-unmatch", *left_out)
            self.git("commit", "-qm", "docs: keep two languages")
        subprocess.run([sys.executable, "-m", "twinpage", "init"], cwd=root, check=True, capture_output=True)
        config = root / "twinpage.toml"
        self.init_sets_lag = LAG in config.read_text()
        if not lag:
            config.write_text(config.read_text().replace(LAG, ""))
        self.git("add", "-A")
        self.git("commit", "-qm", "chore: adopt twinpage")

    def git(self, *args: str) -> str:
        identity = "-c", "user.name=Replay", "-c", "user.email=replay@example.com", "-c", "gc.auto=0"
        return subprocess.run(
            ["git", *identity, *args], cwd=self.root, check=True, capture_output=True, text=True
        ).stdout

    def propose(self, commit: str, withheld: Sequence[str] = ()) -> twinpage.GateReport:
        """Put the commit's files on a branch, except those `withheld`, and ask the gate."""
        self.git("checkout", "-qB", "half" if withheld else "topic", "main")
        left_alone = (f":(exclude,literal){path}" for path in (*OURS, *self.left_out, *withheld))
        self.git("restore", f"--source={commit}", "--staged", "--worktree", "--", ".", *left_alone)
        self.git("commit", "-q", "--allow-empty", "-C", commit)
        return twinpage.gate(self.root, "main", "replayed")

    def merge(self) -> None:
        self.git("checkout", "-q", "main")
        self.git("merge", "-q", "--no-ff", "-m", "Merge", "topic")

    def changed(self) -> set[str]:
        return set(self.git("diff", "--name-only", "--no-renames", "-z", "main", "topic").split("\0"))

    def errors(self, paths: Iterable[str]) -> Counter[tuple[str, str]]:
        """What `check` finds in those of these pages that exist."""
        present = [path for path in paths if (self.root / path).exists()]
        findings = twinpage.check(self.root, present).findings if present else ()
        return Counter((f.rule, f.path) for f in findings if f.severity == "error")


def measure(replay: Replay, verbose: bool) -> bool:
    adopted = twinpage.check(replay.root).findings
    sync_errors = sum(f.severity == "error" and f.rule in SYNC_RULES for f in adopted)
    seen: Counter[str] = Counter()
    for commit in replay.commits:
        whole, changed = replay.propose(commit), replay.changed()
        targets = [pair.target for pair in whole.pairs if pair.target in changed]
        is_two_sided = targets and any(pair.source in changed for pair in whole.pairs)
        errors = [finding for finding in whole.findings if finding.severity == "error"]
        title = f"{commit[:8]} {replay.git('log', '-1', '--format=%s', commit).strip()}"
        if not targets and any(pair.source in changed for pair in whole.pairs):
            seen.update(one_sided=1, one_sided_blocked=not whole.ready)
        if is_two_sided:
            caught = not replay.propose(commit, targets).ready
            for_sync = any(finding.rule in SYNC_RULES for finding in errors)
            seen.update(two_sided=1, blocked=not whole.ready, for_sync=for_sync, caught=caught)
            if verbose and not caught:
                print(f"  passed without its translations: {title}")
            if verbose and not whole.ready:
                print(f"  blocked: {title}")
                print(*(f"    {f.rule} {f.path}:{f.line} {f.message}" for f in errors[:8]), sep="\n")
            replay.git("checkout", "-q", "main")
            before = replay.errors(targets)
        replay.merge()
        if is_two_sided and whole.ready and (new := replay.errors(targets) - before):
            seen.update(reddened=1)
            if verbose:
                print(f"  passed, and left a new error on main: {title}: {list(new)}")
    total = seen["two_sided"]
    print(f"  after init: {sync_errors} sync errors, {sum(f.debt for f in adopted)} blocks of debt")
    print(f"  {total} of {len(replay.commits)} commits change both languages")
    print(
        f"  blocked: {seen['blocked']} ({seen['blocked'] / total:.1%}), {seen['for_sync']} of them for sync"
    )
    print(f"  blocked without their translations: {seen['caught']} ({seen['caught'] / total:.1%})")
    print(f"  change the source alone: {seen['one_sided']}, of which blocked: {seen['one_sided_blocked']}")
    print(f"  passed, and left a new error in their pages on main: {seen['reddened']}")
    return (
        not sync_errors
        and seen["blocked"] <= MOST_BLOCKED * total
        and seen["caught"] >= FEWEST_CAUGHT * total
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "teams",
        nargs="*",
        default=list(OTHER_LANGUAGES),
        help="NAME for NAME-docs.bundle, or a repository's path",
    )
    parser.add_argument("--commits", type=int, default=100, help="how many to replay")
    parser.add_argument(
        "--verbose", action="store_true", help="show each commit that goes against the target"
    )
    parser.add_argument("--all-languages", action="store_true", help="and not only English and Chinese")
    parser.add_argument(
        "--leave-out", action="append", default=[], metavar="PATH", help="another language's folder"
    )
    options = parser.parse_args()
    folder = os.environ.get("TWINPAGE_CORPORA") or sys.exit("set TWINPAGE_CORPORA to the folder of corpora")
    met = []
    for team in options.teams:
        history = Path(team) if Path(team).is_dir() else Path(folder, f"{team}-docs.bundle")
        left_out = [*options.leave_out, *(() if options.all_languages else OTHER_LANGUAGES.get(team, ()))]
        with tempfile.TemporaryDirectory() as scratch:
            print(team, flush=True)
            replay = Replay(history, Path(scratch, "strict"), options.commits, left_out, lag=False)
            met.append(measure(replay, options.verbose))
            print("  MISSED\n" * (not met[-1]), end="")
            if replay.init_sets_lag:
                print(f"{team}, with the `lag` that init sets", flush=True)
                measure(
                    Replay(history, Path(scratch, "lag"), options.commits, left_out, lag=True),
                    options.verbose,
                )
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
