"""How much the fidelity rules find, and how much they say about pages that nobody spoiled.

    python benchmarks/accuracy.py                  the corpora in the folder that TWINPAGE_CORPORA names
    python benchmarks/accuracy.py FOLDER...        any project, with its own or a detected configuration
    python benchmarks/accuracy.py --sample 30      errors drawn at random, to read and label; see also draw.py
    python benchmarks/accuracy.py --guard          a short seeded run, held to floors and ceilings

No record and no history is used. docs/reference/measurements.md explains the figures.
"""

import argparse
import os
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

from corpora import CORPORA, OTHER_LANGUAGES, Twins, read, read_language, unpacked
from faults import FAULTS, SYNTAX_FAULTS, seeded
from languages import report_languages

from twinpage.check.rules import NAMES
from twinpage.markdown.parse.parser import parse_text
from twinpage.messages.findings import RuleFinding
from twinpage.project.project import Project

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
    "rslib": (("code", "guide/advanced/static-assets.mdx", 377),),
    "vitepress": (("code", "guide/extending-default-theme.md", 68),),
    "opentelemetry": (
        ("identifier", "docs/collector/scaling.md", 182),
        ("number", "docs/languages/go/getting-started.md", 27),
        ("code", "docs/collector/_index.md", 6),
    ),
}
GUARD_FAULTS, GUARD_SEED = 12, 1
CEILINGS, FLOORS = (
    ("errors", "warnings"),
    ("known drifts", "seeded faults", "as errors", "lost sentences", "syntax faults"),
)
LIMITS = {
    "nano": (0, 0, 0, 191, 190, 24, 0),
    "fastapi": (2, 20, 0, 180, 177, 24, 8),
    "mmengine": (79, 266, 3, 180, 168, 20, 0),
    "dolphinscheduler": (91, 433, 2, 169, 156, 21, 0),
    "ant-design": (99, 463, 2, 187, 182, 21, 51),
    "rslib": (4, 16, 1, 191, 188, 22, 47),
    "vitepress": (60, 34, 1, 185, 181, 21, 51),
    "opentelemetry": (322, 295, 3, 141, 130, 21, 46),
}
"""The ceilings and then the floors of `--guard`: the measured counts, with no margin, as nothing varies."""


def report_noise(name: str, corpus: list[Twins]) -> None:
    started = time.process_time()
    for twins in corpus:
        parse_text(twins.source.text, twins.pair.source), parse_text(twins.target.text, twins.pair.target)
    parsed = time.process_time()
    findings = [finding for twins in corpus for finding in twins.findings()]
    cost = (time.process_time() - parsed) / (parsed - started)
    blocks = sum(len(twins.source.blocks) for twins in corpus)
    print(
        f"\n{name}: {len(corpus)} pairs, {blocks} blocks; alignment and rules cost {cost:.1f} times parsing"
    )
    for severity in ("error", "warning"):
        rules = Counter(
            _kind(each) for each in findings if each.severity == severity and each.rule != "broken-link"
        )
        detail = ", ".join(f"{rule} {count}" for rule, count in rules.most_common())
        print(f"  {severity}s per 1,000 blocks: {1000 * rules.total() / blocks:.1f} ({detail or 'none'})")
    for drift in DRIFTS.get(name, ()):
        print(
            f"  real drift at {drift[1]}:{drift[2]}: {'found' if _is_found(findings, *drift) else 'MISSED'}"
        )


def _kind(finding: RuleFinding) -> str:
    return f"{finding.rule}.{finding.kind}".removesuffix(".")


def _is_found(findings: list[RuleFinding], rule: str, path: str, line: int) -> bool:
    return any(
        each.rule == rule
        and each.at.path.endswith(path)
        and abs(each.at.line - line) <= (rule == "structure")
        for each in findings
    )


def guard(folder: Path, name: str) -> bool:
    """Print the corpus's counts, and say whether all are within their limits."""
    with tempfile.TemporaryDirectory() as scratch:
        [(_, project)] = unpacked(folder, Path(scratch), [name])
        counts = _guarded_counts(name, read(project))
    limits = dict(zip(CEILINGS + FLOORS, LIMITS[name], strict=True))
    failed = [what for what in CEILINGS if counts[what] > limits[what]]
    failed += [what for what in FLOORS if counts[what] < limits[what]]
    for what, limit in limits.items():
        bound = "most" if what in CEILINGS else "least"
        print(f"{name:17}{what:15}{counts[what]:4}, at {bound} {limit}{'  FAILED' * (what in failed)}")
    sys.stdout.flush()
    return not failed


def _guarded_counts(name: str, corpus: list[Twins]) -> Counter[str]:
    findings = [each for twins in corpus for each in twins.findings() if each.rule != "broken-link"]
    counts = Counter(f"{each.severity}s" for each in findings)
    counts["known drifts"] = sum(_is_found(findings, *drift) for drift in DRIFTS.get(name, ()))
    for direction in (corpus, [twins.reversed() for twins in corpus]):
        for kind in FAULTS:
            found = [found for _, _, found in seeded(direction, kind, GUARD_FAULTS, GUARD_SEED) if found]
            counts["lost sentences" if kind == "lost sentence" else "seeded faults"] += len(found)
            counts["as errors"] += found.count("error")
    for kind in SYNTAX_FAULTS:
        counts["syntax faults"] += sum(
            bool(found) for _, _, found in seeded(corpus, kind, GUARD_FAULTS, GUARD_SEED)
        )
    return counts


def report_recall(corpus: list[Twins], options: argparse.Namespace) -> None:
    print(f"  seeded faults, {' to '.join(language.name for language in corpus[0].pair.languages)}")
    classic = [kind for kind in FAULTS if kind != "lost sentence"]
    print(f"    {'in all':34}{_share(_report_kinds(corpus, classic, options))}")
    _report_kinds(corpus, ["lost sentence"], options)
    print(f"    {'syntax in all':34}{_share(_report_kinds(corpus, SYNTAX_FAULTS, options))}")


def _report_kinds(corpus: list[Twins], kinds: Iterable[str], options: argparse.Namespace) -> Counter[str]:
    total: Counter[str] = Counter()
    for kind in (kind for kind in kinds if re.search(options.kinds, kind)):
        trials = list(seeded(corpus, kind, options.faults, options.seed))
        outcomes = Counter(found for _, _, found in trials)
        print(f"    {kind:34}{_share(outcomes)}")
        for twins, fault, found in trials:
            if options.misses and found != "error" and (kind != "lost sentence" or not found):
                place = f"{twins.pair.target}:{fault.first}"
                print(f"      {found or 'missed'} at {place}  {' '.join(fault.lines)[:200]}")
        total += outcomes
    return total


def report_sample(name: str, corpus: list[Twins], options: argparse.Namespace) -> None:
    findings = (each for twins in corpus for each in twins.findings())
    errors = [
        each for each in findings if (_kind(each) in options.of if options.of else each.severity == "error")
    ]
    for number, each in enumerate(Random(options.seed).sample(errors, min(options.sample, len(errors))), 1):
        print(f"{name} {number}. {_kind(each)}: {each.message}")
        for place in filter(None, (each.at, each.related)):
            print(f"    {place.path}:{place.line}  {place.excerpt}")


def _share(outcomes: Counter[str]) -> str:
    if not (total := outcomes.total()):
        return "no place for one"
    errors, warnings = outcomes["error"], outcomes["warning"]
    return f"{(errors + warnings) / total:6.1%} of {total}: {errors} as errors, {warnings} as warnings"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument(
        "--only", nargs="+", choices=CORPORA, default=list(CORPORA), help="corpora to measure"
    )
    parser.add_argument("--faults", type=int, default=100, help="faults of each kind, in each direction")
    parser.add_argument("--kinds", default="", metavar="REGEX", help="seed only the faults with such a name")
    parser.add_argument("--language", metavar="TAG", help="measure this language of the corpora that have it")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true", help="list the faults that gave no error")
    parser.add_argument("--sample", type=int, metavar="N", help="print N errors of each corpus instead")
    parser.add_argument("--of", nargs="+", metavar="RULE.KIND", help="sample these kinds, of any severity")
    parser.add_argument("--guard", action="store_true", help="hold a short run on the corpora to its limits")
    options = parser.parse_args()
    folder = os.environ.get("TWINPAGE_CORPORA")
    if options.guard and options.folders:
        parser.error("--guard has limits only for the corpora; leave out FOLDER")
    if not (options.folders or folder):
        print("skipped: name a project's folder, or set TWINPAGE_CORPORA", file=sys.stderr)
        return
    if options.guard:
        with ProcessPoolExecutor() as pool:
            held = list(pool.map(partial(guard, Path(folder)), options.only))
        if failed := [name for name, holds in zip(options.only, held, strict=True) if not holds]:
            sys.exit(f"accuracy fell on {', '.join(failed)}: undo the change, or edit LIMITS and say why")
        return
    with tempfile.TemporaryDirectory() as scratch:
        projects = [(str(path), Project.open(path, NAMES)) for path in options.folders] or list(
            unpacked(Path(folder), Path(scratch), options.only)
        )
        for name, project in projects:
            if options.language and name not in OTHER_LANGUAGES:
                continue
            corpus = read_language(name, project, options.language) if options.language else read(project)
            if options.sample:
                report_sample(name, corpus, options)
                continue
            if corpus:
                report_noise(name, corpus)
            if options.faults and corpus:
                report_recall(corpus, options)
                report_recall([twins.reversed() for twins in corpus], options)
            if options.faults and name in OTHER_LANGUAGES and not (options.language or options.kinds):
                report_languages(name, project, options.faults, options.seed)


if __name__ == "__main__":
    main()
