"""The corpora that the benchmarks read: how to unpack each, and how to run the rules on its pairs.

A corpus is a real project's docs at one commit. It lies in the folder that TWINPAGE_CORPORA names, as a git
bundle (`NAME-docs.bundle`) or as an archive with no history (`NAME.tar.gz`). Its pairs are listed here and
not detected, so that a change to detection cannot move the rules' figures.
"""

import subprocess
import tarfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from twinpage.check.case import Case
from twinpage.check.rules import NAMES, all_rules
from twinpage.markdown.blocks import Document
from twinpage.messages.findings import RuleFinding
from twinpage.project.config import Config, Layout
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.project.selection import select_pairs
from twinpage.sync.align import Group, align


def _from_english(pattern: str, *tags: str) -> tuple[Layout, ...]:
    """Return a layout from English into each language. The language's folder fills `{}` in the pattern."""
    source = pattern.format("en")
    return tuple(Layout(source, pattern.format(tag), "translated", "en", tag) for tag in tags)


CORPORA = {
    "nano": (Layout("docs/*/zh-CN/**/*.md", "docs/*/en/**/*.md"), Layout("README.zh-CN.md", "README.md")),
    "fastapi": (Layout("docs/en/docs/**/*.md", "docs/zh/docs/**/*.md", "translated", "en", "zh-CN"),),
    "mmengine": (Layout("docs/zh_cn/**/*.md", "docs/en/**/*.md"),),
    "dolphinscheduler": (Layout("docs/docs/zh/**/*.md", "docs/docs/en/**/*.md"),),
    "ant-design": (Layout("**/*.zh-CN.md", "**/*.en-US.md"),),
    "rslib": _from_english("website/docs/{}/**/*.mdx", "zh"),
    "vitepress": _from_english("docs/{}/**/*.md", "zh"),
    "opentelemetry": _from_english("content/{}/**/*.md", "zh"),
}
"""The Chinese and English pairs of each corpus."""
OTHER_LANGUAGES = {
    "vitepress": _from_english("docs/{}/**/*.md", "es", "fa", "ja", "ko", "pt", "ru"),
    "opentelemetry": _from_english("content/{}/**/*.md", "es", "fr", "ja"),
}
"""The pairs from English into languages other than Chinese, for the corpora that have some."""


@dataclass(frozen=True)
class Twins:
    """The two parsed pages of a pair."""

    pair: Pair
    source: Document
    target: Document
    pages: PageIndex

    @cached_property
    def groups(self) -> list[Group]:
        """The blocks of the two pages, aligned."""
        return align(self.source.blocks, self.target.blocks, self.pair.languages)

    def findings(self, *names: str) -> list[RuleFinding]:
        """Run the rules that need only the two texts. With `names`, run only those rules."""
        case = Case(self.pair, self.source, self.target, self.groups, self.pages)
        findings = []
        for rule in all_rules().values():
            is_wanted = not names or rule.name in names
            if is_wanted and rule.reads == "texts" and rule.is_on(case.config):
                findings += rule.findings(case, case.config)
        return findings

    def reversed(self) -> "Twins":
        """Return the same pages with the target as the source."""
        source, target = self.pair.languages
        pair = Pair(self.pair.target, self.pair.source, source_language=target, target_language=source)
        return Twins(pair, self.target, self.source, self.pages)


def read(project: Project) -> list[Twins]:
    """Parse every pair of the project that has both of its pages."""
    corpus = []
    for pair in select_pairs(project):
        source = project.pages.document(pair.source)
        target = project.pages.document(pair.target)
        if source and target:
            corpus.append(Twins(pair, source, target, project.pages))
    return corpus


def read_language(name: str, project: Project, tag: str) -> list[Twins]:
    """Parse the pairs of one of the corpus's `OTHER_LANGUAGES`."""
    layouts = tuple(layout for layout in OTHER_LANGUAGES[name] if layout.target_language == tag)
    return read(replace(project, config=Config(pairs=layouts)))


def collect_findings(corpus: list[Twins]) -> list[RuleFinding]:
    """Return the rules' findings on every pair, except for broken links.

    The corpora hold only Markdown, so their links to images and source files lead nowhere.
    """
    findings = []
    for twins in corpus:
        findings += [finding for finding in twins.findings() if finding.rule != "broken-link"]
    return findings


def count_blocks(corpus: list[Twins]) -> int:
    """Count the blocks of the source pages."""
    return sum(len(twins.source.blocks) for twins in corpus)


def unpack(folder: Path, scratch: Path, name: str) -> None:
    """Clone or extract a corpus from `folder` into `scratch / name`."""
    bundle = folder / f"{name}-docs.bundle"
    if bundle.exists():
        subprocess.run(["git", "clone", "-q", bundle, scratch / name], check=True)
    else:
        with tarfile.open(folder / f"{name}.tar.gz") as archive:
            archive.extractall(scratch, filter="data")


def open_corpus(root: Path, layouts: tuple[Layout, ...]) -> Project:
    """Open an unpacked corpus with these pairs and the default settings."""
    return replace(Project.open(root, NAMES), config=Config(pairs=layouts))


def unpacked(folder: Path, scratch: Path, names: Iterable[str] = CORPORA) -> Iterator[tuple[str, Project]]:
    """Unpack and open each of these corpora, with its Chinese and English pairs. Yield its name too."""
    for name in names:
        unpack(folder, scratch, name)
        yield name, open_corpus(scratch / name, CORPORA[name])
