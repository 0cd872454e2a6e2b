"""Blocks for benchmarks/meaning.py to judge: drawn from the corpora, as they are or with one fault."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from corpora import unpack
from meaning_faults import flipped, opposed

from twinpage.check.rules import NAMES
from twinpage.language import ENGLISH, language_for
from twinpage.markdown.blocks import Kind
from twinpage.meaning.passages import Languages, Passage, extract_passages
from twinpage.project.config import Config, Layout
from twinpage.project.project import Project
from twinpage.project.selection import select_pairs
from twinpage.sync.align import align

CORPORA = {
    "nano": ("docs/*/zh-CN/**/*.md", "docs/*/en/**/*.md"),
    "fastapi": ("docs/zh/docs/**/*.md", "docs/en/docs/**/*.md"),
    "rslib": ("website/docs/zh/**/*.mdx", "website/docs/en/**/*.mdx"),
    "vitepress": ("docs/{}/**/*.md", "docs/en/**/*.md"),
    "ant-design": ("**/*.zh-CN.md", "**/*.en-US.md"),
}
"""The pages in Chinese, or in the language that fills `{}`, and those in English."""


class Sample(NamedTuple):
    where: str
    passages: tuple[Passage, ...]
    """What the rule reads of one block. The English is the target."""
    languages: Languages
    neighbour: Passage | None = None
    """For a paragraph, the next paragraph of its page."""


def blocks(corpora: Path, scratch: Path, name: str, language: str = "zh") -> list[Sample]:
    """Every block that the rule would judge, in an order that is random but always the same."""
    root = scratch / name
    if not root.exists():
        unpack(corpora, scratch, name)
    source, target = CORPORA[name]
    layout = Layout(source.format(language), target, source_language=language, target_language="en")
    samples = list(_samples(replace(Project.open(root, NAMES), config=Config(pairs=(layout,)))))
    return sorted(samples, key=lambda sample: Random(sample.where).random())


def _samples(project: Project) -> Iterator[Sample]:
    for pair in select_pairs(project):
        source, target = project.pages.document(pair.source), project.pages.document(pair.target)
        neighbour = None
        for group in reversed(
            align(source.blocks, target.blocks, pair.languages) if source and target else ()
        ):
            matched = group.sure and group.source and group.target
            if matched and (found := extract_passages(group.source, group.target, pair.languages)):
                is_paragraph = group.source[0].kind is Kind.PARAGRAPH
                where = f"{pair.target}:{group.target[0].line}"
                yield Sample(where, tuple(found), pair.languages, neighbour if is_paragraph else None)
                neighbour = found[0] if is_paragraph else neighbour


def seeded(samples: list[Sample], kind: str, side: str) -> Iterator[Sample]:
    """Each sample that has a place for it, with one fault on the side that is in "en" or in "zh"."""
    field = "target" if side == "en" else "source"
    for sample in samples:
        *others, last = sample.passages
        text = getattr(last, field)
        if kind == "swapped paragraph":
            spoilt = [getattr(sample.neighbour, field)] if sample.neighbour else []
        else:
            spoilt = {"flipped negation": flipped, "antonym": opposed}[kind](text, side)
        if spoilt := [each for each in spoilt if each != text]:
            chosen = Random(f"{sample.where} {kind}").choice(spoilt)
            yield sample._replace(passages=(*others, last._replace(**{field: chosen})))


def prose() -> dict[tuple[str, str], list[Sample]]:
    """The sentences of meaning_prose.txt, by their kind of error. They keep a fit from suiting docs alone."""
    sets: dict[tuple[str, str], list[Sample]] = {}
    for line in Path(__file__).with_name("meaning_prose.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            tag, source, faithful, fault, faulty = line.split(" | ")
            for kind, target in (("clean", faithful), (fault, faulty)):
                sample = Sample(tag, (Passage(source, target),), (language_for(tag), ENGLISH))
                sets.setdefault((kind, "news"), []).append(sample)
    return sets
