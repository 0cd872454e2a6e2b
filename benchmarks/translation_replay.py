"""Replay the source half of a team's commits through `translate`, answering with the team's own translation.

For each page of which a commit changes both languages, the pair is taken as in sync just before it. The page
that `translate` writes is then compared with the one that the team wrote. Last, every folder of sources is
renamed, and each twin must follow with nothing changed but its addresses.
Needs TWINPAGE_CORPORA. Exits 1 when a target is missed.
"""

import argparse
import difflib
import os
import posixpath
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import twinpage
from twinpage.language import CHINESE, ENGLISH
from twinpage.markdown.elements.tables import remove_padding
from twinpage.markdown.parse.parser import parse_text
from twinpage.sync.align import align

FEWEST_IDENTICAL = 0.85
FOLDERS = {"rslib": "website/docs", "vitepress": "docs"}
"""For each team, the folder that holds `en` and `zh`."""
CONFIG = """\
[[pairs]]
source = "{folder}/en/**/*.{ending}"
target = "{folder}/zh/**/*.{ending}"
source-language = "en"
target-language = "zh-CN"
"""
ADDRESS = re.compile(r"""\]\([^)]*\)|(?<=\]: ).*|["'][^"'\n]*/[^"'\n]*["']|(?<=@include: )\S+|(?<=<<< )\S+""")


@dataclass
class Tally:
    pages: int = 0
    identical: int = 0
    unwritten: int = 0
    """Pages that `translate` held back, most often because a rule refused the team's answer."""
    sent: int = 0
    lost: list[str] = field(default_factory=list)
    """Lines that the team kept, and `translate` did not."""


class Team:
    """A clone of one team's history."""

    def __init__(self, history: Path, root: Path, folder: str) -> None:
        subprocess.run(["git", "clone", "-q", history, root], check=True)
        self.root, self.folder = root, folder
        self.git("remote", "remove", "origin")
        self.tip = self.git("rev-parse", "HEAD").strip()

    def git(self, *args: str) -> str:
        identity = "-c", "user.name=Replay", "-c", "user.email=replay@example.com", "-c", "gc.auto=0"
        done = subprocess.run(["git", *identity, *args], cwd=self.root, check=True, capture_output=True)
        return done.stdout.decode()

    def twin_of(self, source: str) -> str:
        return source.replace(f"{self.folder}/en/", f"{self.folder}/zh/", 1)

    def text(self, path: str) -> str:
        file = self.root / path
        return file.read_bytes().decode() if file.exists() else ""

    def edited_sources(self, commit: str) -> list[str]:
        """Return the sources that the commit edits together with their translation."""
        options = "--name-only", "--no-renames", "--diff-filter=M", "-z"
        edited = self.git("diff", *options, f"{commit}^", commit).split("\0")
        pages = [path for path in edited if path.endswith((".md", ".mdx"))]
        return [path for path in pages if self.twin_of(path) != path and self.twin_of(path) in pages]

    def adopt(self, commit: str, sources: Sequence[str]) -> None:
        """Check out the commit, with these pairs recorded as in sync."""
        self.git("checkout", "-qfB", "main", commit)
        self.git("clean", "-qfd")
        shutil.rmtree(self.root / ".git" / "twinpage", ignore_errors=True)
        endings = {path.suffix[1:] for path in (self.root / self.folder / "en").rglob("*.md*")}
        tables = [CONFIG.format(folder=self.folder, ending=ending) for ending in sorted(endings)]
        (self.root / "twinpage.toml").write_text("\n".join(tables))
        (self.root / ".gitignore").unlink(missing_ok=True)  # A pattern such as `dist-*` would hide a record.
        twinpage.accept(self.root, sources)
        self.git("add", "-A")
        self.git("commit", "-qm", "chore: adopt twinpage")


def answers_in(team: Team, commit: str, source: str) -> dict[tuple[str, str], str]:
    """Return the team's translation of each block, by the page's path and the block's text."""
    pages = []
    for path in (source, team.twin_of(source)):
        pages.append(parse_text(team.git("show", f"{commit}:{path}"), path).blocks)
    answers = {}
    for group in align(pages[0], pages[1], (ENGLISH, CHINESE)):
        for block, translation in zip(group.source, group.target, strict=False):
            answers.setdefault((source, block.source), translation.source)
    return answers


def replay(team: Team, commit: str, tally: Tally, verbose: bool) -> None:
    sources = team.edited_sources(commit)
    if not sources:
        return
    team.adopt(f"{commit}^", sources)
    before = {source: team.text(team.twin_of(source)) for source in sources}
    untouched = [f":(exclude){path}" for path in ("twinpage.toml", ".twinpage")]
    untouched += [f":(exclude,literal){team.twin_of(source)}" for source in sources]
    team.git("restore", f"--source={commit}", "--staged", "--worktree", "--", ".", *untouched)
    team.git("commit", "-qm", "docs: change the sources")
    answers = {}
    for source in sources:
        answers |= answers_in(team, commit, source)

    def translator(segments: Sequence[twinpage.Segment]) -> list[str]:
        tally.sent += sum(not segment.problems for segment in segments)
        return [answers.get((segment.path, segment.source), segment.source) for segment in segments]

    report = twinpage.translate(team.root, sources, translator)
    for source in sources:
        target = team.twin_of(source)
        ours, theirs = team.text(target), team.git("show", f"{commit}:{target}")
        failures = [problem for problem in report.failures if problem.path in (source, target)]
        lost = lines_of(before[source]) & lines_of(theirs)
        # Code that is the same in both languages follows the source, even where the team's did not.
        lost -= lines_of(team.git("show", f"{commit}^:{source}")) - lines_of(team.text(source))
        lost -= lines_of(ours)
        tally.pages += 1
        tally.identical += ours == theirs
        tally.unwritten += bool(failures)
        tally.lost += [f"{commit[:8]} {target}: {line}" for line in lost]
        if verbose and ours != theirs:
            print(f"=== {commit[:8]} {target}", *failures, sep="\n")
            difference = difflib.unified_diff(theirs.splitlines(), ours.splitlines(), "team", "ours", n=1)
            print(*([] if failures else list(difference)[2:40]), sep="\n")


def lines_of(text: str) -> Counter[str]:
    """Count the lines that hold words. A row that is only padded anew is the same line."""
    lines = [line for line in text.splitlines() if any(map(str.isalnum, line))]
    return Counter(remove_padding(line) if line.startswith("|") else line for line in lines)


def rename_folders(team: Team, verbose: bool) -> tuple[int, int]:
    """Move every folder of sources one level down. Return how many twins followed whole, and of how many."""
    team.adopt(team.tip, ["."])
    top = f"{team.folder}/en"
    moves = {}
    for source in team.git("ls-files", "-z", f"{top}/*/*.md", f"{top}/*/*.mdx").split("\0")[:-1]:
        if (team.root / team.twin_of(source)).exists():
            moves[source] = source.replace(top, f"{top}/moved", 1)
    before = {source: team.text(team.twin_of(source)) for source in moves}
    (team.root / top / "moved").mkdir()
    for folder in {posixpath.relpath(source, top).partition("/")[0] for source in moves}:
        team.git("mv", f"{top}/{folder}", f"{top}/moved/{folder}")
    team.git("commit", "-qm", "docs: move the sources")
    twinpage.translate(team.root, translator=lambda segments: [segment.source for segment in segments])
    whole = 0
    for old, new in moves.items():
        after = team.text(team.twin_of(new))
        is_gone = not (team.root / team.twin_of(old)).exists()
        has_record = (team.root / ".twinpage" / f"{team.twin_of(new)}.sync").exists()
        is_whole = is_gone and has_record and ADDRESS.sub("", after) == ADDRESS.sub("", before[old])
        whole += is_whole
        if verbose and not is_whole:
            print(f"=== {team.twin_of(old)} did not follow its source whole")
    return whole, len(moves)


def measure(team: Team, commits: int, verbose: bool) -> bool:
    tally = Tally()
    history = team.git("rev-list", "--first-parent", "--min-parents=1", f"--max-count={commits}", "HEAD")
    for commit in reversed(history.split()):
        replay(team, commit, tally, verbose)
    whole, renamed = rename_folders(team, verbose)
    share = tally.identical / max(tally.pages, 1)
    print(f"  {tally.identical} of {tally.pages} pages are byte for byte the team's ({share:.1%})")
    print(f"  {tally.unwritten} were held back, and {tally.sent} blocks were sent")
    print(f"  lines that the team kept, and that were lost: {len(tally.lost)}")
    for line in tally.lost:
        print(f"    {line}")
    print(f"  {whole} of {renamed} twins followed a rename whole")
    return share >= FEWEST_IDENTICAL and not tally.lost and whole == renamed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("team", nargs="?", default="rslib", help="NAME for NAME-docs.bundle, or a repository")
    parser.add_argument("--folder", help="the folder that holds `en` and `zh`")
    parser.add_argument("--commits", type=int, default=100, help="how many of the last commits to replay")
    parser.add_argument("--verbose", action="store_true", help="show each page that differs")
    options = parser.parse_args()
    corpora = os.environ.get("TWINPAGE_CORPORA", "")
    if not (corpora or Path(options.team).is_dir()):
        print("skipped: name a repository, or set TWINPAGE_CORPORA", file=sys.stderr)
        return
    history = (
        Path(options.team) if Path(options.team).is_dir() else Path(corpora, f"{options.team}-docs.bundle")
    )
    folder = options.folder or FOLDERS.get(options.team) or sys.exit("name the pages' folder with --folder")
    print(options.team, flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        is_met = measure(Team(history, Path(scratch, "clone"), folder), options.commits, options.verbose)
    sys.exit(0 if is_met else "  MISSED")


if __name__ == "__main__":
    main()
