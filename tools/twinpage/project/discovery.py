"""Find the pairs that a list of layouts describes."""

import re
from collections.abc import Iterable, Iterator, Set

from twinpage.language import CHINESE, ENGLISH, language_of
from twinpage.project.config import Layout
from twinpage.project.pairs import Pair, PairKind
from twinpage.project.patterns import Pattern

_NOTES = re.compile(r"(?i)(?:^|/)(?:(?P<research>research(?:[-_ ]?notes)?)|dev(?:elopment)?[-_ ]?notes)/")


def find_pairs(layouts: Iterable[Layout], paths: Set[str]) -> list[Pair]:
    """Every pair that has at least one file, by source path. A file belongs to its first layout."""
    pairs = []
    taken: set[str] = set()
    for layout in layouts:
        languages = (
            language_of(layout.source_language) or CHINESE,
            language_of(layout.target_language) or ENGLISH,
        )
        excluded = [Pattern(text + below) for text in layout.exclude for below in ("", "/**")]
        for source, target in couples(layout, paths):
            if source in taken or target in taken:
                continue
            if excluded and any(pattern.match(source) or pattern.match(target) for pattern in excluded):
                continue
            taken.update((source, target))
            pairs.append(
                Pair(source, target, layout.mode, layout.kind or kind_of(source, target), *languages)
            )
    return sorted(pairs, key=lambda pair: pair.source)


def couples(layout: Layout, paths: Set[str]) -> Iterator[tuple[str, str]]:
    """The source and target paths of one layout, whether or not both exist."""
    source, target = Pattern(layout.source), Pattern(layout.target)
    sources, targets = dict(source.find(paths)), dict(target.find(paths))
    for path in sources.keys() & targets.keys():  # `x.zh.md` also matches `*.md`
        del (targets if source.specificity > target.specificity else sources)[path]

    wanted = {path: target.fill(values) for path, values in sources.items()}
    lone = {path: targets[path] for path in sorted(targets.keys() - wanted.values())}
    other_ending = {values[:-1]: path for path, values in lone.items()}
    for path, twin in sorted(wanted.items()):
        if twin not in targets and sources[path][:-1] in other_ending:
            twin = other_ending.pop(sources[path][:-1])
            del lone[twin]
        yield path, twin
    for path, values in lone.items():
        yield source.fill(values), path


def kind_of(source: str, target: str) -> PairKind:
    name = source.rpartition("/")[2]
    # The same name on both sides is the index page of a language folder, not a project's README.
    if name[:6].lower() == "readme" and name != target.rpartition("/")[2]:
        return "readme"
    notes = _NOTES.search(source)
    return "docs" if notes is None else "research" if notes["research"] else "dev-notes"
