"""Measure how many bad answers `translate` catches, and how many good ones it refuses.

    python benchmarks/bad_answers.py              the corpora in the folder that TWINPAGE_CORPORA names
    python benchmarks/bad_answers.py FOLDER...    any project, with its own or a detected configuration
    python benchmarks/bad_answers.py --show       also list the misses and the refused blocks
    python benchmarks/bad_answers.py --guard      a short seeded run, held to the targets

First, each published translation is offered as the answer for its own source. It counts against the target
if one of the checks for bad answers refuses or changes it, even where another rule would refuse it too. The
column "alone" leaves out those that another rule refuses.

Then each translation that was accepted can be spoiled in one of the ways of bad_answer_seeds.py. The bad
answer is caught if the judge refuses it or mends it; a warning does not count. The wordings of refusals,
greetings and the like are model-written, and those that are "held out" were not used in writing the rules.
No model is asked, so this says nothing about the quality of a translation.

docs/reference/measurements.md has the figures.
"""

import argparse
import os
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import yaml
from bad_answer_seeds import BROKEN_FRONT_MATTER, KINDS, RUN_ON_ADDRESS, PublishedBlock, make_bad_answer
from corpora import CORPORA, OTHER_LANGUAGES, Twins, open_corpus, read, unpack

from twinpage.check.rules import NAMES
from twinpage.language import ENGLISH, Language
from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Block
from twinpage.project.config import Layout
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.sync.likeness import VERBATIM
from twinpage.translate.edit.prose import needs_translation
from twinpage.translate.plan.draft import PageDraft
from twinpage.translate.review.judge import Judge, Judgement

LEAST_CAUGHT = 0.95
MOST_REFUSED = 0.005
LANGUAGES = ("zh-CN", "en", "ja")
LAYOUTS = {name: layouts + OTHER_LANGUAGES.get(name, ()) for name, layouts in CORPORA.items()}
# These translations are a language model's real output.
LAYOUTS["openai-agents"] = tuple(
    Layout("docs/**/*.md", f"docs/{tag}/**/*.md", "translated", "en", tag) for tag in ("zh", "ja", "ko")
)
GUARDED_CORPORA = ("nano", "rslib", "vitepress", "openai-agents")
GUARDED_BLOCKS = 1000
GUARDED_ANSWERS = 250
UNGUARDED_KINDS = re.compile("held out|no stop")
"""No rule is fitted to held-out wordings, and nothing shows a cut where the source has no full stop."""
BAD_ANSWER_CHECKS = re.compile(
    r"""
      (?:remark|unfinished|repetition|wrong-language|quotation|bare-address):   # an error of these rules
    | untranslated:[ ].*[ ]still[ ]has[ ]a[ ]sentence                           # a sentence left as it was
    | with[ ]this[ ]answer[ ]the[ ]front[ ]matter                               # broken YAML
    """,
    re.VERBOSE,
)
"""Matches the errors of the checks that are measured here, and not those of the other fidelity rules."""


class AnswerTrial(NamedTuple):
    """One bad answer for a block, and whether the judge caught it."""

    block: PublishedBlock
    answer: str
    is_caught: bool


def collect_blocks(project: Project) -> list[PublishedBlock]:
    """Return each block of prose that `translate` would send, with its published translation.

    Pairs from English to Chinese are also taken the other way round, so that English is a target too.
    """
    corpus = read(project)
    corpus += [twins.reversed() for twins in corpus if _name_direction(twins.pair) == "en to zh-CN"]
    # By the place of the English block, which is what the pairs of one page have in common.
    translations: dict[tuple[str, int], dict[Language, str]] = defaultdict(dict)
    blocks = []
    for twins in corpus:
        pair = twins.pair
        judge = Judge(project, PageDraft(pair, twins.source, twins.target, ()))
        for source, target in _match_prose(twins):
            if pair.source_language is ENGLISH:
                place = (pair.source, source.start)
            else:
                place = (pair.target, target.start)
            if target.text != source.text:
                translations[place][pair.target_language] = target.source
            blocks.append(PublishedBlock(judge, source, target, translations[place]))
    return blocks


def _match_prose(twins: Twins) -> Iterator[tuple[Block, Block]]:
    """Yield each source block that needs translating and surely has one counterpart, with that one."""
    for group in twins.groups:
        if not (group.sure and len(group.source) == len(group.target) == 1):
            continue
        source, target = group.source[0], group.target[0]
        is_prose = source.kind is target.kind and source.kind not in VERBATIM
        if is_prose and needs_translation(source, twins.pair.source_language):
            yield source, target


def _name_direction(pair: Pair) -> str:
    return f"{pair.source_language.code} to {pair.target_language.code}"


def report_refusals(
    name: str, blocks: list[PublishedBlock], options: argparse.Namespace
) -> tuple[list[PublishedBlock], list[str]]:
    """Offer each published translation as an answer, and print a row for each direction of the corpus.

    Return the blocks that were accepted, and the names of the rows that miss the target.
    """
    by_direction = defaultdict(list)
    for block in blocks:
        by_direction[_name_direction(block.pair)].append(block)

    accepted = []
    failed_rows = []
    for direction, offered in by_direction.items():
        if options.guard and len(offered) > GUARDED_BLOCKS:
            offered = Random(options.seed).sample(offered, GUARDED_BLOCKS)
        refused = 0
        refused_alone = 0
        for block in offered:
            judgement = block.assess(block.target.source)
            reasons = _list_reasons(block, judgement)
            if reasons:
                refused += 1
                other_rules_agree = len(judgement.errors) > len(reasons)
                refused_alone += not other_rules_agree
                if options.show:
                    _print_answer(block, block.target.source, reasons[0])
            elif not judgement.errors and block.target.text != block.source.text:
                accepted.append(block)
        row = f"{name} {direction}"
        count = len(offered)
        print(f"{row:32}{refused:4} of {count:5}  {refused / count:.2%}   alone {refused_alone / count:.2%}")
        if refused / count > MOST_REFUSED:
            failed_rows.append(row)
    return accepted, failed_rows


def _list_reasons(block: PublishedBlock, judgement: Judgement) -> list[str]:
    """Say why the checks for bad answers would not write the published translation as it is."""
    if judgement.errors:
        return [error for error in judgement.errors if BAD_ANSWER_CHECKS.match(error)]
    written = judgement.slot.text or ""
    return [] if written.split() == block.target.source.split() else ["mended"]


def try_bad_answers(
    kind: str, blocks: list[PublishedBlock], options: argparse.Namespace
) -> Iterator[AnswerTrial]:
    """Judge a bad answer of this kind for each block that has a place for one, in random order."""
    random = Random(f"{options.seed} {kind}")
    for published in random.sample(blocks, len(blocks)):
        block, answer = make_bad_answer(kind, published, random)
        if answer is None:
            continue
        judgement = block.assess(answer)
        is_reported = bool(judgement.errors or (options.warnings and judgement.warnings))
        yield AnswerTrial(block, answer, is_reported or _is_mended(kind, block, judgement.slot.text or ""))


def _is_mended(kind: str, block: PublishedBlock, written: str) -> bool:
    """Say whether the text that would be written is free of the fault."""
    if kind == RUN_ON_ADDRESS:
        return bool(re.search(r"https?://[!-~]+ ", written))
    if kind == BROKEN_FRONT_MATTER:
        return _survives_yaml(block, written)
    return written == block.target.source


def _survives_yaml(block: PublishedBlock, value: str) -> bool:
    """Say whether a YAML parser reads the value back as it is, once twinpage has put it in front matter."""
    source_page = block.judge.draft.source.text.encode()
    source_value = source_page[block.source.start : block.source.end].decode()
    try:
        loaded = yaml.safe_load(f"key: {frontmatter.spell(value, source_value)}")
        return loaded["key"].split() == value.split()
    except (yaml.YAMLError, AttributeError):
        return False


def report_catches(accepted: list[PublishedBlock], options: argparse.Namespace) -> list[str]:
    """Print the share caught of each kind in each language, and name the cells that miss the target."""
    by_language = defaultdict(list)
    for block in accepted:
        by_language[block.language.code].append(block)

    failed_cells = []
    print()
    _print_row("caught", LANGUAGES)
    for kind in KINDS:
        if not re.search(options.kinds, kind) or (options.guard and UNGUARDED_KINDS.search(kind)):
            continue
        cells = []
        misses = []
        for code in LANGUAGES:
            trials = list(islice(try_bad_answers(kind, by_language[code], options), options.answers))
            if not trials:  # Some faults cannot occur in some languages.
                cells.append("-")
                continue
            missed = [trial for trial in trials if not trial.is_caught]
            share = 1 - len(missed) / len(trials)
            cells.append(f"{share:.1%} of {len(trials)}")
            misses += missed
            if share < LEAST_CAUGHT:
                failed_cells.append(f"{kind} in {code}")
        _print_row(kind, cells)
        if options.show:
            for trial in misses:
                _print_answer(trial.block, trial.answer, "missed")
    return failed_cells


def _print_row(label: str, cells: Sequence[str]) -> None:
    print(f"{label:26}" + "".join(f"{cell:>16}" for cell in cells))


def _print_answer(block: PublishedBlock, answer: str, verdict: str) -> None:
    print(f"    {block.pair.target}:{block.target.line}  {verdict}")
    for text in (block.source.source, answer):
        line = " ".join(text.split())
        if len(line) >= 140:
            line = f"{line[:50]} … {line[-85:]}"
        print(f"        {line}")


def open_projects(options: argparse.Namespace, scratch: Path) -> Iterator[tuple[str, Project]]:
    """Open the folders that the options name, or else the corpora. Yield each with its name."""
    if options.folders:
        for folder in options.folders:
            yield folder.name, Project.open(folder, NAMES)
        return
    for name in options.only:
        unpack(Path(os.environ["TWINPAGE_CORPORA"]), scratch, name)
        yield name, open_corpus(scratch / name, LAYOUTS[name])


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument(
        "--only", nargs="+", choices=LAYOUTS, default=list(LAYOUTS), help="corpora to measure"
    )
    parser.add_argument("--answers", type=int, default=400, help="bad answers of each kind, in each language")
    parser.add_argument("--kinds", default="", metavar="REGEX", help="seed only the kinds with such a name")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="list the misses and the refused blocks")
    parser.add_argument("--warnings", action="store_true", help="count a warning as caught too")
    parser.add_argument("--guard", action="store_true", help="hold a short run to the targets")
    options = parser.parse_args()
    if options.guard:
        options.only = GUARDED_CORPORA
        options.answers = GUARDED_ANSWERS
    return options


def main() -> None:
    options = _parse_options()
    if not (options.folders or os.environ.get("TWINPAGE_CORPORA")):
        print("skipped: name a project's folder, or set TWINPAGE_CORPORA", file=sys.stderr)
        return
    accepted = []
    failed = []
    print("published blocks that the checks for bad answers refuse or change")
    with tempfile.TemporaryDirectory() as scratch:
        for name, project in open_projects(options, Path(scratch)):
            accepted_blocks, failed_rows = report_refusals(name, collect_blocks(project), options)
            accepted += accepted_blocks
            failed += failed_rows
        failed += report_catches(accepted, options)
    if failed and options.guard:
        sys.exit(
            f"the target is missed for {', '.join(failed)}: run again with --show, and read those blocks"
        )


if __name__ == "__main__":
    main()
