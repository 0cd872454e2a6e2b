"""Measure how much the fidelity rules find, and how much they say about pages that nobody spoiled.

    python benchmarks/accuracy.py                  the corpora in the folder that TWINPAGE_CORPORA names
    python benchmarks/accuracy.py FOLDER...        any project, with its own or a detected configuration
    python benchmarks/accuracy.py --sample 30      errors drawn at random, to read and label; see also draw.py
    python benchmarks/accuracy.py --guard          a short seeded run, held to floors and ceilings

Noise is the number of errors and warnings for each 1,000 source blocks of the pages as published, leaving
out missing pages and broken links. The known drifts are real differences in those pages (model-labelled).

Recall is the share of seeded faults that are found. One fault at a time goes into a random block of a
target, and then the two languages trade places and it is done again. faults.py has the faults, and seeding.py
says when one counts as found. No record and no history is used. In a loosely kept corpus, a fault may land
in a block that has no counterpart, or in a code span that only one side has, where nothing can find it.

The rules were tuned on these same corpora, so expect lower figures on other docs. The guard shows that a
change does no harm here, not that a threshold is the best one. A change that finds more real errors also
goes over a ceiling: read the new findings, and then change `LIMITS` in the same commit.

docs/reference/measurements.md has the figures.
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
from typing import NamedTuple

from corpora import (
    CORPORA,
    OTHER_LANGUAGES,
    Twins,
    collect_findings,
    count_blocks,
    read,
    read_language,
    unpacked,
)
from faults import FAULTS, LOST_SENTENCE, SYNTAX_FAULTS
from languages import report_languages
from seeding import Trial, seed_faults

from twinpage.check.rules import NAMES
from twinpage.markdown.parse.parser import parse_text
from twinpage.messages.findings import RuleFinding
from twinpage.project.project import Project


class Drift(NamedTuple):
    """A real difference between a published page and its twin, and the rule that must report it."""

    rule: str
    path: str
    """The end of the target's path."""
    line: int


DRIFTS = {
    "mmengine": (
        Drift("number", "tutorials/optim_wrapper.md", 360),
        Drift("number", "common_usage/debug_tricks.md", 61),
        Drift("number", "advanced_tutorials/model_analysis.md", 63),
    ),
    "dolphinscheduler": (
        Drift("code", "guide/remote-logging.md", 12),
        Drift("number", "guide/installation/kubernetes.md", 378),
    ),
    "ant-design": (
        Drift("code", "docs/blog/semantic-beauty.en-US.md", 91),
        Drift("structure", "components/avatar/index.en-US.md", 15),
    ),
    "rslib": (Drift("code", "guide/advanced/static-assets.mdx", 377),),
    "vitepress": (Drift("code", "guide/extending-default-theme.md", 68),),
    "opentelemetry": (
        Drift("identifier", "docs/collector/scaling.md", 182),
        Drift("number", "docs/languages/go/getting-started.md", 27),
        Drift("code", "docs/collector/_index.md", 6),
    ),
}
GUARD_FAULTS = 12
GUARD_SEED = 1
CEILINGS = ("errors", "warnings")
FLOORS = ("known drifts", "seeded faults", "as errors", "lost sentences", "syntax faults")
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
"""The `CEILINGS` and then the `FLOORS` of each corpus. They have no margin, because the run is seeded."""


def report_noise(name: str, corpus: list[Twins]) -> None:
    """Print what the rules cost and find on the published pages, and whether they see the known drifts."""
    started = time.process_time()
    for twins in corpus:
        parse_text(twins.source.text, twins.pair.source)
        parse_text(twins.target.text, twins.pair.target)
    parsed = time.process_time()
    findings = collect_findings(corpus)
    cost = (time.process_time() - parsed) / (parsed - started)

    blocks = count_blocks(corpus)
    print(
        f"\n{name}: {len(corpus)} pairs, {blocks} blocks; alignment and rules cost {cost:.1f} times parsing"
    )
    for severity in ("error", "warning"):
        kinds = Counter(_full_name(finding) for finding in findings if finding.severity == severity)
        detail = ", ".join(f"{kind} {count}" for kind, count in kinds.most_common())
        print(f"  {severity}s per 1,000 blocks: {1000 * kinds.total() / blocks:.1f} ({detail or 'none'})")
    for drift in DRIFTS.get(name, ()):
        outcome = "found" if _is_found(drift, findings) else "MISSED"
        print(f"  real drift at {drift.path}:{drift.line}: {outcome}")


def _full_name(finding: RuleFinding) -> str:
    """Return a name such as `code.line`, or only the rule's name if the finding has no kind."""
    return f"{finding.rule}.{finding.kind}".removesuffix(".")


def _is_found(drift: Drift, findings: list[RuleFinding]) -> bool:
    slack = 1 if drift.rule == "structure" else 0  # A lost block has no line of its own.
    for finding in findings:
        is_near = finding.at.path.endswith(drift.path) and abs(finding.at.line - drift.line) <= slack
        if is_near and finding.rule == drift.rule:
            return True
    return False


def guard(folder: Path, name: str) -> bool:
    """Print the corpus's counts, and say whether all are within their limits."""
    with tempfile.TemporaryDirectory() as scratch:
        [(_, project)] = unpacked(folder, Path(scratch), [name])
        counts = _guarded_counts(name, read(project))
    all_hold = True
    for label, limit in zip(CEILINGS + FLOORS, LIMITS[name], strict=True):
        count = counts[label]
        if label in CEILINGS:
            bound, holds = "most", count <= limit
        else:
            bound, holds = "least", count >= limit
        remark = "" if holds else "  FAILED"
        print(f"{name:17}{label:15}{count:4}, at {bound} {limit}{remark}")
        all_hold = all_hold and holds
    sys.stdout.flush()
    return all_hold


def _guarded_counts(name: str, corpus: list[Twins]) -> Counter[str]:
    """Count each of the `CEILINGS` and `FLOORS`. Faults in syntax go only in the corpus's own direction."""
    findings = collect_findings(corpus)
    counts = Counter(f"{finding.severity}s" for finding in findings)
    counts["known drifts"] = sum(_is_found(drift, findings) for drift in DRIFTS.get(name, ()))
    for direction in (corpus, [twins.reversed() for twins in corpus]):
        for kind in FAULTS:
            label = "lost sentences" if kind == LOST_SENTENCE else "seeded faults"
            for trial in seed_faults(direction, kind, GUARD_FAULTS, GUARD_SEED):
                counts[label] += trial.is_found
                counts["as errors"] += trial.severity == "error"
    for kind in SYNTAX_FAULTS:
        for trial in seed_faults(corpus, kind, GUARD_FAULTS, GUARD_SEED):
            counts["syntax faults"] += trial.is_found
    return counts


def report_recall(corpus: list[Twins], options: argparse.Namespace) -> None:
    """Print the share of each kind of seeded fault that is found. Lost sentences count in neither total."""
    direction = " to ".join(language.name for language in corpus[0].pair.languages)
    print(f"  seeded faults, {direction}")
    markdown_kinds = [kind for kind in FAULTS if kind != LOST_SENTENCE]
    _print_share("in all", _report_kinds(corpus, markdown_kinds, options))
    _report_kinds(corpus, [LOST_SENTENCE], options)
    _print_share("syntax in all", _report_kinds(corpus, SYNTAX_FAULTS, options))


def _report_kinds(corpus: list[Twins], kinds: Iterable[str], options: argparse.Namespace) -> list[Trial]:
    """Print a row for each of these kinds that `--kinds` selects, and return the trials of all of them."""
    all_trials = []
    for kind in kinds:
        if not re.search(options.kinds, kind):
            continue
        trials = list(seed_faults(corpus, kind, options.faults, options.seed))
        _print_share(kind, trials)
        if options.misses:
            _print_misses(kind, trials)
        all_trials += trials
    return all_trials


def _print_share(label: str, trials: list[Trial]) -> None:
    if not trials:
        print(f"    {label:34}no place for one")
        return
    errors = sum(trial.severity == "error" for trial in trials)
    warnings = sum(trial.severity == "warning" for trial in trials)
    share = (errors + warnings) / len(trials)
    print(f"    {label:34}{share:6.1%} of {len(trials)}: {errors} as errors, {warnings} as warnings")


def _print_misses(kind: str, trials: list[Trial]) -> None:
    """List the faults that gave no error. For a lost sentence, a warning is all that is expected."""
    for trial in trials:
        if trial.severity == "error" or (kind == LOST_SENTENCE and trial.is_found):
            continue
        place = f"{trial.twins.pair.target}:{trial.fault.first}"
        text = " ".join(trial.fault.lines)
        print(f"      {trial.severity or 'missed'} at {place}  {text[:200]}")


def report_sample(name: str, corpus: list[Twins], options: argparse.Namespace) -> None:
    """Print errors of the published pages, drawn at random. With `--of`, draw findings of those kinds."""
    findings = []
    for twins in corpus:
        findings += twins.findings()
    if options.of:
        pool = [finding for finding in findings if _full_name(finding) in options.of]
    else:
        pool = [finding for finding in findings if finding.severity == "error"]
    sample = Random(options.seed).sample(pool, min(options.sample, len(pool)))
    for number, finding in enumerate(sample, 1):
        print(f"{name} {number}. {_full_name(finding)}: {finding.message}")
        for place in (finding.at, finding.related):
            if place:
                print(f"    {place.path}:{place.line}  {place.excerpt}")


def report_project(name: str, project: Project, options: argparse.Namespace) -> None:
    """Print all that the options ask for about one project."""
    if not options.language:
        corpus = read(project)
    elif name in OTHER_LANGUAGES:
        corpus = read_language(name, project, options.language)
    else:
        return
    if options.sample:
        report_sample(name, corpus, options)
        return
    if not corpus:
        return
    report_noise(name, corpus)
    if not options.faults:
        return
    report_recall(corpus, options)
    report_recall([twins.reversed() for twins in corpus], options)
    if name in OTHER_LANGUAGES and not options.language and not options.kinds:
        report_languages(name, project, options.faults, options.seed)


def guard_corpora(folder: Path, names: list[str]) -> None:
    """Guard the corpora side by side, and exit with an error if any is outside its limits."""
    with ProcessPoolExecutor() as pool:
        outcomes = list(pool.map(partial(guard, folder), names))
    failed = [name for name, holds in zip(names, outcomes, strict=True) if not holds]
    if failed:
        sys.exit(f"accuracy fell on {', '.join(failed)}: undo the change, or edit LIMITS and say why")


def _parse_options() -> argparse.Namespace:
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
    if options.guard and options.folders:
        parser.error("--guard has limits only for the corpora; leave out FOLDER")
    return options


def main() -> None:
    options = _parse_options()
    corpora = os.environ.get("TWINPAGE_CORPORA")
    if options.folders:
        for folder in options.folders:
            report_project(str(folder), Project.open(folder, NAMES), options)
    elif not corpora:
        print("skipped: name a project's folder, or set TWINPAGE_CORPORA", file=sys.stderr)
    elif options.guard:
        guard_corpora(Path(corpora), options.only)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            for name, project in unpacked(Path(corpora), Path(scratch), options.only):
                report_project(name, project, options)


if __name__ == "__main__":
    main()
