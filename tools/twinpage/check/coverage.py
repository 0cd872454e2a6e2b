"""How much of each folder a language has, which tells a forgotten page from one that nobody wants."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from twinpage.check.result import PairResult
from twinpage.project.pairs import Pair
from twinpage.project.project import Project

_ONE_IN = 5  # a language has nearly all of a folder if it lacks one page, or one in this many
_TELLING = 4  # pages; a smaller folder is judged with those around it
_UNTRANSLATED = 3  # pages; fewer that have no translation may simply be new


class _FolderScope(NamedTuple):
    folder: str
    with_subfolders: bool


class Coverage:
    """The pages of each folder, and those of them that each language has."""

    def __init__(self, pairs: Sequence[Pair], paths: Set[str]) -> None:
        self._paths = paths
        self._pairs = {pair for pair in pairs if pair.source in paths}
        self._untranslated = set(find_untranslated_folders(pairs, paths))
        self._pages: Counter[tuple[str, _FolderScope]] = Counter()
        self._translated: Counter[tuple[str, _FolderScope]] = Counter()
        for pair in self._pairs:
            for scope in _scopes(pair.source):
                self._pages[pair.target_language.code, scope] += 1
                self._translated[pair.target_language.code, scope] += pair.target in paths
                if scope.with_subfolders and scope.folder in self._untranslated:
                    break  # as after `init`, such a folder says nothing about those around it

    def knows(self, pair: Pair) -> bool:
        """Whether there is any page that the pair's target language has, or could have."""
        return (pair.target_language.code, _FolderScope("", True)) in self._pages

    def shortfall(self, pair: Pair) -> str | None:
        """Say how few pages the language has around this missing one. None if it has nearly all."""
        for scope in _scopes(pair.source):
            key = pair.target_language.code, scope
            pages, translated = self._pages[key], self._translated[key]
            if pair not in self._pairs:  # a branch adds the page
                pages += 1
            elif pair.target in self._paths:  # a branch deletes its translation
                translated -= 1
            if pages - translated > max(1, pages // _ONE_IN):
                where = f" in {scope.folder}" if scope.folder else ""
                return f"{pair.target_language.name} has {translated:,} of the {pages:,} pages{where}"
            if pages >= _TELLING:
                break
        return None


def find_untranslated_folders(pairs: Iterable[Pair], paths: Set[str]) -> list[str]:
    """Return the outermost folders of several pages that no language has, beside pages that one does have."""
    sources: set[str] = set()
    in_use: set[str] = set()
    for pair in pairs:
        if pair.source in paths:
            sources.add(pair.source)
        if pair.target in paths or pair.mode.owns_target:
            in_use.update(_folders(pair.source))
    sizes: Counter[str] = Counter()
    for source in sources if in_use else ():
        sizes.update([folder for folder in _folders(source) if folder not in in_use][-1:])
    return sorted(folder for folder, size in sizes.items() if size >= _UNTRANSLATED)


def with_gaps_weighed(
    results: Sequence[PairResult], project: Project, base: Project | None
) -> list[PairResult]:
    """Make `missing` a warning where people translate, and the language lacks much of the page's folder.

    A branch is held to the folders of its `base`: more untranslated pages must not excuse each other, and a
    new translation must not turn the rest of its folder into errors.
    """
    if "missing" in project.config.rules or all(result.state != "missing" for result in results):
        return list(results)
    now = Coverage(project.pairs, project.tree.paths)
    before = Coverage(base.pairs, base.tree.paths) if base else now
    weighed = []
    for result in results:
        pair = result.pair
        if result.state == "missing" and not pair.mode.owns_target:
            result = _weighed(result, (before if before.knows(pair) else now).shortfall(pair))
        weighed.append(result)
    return weighed


def _weighed(result: PairResult, shortfall: str | None) -> PairResult:
    findings = []
    for finding in result.findings:
        if shortfall and finding.rule == "missing" and finding.severity == "error":
            finding = replace(finding, severity="warning", message=f"{finding.message} ({shortfall})")
        findings.append(finding)
    return result._replace(findings=tuple(findings))


def _folders(path: str) -> Iterator[str]:
    """Yield the folders that hold a file, from its own to the root, which is ""."""
    while path:
        path = posixpath.dirname(path)
        yield path


def _scopes(path: str) -> Iterator[_FolderScope]:
    """Yield ever wider surroundings of a page."""
    yield _FolderScope(posixpath.dirname(path), with_subfolders=False)
    for folder in _folders(path):
        yield _FolderScope(folder, with_subfolders=True)
