"""Turn a family and its source language into layouts, with modes from the banners."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from twinpage.language import Language, is_written_in, tagged_language
from twinpage.markdown.blocks import Notice
from twinpage.project.config import Layout
from twinpage.project.detection.evidence import banner_of
from twinpage.project.detection.family import Family, Versions
from twinpage.project.detection.survey import PageSurvey
from twinpage.project.discovery import kind_of
from twinpage.project.modes import ModeName
from twinpage.project.patterns import Pattern


def strangers(family: Family, survey: PageSurvey, owned: Set[str]) -> set[str]:
    """Pages that merely fit the untagged pattern: hidden, in another language, or `owned` by others."""
    language = family.untagged
    if language is None or family.is_one_page:
        return set()
    root = family.sides[language].pattern.partition("*")[0]
    lone = (page[language] for page in family.pages(survey) if [*page] == [language])
    return {
        path
        for path in lone
        if path in owned
        or "/." in f"/{path.removeprefix(root)}"
        or is_written_in(survey.opening(path), language) is False
    }


def exclusions(paths: Set[str], survey: PageSurvey) -> tuple[str, ...]:
    """Patterns for exactly these pages, with a folder in place of all that it holds."""
    patterns: set[str] = set()
    covered: set[str] = set()
    for path in sorted(paths):
        if path not in covered:
            folders = (path[: end + 1] for end, char in enumerate(path) if char == "/")
            whole = next((each for each in folders if all(p in paths for p in survey.under(each))), None)
            patterns.add(f"{whole}**" if whole else path)
            covered.update(survey.under(whole) if whole else ())
    return tuple(sorted(patterns))


def with_modes(
    found: Sequence[tuple[Layout, Language, Language, Sequence[Versions]]], survey: PageSurvey
) -> list[Layout]:
    """Each layout takes the mode of most of its pages, and the other pages are listed by name before it."""
    layouts: list[tuple[Layout, ModeName | None]] = []
    exceptions = []
    for layout, source, target, pages in found:
        modes = [(page, mode) for page in pages if (mode := _mode(layout, page, source, target, survey))]
        usual = Counter(mode for _, mode in modes).most_common(1)[0][0] if modes else None
        layouts.append((layout, usual))
        exceptions += [
            _for_one_page(replace(layout, mode=mode), page, source, target)
            for page, mode in modes
            if mode != usual
        ]
    # A folder with no translation yet is taken to follow the others.
    others = (mode for _, mode in layouts)
    fallback: ModeName | None = next((mode for mode in others if mode and mode != "mirrored"), None)
    decided = [replace(layout, mode=mode or fallback or layout.mode) for layout, mode in layouts]
    return exceptions + list(_merge_topics(decided))


def _mode(
    layout: Layout, page: Versions, source: Language, target: Language, survey: PageSurvey
) -> ModeName | None:
    """None for a page that has no translation yet, unless it says that one is generated from it."""
    if target in page and banner_of(survey.opening(page[target])) is Notice.GENERATED:
        return "generated"
    if target not in page and source in page and banner_of(survey.opening(page[source])) is Notice.SOURCE:
        return "generated"
    if _is_readme(layout):
        # Two READMEs are usually one author's. Of more, the others are translations that follow the source.
        return "mirrored" if len(page) <= 2 else layout.mode
    return layout.mode if target in page else None


def _is_readme(layout: Layout) -> bool:
    return kind_of(layout.source, layout.target) == "readme"


def _for_one_page(layout: Layout, page: Versions, source: Language, target: Language) -> Layout:
    one, other = Pattern(layout.source), Pattern(layout.target)
    values = one.match(page[source]) if source in page else other.match(page[target])
    assert values
    return replace(
        layout,
        source=page.get(source, one.fill(values)),
        target=page.get(target, other.fill(values)),
        exclude=(),
    )


def _merge_topics(layouts: Sequence[Layout]) -> Iterator[Layout]:
    """`docs/a/zh/…` and `docs/b/zh/…` become `docs/*/zh/…`, which also covers folders yet to come."""
    groups: dict[Layout, list[Layout]] = defaultdict(list)
    for layout in layouts:
        groups[_for_any_topic(layout)].append(layout)
    # The wider pattern must not reach a topic that has another source, other languages or another mode.
    shapes: dict[str, set[frozenset[Layout]]] = defaultdict(set)
    topics: dict[str, set[Layout]] = defaultdict(set)
    for layout in layouts:
        topics[layout.source].add(_for_any_topic(layout))
    for wide in topics.values():
        shapes[_parent_of_topics(next(iter(wide)))].add(frozenset(wide))
    for merged, group in groups.items():
        are_topics = len(group) > 1 or kind_of(group[0].source, group[0].target) != "docs"
        yield from [merged] if are_topics and len(shapes[_parent_of_topics(merged)]) == 1 else group


def _for_any_topic(layout: Layout) -> Layout:
    source, target = layout.source.split("/"), layout.target.split("/")
    if len(source) == len(target) >= 5 and source[:-3] == target[:-3] and tagged_language(source[-3]):
        source[-4] = target[-4] = "*"
    return replace(layout, source="/".join(source), target="/".join(target))


def _parent_of_topics(layout: Layout) -> str:
    return layout.source.partition("/*/")[0]
