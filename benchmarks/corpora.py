"""The corpora that the benchmarks read: how to unpack each, and how to run the rules on its pairs."""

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
    return tuple(Layout(pattern.format("en"), pattern.format(tag), "translated", "en", tag) for tag in tags)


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


@dataclass(frozen=True)
class Twins:
    pair: Pair
    source: Document
    target: Document
    pages: PageIndex

    @cached_property
    def groups(self) -> list[Group]:
        return align(self.source.blocks, self.target.blocks, self.pair.languages)

    def findings(self, *names: str) -> list[RuleFinding]:
        case = Case(self.pair, self.source, self.target, self.groups, self.pages)
        rules = [
            rule
            for rule in all_rules().values()
            if rule.reads == "texts" and (rule.name in names or not names)
        ]
        return [
            each for rule in rules if rule.is_on(case.config) for each in rule.findings(case, case.config)
        ]

    def reversed(self) -> "Twins":
        source, target = self.pair.languages
        pair = Pair(self.pair.target, self.pair.source, source_language=target, target_language=source)
        return Twins(pair, self.target, self.source, self.pages)


def read(project: Project) -> list[Twins]:
    pages = project.pages
    found = (
        (pair, pages.document(pair.source), pages.document(pair.target)) for pair in select_pairs(project)
    )
    return [Twins(pair, source, target, pages) for pair, source, target in found if source and target]


def read_language(name: str, project: Project, tag: str) -> list[Twins]:
    """The pairs of one of a corpus's `OTHER_LANGUAGES`."""
    layouts = tuple(layout for layout in OTHER_LANGUAGES[name] if layout.target_language == tag)
    return read(replace(project, config=Config(pairs=layouts)))


def unpack(folder: Path, scratch: Path, name: str) -> None:
    if (bundle := folder / f"{name}-docs.bundle").exists():
        subprocess.run(["git", "clone", "-q", bundle, scratch / name], check=True)
    else:
        with tarfile.open(folder / f"{name}.tar.gz") as archive:
            archive.extractall(scratch, filter="data")


def unpacked(folder: Path, scratch: Path, names: Iterable[str] = CORPORA) -> Iterator[tuple[str, Project]]:
    for name in names:
        unpack(folder, scratch, name)
        yield name, replace(Project.open(scratch / name, NAMES), config=Config(pairs=CORPORA[name]))
