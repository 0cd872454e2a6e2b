"""How many bad answers `translate` catches, and how many good ones it refuses.

    python benchmarks/bad_answers.py              the corpora in the folder that TWINPAGE_CORPORA names
    python benchmarks/bad_answers.py FOLDER...    any project, with its own or a detected configuration
    python benchmarks/bad_answers.py --show       also list the misses and the refused blocks
    python benchmarks/bad_answers.py --guard      a short seeded run, held to the targets

A bad answer is a published translation that the judge accepts, spoiled in one way. It is caught if the judge
refuses it or mends it; a warning does not count. A published block counts against the target if a check for
such answers refuses or changes it, even where another rule would refuse it too. The column "alone" leaves
those out.
"""

import argparse
import os
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

import yaml
from bad_answer_seeds import SEEDS, Published, with_address
from corpora import CORPORA, OTHER_LANGUAGES, Twins, read, unpack

from twinpage.check.rules import NAMES
from twinpage.language import ENGLISH, Language
from twinpage.markdown import frontmatter
from twinpage.project.config import Config, Layout
from twinpage.project.project import Project
from twinpage.sync.likeness import VERBATIM
from twinpage.translate.edit.prose import needs_translation
from twinpage.translate.plan.draft import PageDraft
from twinpage.translate.review.judge import Judge

LEAST_CAUGHT, MOST_REFUSED = 0.95, 0.005
LANGUAGES = ("zh-CN", "en", "ja")
LAYOUTS = {
    **CORPORA,
    **{name: CORPORA[name] + layouts for name, layouts in OTHER_LANGUAGES.items()},
    "openai-agents": tuple(
        Layout("docs/**/*.md", f"docs/{tag}/**/*.md", "translated", "en", tag) for tag in ("zh", "ja", "ko")
    ),
}
GUARDED_CORPORA = ("nano", "rslib", "vitepress", "openai-agents")
GUARDED_BLOCKS, GUARDED_ANSWERS = 1000, 250
UNGUARDED = re.compile("held out|no stop")
"""The kinds that only measure: no rule is fitted to the first, and nothing shows a cut in the second."""
BAD_ANSWER_CHECKS = re.compile(
    "(?:remark|unfinished|repetition|wrong-language|quotation|bare-address):"
    "|untranslated: .* still has a sentence|with this answer the front matter"
)


def published(project: Project) -> list[Published]:
    """Each block of prose that would be sent and has one counterpart. Chinese also serves as a source."""
    corpus = read(project)
    corpus += [twins.reversed() for twins in corpus if _is_english_to_chinese(twins)]
    versions: dict[tuple[str, int], dict[Language, str]] = defaultdict(dict)
    blocks = []
    for twins in corpus:
        pair = twins.pair
        judge = Judge(project, PageDraft(pair, twins.source, twins.target, ()))
        for group in twins.groups:
            if not (group.sure and len(group.source) == len(group.target) == 1):
                continue
            (source,), (target,) = group.source, group.target
            is_prose = source.kind is target.kind and source.kind not in VERBATIM
            if is_prose and needs_translation(source, pair.source_language):
                is_from_english = pair.source_language is ENGLISH
                others = versions[
                    (pair.source, source.start) if is_from_english else (pair.target, target.start)
                ]
                if target.text != source.text:
                    others[pair.target_language] = target.source
                blocks.append(Published(judge, source, target, others))
    return blocks


def _is_english_to_chinese(twins: Twins) -> bool:
    return [language.code for language in twins.pair.languages] == ["en", "zh-CN"]


def report_refusals(
    name: str, blocks: list[Published], options: argparse.Namespace
) -> tuple[list[Published], list[str]]:
    """Offer each block as its own answer. Returns the accepted ones, and the rows that miss the target."""
    accepted, failed = [], []
    directions = defaultdict(list)
    for block in blocks:
        directions[" to ".join(each.code for each in block.judge.draft.pair.languages)].append(block)
    for direction, offered in directions.items():
        if options.guard and len(offered) > GUARDED_BLOCKS:
            offered = Random(options.seed).sample(offered, GUARDED_BLOCKS)
        refused = alone = 0
        for block in offered:
            judgement = block.judged(block.target.source)
            reasons = [error for error in judgement.errors if BAD_ANSWER_CHECKS.match(error)]
            if not judgement.errors and _is_mended(block, judgement.slot.text):
                reasons.append("mended")
            if reasons:
                refused, alone = refused + 1, alone + (len(reasons) >= len(judgement.errors))
                if options.show:
                    _show(block, block.target.source, reasons[0])
            elif not judgement.errors and block.target.text != block.source.text:
                accepted.append(block)
        row, count = f"{name} {direction}", len(offered)
        print(f"{row:32}{refused:4} of {count:5}  {refused / count:.2%}   alone {alone / count:.2%}")
        if refused / count > MOST_REFUSED:
            failed.append(row)
    return accepted, failed


def _is_mended(block: Published, written: str | None) -> bool:
    return (written or "").split() != block.target.source.split()


def trials(
    kind: str, blocks: list[Published], options: argparse.Namespace
) -> Iterator[tuple[Published, str, bool]]:
    """Bad answers of one kind, each with whether it was caught."""
    random = Random(f"{options.seed} {kind}")
    for block in random.sample(blocks, len(blocks)):
        if kind == "address runs on":
            block, answer = with_address(block, random) or (block, None)
        else:
            answer = SEEDS[kind](block, random)
        if answer is not None:
            judgement = block.judged(answer)
            is_reported = bool(judgement.errors or (options.warnings and judgement.warnings))
            yield block, answer, is_reported or _is_sound(kind, block, judgement.slot.text or "")


def _is_sound(kind: str, block: Published, written: str) -> bool:
    """Whether what would be written is free of the fault."""
    if kind == "address runs on":
        return bool(re.search(r"https?://[!-~]+ ", written))
    if kind == "front matter":
        like = block.judge.draft.source.text.encode()[block.source.start : block.source.end].decode()
        try:
            return (
                yaml.safe_load(f"key: {frontmatter.spell(written, like)}")["key"].split() == written.split()
            )
        except (yaml.YAMLError, AttributeError):
            return False
    return written == block.target.source


def report_catches(accepted: list[Published], options: argparse.Namespace) -> list[str]:
    """Returns the kinds and languages that miss the target."""
    failed = []
    by_language = {code: [block for block in accepted if block.language.code == code] for code in LANGUAGES}
    print(f"\n{'caught':26}" + "".join(f"{code:>16}" for code in LANGUAGES))
    for kind in (kind for kind in [*SEEDS, "address runs on"] if re.search(options.kinds, kind)):
        if options.guard and UNGUARDED.search(kind):
            continue
        cells, misses = [], []
        for code, blocks in by_language.items():
            seeded = list(islice(trials(kind, blocks, options), options.answers))
            missed = [(block, answer) for block, answer, is_caught in seeded if not is_caught]
            share = 1 - len(missed) / len(seeded) if seeded else 1  # some faults cannot occur in a language
            cells.append(f"{share:.1%} of {len(seeded)}" if seeded else "-")
            misses += missed
            if share < LEAST_CAUGHT:
                failed.append(f"{kind} in {code}")
        print(f"{kind:26}" + "".join(f"{cell:>16}" for cell in cells))
        for block, answer in misses if options.show else ():
            _show(block, answer, "missed")
    return failed


def _show(block: Published, answer: str, verdict: str) -> None:
    print(f"    {block.judge.draft.pair.target}:{block.target.line}  {verdict}")
    for text in (block.source.source, answer):
        line = " ".join(text.split())
        print(f"        {line if len(line) < 140 else f'{line[:50]} … {line[-85:]}'}")


def projects(options: argparse.Namespace, scratch: Path) -> Iterator[tuple[str, Project]]:
    for folder in options.folders:
        yield folder.name, Project.open(folder, NAMES)
    for name in () if options.folders else options.only:
        unpack(Path(os.environ["TWINPAGE_CORPORA"]), scratch, name)
        yield name, replace(Project.open(scratch / name, NAMES), config=Config(pairs=LAYOUTS[name]))


def main() -> None:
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
    if not (options.folders or os.environ.get("TWINPAGE_CORPORA")):
        print("skipped: name a project's folder, or set TWINPAGE_CORPORA", file=sys.stderr)
        return
    if options.guard:
        options.only, options.answers = GUARDED_CORPORA, GUARDED_ANSWERS
    accepted, failed = [], []
    print("published blocks that the checks for bad answers refuse or change")
    with tempfile.TemporaryDirectory() as scratch:
        for name, project in projects(options, Path(scratch)):
            good, rows = report_refusals(name, published(project), options)
            accepted, failed = accepted + good, failed + rows
        failed += report_catches(accepted, options)
    if failed and options.guard:
        sys.exit(
            f"the target is missed for {', '.join(failed)}: run again with --show, and read those blocks"
        )


if __name__ == "__main__":
    main()
