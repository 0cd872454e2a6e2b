"""Adopting twinpage: the configuration, the records, and whatever else was asked for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from twinpage.api import layouts
from twinpage.api.opening import open_project
from twinpage.changelog.files import Changelog
from twinpage.check.adoption import plan_first_records
from twinpage.project.config import CONFIG_FILE
from twinpage.project.config.writing import Settings, add_lag, add_layouts
from twinpage.project.detection import Detection
from twinpage.project.guards import verify_committable
from twinpage.project.project import Project
from twinpage.project.selection import select_pairs
from twinpage.store.changes import FileChange, apply

PlanExtra = Callable[[Project], list[FileChange]]
"""Returns the files of one extra, such as the site or the workflow."""
Progress = Callable[[Iterator[list[FileChange]], int], Iterable[list[FileChange]]]
"""Passes on the records of a number of pairs, and may show a bar meanwhile."""


@dataclass(frozen=True)
class InitPlan:
    """What `init` has chosen, and the files that it would write."""

    project: Project
    """The project as the plan configures it."""
    detection: Detection
    settings: Settings
    """Those that it adds besides the pairs, each with its reason."""
    changes: list[FileChange]


def plan_init(
    project: Project,
    extras: Sequence[PlanExtra],
    *,
    progress: Progress,
    source_language: str | None,
    ask_leader: layouts.AskLeader | None,
    for_sync: bool,
) -> InitPlan:
    """Plan the configuration, records and extras that the project lacks.

    With `for_sync`, translations may follow later in every pair that `sync` writes.
    """
    detection = layouts.choose_layouts(project, source_language, ask_leader)
    is_first_run = bool(detection.layouts) and not project.config.pairs
    if is_first_run:
        detection = layouts.exclude_untranslated_folders(project, detection)
        if for_sync:
            detection = layouts.set_lag_for_sync(detection)
        else:
            detection = layouts.set_lag_from_history(project, detection)
        project = replace(project, config=replace(project.config, pairs=detection.layouts))
    # Having no pair is an error, unless the run is for the extras.
    pairs = select_pairs(project) if project.pairs or not extras else []

    settings: Settings = {}
    changes = []
    if is_first_run:
        settings = _choose_settings(project)
        changes.append(_plan_first_configuration(project, settings))
    elif for_sync and project.config.file and project.config.pairs:
        changes += _plan_lag(project, project.config.file)
        remarks = layouts.explain_lag_for_sync(detection.layouts, has_set_lag=bool(changes))
        detection = replace(detection, choices=(*detection.choices, *remarks))
    for records in progress(plan_first_records(project, pairs), len(pairs)):
        changes += records
    verify_committable(project, [change.path for change in changes])
    for plan_extra in extras:
        changes += plan_extra(project)
    return InitPlan(project, detection, settings, changes)


def apply_init(plan: InitPlan) -> list[FileChange]:
    """Make the planned changes, record the pairs that they add, such as a home page, and return it all."""
    old_pairs = set(plan.project.pairs)
    apply(plan.project.root, plan.changes)
    project = open_project(plan.project.root)
    new_pairs = [pair for pair in project.pairs if pair not in old_pairs]
    records = list(chain.from_iterable(plan_first_records(project, new_pairs))) if new_pairs else []
    apply(project.root, records)
    return [*plan.changes, *records]


def _choose_settings(project: Project) -> Settings:
    """Return the settings that keep the gate from asking for habits that the project does not have."""
    config = project.config
    if config.changelog or config.gate.changelog != "error" or Changelog(project).files:
        return {}
    return {("gate", "changelog"): ("off", "No changelog was found, so the gate asks for no entry.")}


def _plan_first_configuration(project: Project, settings: Settings) -> FileChange:
    file = project.config.file or CONFIG_FILE
    before = project.tree.read(file)
    return FileChange(file, before, add_layouts(file, before, project.config.pairs, settings))


def _plan_lag(project: Project, file: str) -> list[FileChange]:
    """Return the change, if any is needed, that sets `lag` in a configuration that already has pairs."""
    before = project.tree.read(file) or b""
    after = add_lag(file, before, layouts.ONE_WAY_MODES)
    return [FileChange(file, before, after)] if after != before else []
