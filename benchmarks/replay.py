"""Measure the gate: adopt twinpage part-way through a team's history, and replay the rest as pull requests.

Adopting is a bare `init`. Nobody in the replay runs twinpage after that, and every commit is merged whatever
the gate says. A commit that changes both languages is judged twice: whole, when it should pass, and with its
translations withheld, when it should be blocked. Some whole commits are rightly blocked, so read them with
--verbose. A team for which `init` sets `lag` is replayed without it, where the targets apply, and then with.

Languages other than English and Chinese are left out, because a change must reach every target to pass. The
gate was tuned on the two default histories, so name another repository for a figure on unseen commits.

Needs TWINPAGE_CORPORA. Exits 1 when a target is missed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from histories import clone, find_history, git, stage_commit

import twinpage

OTHER_LANGUAGES = {
    "rslib": (),
    "vitepress": tuple(f"docs/{tag}" for tag in ("es", "fa", "ja", "ko", "pt", "ru")),
}
"""For each team, the folders that are left out so that only English and Chinese remain."""
SYNC_RULES = ("stale", "unrecorded", "hand-edited", "unreadable")
MOST_BLOCKED = 0.10
FEWEST_CAUGHT = 0.95
LAG_SETTING = "lag = true\n"
MOST_ERRORS_SHOWN = 8


@dataclass(frozen=True)
class Replay:
    """A clone whose `main` holds the team's files and what `init` wrote, and the commits still to come."""

    root: Path
    commits: list[str]
    left_out: Sequence[str]
    init_sets_lag: bool

    def propose(self, commit: str, withheld: Sequence[str] = ()) -> twinpage.GateReport:
        """Put the commit's files on a branch, except those `withheld`, and ask the gate."""
        git(self.root, "checkout", "-qB", "half" if withheld else "topic", "main")
        stage_commit(self.root, commit, [*self.left_out, *withheld])
        git(self.root, "commit", "-q", "--allow-empty", "-C", commit)
        return twinpage.gate(self.root, "main", "replayed")

    def list_changed_paths(self) -> set[str]:
        """Return the paths that the last whole proposal changes."""
        return set(git(self.root, "diff", "--name-only", "--no-renames", "-z", "main", "topic").split("\0"))

    def merge(self) -> None:
        """Merge the last whole proposal into `main`."""
        git(self.root, "checkout", "-q", "main")
        git(self.root, "merge", "-q", "--no-ff", "-m", "Merge", "topic")

    def count_errors_on_main(self, paths: Iterable[str]) -> Counter[tuple[str, str]]:
        """Check those of these pages that `main` has, and count the errors by rule and path."""
        git(self.root, "checkout", "-q", "main")
        present = [path for path in paths if (self.root / path).exists()]
        if not present:
            return Counter()
        errors = _keep_errors(twinpage.check(self.root, present).findings)
        return Counter((error.rule, error.path) for error in errors)


@dataclass
class GateTally:
    """How many commits had each outcome."""

    two_sided: int = 0
    """Commits that change both languages. The next four counts are among these."""
    blocked: int = 0
    blocked_for_sync: int = 0
    blocked_without_translations: int = 0
    left_new_error: int = 0
    source_only: int = 0
    source_only_blocked: int = 0


def adopt(history: Path, root: Path, commits: int, left_out: Sequence[str], *, keep_lag: bool) -> Replay:
    """Clone the history, go back by `commits`, and commit what `twinpage init` writes there."""
    clone(history, root)
    all_commits = git(root, "rev-list", "--first-parent", "--reverse", "HEAD").split()
    start, *to_replay = all_commits[-commits - 1 :]
    git(root, "checkout", "-qB", "main", start)
    if left_out:
        git(root, "rm", "-rq", "--ignore-unmatch", *left_out)
        git(root, "commit", "-qm", "docs: keep two languages")
    subprocess.run([sys.executable, "-m", "twinpage", "init"], cwd=root, check=True, capture_output=True)
    config = root / "twinpage.toml"
    settings = config.read_text()
    if not keep_lag:
        config.write_text(settings.replace(LAG_SETTING, ""))
    git(root, "add", "-A")
    git(root, "commit", "-qm", "chore: adopt twinpage")
    return Replay(root, to_replay, left_out, init_sets_lag=LAG_SETTING in settings)


def replay_commit(replay: Replay, commit: str, tally: GateTally, verbose: bool) -> None:
    """Put one commit to the gate, count the outcome, and merge it."""
    report = replay.propose(commit)
    changed = replay.list_changed_paths()
    changes_source = any(pair.source in changed for pair in report.pairs)
    targets = [pair.target for pair in report.pairs if pair.target in changed]
    if not (changes_source and targets):
        if changes_source:
            tally.source_only += 1
            tally.source_only_blocked += not report.ready
        replay.merge()
        return

    errors = _keep_errors(report.findings)
    passes_without_translations = replay.propose(commit, withheld=targets).ready
    errors_before = replay.count_errors_on_main(targets)
    replay.merge()
    new_errors = replay.count_errors_on_main(targets) - errors_before if report.ready else Counter()

    tally.two_sided += 1
    tally.blocked += not report.ready
    tally.blocked_for_sync += any(error.rule in SYNC_RULES for error in errors)
    tally.blocked_without_translations += not passes_without_translations
    tally.left_new_error += bool(new_errors)
    if not verbose:
        return
    subject = git(replay.root, "log", "-1", "--format=%s", commit).strip()
    title = f"{commit[:8]} {subject}"
    if passes_without_translations:
        print(f"  passed without its translations: {title}")
    if not report.ready:
        print(f"  blocked: {title}")
        for error in errors[:MOST_ERRORS_SHOWN]:
            print(f"    {error.rule} {error.path}:{error.line} {error.message}")
    if new_errors:
        print(f"  passed, and left a new error on main: {title}: {list(new_errors)}")


def _keep_errors(findings: Iterable[twinpage.Finding]) -> list[twinpage.Finding]:
    return [finding for finding in findings if finding.severity == "error"]


def measure(replay: Replay, verbose: bool) -> bool:
    """Replay every commit, print the counts, and say whether they meet the targets."""
    after_init = twinpage.check(replay.root).findings
    sync_errors = sum(error.rule in SYNC_RULES for error in _keep_errors(after_init))
    debt = sum(finding.debt for finding in after_init)
    tally = GateTally()
    for commit in replay.commits:
        replay_commit(replay, commit, tally, verbose)

    total = tally.two_sided
    caught = tally.blocked_without_translations
    print(f"  after init: {sync_errors} sync errors, {debt} blocks of debt")
    print(f"  {total} of {len(replay.commits)} commits change both languages")
    print(
        f"  blocked: {tally.blocked} ({tally.blocked / total:.1%}), {tally.blocked_for_sync} of them for sync"
    )
    print(f"  blocked without their translations: {caught} ({caught / total:.1%})")
    print(f"  change the source alone: {tally.source_only}, of which blocked: {tally.source_only_blocked}")
    print(f"  passed, and left a new error in their pages on main: {tally.left_new_error}")
    return not sync_errors and tally.blocked <= MOST_BLOCKED * total and caught >= FEWEST_CAUGHT * total


def measure_team(team: str, corpora: str, options: argparse.Namespace) -> bool:
    """Replay a team's history, and say whether it meets the targets without `lag`."""
    history = find_history(team, corpora)
    left_out = list(options.leave_out)
    if not options.all_languages:
        left_out += OTHER_LANGUAGES.get(team, ())
    with tempfile.TemporaryDirectory() as scratch:
        print(team, flush=True)
        strict = adopt(history, Path(scratch, "strict"), options.commits, left_out, keep_lag=False)
        meets_targets = measure(strict, options.verbose)
        if not meets_targets:
            print("  MISSED")
        if strict.init_sets_lag:
            print(f"{team}, with the `lag` that init sets", flush=True)
            lagging = adopt(history, Path(scratch, "lag"), options.commits, left_out, keep_lag=True)
            measure(lagging, options.verbose)
    return meets_targets


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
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
    corpora = os.environ.get("TWINPAGE_CORPORA")
    if not corpora:
        sys.exit("set TWINPAGE_CORPORA to the folder of corpora")
    outcomes = [measure_team(team, corpora, options) for team in options.teams]
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
