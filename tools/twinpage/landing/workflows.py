"""The text of the workflows that `init` writes, fitted to the project's forge, base branch and engine."""

import json
import re
from contextlib import suppress
from importlib import resources

from twinpage.engines.choice import SERVICES
from twinpage.forge.address import Address
from twinpage.forge.choice import forge_kind
from twinpage.forge.hosts.gitea import Gitea
from twinpage.forge.remotes import remote_address
from twinpage.git.branch import base_branch
from twinpage.messages.errors import TwinpageError
from twinpage.project.project import Project
from twinpage.runtime.installation import origin
from twinpage.runtime.regex import lazy_regex

_GITHUB_FOLDER = ".github/workflows/"
_GITEA_FOLDER = ".gitea/workflows/"
# Gitea and Forgejo read GitHub's folder only while they have none of their own.
_FOLDERS = (".forgejo/workflows/", _GITEA_FOLDER, _GITHUB_FOLDER)
_GATE_FILE = "twinpage.yml"
_FETCHABLE_SOURCE = lazy_regex(r"git\+https://[\w.:~%+/-]+@[0-9a-f]{40,64}")
_CREDENTIALS = lazy_regex(r"(?<=://)[^/]*@|\?[^@]*")
"""The parts of a URL that can hold a secret: `user:password@`, and the query."""
_PLACEHOLDER = lazy_regex(r"%([A-Z_]+)%")


def build_gate_workflow(project: Project) -> dict[str, bytes]:
    """Return the workflow that runs the gate, by its path."""
    return {
        f"{_choose_folder(project)}{_GATE_FILE}": _fill_template("gate.yml", INSTALL=_build_install_steps())
    }


def build_sync_workflows(project: Project) -> dict[str, bytes]:
    """Return the workflows for `twinpage sync` and `twinpage comment`, by their paths."""
    base = _find_base_name(project)
    base_pattern = re.sub(r"[+!]", r"\\\g<0>", base)  # These are special in a branch filter.
    forge = "gitea" if is_for_gitea(project) else "github"
    keys = [f"          {name}: ${{{{ secrets.{name} }}}}" for name in list_key_variables(project)]
    values = {
        "INSTALL": _build_install_steps(),
        "BASE": _quote_for_yaml(base),
        "BASE_PATTERN": _quote_for_yaml(base_pattern),
        "GATE": _quote_for_yaml(_read_gate_name(project)),
        "KEYS": "\n".join(keys) or "          # Add here what your engine's command needs, from secrets.",
    }
    folder = _choose_folder(project)
    return {
        f"{folder}twinpage-sync.yml": _fill_template(f"{forge}/sync.yml", **values),
        f"{folder}twinpage-comment.yml": _fill_template(f"{forge}/comment.yml", **values),
    }


def list_key_variables(project: Project) -> list[str]:
    """Return the variables that may hold the engine's key. Until one is chosen, that is every service's."""
    settings = project.config.translate
    if settings.api_key_env and re.fullmatch(r"[A-Za-z_]\w*", settings.api_key_env, re.ASCII):
        return [settings.api_key_env]
    if settings.engine == "packet":
        return [service.key_variable for service in SERVICES.values()]
    return [service.key_variable for name, service in SERVICES.items() if name == settings.engine]


def find_install_source() -> str | None:
    """Return the URL and commit that this twinpage was installed from, if CI could fetch them too."""
    source = _CREDENTIALS.sub("", origin().url)
    return source if _FETCHABLE_SOURCE.fullmatch(source) else None


def is_for_gitea(project: Project) -> bool:
    """Return whether Gitea or Forgejo will run the workflows, going by the remote and the folder."""
    return _is_on_gitea(project) or _choose_folder(project) != _GITHUB_FOLDER


def find_forge_address(project: Project) -> Address | None:
    """Return the repository's address on its forge, if the remote tells it."""
    git = project.git
    with suppress(TwinpageError):  # A remote that names no repository tells nothing.
        if git and git.remote:
            return remote_address(git, git.remote)
    return None


def read_template(name: str) -> bytes:
    """Return a file of `templates/`."""
    return resources.files("twinpage.landing").joinpath("templates", *name.split("/")).read_bytes()


def _fill_template(name: str, **values: str) -> bytes:
    text = read_template(f"workflows/{name}").decode()
    return _PLACEHOLDER.sub(lambda placeholder: values[placeholder[1]], text).encode()


def _build_install_steps() -> str:
    return _fill_template("install.yml", SOURCE=find_install_source() or "").decode().rstrip()


def _quote_for_yaml(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _is_on_gitea(project: Project) -> bool:
    address = find_forge_address(project)
    return forge_kind(address.host if address else "", project.config.forge) is Gitea


def _choose_folder(project: Project) -> str:
    for folder in _FOLDERS:
        if (project.root / folder).is_dir():
            return folder
    return _GITEA_FOLDER if _is_on_gitea(project) else _GITHUB_FOLDER


def _find_base_name(project: Project) -> str:
    if project.git is None:
        return project.config.base or "main"
    try:
        return base_branch(project.git, project.config.base)
    except TwinpageError:
        return project.git.branch() or "main"


def _read_gate_name(project: Project) -> str:
    """Return the name of the gate's workflow, which the user may have changed. The comment's follows it."""
    import yaml

    with suppress(TwinpageError, yaml.YAMLError):
        path = f"{_choose_folder(project)}{_GATE_FILE}"
        workflow = yaml.safe_load(project.text(path))
        if isinstance(workflow, dict):
            return str(workflow.get("name", path))
    return "twinpage"
