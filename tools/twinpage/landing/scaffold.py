"""What `init --skills` and `init --ci` install. A file that exists is the user's, and is never replaced."""

import re
from importlib import resources

from twinpage.errors import Unreadable
from twinpage.installation import origin
from twinpage.project.project import Project
from twinpage.regex import lazy_regex
from twinpage.store.changes import Change

_SKILLS = ("land-pr", "release")
_NO_SOURCE = 'TWINPAGE_SOURCE: ""'
# Gitea and Forgejo read GitHub's folder only while they have none of their own.
_WORKFLOW_FOLDERS = (".forgejo/workflows/", ".gitea/workflows/", ".github/workflows/")
_PLAIN_SOURCE = lazy_regex(r"git\+https://[\w.:~%+/-]+@[0-9a-f]{40,64}")


def skill_files(project: Project) -> list[Change]:
    return _missing(project, _skills())


def ci_files(project: Project) -> list[Change]:
    return _missing(project, _workflow(project))


def skill_notes(project: Project) -> list[str]:
    """What the user should know about the skills, before or after they are written."""
    return _kept(project, _skills())


def ci_notes(project: Project) -> list[str]:
    """What the user should know about the workflow, before or after it is written."""
    notes = _kept(project, _workflow(project))
    if not notes and _install_source() is None:
        return [f"In {next(iter(_workflow(project)))}, set TWINPAGE_SOURCE to twinpage's git URL."]
    return notes


def _skills() -> dict[str, bytes]:
    return {f".agents/skills/{name}/SKILL.md": _template(f"skills/{name}/SKILL.md") for name in _SKILLS}


def _workflow(project: Project) -> dict[str, bytes]:
    text = _template("workflow.yml").decode()
    if source := _install_source():
        text = text.replace(_NO_SOURCE, f'TWINPAGE_SOURCE: "{source}"')
    used = (folder for folder in _WORKFLOW_FOLDERS if (project.root / folder).is_dir())
    return {f"{next(used, _WORKFLOW_FOLDERS[-1])}twinpage.yml": text.encode()}


def _install_source() -> str | None:
    """The commit that this twinpage was installed from, if CI could fetch it too."""
    source = re.sub(r"(?<=://)[^/]*@|\?[^@]*", "", origin().url)  # without credentials
    return source if _PLAIN_SOURCE.fullmatch(source) else None


def _template(name: str) -> bytes:
    return resources.files("twinpage.landing").joinpath("templates", *name.split("/")).read_bytes()


def _missing(project: Project, files: dict[str, bytes]) -> list[Change]:
    return [Change(path, None, data) for path, data in files.items() if _content(project, path) is None]


def _kept(project: Project, files: dict[str, bytes]) -> list[str]:
    differing = (path for path, data in files.items() if _content(project, path) not in (None, data))
    return [f"Kept your {path}. To get twinpage's, delete it and run this again." for path in differing]


def _content(project: Project, path: str) -> bytes | None:
    try:
        return project.tree.read(path)
    except Unreadable:
        return b""  # something is there, such as a link to skills that live elsewhere
