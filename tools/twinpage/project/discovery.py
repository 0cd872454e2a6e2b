"""Find the pairs that a list of layouts describes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import replace

from twinpage.language import CHINESE, ENGLISH, Language, language_for
from twinpage.project.config import Layout
from twinpage.project.modes import MODES
from twinpage.project.pairs import Pair, PairKind
from twinpage.project.patterns import Pattern
from twinpage.runtime.regex import lazy_regex

_Matches = dict[str, dict[str, tuple[str, ...]]]
"""For each pattern, the files that it matches, with the values of its wildcards."""

_NOTES = lazy_regex(r"(?i)(?:^|/)(?:(?P<research>research(?:[-_ ]?notes)?)|dev(?:elopment)?[-_ ]?notes)/")


def find_pairs(layouts: Iterable[Layout], paths: Set[str]) -> list[Pair]:
    """Every pair that has at least one file, by source path. A target belongs to its first layout.

    A source may have many targets. A second one in the same language counts only where that file exists,
    so that an early table can give one page another target than a later pattern would.
    """
    pairs: dict[str, Pair] = {}
    versions: dict[str, dict[str, Language]] = {}  # for each file, all those of its page
    layouts = list(layouts)
    matches = _matches(layouts, paths)
    for layout in layouts:
        languages = languages_of(layout)
        excluded = [Pattern(text + below) for text in layout.exclude for below in ("", "/**")]
        for source, target in _couples(layout, matches[layout.source]):
            here = versions.get(source) or {source: languages[0]}
            there = versions.get(target) or {target: languages[1]}
            if target in pairs or here is there or (here[source], there[target]) != languages:
                continue
            if not {*here.values()}.isdisjoint(there.values()) and not (source in paths and target in paths):
                continue
            if excluded and any(pattern.match(source) or pattern.match(target) for pattern in excluded):
                continue
            page = here | there
            versions |= dict.fromkeys(page, page)
            kind = layout.kind or kind_of(source, target)
            pairs[target] = Pair(
                source, target, MODES[layout.mode], kind, *languages, layout.lag, layout.generator
            )
    named = (
        replace(pair, shares_source=True) if len(versions[pair.source]) > 2 else pair
        for pair in pairs.values()
    )
    return sorted(named, key=lambda pair: pair.source)


def languages_of(layout: Layout) -> tuple[Language, Language]:
    return language_for(layout.source_language) or CHINESE, language_for(layout.target_language) or ENGLISH


def _matches(layouts: Iterable[Layout], paths: Set[str]) -> dict[str, _Matches]:
    """For each source pattern, the files that it and its target patterns match.

    `x.ja.md` also matches `*.md`. A file that fits the patterns of two languages goes to the more specific.
    """
    families: dict[str, dict[str, Language]] = defaultdict(dict)
    for layout in layouts:
        families[layout.source].update(zip((layout.source, layout.target), languages_of(layout), strict=True))
    matches: dict[str, _Matches] = defaultdict(dict)
    for source, languages in families.items():
        owners: dict[str, Language] = {}
        for pattern in sorted(
            map(Pattern, languages), key=lambda each: (-each.specificity, each.text == source)
        ):
            language = languages[pattern.text]
            matches[source][pattern.text] = {
                path: values
                for path, values in pattern.find(paths)
                if owners.setdefault(path, language) is language
            }
    return matches


def _couples(layout: Layout, matches: _Matches) -> Iterator[tuple[str, str]]:
    """The source and target paths of one layout, whether or not both exist."""
    source, target = Pattern(layout.source), Pattern(layout.target)
    sources, targets = matches[layout.source], matches[layout.target]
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
