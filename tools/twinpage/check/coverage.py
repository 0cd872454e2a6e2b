"""Count how much of each folder a language has, to tell a forgotten page from one that nobody wants.

If the Japanese has 19 of the 20 pages in `guide/`, the twentieth was forgotten, and `missing` is an error. If
it has 3 of them, its translators pick their pages, and `missing` is only a warning.
"""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

from twinpage.check.result import PairResult
from twinpage.project.pairs import Pair
from twinpage.project.project import Project

_ONE_IN = 5  # a language has nearly all of a folder if it lacks one page, or one in this many
_ENOUGH_PAGES = 4  # a folder with fewer is judged with those around it
_UNTRANSLATED_PAGES = 3  # fewer that have no translation may simply be new


class _FolderScope(NamedTuple):
    folder: str
    with_subfolders: bool


_Counts = Counter[tuple[str, _FolderScope]]
"""Numbers of pages, by the target language's code and the scope."""


@dataclass(frozen=True)
class Coverage:
    """The pages of each folder, and those of them that each language has."""

    paths: Set[str]
    pairs: Set[Pair]
    """Those whose source exists."""
    pages: _Counts
    translated: _Counts

    @classmethod
    def count(cls, all_pairs: Sequence[Pair], paths: Set[str]) -> "Coverage":
        """Count the pages and their translations among these files."""
        pairs = {pair for pair in all_pairs if pair.source in paths}
        untranslated = set(find_untranslated_folders(all_pairs, paths))
        pages: _Counts = Counter()
        translated: _Counts = Counter()
        for pair in pairs:
            for scope in _scopes_around(pair.source):
                pages[pair.target_language.code, scope] += 1
                translated[pair.target_language.code, scope] += pair.target in paths
                if scope.with_subfolders and scope.folder in untranslated:
                    break  # as after `init`, such a folder says nothing about those around it
        return cls(paths, pairs, pages, translated)

    def has_language_of(self, pair: Pair) -> bool:
        """Say whether there is any page that the pair's target language has, or could have."""
        return (pair.target_language.code, _FolderScope("", with_subfolders=True)) in self.pages

    def describe_shortfall(self, pair: Pair) -> str | None:
        """Say how few pages the language has around this missing one. None if it has nearly all."""
        for scope in _scopes_around(pair.source):
            pages = self.pages[pair.target_language.code, scope]
            translated = self.translated[pair.target_language.code, scope]
            if pair not in self.pairs:  # a branch adds the page
                pages += 1
            elif pair.target in self.paths:  # a branch deletes its translation
                translated -= 1
            if pages - translated > max(1, pages // _ONE_IN):
                where = f" in {scope.folder}" if scope.folder else ""
                return f"{pair.target_language.name} has {translated:,} of the {pages:,} pages{where}"
            if pages >= _ENOUGH_PAGES:
                break
        return None


def find_untranslated_folders(pairs: Iterable[Pair], paths: Set[str]) -> list[str]:
    """Return the outermost folders of several pages that no language has, beside pages that one does have."""
    sources: set[str] = set()
    translated_folders: set[str] = set()
    for pair in pairs:
        if pair.source in paths:
            sources.add(pair.source)
        if pair.target in paths or pair.mode.owns_target:
            translated_folders.update(_folders_around(pair.source))
    if not translated_folders:
        return []
    sizes: Counter[str] = Counter()
    for source in sources:
        if untranslated := [folder for folder in _folders_around(source) if folder not in translated_folders]:
            outermost = untranslated[-1]
            sizes[outermost] += 1
    return sorted(folder for folder, size in sizes.items() if size >= _UNTRANSLATED_PAGES)


def soften_missing_pages(
    results: Sequence[PairResult], project: Project, base: Project | None
) -> list[PairResult]:
    """Make `missing` a warning where people translate, and the language lacks much of the page's folder.

    A branch is held to the folders of its `base`: more untranslated pages must not excuse each other, and a
    new translation must not turn the rest of its folder into errors.
    """
    if "missing" in project.config.rules or all(result.state != "missing" for result in results):
        return list(results)
    now = Coverage.count(project.pairs, project.tree.paths)
    before = Coverage.count(base.pairs, base.tree.paths) if base else now
    softened = []
    for result in results:
        if result.state == "missing" and not result.pair.mode.owns_target:
            coverage = before if before.has_language_of(result.pair) else now
            if shortfall := coverage.describe_shortfall(result.pair):
                result = _soften(result, shortfall)
        softened.append(result)
    return softened


def _soften(result: PairResult, shortfall: str) -> PairResult:
    findings = []
    for finding in result.findings:
        if finding.rule == "missing" and finding.severity == "error":
            finding = replace(finding, severity="warning", message=f"{finding.message} ({shortfall})")
        findings.append(finding)
    return result._replace(findings=tuple(findings))


def _folders_around(path: str) -> Iterator[str]:
    """Yield the folders that hold a file, from its own to the root, which is ""."""
    while path:
        path = posixpath.dirname(path)
        yield path


def _scopes_around(path: str) -> Iterator[_FolderScope]:
    """Yield ever wider surroundings of a page."""
    yield _FolderScope(posixpath.dirname(path), with_subfolders=False)
    for folder in _folders_around(path):
        yield _FolderScope(folder, with_subfolders=True)
