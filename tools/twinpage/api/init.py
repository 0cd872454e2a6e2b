"""Adopting twinpage: the configuration, the records, and whatever else was asked for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from twinpage.api.opening import open_project
from twinpage.changelog.files import Changelog
from twinpage.check.adoption import plan_first_records
from twinpage.check.coverage import find_untranslated_folders
from twinpage.language import language_for
from twinpage.messages.errors import TwinpageError
from twinpage.messages.wording import listing
from twinpage.project.config import CONFIG_FILE
from twinpage.project.config.writing import Settings, add_lag, add_layouts
from twinpage.project.detection import Detection, detect
from twinpage.project.detection.habits import count_edits
from twinpage.project.detection.unchecked import describe_other_formats
from twinpage.project.discovery import find_pairs
from twinpage.project.guards import verify_committable
from twinpage.project.modes import MODES
from twinpage.project.pairs import RECORDS
from twinpage.project.patterns import Pattern
from twinpage.project.project import Project
from twinpage.project.selection import select_pairs
from twinpage.store.changes import FileChange, apply

Scaffold = Callable[[Project], list[FileChange]]
"""Gives the files of one extra, such as the site or the workflow."""
Progress = Callable[[Iterator[list[FileChange]], int], Iterable[list[FileChange]]]
AskLeader = Callable[[Sequence[str]], str | None]
"""Is given the tags of some languages, and says which of them leads, or None if either may."""

_ONE_WAY = [name for name, mode in MODES.items() if not mode.either_leads]
_LAG_FOR_SYNC = "Set `lag = true`: a change to a source alone is debt, which `twinpage sync` then translates."
_MIRRORED_STAYS = "Mirrored pairs were left as they are: either side may lead, so people keep them in step."


@dataclass(frozen=True)
class InitPlan:
    project: Project
    """The project as the plan configures it."""
    detection: Detection
    settings: Settings
    changes: list[FileChange]


def plan_init(
    project: Project,
    extras: Sequence[Scaffold],
    progress: Progress,
    source_language: str | None = None,
    ask: AskLeader | None = None,
    lag: bool = False,
) -> InitPlan:
    """Only what is missing. The extras can be had before there is any pair.

    With `lag`, translations may follow later in every pair that `sync` writes.
    """
    detection = _detection(project, source_language)
    if ask and detection.candidates:
        answer = ask(detection.candidates)
        detection = _detection(project, answer) if answer else _mirrored(detection)
    is_new = bool(detection.layouts) and not project.config.pairs
    if is_new:
        detection = _without_untranslated(project, detection)
        detection = _lagging_for_sync(detection) if lag else _with_lag(project, detection)
        project = replace(project, config=replace(project.config, pairs=detection.layouts))
    pairs = select_pairs(project) if project.pairs or not extras else []
    settings = _settings(project) if is_new else {}
    changes = []
    if is_new:
        file = project.config.file or CONFIG_FILE
        before = project.tree.read(file)
        changes.append(FileChange(file, before, add_layouts(file, before, detection.layouts, settings)))
    elif lag and project.config.file and project.config.pairs:
        changes, detection = _lag_in_file(project, project.config.file, detection)
    changes += chain(*progress(plan_first_records(project, pairs), len(pairs)))
    verify_committable(project, [change.path for change in changes])
    changes += (change for extra in extras for change in extra(project))
    return InitPlan(project, detection, settings, changes)


def init(project: Project, changes: Sequence[FileChange]) -> list[FileChange]:
    """Make the planned changes, and record the pairs that they add, such as a home page. Returns all."""
    known = set(project.pairs)
    apply(project.root, changes)
    project = open_project(project.root)
    added = [pair for pair in project.pairs if pair not in known]
    records = list(chain(*plan_first_records(project, added))) if added else []
    apply(project.root, records)
    return [*changes, *records]


def _detection(project: Project, tag: str | None) -> Detection:
    """Configured pairs are kept as they are."""
    source = None if tag is None else language_for(tag)
    if tag is not None and source is None:
        raise TwinpageError(f"{tag!r} is no language's tag", "use a BCP 47 tag, such as en, zh-CN or pt-BR")
    if not project.config.pairs:
        return detect(project.tree, project.git, project.config.base, project.config.encodings, source=source)
    if source and any(pair.source_language is not source for pair in project.pairs):
        raise TwinpageError(
            f"{project.config.file} already has pairs whose source is not {source.name}",
            f"to start again, remove its [[pairs]] tables, delete {RECORDS}/ and run this again",
        )
    return Detection(
        project.config.pairs, (), tuple(describe_other_formats(project.tree, project.config.encodings))
    )


def _mirrored(detection: Detection) -> Detection:
    layouts = [
        replace(each, mode="mirrored") if each.mode == "translated" else each for each in detection.layouts
    ]
    return Detection(
        tuple(layouts), ("Chose `mirrored`, so that either language may lead.",), detection.unchecked
    )


def _without_untranslated(project: Project, detection: Detection) -> Detection:
    """Exclude each folder that nobody translates, unless it is all that a layout has."""
    paths = project.tree.paths
    pairs = find_pairs(detection.layouts, paths)
    excluded: dict[str, list[str]] = {}
    for source in {layout.source for layout in detection.layouts}:
        pattern = Pattern(source)
        excluded[source] = find_untranslated_folders(
            (pair for pair in pairs if pattern.match(pair.source)), paths
        )
    folders = sorted(set(chain(*excluded.values())))
    if not folders:
        return detection
    layouts = []
    for layout in detection.layouts:
        patterns = {*layout.exclude, *(f"{folder}/**" for folder in excluded[layout.source])}
        layouts.append(replace(layout, exclude=tuple(sorted(patterns))))
    remark = f"Excluded {listing(folders)}, which nobody translates. Edit `exclude` to change that."
    return replace(detection, layouts=tuple(layouts), choices=(*detection.choices, remark))


def _with_lag(project: Project, detection: Detection) -> Detection:
    """Set `lag` where history shows that people's translations follow later."""
    by_people = [layout for layout in detection.layouts if layout.mode == "translated"]
    lagging = set()
    for language in {layout.target_language for layout in by_people}:
        pairs = find_pairs(
            (each for each in by_people if each.target_language == language), project.tree.paths
        )
        if count_edits(project.timeline, pairs).lags:
            lagging.add(language)
    if not lagging:
        return detection
    layouts = [
        replace(each, lag=True) if each in by_people and each.target_language in lagging else each
        for each in detection.layouts
    ]
    remark = "Set `lag = true`, since translations here follow later: a change to a source alone is debt."
    return replace(detection, layouts=tuple(layouts), choices=(remark, *detection.choices))


def _lagging_for_sync(detection: Detection) -> Detection:
    layouts = tuple(replace(each, lag=each.mode in _ONE_WAY) for each in detection.layouts)
    remarks = [_LAG_FOR_SYNC] if any(each.lag for each in layouts) else []
    if not all(each.lag for each in layouts):
        remarks.append(_MIRRORED_STAYS)
    return replace(detection, layouts=layouts, choices=(*remarks, *detection.choices))


def _lag_in_file(project: Project, file: str, detection: Detection) -> tuple[list[FileChange], Detection]:
    before = project.tree.read(file) or b""
    after = add_lag(file, before, _ONE_WAY)
    changes = [FileChange(file, before, after)] if after != before else []
    remarks = [_LAG_FOR_SYNC] if changes else []
    if any(each.mode not in _ONE_WAY for each in detection.layouts):
        remarks.append(_MIRRORED_STAYS)
    return changes, replace(detection, choices=(*detection.choices, *remarks))


def _settings(project: Project) -> Settings:
    """What keeps the gate from asking for habits that the project does not have."""
    settings = {}
    config = project.config
    if not config.changelog and config.gate.changelog == "error" and not Changelog(project).files:
        settings["gate", "changelog"] = "off", "No changelog was found, so the gate asks for no entry."
    return settings
