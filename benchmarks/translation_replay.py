"""Replay the source half of a team's commits through `translate`, answering with the team's own translation.

For each page of which a commit changes both languages, the pair is taken as in sync just before it. The page
that `translate` writes is then compared with the one that the team wrote. Pages may differ harmlessly, as
where the team also polished other blocks. But no line may be lost: that is one which the team kept and
`translate` did not, a table row's padding aside.

Last, every folder of sources is renamed, and each twin must follow with nothing changed but its addresses.

No model is asked, so this says nothing about the quality of a translation. Needs TWINPAGE_CORPORA, or a
repository's path. Exits 1 when a target is missed.
"""

import argparse
import difflib
import os
import posixpath
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from histories import clone, find_history, git, stage_commit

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
ADDRESS = re.compile(
    r"""
      \]\([^)]*\)                     # ](../guide.md)
    | (?<=\]:[ ]).*                   # [label]: ../guide.md
    | ["'][^"'\n]*/[^"'\n]*["']       # import Tabs from '../tabs'
    | (?<=@include:[ ])\S+            # <!--@include: ./part.md-->
    | (?<=<<<[ ])\S+                  # <<< ./snippet.js
    """,
    re.VERBOSE,
)


@dataclass
class PageTally:
    """What became of the pages that were replayed."""

    pages: int = 0
    identical: int = 0
    held_back: int = 0
    """Pages that `translate` did not write, most often because a rule refused the team's answer."""
    blocks_sent: int = 0
    lost_lines: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Team:
    """A clone of one team's history."""

    root: Path
    folder: str
    """The folder that holds `en` and `zh`."""

    def find_target(self, source: str) -> str:
        """Return the path of an English page's Chinese twin. Any other path comes back as it is."""
        return source.replace(f"{self.folder}/en/", f"{self.folder}/zh/", 1)

    def read(self, path: str) -> str:
        """Read a file from the work tree. One that is missing reads as empty."""
        file = self.root / path
        return file.read_bytes().decode() if file.exists() else ""

    def read_at(self, commit: str, path: str) -> str:
        """Read a file as it is in a commit."""
        return git(self.root, "show", f"{commit}:{path}")

    def list_edited_sources(self, commit: str) -> list[str]:
        """Return the sources that the commit edits together with their translation."""
        options = "--name-only", "--no-renames", "--diff-filter=M", "-z"
        edited = git(self.root, "diff", *options, f"{commit}^", commit).split("\0")
        sources = []
        for path in edited:
            target = self.find_target(path)
            if path.endswith((".md", ".mdx")) and target != path and target in edited:
                sources.append(path)
        return sources

    def adopt(self, commit: str, sources: Sequence[str]) -> None:
        """Check out the commit, with these pairs recorded as in sync."""
        git(self.root, "checkout", "-qfB", "main", commit)
        git(self.root, "clean", "-qfd")
        shutil.rmtree(self.root / ".git" / "twinpage", ignore_errors=True)
        endings = {path.suffix[1:] for path in (self.root / self.folder / "en").rglob("*.md*")}
        tables = [CONFIG.format(folder=self.folder, ending=ending) for ending in sorted(endings)]
        (self.root / "twinpage.toml").write_text("\n".join(tables))
        (self.root / ".gitignore").unlink(missing_ok=True)  # A pattern such as `dist-*` would hide a record.
        twinpage.accept(self.root, sources)
        git(self.root, "add", "-A")
        git(self.root, "commit", "-qm", "chore: adopt twinpage")


def read_answers(team: Team, commit: str, source: str) -> dict[str, str]:
    """Return the team's translation of each block of a source, by the block's text."""
    target = team.find_target(source)
    source_blocks = parse_text(team.read_at(commit, source), source).blocks
    target_blocks = parse_text(team.read_at(commit, target), target).blocks
    answers = {}
    for group in align(source_blocks, target_blocks, (ENGLISH, CHINESE)):
        for block, translation in zip(group.source, group.target, strict=False):
            answers.setdefault(block.source, translation.source)
    return answers


def replay_commit(team: Team, commit: str, tally: PageTally, verbose: bool) -> None:
    """Make the commit's changes to the sources alone, run `translate`, and compare with the team's pages."""
    sources = team.list_edited_sources(commit)
    if not sources:
        return
    targets = [team.find_target(source) for source in sources]
    team.adopt(f"{commit}^", sources)
    stage_commit(team.root, commit, left_alone=targets)
    git(team.root, "commit", "-qm", "docs: change the sources")
    old_texts = {target: team.read(target) for target in targets}
    answers = {source: read_answers(team, commit, source) for source in sources}

    def answer(segments: Sequence[twinpage.Segment]) -> list[str]:
        tally.blocks_sent += sum(not segment.problems for segment in segments)  # Retries do not count.
        translations = []
        for segment in segments:
            page_answers = answers.get(segment.path, {})
            translations.append(page_answers.get(segment.source, segment.source))
        return translations

    report = twinpage.translate(team.root, sources, answer)
    for source, target in zip(sources, targets, strict=True):
        our_text = team.read(target)
        team_text = team.read_at(commit, target)
        failures = [problem for problem in report.failures if problem.path in (source, target)]
        kept_by_team = count_lines(old_texts[target]) & count_lines(team_text)
        # Code that is the same in both languages follows the source, even where the team's did not.
        gone_from_source = count_lines(team.read_at(f"{commit}^", source)) - count_lines(team.read(source))
        lost = kept_by_team - gone_from_source - count_lines(our_text)
        tally.pages += 1
        tally.identical += our_text == team_text
        tally.held_back += bool(failures)
        tally.lost_lines += [f"{commit[:8]} {target}: {line}" for line in lost]
        if verbose and our_text != team_text:
            print(f"=== {commit[:8]} {target}")
            print(*(failures or _diff_start(team_text, our_text)), sep="\n")


def _diff_start(team_text: str, our_text: str) -> list[str]:
    """Return the first lines of a diff, without its two headers."""
    return list(difflib.unified_diff(team_text.splitlines(), our_text.splitlines(), n=1))[2:40]


def count_lines(text: str) -> Counter[str]:
    """Count the lines that hold words. A table row counts as the same line however it is padded."""
    counts: Counter[str] = Counter()
    for line in text.splitlines():
        if any(character.isalnum() for character in line):
            counts[remove_padding(line) if line.startswith("|") else line] += 1
    return counts


def rename_folders(team: Team, commit: str, verbose: bool) -> list[bool]:
    """Move every folder of sources one level down, and say for each twin whether it followed whole."""
    team.adopt(commit, ["."])
    top = f"{team.folder}/en"
    listing = git(team.root, "ls-files", "-z", f"{top}/*/*.md", f"{top}/*/*.mdx").split("\0")[:-1]
    sources = [source for source in listing if (team.root / team.find_target(source)).exists()]
    old_texts = {source: team.read(team.find_target(source)) for source in sources}
    (team.root / top / "moved").mkdir()
    for folder in {posixpath.relpath(source, top).partition("/")[0] for source in sources}:
        git(team.root, "mv", f"{top}/{folder}", f"{top}/moved/{folder}")
    git(team.root, "commit", "-qm", "docs: move the sources")
    twinpage.translate(team.root, translator=lambda segments: [segment.source for segment in segments])

    outcomes = []
    for source in sources:
        old_target = team.find_target(source)
        new_target = team.find_target(source.replace(top, f"{top}/moved", 1))
        is_gone = not (team.root / old_target).exists()
        has_record = (team.root / ".twinpage" / f"{new_target}.sync").exists()
        has_same_words = ADDRESS.sub("", team.read(new_target)) == ADDRESS.sub("", old_texts[source])
        has_followed = is_gone and has_record and has_same_words
        outcomes.append(has_followed)
        if verbose and not has_followed:
            print(f"=== {old_target} did not follow its source whole")
    return outcomes


def measure(team: Team, commits: int, verbose: bool) -> bool:
    """Replay the last commits and the rename, print the counts, and say whether they meet the targets."""
    tip = git(team.root, "rev-parse", "HEAD").strip()
    history = git(team.root, "rev-list", "--first-parent", "--min-parents=1", f"--max-count={commits}", tip)
    tally = PageTally()
    for commit in reversed(history.split()):
        replay_commit(team, commit, tally, verbose)
    followed = rename_folders(team, tip, verbose)

    share = tally.identical / max(tally.pages, 1)
    print(f"  {tally.identical} of {tally.pages} pages are byte for byte the team's ({share:.1%})")
    print(f"  {tally.held_back} were held back, and {tally.blocks_sent} blocks were sent")
    print(f"  lines that the team kept, and that were lost: {len(tally.lost_lines)}")
    for line in tally.lost_lines:
        print(f"    {line}")
    print(f"  {sum(followed)} of {len(followed)} twins followed a rename whole")
    return share >= FEWEST_IDENTICAL and not tally.lost_lines and all(followed)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("team", nargs="?", default="rslib", help="NAME for NAME-docs.bundle, or a repository")
    parser.add_argument("--folder", help="the folder that holds `en` and `zh`")
    parser.add_argument("--commits", type=int, default=100, help="how many of the last commits to replay")
    parser.add_argument("--verbose", action="store_true", help="show each page that differs")
    options = parser.parse_args()
    corpora = os.environ.get("TWINPAGE_CORPORA", "")
    if not (corpora or Path(options.team).is_dir()):
        print("skipped: name a repository, or set TWINPAGE_CORPORA", file=sys.stderr)
        return
    folder = options.folder or FOLDERS.get(options.team)
    if not folder:
        sys.exit("name the pages' folder with --folder")
    print(options.team, flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        team = Team(Path(scratch, "clone"), folder)
        clone(find_history(options.team, corpora), team.root)
        meets_targets = measure(team, options.commits, options.verbose)
    if not meets_targets:
        sys.exit("  MISSED")


if __name__ == "__main__":
    main()
