"""Choosing the `[[pairs]]` that `init` writes.

Detection proposes layouts. Each step here adjusts them, and adds a sentence that tells the user what it did.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from twinpage.check.coverage import find_untranslated_folders
from twinpage.language import language_for
from twinpage.messages.errors import TwinpageError
from twinpage.messages.wording import listing
from twinpage.project.config import Layout
from twinpage.project.detection import Detection, detect
from twinpage.project.detection.habits import count_edits
from twinpage.project.detection.unchecked import describe_other_formats
from twinpage.project.discovery import find_pairs
from twinpage.project.modes import MODES
from twinpage.project.pairs import RECORDS
from twinpage.project.patterns import Pattern
from twinpage.project.project import Project

AskLeader = Callable[[Sequence[str]], str | None]
"""Is given the tags of some languages, and returns the one that leads, or None if either may."""

ONE_WAY_MODES = [name for name, mode in MODES.items() if not mode.either_leads]


def choose_layouts(project: Project, source_language: str | None, ask_leader: AskLeader | None) -> Detection:
    """Return the configured layouts, or else detect them. If no language clearly leads, ask the user."""
    detection = _detect(project, source_language)
    if not (ask_leader and detection.candidates):
        return detection
    leader = ask_leader(detection.candidates)
    return _detect(project, leader) if leader else _make_mirrored(detection)


def exclude_untranslated_folders(project: Project, detection: Detection) -> Detection:
    """Exclude each folder that nobody translates, unless it is all that a layout has."""
    paths = project.tree.paths
    pairs = find_pairs(detection.layouts, paths)
    folders_by_source: dict[str, list[str]] = {}
    all_folders: set[str] = set()
    for source in {layout.source for layout in detection.layouts}:
        pattern = Pattern(source)
        own_pairs = [pair for pair in pairs if pattern.match(pair.source)]
        folders_by_source[source] = find_untranslated_folders(own_pairs, paths)
        all_folders.update(folders_by_source[source])
    if not all_folders:
        return detection
    layouts = []
    for layout in detection.layouts:
        new_patterns = {f"{folder}/**" for folder in folders_by_source[layout.source]}
        layouts.append(replace(layout, exclude=tuple(sorted(new_patterns.union(layout.exclude)))))
    names = listing(sorted(all_folders))
    remark = f"Excluded {names}, which nobody translates. Edit `exclude` to change that."
    return replace(detection, layouts=tuple(layouts), choices=(*detection.choices, remark))


def set_lag_from_history(project: Project, detection: Detection) -> Detection:
    """Set `lag` for each language whose history shows that people's translations follow later."""
    by_people = [layout for layout in detection.layouts if layout.mode == "translated"]
    lagging_layouts = []
    for language in {layout.target_language for layout in by_people}:
        own_layouts = [layout for layout in by_people if layout.target_language == language]
        if count_edits(project.timeline, find_pairs(own_layouts, project.tree.paths)).lags:
            lagging_layouts += own_layouts
    if not lagging_layouts:
        return detection
    layouts = []
    for layout in detection.layouts:
        layouts.append(replace(layout, lag=True) if layout in lagging_layouts else layout)
    remark = "Set `lag = true`, since translations here follow later: a change to a source alone is debt."
    return replace(detection, layouts=tuple(layouts), choices=(remark, *detection.choices))


def set_lag_for_sync(detection: Detection) -> Detection:
    """Set `lag` in every layout that `twinpage sync` translates."""
    layouts = tuple(replace(layout, lag=layout.mode in ONE_WAY_MODES) for layout in detection.layouts)
    remarks = explain_lag_for_sync(layouts, has_set_lag=any(layout.lag for layout in layouts))
    return replace(detection, layouts=layouts, choices=(*remarks, *detection.choices))


def explain_lag_for_sync(layouts: Sequence[Layout], *, has_set_lag: bool) -> list[str]:
    """Return the sentences that say where `lag` was set for `twinpage sync`, and where it was not."""
    remarks = []
    if has_set_lag:
        remarks.append(
            "Set `lag = true`: a change to a source alone is debt, which `twinpage sync` then translates."
        )
    if any(layout.mode not in ONE_WAY_MODES for layout in layouts):
        remarks.append(
            "Mirrored pairs were left as they are: either side may lead, so people keep them in step."
        )
    return remarks


def _detect(project: Project, source_tag: str | None) -> Detection:
    config = project.config
    source = None
    if source_tag is not None:
        source = language_for(source_tag)
        if source is None:
            help = "use a BCP 47 tag, such as en, zh-CN or pt-BR"
            raise TwinpageError(f"{source_tag!r} is no language's tag", help)
    if not config.pairs:
        return detect(project.tree, project.git, config.base, config.encodings, source=source)
    if source and any(pair.source_language is not source for pair in project.pairs):
        raise TwinpageError(
            f"{config.file} already has pairs whose source is not {source.name}",
            f"to start again, remove its [[pairs]] tables, delete {RECORDS}/ and run this again",
        )
    unchecked = tuple(describe_other_formats(project.tree, config.encodings))
    return Detection(config.pairs, choices=(), unchecked=unchecked)


def _make_mirrored(detection: Detection) -> Detection:
    layouts = []
    for layout in detection.layouts:
        layouts.append(replace(layout, mode="mirrored") if layout.mode == "translated" else layout)
    remark = "Chose `mirrored`, so that either language may lead."
    return Detection(tuple(layouts), choices=(remark,), unchecked=detection.unchecked)
