"""Merge the layouts of sibling topics into one.

A *topic* is a folder with its own folders for languages, such as `guide` in `docs/guide/zh/`. A layout pairs
a source pattern with the target pattern of one language. To *widen* it is to put `*` for its topic:

    docs/guide/zh/**/*.md -> docs/guide/en/**/*.md
    docs/api/zh/**/*.md   -> docs/api/en/**/*.md
    both widen to
    docs/*/zh/**/*.md     -> docs/*/en/**/*.md

The wide layout also covers the topics that are yet to come. But it would be wrong for a topic in `docs/` with
another source, other languages or another mode. If there is one, all the layouts stay as they are.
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
    layouts_by_wide: dict[Layout, list[Layout]] = defaultdict(list)
    for layout in layouts:
        layouts_by_wide[_widen(layout)].append(layout)
    mixed_folders = _find_mixed_folders(layouts)

    merged = []
    for wide, siblings in layouts_by_wide.items():
        first = siblings[0]
        # A folder of research or dev notes is known for a topic even while it is the only one.
        are_topics = len(siblings) > 1 or kind_of(first.source, first.target) != "docs"
        is_mixed = _folder_of_topics(wide) in mixed_folders
        if are_topics and not is_mixed and _widens_for_all_targets(first.source, layouts):
            merged.append(wide)
        else:
            merged += siblings
    return merged


def _find_mixed_folders(layouts: Sequence[Layout]) -> set[str]:
    """Return the folders whose topics do not all widen to the same set of layouts."""
    wide_by_topic: dict[str, set[Layout]] = defaultdict(set)
    for layout in layouts:  # A topic has one source pattern, and a layout for each target language.
        wide_by_topic[layout.source].add(_widen(layout))

    first_by_folder: dict[str, set[Layout]] = {}
    mixed = set()
    for wide_layouts in wide_by_topic.values():
        for folder in map(_folder_of_topics, wide_layouts):
            if first_by_folder.setdefault(folder, wide_layouts) != wide_layouts:
                mixed.add(folder)
    return mixed


def _widens_for_all_targets(source: str, layouts: Sequence[Layout]) -> bool:
    """Tell whether a source pattern would still be one pattern after its layouts are widened.

    It would not if one target has no folder for its language, as in `docs/guide/**/*.md`. That layout cannot
    be widened, and it leaves the other languages' files alone only while it shares their source pattern.
    """
    return len({_widen(layout).source for layout in layouts if layout.source == source}) == 1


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
