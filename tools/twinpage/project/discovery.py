"""Find the pairs that a list of layouts describes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import replace

from twinpage.language import CHINESE, ENGLISH, Language, language_for
from twinpage.project.config import Layout
from twinpage.project.modes import MODES
from twinpage.project.pairs import Pair, PairKind
from twinpage.project.patterns import Pattern, WildcardValues
from twinpage.runtime.regex import lazy_regex

_Matches = dict[str, dict[str, WildcardValues]]
"""For each pattern, the files that it matches, with the values of its wildcards."""

_NOTES_FOLDER = lazy_regex(
    r"""(?xi)
    (?:^|/)
    (?: (?P<research> research (?:[-_ ]?notes)? )    # research/, research-notes/
      | dev (?:elopment)? [-_ ]? notes               # dev_notes/, Development Notes/
    ) /
    """
)


def find_pairs(layouts: Iterable[Layout], paths: Set[str]) -> list[Pair]:
    """Return every pair that has at least one file, sorted by source. A target belongs to its first layout.

    A source may have many targets. A second one in the same language counts only where that file exists,
    so that an early table can give one page another target than a later pattern would.
    """
    layouts = list(layouts)
    matches = _match_layouts(layouts, paths)
    pairs_by_target: dict[str, Pair] = {}
    pages: dict[str, dict[str, Language]] = {}  # For each file, the language of every version of its page.
    for layout in layouts:
        source_language, target_language = languages_of(layout)
        exclusions = _compile_exclusions(layout)
        for source, target in _pair_paths(layout, matches[layout.source]):
            source_page = pages.get(source, {source: source_language})
            target_page = pages.get(target, {target: target_language})
            if target in pairs_by_target or source_page is target_page:
                continue
            if source_page[source] is not source_language or target_page[target] is not target_language:
                continue  # An earlier layout gave one of the files another language.
            repeats_a_language = not set(source_page.values()).isdisjoint(target_page.values())
            if repeats_a_language and not (source in paths and target in paths):
                continue
            if exclusions and any(pattern.match(source) or pattern.match(target) for pattern in exclusions):
                continue
            page = source_page | target_page
            pages |= dict.fromkeys(page, page)
            pairs_by_target[target] = Pair(
                source,
                target,
                mode=MODES[layout.mode],
                kind=layout.kind or kind_of(source, target),
                source_language=source_language,
                target_language=target_language,
                lag=layout.lag,
                generator=layout.generator,
            )
    pairs = []
    for pair in pairs_by_target.values():
        has_more_versions = len(pages[pair.source]) > 2
        pairs.append(replace(pair, shares_source=True) if has_more_versions else pair)
    return sorted(pairs, key=lambda pair: pair.source)


def languages_of(layout: Layout) -> tuple[Language, Language]:
    """Return a layout's source language and its target language."""
    return language_for(layout.source_language) or CHINESE, language_for(layout.target_language) or ENGLISH


def kind_of(source: str, target: str) -> PairKind:
    """Tell from its paths whether a pair is a README, research notes, dev notes or other docs."""
    name = source.rpartition("/")[2]
    # The same name on both sides is the index page of a language folder, not a project's README.
    if name.lower().startswith("readme") and name != target.rpartition("/")[2]:
        return "readme"
    notes = _NOTES_FOLDER.search(source)
    if notes is None:
        return "docs"
    return "research" if notes["research"] else "dev-notes"


def _compile_exclusions(layout: Layout) -> list[Pattern]:
    """Return two patterns for each that a layout excludes, since it may name files or a folder."""
    patterns = []
    for text in layout.exclude:
        patterns += [Pattern(text), Pattern(f"{text}/**")]
    return patterns


def _match_layouts(layouts: Iterable[Layout], paths: Set[str]) -> dict[str, _Matches]:
    """Return, for each source pattern, the files that it and its target patterns match."""
    languages_by_source: dict[str, dict[str, Language]] = defaultdict(dict)
    for layout in layouts:
        languages = languages_by_source[layout.source]
        languages[layout.source], languages[layout.target] = languages_of(layout)
    matches = {}
    for source, languages in languages_by_source.items():
        matches[source] = _match_patterns(source, languages, paths)
    return matches


def _match_patterns(source: str, languages: dict[str, Language], paths: Set[str]) -> _Matches:
    """Match the patterns in `languages`, of which `source` is the source's.

    `x.ja.md` also matches `*.md`. A file that fits the patterns of two languages goes to the more specific,
    and to a target's if they are equally so.
    """
    patterns = [Pattern(text) for text in languages]
    patterns.sort(key=lambda pattern: (-pattern.specificity, pattern.text == source))
    file_languages: dict[str, Language] = {}
    matches: _Matches = {}
    for pattern in patterns:
        language = languages[pattern.text]
        files = matches[pattern.text] = {}
        for path, values in pattern.find(paths):
            if file_languages.setdefault(path, language) is language:
                files[path] = values
    return matches


def _pair_paths(layout: Layout, matches: _Matches) -> Iterator[tuple[str, str]]:
    """Yield the source and target paths of one layout, whether or not both exist."""
    source_pattern = Pattern(layout.source)
    target_pattern = Pattern(layout.target)
    sources = matches[layout.source]
    targets = matches[layout.target]
    expected_targets = {source: target_pattern.fill(values) for source, values in sources.items()}
    unclaimed = {target: targets[target] for target in sorted(targets.keys() - expected_targets.values())}
    # The last value is the ending, in which twins may differ: `a.md` can be translated as `a.mdx`.
    unclaimed_by_name = {values[:-1]: target for target, values in unclaimed.items()}
    for source, target in sorted(expected_targets.items()):
        name = sources[source][:-1]
        if target not in targets and name in unclaimed_by_name:
            target = unclaimed_by_name.pop(name)
            del unclaimed[target]
        yield source, target
    for target, values in unclaimed.items():
        yield source_pattern.fill(values), target
