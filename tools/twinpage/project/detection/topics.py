"""Merge the layouts of sibling topics into one.

`docs/guide/zh/**/*.md` and `docs/api/zh/**/*.md` become `docs/*/zh/**/*.md`, which also covers the topics
that are yet to come. The wider pattern must not reach a topic with another source, other languages or
another mode, so the layouts stay apart unless all the topics in their folder agree.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from twinpage.language import tagged_language
from twinpage.project.config import Layout
from twinpage.project.discovery import kind_of

# Places in a pattern such as `docs/guide/zh/**/*.md`, counted from its end.
_LANGUAGE = -3
_TOPIC = -4
_FEWEST_PARTS = 5


def merge_topics(layouts: Sequence[Layout]) -> list[Layout]:
    """Return the layouts, with one wider layout in the place of those that differ only in their topic."""
    groups: dict[Layout, list[Layout]] = defaultdict(list)
    wide_layouts_by_topic: dict[str, set[Layout]] = defaultdict(set)
    for layout in layouts:  # A topic has one source pattern, and a layout for each target language.
        wide = _widen(layout)
        groups[wide].append(layout)
        wide_layouts_by_topic[layout.source].add(wide)

    # The topics of a folder agree if each of them widens to the same set of layouts.
    variants_by_folder: dict[str, set[frozenset[Layout]]] = defaultdict(set)
    for wide_layouts in wide_layouts_by_topic.values():
        for wide in wide_layouts:
            variants_by_folder[_folder_of_topics(wide)].add(frozenset(wide_layouts))

    merged = []
    for wide, group in groups.items():
        # A folder of research or dev notes is known for a topic even while it is the only one.
        are_topics = len(group) > 1 or kind_of(group[0].source, group[0].target) != "docs"
        all_topics_agree = len(variants_by_folder[_folder_of_topics(wide)]) == 1
        # An untagged side cannot be widened. It leaves the tagged files alone only if they share its source.
        wide_sources = {layout.source for layout in wide_layouts_by_topic[group[0].source]}
        if are_topics and all_topics_agree and len(wide_sources) == 1:
            merged.append(wide)
        else:
            merged += group
    return merged


def _widen(layout: Layout) -> Layout:
    """Put `*` in the place of the topic, if the layout has the shape `FOLDER/TOPIC/LANGUAGE/**/*.md`."""
    source = layout.source.split("/")
    target = layout.target.split("/")
    if len(source) != len(target) or len(source) < _FEWEST_PARTS:
        return layout
    if source[:_LANGUAGE] != target[:_LANGUAGE] or not tagged_language(source[_LANGUAGE]):
        return layout
    source[_TOPIC] = target[_TOPIC] = "*"
    return replace(layout, source="/".join(source), target="/".join(target))


def _folder_of_topics(wide: Layout) -> str:
    return wide.source.partition("/*/")[0]
