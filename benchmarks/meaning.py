"""What the `meaning` rule finds, how often it is wrong, and what it costs. Needs the `meaning` extra.

    python benchmarks/meaning.py report      seeded faults and clean blocks, in corpora not fitted on
    python benchmarks/meaning.py fit         choose the thresholds, on other corpora
    python benchmarks/meaning.py languages   clean blocks and flipped negations in other languages
    python benchmarks/meaning.py time        processor time, against a plain method and against int8
    python benchmarks/meaning.py cached      a cached `check --meaning` against a cached `check`

The corpora are in the folder that TWINPAGE_CORPORA names. Every score is kept in the file that --scores
names, so only the first run is slow. docs/reference/measurements.md has the figures.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from statistics import mean, median

from meaning_samples import Sample, blocks, prose, seeded

from twinpage.meaning.judging import (
    DOUBTS,
    THRESHOLDS,
    GroupText,
    Thresholds,
    judge_texts,
    split_into_sentences,
    weigh,
)
from twinpage.meaning.loading import load, locate
from twinpage.meaning.questions import ScoreCache
from twinpage.meaning.scores import EntailmentQuestion, Scores
from twinpage.meaning.sentences import pair_sentences, split_clauses
from twinpage.project.config.meaning import DEFAULT_MODEL

FITTED_ON, REPORTED_ON = {"vitepress": 150, "ant-design": 150}, {"nano": 200, "fastapi": 200, "rslib": 200}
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
FALSE_ALARM_COST = 2
"""In a fit, a point of clean blocks flagged outweighs this many points of faults found."""

Corpus = Callable[..., list[Sample]]
Sets = dict[tuple[str, str], list[Sample]]
"""Samples by kind and by where they are from."""


class LoggedModel:
    """The model, run only for the questions that the log has no answer to."""

    def __init__(self, name: str, log: Path) -> None:
        self.name, self._log = name, log
        lines = map(json.loads, log.read_text("utf-8").splitlines() if log.exists() else ())
        self._known = {EntailmentQuestion(*line[1:3]): Scores(*line[3:]) for line in lines if line[0] == name}

    @cached_property
    def model(self):
        return load(locate(Path.cwd(), self.name, print))

    def fits(self, question: EntailmentQuestion) -> bool:
        return question in self._known or self.model.fits(question)

    def score(self, questions: Sequence[EntailmentQuestion]) -> list[Scores]:
        new = sorted(set(questions) - self._known.keys(), key=lambda each: len("".join(each).encode()))
        self._log.parent.mkdir(parents=True, exist_ok=True)
        for start in range(0, len(new), 100):
            batch = new[start : start + 100]
            self._known.update(zip(batch, self.model.score(batch), strict=True))
            with self._log.open("a", encoding="utf-8") as log:
                log.writelines(json.dumps([self.name, *each, *self._known[each]]) + "\n" for each in batch)
        return [self._known[question] for question in questions]


def drawn(corpus: Corpus, sizes: dict[str, int], skip: int = 0) -> Sets:
    sets: Sets = {}
    for name, size in sizes.items():
        samples = corpus(name)[skip:]
        sets["clean", name] = samples[:size]
        for kind, count in FAULTS.items():
            for side, where in (("en", "in the English"), ("zh", "in the Chinese")):
                sets.setdefault((kind, where), []).extend(islice(seeded(samples, kind, side), count))
    return sets


def flagger(sets: Sets, model: LoggedModel) -> Callable[[Thresholds], dict[tuple[str, str], list[str]]]:
    """A function from thresholds to what the rule says of each sample: a doubt's kind, or ""."""
    texts = [
        split_into_sentences(GroupText(each.passages, each.languages), model)
        for part in sets.values()
        for each in part
    ]
    answers = ScoreCache(model)

    def flagged(limits: Thresholds) -> dict[tuple[str, str], list[str]]:
        kinds = (kind if kind in DOUBTS else "" for kind, _ in weigh(texts, answers, limits))
        return {key: list(islice(kinds, len(part))) for key, part in sets.items()}

    return flagged


def show(sets: Sets, model: LoggedModel, listed: bool, limits: Thresholds = THRESHOLDS) -> None:
    said = flagger(sets, model)(limits)
    for kind in dict.fromkeys(kind for kind, _ in sets):
        parts = {where: said[each, where] for each, where in sets if each == kind}
        target = f"; the target is {TARGETS[kind]:.0%}" if kind in TARGETS else ""
        print(f"{kind:22}{_share([each for part in parts.values() for each in part])}{target}")
        for where, part in parts.items():
            if len(parts) > 1:
                print(f"  {where:20}{_share(part)}")
            for sample, doubt in zip(sets[kind, where], part, strict=True):
                if listed and bool(doubt) == (kind == "clean"):
                    print(f"    {doubt or 'missed'} {sample.where}", *map(" | ".join, sample.passages))


def _share(said: list[str]) -> str:
    kinds = Counter(filter(None, said))
    detail = ", ".join(f"{kind} {count}" for kind, count in kinds.most_common())
    return f"{kinds.total() / len(said):6.1%}: {kinds.total()} of {len(said)}" + f" ({detail})" * bool(kinds)


def fit(corpus: Corpus, model: LoggedModel, options: argparse.Namespace) -> None:
    sets = drawn(corpus, FITTED_ON) | prose()
    flagged = flagger(sets, model)

    def merit(limits: Thresholds) -> float:
        by_kind: dict[str, list[str]] = {}
        for (kind, _), said in flagged(limits).items():
            by_kind.setdefault(kind, []).extend(said)
        shares = {kind: mean(map(bool, said)) for kind, said in by_kind.items()}
        return -FALSE_ALARM_COST * shares.pop("clean") + mean(shares.values())

    best = Thresholds(**{name: values[len(values) // 2] for name, values in GRID.items()})
    for name, values in [*GRID.items()] * 2:  # one threshold at a time, and twice round
        best = max((best._replace(**{name: value}) for value in values), key=merit)
    print(best, "as in the code" if best == THRESHOLDS else f"but the code has {THRESHOLDS}")
    show(sets, model, options.list, best)


def report(corpus: Corpus, model: LoggedModel, options: argparse.Namespace) -> None:
    show(drawn(corpus, REPORTED_ON, options.skip), model, options.list)


def languages(corpus: Corpus, model: LoggedModel, options: argparse.Namespace) -> None:
    sets: Sets = {}
    for language in ("es", "ja", "ko", "ru"):
        samples = corpus("vitepress", language)
        sets["clean", language] = samples[:30]
        sets["flipped negation", language] = list(islice(seeded(samples, "flipped negation", "en"), 10))
    show(sets, model, options.list)


def plain_questions(sample: Sample) -> Iterator[EntailmentQuestion]:
    """The plain method: every sentence both ways, and every clause of the target against its source."""
    for passage in sample.passages:
        for source, target in pair_sentences(passage, sample.languages):
            parts = split_clauses(target, sample.languages[1])
            asked = [(source, target), (target, source), *((source, part) for part in parts)]
            yield from (
                EntailmentQuestion(*(text.replace("`", "") for text in each)) for each in dict.fromkeys(asked)
            )


def timing(corpus: Corpus, model: LoggedModel, options: argparse.Namespace) -> None:
    import torch

    samples = [sample for name in REPORTED_ON for sample in corpus(name)[:7]][:20]  # one round of the rule
    texts, real = [GroupText(each.passages, each.languages) for each in samples], model.model

    def one_by_one() -> None:
        for question in (question for sample in samples for question in plain_questions(sample)):
            with torch.inference_mode():
                real.network(**real.tokenizer(*question, return_tensors="pt").to(real.network.device))

    def seconds(work: Callable[[], object]) -> float:
        started = time.process_time()
        work()
        return (time.process_time() - started) / len(samples)

    plain = seconds(one_by_one)
    ours = seconds(lambda: judge_texts(texts, real))
    print(f"a block: {ours:.2f} s, against {plain:.2f} s unbatched: {ours / plain:.2f}; the target is 0.33")
    faulty = [GroupText(each.passages, each.languages) for each in prose()["flipped negation", "news"]]
    exact = sum(opinion.kind == "contradicts" for opinion in judge_texts(faulty, real))
    whole, real.network = (
        real.network,
        torch.ao.quantization.quantize_dynamic(real.network, {torch.nn.Linear}),
    )
    rough = sum(opinion.kind == "contradicts" for opinion in judge_texts(faulty, real))
    real.network = whole
    print(f"of {len(faulty)} flipped negations, int8 calls {rough} contradictions, and float32 {exact}")


def cached(corpus: Corpus, model: LoggedModel, options: argparse.Namespace) -> None:
    def seconds(*flags: str) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [sys.executable, "-m", "twinpage", "check", *options.paths, *flags]
        if (
            done := subprocess.run(command, cwd=options.project, capture_output=True, text=True)
        ).returncode > 1:
            sys.exit(done.stderr)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    seconds("--meaning")
    plain, ours = map(median, zip(*((seconds(), seconds("--meaning")) for _ in range(11)), strict=True))
    print(
        f"cached: {ours:.3f} s, against {plain:.3f} s without the rule: {ours / plain:.2f}; the target is 1.2"
    )


def main() -> None:
    parts = {"report": report, "fit": fit, "languages": languages, "time": timing, "cached": cached}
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
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"there is no part {min(unknown)}; use {', '.join(parts)}")
    if not (folder := os.environ.get("TWINPAGE_CORPORA")):
        print("skipped: set TWINPAGE_CORPORA", file=sys.stderr)
        return
    model = LoggedModel(options.model, options.scores)
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.parts or ("report", "time"):
            parts[name](partial(blocks, Path(folder), Path(scratch)), model, options)


if __name__ == "__main__":
    main()
