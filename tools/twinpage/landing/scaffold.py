"""The skills and workflows that `init` installs. A file that exists is the user's, and is never replaced."""

from collections.abc import Iterator

from twinpage.forge.choice import forge_kind
from twinpage.forge.hosts.github import PULLS_SETTING
from twinpage.landing import workflows
from twinpage.messages.errors import Unreadable
from twinpage.project.config import CONFIG_FILE
from twinpage.project.project import Project
from twinpage.store.changes import FileChange

_SKILLS = ("land-pr", "release")


def plan_skill_files(project: Project) -> list[FileChange]:
    """Return the changes that add the agent skills."""
    return _plan_missing_files(project, _read_skills())


def plan_ci_files(project: Project) -> list[FileChange]:
    """Return the change that adds the gate's workflow."""
    return _plan_missing_files(project, workflows.build_gate_workflow(project))


def plan_sync_files(project: Project) -> list[FileChange]:
    """Return the changes that add the workflows for `sync` and `comment`."""
    return _plan_missing_files(project, workflows.build_sync_workflows(project))


def skill_notes(project: Project) -> list[str]:
    """Return what the user should know about the skills, before or after they are written."""
    return _note_kept_files(project, _read_skills())


def ci_notes(project: Project) -> list[str]:
    """Return what the user should know about the gate's workflow, before or after it is written."""
    return _note_workflows(project, workflows.build_gate_workflow(project))


def sync_notes(project: Project) -> list[str]:
    """Return what is left to do before the first translation can arrive."""
    return [
        *_note_workflows(project, workflows.build_sync_workflows(project)),
        *_note_engine_setup(project),
        *_note_forge_setup(project),
    ]


def _note_workflows(project: Project, files: dict[str, bytes]) -> list[str]:
    notes = _note_kept_files(project, files)
    own_paths = [path for path, data in files.items() if _read_existing(project, path) in (None, data)]
    if own_paths and workflows.find_install_source() is None:
        notes.append(f"In {' and '.join(own_paths)}, set TWINPAGE_SOURCE to twinpage's git URL.")
    return notes


def _note_engine_setup(project: Project) -> Iterator[str]:
    settings = project.config.translate
    secrets = " or ".join(workflows.list_key_variables(project))
    if settings.engine == "packet":
        table = "[translate]" if project.config.file in (None, CONFIG_FILE) else "[tool.twinpage.translate]"
        yield f'Choose an engine: under {table}, set engine = "openai" or "anthropic", and model = "NAME".'
    if settings.engine == "command":
        yield "In the sync workflow, install what your engine's command needs, and pass it its secrets."
    if secrets:
        yield f"Add the engine's key as the repository's secret {secrets}."


def _note_forge_setup(project: Project) -> Iterator[str]:
    address = workflows.find_forge_address(project)
    is_for_gitea = workflows.is_for_gitea(project)
    if address and project.config.forge is None and not forge_kind(address.host):
        forge = "gitea" if is_for_gitea else "github"
        where = project.config.file or CONFIG_FILE
        yield f'The name {address.host} does not tell its kind of forge: set forge = "{forge}" in {where}.'
        if not is_for_gitea:
            yield 'If it is Gitea or Forgejo, set "gitea" instead, delete these workflows and run this again.'
    if is_for_gitea:
        yield "Add a token with the scope write:repository as the secret TWINPAGE_TOKEN."
    else:
        yield f'Under Settings > Actions > General, turn on "{PULLS_SETTING}".'
        yield "To have sync's pushes start your checks, add a personal token as the secret TWINPAGE_TOKEN."


def _read_skills() -> dict[str, bytes]:
    files = {}
    for name in _SKILLS:
        files[f".agents/skills/{name}/SKILL.md"] = workflows.read_template(f"skills/{name}/SKILL.md")
    return files


def _plan_missing_files(project: Project, files: dict[str, bytes]) -> list[FileChange]:
    missing = [path for path in files if _read_existing(project, path) is None]
    return [FileChange(path, None, files[path]) for path in missing]


def _note_kept_files(project: Project, files: dict[str, bytes]) -> list[str]:
    notes = []
    for path, data in files.items():
        if _read_existing(project, path) not in (None, data):
            notes.append(f"Kept your {path}. To get twinpage's, delete it and run this again.")
    return notes


def _read_existing(project: Project, path: str) -> bytes | None:
    try:
        return project.tree.read(path)
    except Unreadable:
        return b""  # something is there, such as a link to skills that live elsewhere
