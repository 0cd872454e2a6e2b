"""Measure what the `meaning` rule finds, how often it is wrong, and what it costs. Needs its extra.

    python benchmarks/meaning.py report      seeded faults and clean blocks, in corpora not fitted on
    python benchmarks/meaning.py fit         choose the thresholds, on other corpora
    python benchmarks/meaning.py languages   clean blocks and flipped negations in other languages
    python benchmarks/meaning.py time        processor time, against a plain method and against int8
    python benchmarks/meaning.py cached      a cached `check --meaning` against a cached `check`

Blocks are drawn at random from the corpora. Each is judged by this rule alone, either clean or with one fault
in its English or its Chinese: a flipped negation, an opposite word, or the next paragraph in its place.
Blocks that the rule does not read are not counted. A clean block that is flagged counts as a false alarm,
though a free translation may really differ there. The samples are small, so each share is rough.

The thresholds in twinpage/meaning/judging.py start from `fit`, which also reads the news-like sentences of
meaning_prose.txt (model-written and model-labelled). The blocks of `report` are not wholly unseen, since they
informed the counting of negations and two stricter thresholds. For blocks that did not, add `--skip 200`.

`time` and `cached` give processor time, which leaves out loading the model. `time` also tries PyTorch's
dynamic int8 on flipped negations, which shows why the model runs in float32.

The corpora are in the folder that TWINPAGE_CORPORA names. Every score is kept in the file that --scores
names, so only the first run is slow. docs/reference/measurements.md has the figures.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import mean, median

from meaning_log import LoggedModel
from meaning_samples import Sample, SampleSets, SetName, read_news, read_samples, spoil_samples

from twinpage.meaning.judging import (
    DOUBTS,
    THRESHOLDS,
    Thresholds,
    find_worst_sentences,
    judge_texts,
    split_into_sentences,
)
from twinpage.meaning.questions import ScoreCache
from twinpage.meaning.scores import EntailmentQuestion
from twinpage.meaning.sentences import pair_sentences, split_clauses
from twinpage.project.config.meaning import DEFAULT_MODEL

FITTED_ON = {"vitepress": 150, "ant-design": 150}
REPORTED_ON = {"nano": 200, "fastapi": 200, "rslib": 200}
"""Each corpus, with the number of clean blocks to draw."""
FAULTS = {"flipped negation": 21, "antonym": 14, "swapped paragraph": 14}
"""How many of each to seed, in each corpus and on each side."""
TARGETS = {"flipped negation": 0.9, "antonym": 0.6, "swapped paragraph": 0.9}
GRID = {
    "sentence": (0.01, 0.015, 0.02, 0.03, 0.05, 0.1),
    "clause": (0.2, 0.4, 0.6, 0.9),
    "negated": (0.05, 0.1, 0.2, 0.5, 0.9),
    "unrelated": (0.05, 0.1, 0.2, 0.3, 0.5, 0.7),
    "one_sided": (0.0005, 0.001, 0.002, 0.003),
}
"""The values that a fit tries for each threshold."""
FALSE_ALARM_COST = 2
"""In a fit, a point of clean blocks flagged outweighs this many points of faults found."""

SampleReader = Callable[..., list[Sample]]
"""Takes the name of a corpus, and perhaps a language, and returns its samples."""
Doubts = dict[SetName, list[str]]
"""For each sample of each set, the kind of doubt that the rule has, or "" for none."""


def draw_sets(read: SampleReader, sizes: dict[str, int], skip: int = 0) -> SampleSets:
    """Draw the clean samples of each corpus, and seed each kind of fault on each side."""
    sets: SampleSets = {}
    for name, size in sizes.items():
        samples = read(name)[skip:]
        sets[SetName("clean", name)] = samples[:size]
        for kind, count in FAULTS.items():
            for language, origin in (("en", "in the English"), ("zh", "in the Chinese")):
                faulty = islice(spoil_samples(samples, kind, language), count)
                sets.setdefault(SetName(kind, origin), []).extend(faulty)
    return sets


def prepare_rule(sets: SampleSets, model: LoggedModel) -> Callable[[Thresholds], Doubts]:
    """Return a function that judges all the samples with given thresholds. It asks no question twice."""
    texts = []
    for samples in sets.values():
        texts += [split_into_sentences(sample.text, model) for sample in samples]
    scores = ScoreCache(model)

    def find_doubts(limits: Thresholds) -> Doubts:
        opinions = iter(find_worst_sentences(texts, scores, limits))
        doubts: Doubts = {}
        for name, samples in sets.items():
            doubts[name] = []
            for kind, _ in islice(opinions, len(samples)):
                doubts[name].append(kind if kind in DOUBTS else "")
        return doubts

    return find_doubts


def merge_by_kind(doubts: Doubts) -> dict[str, list[str]]:
    """Join the sets that have the same kind of fault."""
    by_kind: dict[str, list[str]] = {}
    for name, set_doubts in doubts.items():
        by_kind.setdefault(name.kind, []).extend(set_doubts)
    return by_kind


def print_shares(
    sets: SampleSets, model: LoggedModel, list_errors: bool, limits: Thresholds = THRESHOLDS
) -> None:
    """Print the share that is flagged of each kind, and of each set within it."""
    doubts = prepare_rule(sets, model)(limits)
    for kind, kind_doubts in merge_by_kind(doubts).items():
        target = f"; the target is {TARGETS[kind]:.0%}" if kind in TARGETS else ""
        print(f"{kind:22}{_format_share(kind_doubts)}{target}")
        names = [name for name in sets if name.kind == kind]
        for name in names:
            if len(names) > 1:
                print(f"  {name.origin:20}{_format_share(doubts[name])}")
            for sample, doubt in zip(sets[name], doubts[name], strict=True):
                is_wrong = bool(doubt) if kind == "clean" else not doubt
                if list_errors and is_wrong:
                    print(f"    {doubt or 'missed'} {sample.where}", *map(" | ".join, sample.passages))


def _format_share(doubts: list[str]) -> str:
    kinds = Counter(doubt for doubt in doubts if doubt)
    share = f"{kinds.total() / len(doubts):6.1%}: {kinds.total()} of {len(doubts)}"
    detail = ", ".join(f"{kind} {count}" for kind, count in kinds.most_common())
    return f"{share} ({detail})" if detail else share


def fit_thresholds(read: SampleReader, model: LoggedModel, options: argparse.Namespace) -> None:
    """Search `GRID` for the thresholds that best trade faults found against false alarms."""
    sets = draw_sets(read, FITTED_ON) | read_news()
    find_doubts = prepare_rule(sets, model)

    def rate(limits: Thresholds) -> float:
        by_kind = merge_by_kind(find_doubts(limits))
        shares = {kind: mean(map(bool, doubts)) for kind, doubts in by_kind.items()}
        false_alarms = shares.pop("clean")
        return mean(shares.values()) - FALSE_ALARM_COST * false_alarms

    best = Thresholds(**{name: values[len(values) // 2] for name, values in GRID.items()})
    for _ in range(2):  # The best value of one threshold depends on the others, so go round twice.
        for name, values in GRID.items():
            best = max((best._replace(**{name: value}) for value in values), key=rate)
    print(best, "as in the code" if best == THRESHOLDS else f"but the code has {THRESHOLDS}")
    print_shares(sets, model, options.list, best)


def report_accuracy(read: SampleReader, model: LoggedModel, options: argparse.Namespace) -> None:
    """Measure the rule on the corpora that it was not fitted on."""
    print_shares(draw_sets(read, REPORTED_ON, options.skip), model, options.list)


def report_languages(read: SampleReader, model: LoggedModel, options: argparse.Namespace) -> None:
    """Measure the rule on four other languages of vitepress, with negations flipped in the English."""
    sets: SampleSets = {}
    for language in ("es", "ja", "ko", "ru"):
        samples = read("vitepress", language)
        flipped = spoil_samples(samples, "flipped negation", "en")
        sets[SetName("clean", language)] = samples[:30]
        sets[SetName("flipped negation", language)] = list(islice(flipped, 10))
    print_shares(sets, model, options.list)


def list_plain_questions(sample: Sample) -> Iterator[EntailmentQuestion]:
    """Yield what a plain method would ask: every sentence both ways, and every clause of the target."""
    _, target_language = sample.languages
    for passage in sample.passages:
        for source, target in pair_sentences(passage, sample.languages):
            pairs = [(source, target), (target, source)]
            pairs += [(source, clause) for clause in split_clauses(target, target_language)]
            for premise, hypothesis in dict.fromkeys(pairs):
                yield EntailmentQuestion(premise.replace("`", ""), hypothesis.replace("`", ""))


def report_time(read: SampleReader, model: LoggedModel, options: argparse.Namespace) -> None:
    """Time the rule against the plain method with no batches, and compare float32 with int8."""
    import torch

    samples = []
    for name in REPORTED_ON:
        samples += read(name)[:7]
    samples = samples[:20]  # As many as the rule judges in one round.
    real = model.model

    started = time.process_time()
    for sample in samples:
        for question in list_plain_questions(sample):
            with torch.inference_mode():
                real.network(**real.tokenizer(*question, return_tensors="pt").to(real.network.device))
    plain = (time.process_time() - started) / len(samples)
    started = time.process_time()
    judge_texts([sample.text for sample in samples], real)
    ours = (time.process_time() - started) / len(samples)
    print(f"a block: {ours:.2f} s, against {plain:.2f} s unbatched: {ours / plain:.2f}; the target is 0.33")

    faulty = [sample.text for sample in read_news()[SetName("flipped negation", "news")]]
    float_network = real.network
    exact = sum(opinion.kind == "contradicts" for opinion in judge_texts(faulty, real))
    real.network = torch.ao.quantization.quantize_dynamic(float_network, {torch.nn.Linear})
    rough = sum(opinion.kind == "contradicts" for opinion in judge_texts(faulty, real))
    real.network = float_network
    print(f"of {len(faulty)} flipped negations, int8 calls {rough} contradictions, and float32 {exact}")


def report_cached(read: SampleReader, model: LoggedModel, options: argparse.Namespace) -> None:
    """Time a cached `check --meaning` against a cached `check`, as the medians of runs that take turns."""
    _time_check(options, "--meaning")  # This fills the cache.
    plain_times = []
    our_times = []
    for _ in range(11):
        plain_times.append(_time_check(options))
        our_times.append(_time_check(options, "--meaning"))
    plain = median(plain_times)
    ours = median(our_times)
    print(
        f"cached: {ours:.3f} s, against {plain:.3f} s without the rule: {ours / plain:.2f}; the target is 1.2"
    )


def _time_check(options: argparse.Namespace, *flags: str) -> float:
    command = [sys.executable, "-m", "twinpage", "check", *options.paths, *flags]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, cwd=options.project, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode > 1:  # 1 only means that there are findings.
        sys.exit(done.stderr)
    return (after.ru_utime - before.ru_utime) + (after.ru_stime - before.ru_stime)


PARTS = {
    "report": report_accuracy,
    "fit": fit_thresholds,
    "languages": report_languages,
    "time": report_time,
    "cached": report_cached,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="by default, `report` and `time`")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--scores", type=Path, default=Path(".tools/meaning-scores.jsonl"))
    parser.add_argument("--list", action="store_true", help="print the false alarms and the misses")
    parser.add_argument("--skip", type=int, default=0, metavar="N", help="`report` on other blocks: skip N")
    parser.add_argument("--project", default=".", help="where `cached` runs; its first run judges everything")
    parser.add_argument("--paths", nargs="+", default=[], help="the pages that `cached` checks")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"there is no part {min(unknown)}; use {', '.join(PARTS)}")
    if not (folder := os.environ.get("TWINPAGE_CORPORA")):
        print("skipped: set TWINPAGE_CORPORA", file=sys.stderr)
        return
    model = LoggedModel(options.model, options.scores)
    with tempfile.TemporaryDirectory() as scratch:
        read = partial(read_samples, Path(folder), Path(scratch))
        for name in options.parts or ("report", "time"):
            PARTS[name](read, model, options)


if __name__ == "__main__":
    main()
