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

_GITHUB, _GITEA = ".github/workflows/", ".gitea/workflows/"
# Gitea and Forgejo read GitHub's folder only while they have none of their own.
_FOLDERS = (".forgejo/workflows/", _GITEA, _GITHUB)
_GATE = "twinpage.yml"
_PLAIN_SOURCE = lazy_regex(r"git\+https://[\w.:~%+/-]+@[0-9a-f]{40,64}")
_BLANK = lazy_regex(r"%([A-Z_]+)%")


def gate_workflow(project: Project) -> dict[str, bytes]:
    return {f"{_folder(project)}{_GATE}": _filled("gate.yml", INSTALL=_install_steps())}


def sync_workflows(project: Project) -> dict[str, bytes]:
    """The workflows for `twinpage sync` and `twinpage comment`, by path."""
    base, forge = _base(project), "gitea" if is_for_gitea(project) else "github"
    keys = [f"          {name}: ${{{{ secrets.{name} }}}}" for name in key_variables(project)]
    values = {
        "INSTALL": _install_steps(),
        "BASE": _quoted(base),
        "BASE_PATTERN": _quoted(re.sub(r"[+!]", r"\\\g<0>", base)),
        "GATE": _quoted(_gate_name(project)),
        "KEYS": "\n".join(keys) or "          # Add here what your engine's command needs, from secrets.",
    }
    return {
        f"{_folder(project)}twinpage-{job}.yml": _filled(f"{forge}/{job}.yml", **values)
        for job in ("sync", "comment")
    }


def key_variables(project: Project) -> list[str]:
    """The variables that may hold the engine's key. Until an engine is chosen, that of each service."""
    settings = project.config.translate
    if settings.api_key_env and re.fullmatch(r"[A-Za-z_]\w*", settings.api_key_env, re.ASCII):
        return [settings.api_key_env]
    return [each.key_variable for name, each in SERVICES.items() if settings.engine in (name, "packet")]


def install_source() -> str | None:
    """The commit that this twinpage was installed from, if CI could fetch it too."""
    source = re.sub(r"(?<=://)[^/]*@|\?[^@]*", "", origin().url)  # without credentials
    return source if _PLAIN_SOURCE.fullmatch(source) else None


def is_for_gitea(project: Project) -> bool:
    return _is_on_gitea(project) or _folder(project) != _GITHUB


def forge_address(project: Project) -> Address | None:
    git = project.git
    with suppress(TwinpageError):  # A remote that names no repository tells nothing.
        if git and git.remote:
            return remote_address(git, git.remote)
    return None


def template(name: str) -> bytes:
    return resources.files("twinpage.landing").joinpath("templates", *name.split("/")).read_bytes()


def _filled(name: str, **values: str) -> bytes:
    text = template(f"workflows/{name}").decode()
    return _BLANK.sub(lambda blank: values[blank[1]], text).encode()


def _install_steps() -> str:
    return _filled("install.yml", SOURCE=install_source() or "").decode().rstrip()


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _is_on_gitea(project: Project) -> bool:
    address = forge_address(project)
    return forge_kind(address.host if address else "", project.config.forge) is Gitea


def _folder(project: Project) -> str:
    used = (folder for folder in _FOLDERS if (project.root / folder).is_dir())
    return next(used, _GITEA if _is_on_gitea(project) else _GITHUB)


def _base(project: Project) -> str:
    if project.git is None:
        return project.config.base or "main"
    try:
        return base_branch(project.git, project.config.base)
    except TwinpageError:
        return project.git.branch() or "main"


def _gate_name(project: Project) -> str:
    """The user may have renamed the gate's workflow, and the comment's follows it by name."""
    import yaml

    with suppress(TwinpageError, yaml.YAMLError):
        workflow = yaml.safe_load(project.text(path := f"{_folder(project)}{_GATE}"))
        if isinstance(workflow, dict):
            return str(workflow.get("name", path))
    return "twinpage"
