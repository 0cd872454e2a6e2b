"""Blocks for benchmarks/meaning.py to judge: drawn from the corpora, as they are or with one fault."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from corpora import Twins, open_corpus, read, unpack
from meaning_faults import flip_negation, swap_antonym

from twinpage.language import ENGLISH, language_for
from twinpage.markdown.blocks import Kind
from twinpage.meaning.judging import GroupText
from twinpage.meaning.passages import Languages, Passage, extract_passages
from twinpage.project.config import Layout

CORPORA = {
    "nano": ("docs/*/zh-CN/**/*.md", "docs/*/en/**/*.md"),
    "fastapi": ("docs/zh/docs/**/*.md", "docs/en/docs/**/*.md"),
    "rslib": ("website/docs/zh/**/*.mdx", "website/docs/en/**/*.mdx"),
    "vitepress": ("docs/{}/**/*.md", "docs/en/**/*.md"),
    "ant-design": ("**/*.zh-CN.md", "**/*.en-US.md"),
}
"""The pages in Chinese, or in the language that fills `{}`, and those in English."""


class Sample(NamedTuple):
    """One block and its translation, as they were published or with a fault."""

    where: str
    passages: tuple[Passage, ...]
    """What the rule reads of one block. The English is the target."""
    languages: Languages
    neighbour: Passage | None = None
    """For a paragraph, the next paragraph of its page."""

    @property
    def text(self) -> GroupText:
        """The sample in the form that the rule takes."""
        return GroupText(self.passages, self.languages)


class SetName(NamedTuple):
    """Names a set of samples that are counted together."""

    kind: str
    """The kind of fault that they have, or "clean"."""
    origin: str
    """Their corpus or language, or the side that has the fault."""


SampleSets = dict[SetName, list[Sample]]


def read_samples(corpora: Path, scratch: Path, name: str, language: str = "zh") -> list[Sample]:
    """Return every block of a corpus that the rule would judge, in a random order that is always the same."""
    root = scratch / name
    if not root.exists():
        unpack(corpora, scratch, name)
    source, target = CORPORA[name]
    layout = Layout(source.format(language), target, source_language=language, target_language="en")
    samples = []
    for twins in read(open_corpus(root, (layout,))):
        samples += _extract_samples(twins)
    return sorted(samples, key=lambda sample: Random(sample.where).random())


def _extract_samples(twins: Twins) -> Iterator[Sample]:
    """Yield the samples of one pair from the last to the first, so that each paragraph knows the next."""
    pair = twins.pair
    next_paragraph = None
    for group in reversed(twins.groups):
        if not (group.sure and group.source and group.target):
            continue
        passages = tuple(extract_passages(group.source, group.target, pair.languages))
        if not passages:
            continue
        where = f"{pair.target}:{group.target[0].line}"
        if group.source[0].kind is Kind.PARAGRAPH:
            yield Sample(where, passages, pair.languages, next_paragraph)
            next_paragraph = passages[0]
        else:
            yield Sample(where, passages, pair.languages)


def spoil_samples(samples: list[Sample], kind: str, language: str) -> Iterator[Sample]:
    """Yield each sample that has a place for it, with one fault in its "en" or its "zh" side."""
    side = "target" if language == "en" else "source"
    for sample in samples:
        *earlier, last = sample.passages
        text = getattr(last, side)
        if kind == "flipped negation":
            variants = flip_negation(text, language)
        elif kind == "antonym":
            variants = swap_antonym(text, language)
        else:  # A swapped paragraph.
            variants = [getattr(sample.neighbour, side)] if sample.neighbour else []
        variants = [variant for variant in variants if variant != text]
        if variants:
            chosen = Random(f"{sample.where} {kind}").choice(variants)
            yield sample._replace(passages=(*earlier, last._replace(**{side: chosen})))


def read_news() -> SampleSets:
    """Read the sentences of meaning_prose.txt. They keep the thresholds from suiting only technical docs."""
    sets: SampleSets = {}
    for line in Path(__file__).with_name("meaning_prose.txt").read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        tag, source, faithful, fault, faulty = line.split(" | ")
        for kind, target in (("clean", faithful), (fault, faulty)):
            sample = Sample(tag, (Passage(source, target),), (language_for(tag), ENGLISH))
            sets.setdefault(SetName(kind, "news"), []).append(sample)
    return sets
