"""How much the fidelity rules find, and how much they say about pages that nobody spoiled.

    python benchmarks/accuracy.py                  the corpora in the folder that TWINPAGE_CORPORA names
    python benchmarks/accuracy.py FOLDER...        any project, with its own or a detected configuration
    python benchmarks/accuracy.py --sample 30      errors drawn at random, to read and label

No record and no history is used. docs/reference/accuracy.md explains the figures.
"""

import argparse
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from faults import FAULTS, Fault, Site

from twinpage.check.case import Case
from twinpage.check.rules import FIDELITY_RULES, NAMES, rule
from twinpage.findings import Finding
from twinpage.markdown.blocks import Document
from twinpage.markdown.parser import parse_text
from twinpage.project.config import Config, Layout
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.sync.align import align

CORPORA = {
    "nano": (Layout("docs/*/zh-CN/**/*.md", "docs/*/en/**/*.md"), Layout("README.zh-CN.md", "README.md")),
    "fastapi": (Layout("docs/en/docs/**/*.md", "docs/zh/docs/**/*.md", "translated", "en", "zh-CN"),),
    "mmengine": (Layout("docs/zh_cn/**/*.md", "docs/en/**/*.md"),),
    "dolphinscheduler": (Layout("docs/docs/zh/**/*.md", "docs/docs/en/**/*.md"),),
    "ant-design": (Layout("**/*.zh-CN.md", "**/*.en-US.md"),),
}
DRIFTS = {
    "mmengine": (
        ("number", "tutorials/optim_wrapper.md", 360),
        ("number", "common_usage/debug_tricks.md", 61),
        ("number", "advanced_tutorials/model_analysis.md", 63),
    ),
    "dolphinscheduler": (
        ("code", "guide/remote-logging.md", 12),
        ("number", "guide/installation/kubernetes.md", 378),
    ),
    "ant-design": (
        ("code", "docs/blog/semantic-beauty.en-US.md", 91),
        ("structure", "components/avatar/index.en-US.md", 15),
    ),
}


@dataclass(frozen=True)
class Twins:
    pair: Pair
    source: Document
    target: Document
    pages: PageIndex

    def findings(self, rules: tuple[str, ...] = FIDELITY_RULES) -> list[Finding]:
        groups = align(self.source.blocks, self.target.blocks, self.pair.languages)
        case = Case(self.pair, self.source, self.target, groups, self.pages)
        return [finding for name in rules for finding in rule(name).check(case)]

    def reversed(self) -> "Twins":
        source, target = self.pair.languages
        pair = Pair(self.pair.target, self.pair.source, source_language=target, target_language=source)
        return Twins(pair, self.target, self.source, self.pages)


def read(project: Project) -> list[Twins]:
    pages = project.pages
    found = ((pair, pages.document(pair.source), pages.document(pair.target)) for pair in project.select())
    return [Twins(pair, source, target, pages) for pair, source, target in found if source and target]


def unpacked(folder: Path, scratch: Path) -> Iterator[tuple[str, Project]]:
    for name, layouts in CORPORA.items():
        if name == "nano":
            subprocess.run(["git", "clone", "-q", folder / "nano-docs.bundle", scratch / name], check=True)
        else:
            with tarfile.open(folder / f"{name}.tar.gz") as archive:
                archive.extractall(scratch, filter="data")
        yield name, replace(Project.open(scratch / name, NAMES), config=Config(pairs=layouts))


def seeded(corpus: list[Twins], kind: str, count: int, seed: int) -> Iterator[tuple[Twins, Fault, bool]]:
    """Spoil one place at a time, and say whether the right rule points at it, at its usual severity."""
    name, spoil = FAULTS[kind]
    random = Random(f"{seed} {kind}")
    sites = []
    for twins in corpus:
        sources, targets, lines = twins.source.blocks, twins.target.blocks, twins.target.text.split("\n")
        in_step = [block.kind for block in sources] == [block.kind for block in targets]
        for position, block in enumerate(targets):
            if faults := list(spoil(Site(lines, block, sources[position] if in_step else None, random))):
                sites.append((twins, lines, random.choice(faults)))

    def said(twins: Twins) -> set[tuple[int, str]]:
        found = twins.findings((name,))
        return {(each.at.line, each.message) for each in found if each.severity == rule(name).SEVERITY}

    before: dict[Pair, set[tuple[int, str]]] = {}
    for twins, lines, fault in random.sample(sites, min(count, len(sites))):
        if twins.pair not in before:
            before[twins.pair] = said(twins)
        text = "\n".join([*lines[: fault.first - 1], *fault.lines, *lines[fault.last :]])
        new = said(replace(twins, target=parse_text(text))) - before[twins.pair]
        yield twins, fault, any(abs(line - fault.first) <= fault.slack for line, _ in new)


def report_noise(name: str, corpus: list[Twins]) -> None:
    started = time.process_time()
    for twins in corpus:
        parse_text(twins.source.text), parse_text(twins.target.text)
    parsed = time.process_time()
    findings = [finding for twins in corpus for finding in twins.findings()]
    cost = (time.process_time() - parsed) / (parsed - started)
    blocks = sum(len(twins.source.blocks) for twins in corpus)
    print(
        f"\n{name}: {len(corpus)} pairs, {blocks} blocks; alignment and rules cost {cost:.1f} times parsing"
    )
    for severity in ("error", "warning"):
        rules = Counter(
            each.rule for each in findings if each.severity == severity and each.rule != "broken-link"
        )
        detail = ", ".join(f"{rule} {count}" for rule, count in rules.most_common())
        print(f"  {severity}s per 1,000 blocks: {1000 * rules.total() / blocks:.1f} ({detail or 'none'})")
    for wanted, path, line in DRIFTS.get(name, ()):
        found = any(
            each.rule == wanted
            and each.at.path.endswith(path)
            and abs(each.at.line - line) <= (wanted == "structure")
            for each in findings
        )
        print(f"  real drift at {path}:{line}: {'found' if found else 'MISSED'}")


def report_recall(corpus: list[Twins], options: argparse.Namespace) -> None:
    print(f"  seeded faults, {' to '.join(language.name for language in corpus[0].pair.languages)}")
    total: Counter[bool] = Counter()
    for kind in FAULTS:
        trials = list(seeded(corpus, kind, options.faults, options.seed))
        outcomes = Counter(found for _, _, found in trials)
        print(f"    {kind:34}{_share(outcomes)}")
        for twins, fault, found in trials:
            if options.misses and not found:
                print(f"      missed at {twins.pair.target}:{fault.first}  {' '.join(fault.lines)[:200]}")
        if kind != "lost sentence":
            total += outcomes
    print(f"    {'in all, lost sentences aside':34}{_share(total)}")


def report_sample(name: str, corpus: list[Twins], options: argparse.Namespace) -> None:
    errors = [each for twins in corpus for each in twins.findings() if each.severity == "error"]
    for number, each in enumerate(Random(options.seed).sample(errors, min(options.sample, len(errors))), 1):
        print(f"{name} {number}. {each.rule}: {each.message}")
        for place in filter(None, (each.at, each.related)):
            print(f"    {place.path}:{place.line}  {place.excerpt}")


def _share(outcomes: Counter[bool]) -> str:
    return (
        f"{outcomes[True] / outcomes.total():6.1%} of {outcomes.total()}" if outcomes else "no place for one"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--only", nargs="+", choices=CORPORA, default=CORPORA, help="corpora to measure")
    parser.add_argument("--faults", type=int, default=100, help="faults of each kind, in each direction")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true", help="list the faults that were not found")
    parser.add_argument("--sample", type=int, metavar="N", help="print N errors of each corpus instead")
    options = parser.parse_args()
    folder = os.environ.get("TWINPAGE_CORPORA")
    if not (options.folders or folder):
        print("skipped: name a project's folder, or set TWINPAGE_CORPORA", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as scratch:
        projects = [(str(path), Project.open(path, NAMES)) for path in options.folders] or [
            each for each in unpacked(Path(folder), Path(scratch)) if each[0] in options.only
        ]
        for name, project in projects:
            corpus = read(project)
            if options.sample:
                report_sample(name, corpus, options)
                continue
            report_noise(name, corpus)
            if options.faults and corpus:
                report_recall(corpus, options)
                report_recall([twins.reversed() for twins in corpus], options)


if __name__ == "__main__":
    main()
