"""The command that adds the `llm` extra to this installation, from where twinpage itself came."""

import json
import shlex
import sys
from importlib import metadata
from urllib.request import url2pathname


def install_command() -> str:
    try:
        distribution = metadata.distribution("twinpage")
    except metadata.PackageNotFoundError:
        return command_for(None, None)
    return command_for(distribution.read_text("direct_url.json"), distribution.read_text("INSTALLER"))


def command_for(direct_url: str | None, installer: str | None) -> str:
    """Never the bare name: twinpage is in no package index, where that name may be a stranger's."""
    if (installer or "").strip() == "uv":  # its environments have no pip
        install = ["uv", "pip", "install", "--python", sys.executable]
    else:
        install = [sys.executable, "-m", "pip", "install"]
    origin = json.loads(direct_url or "{}")
    if "url" not in origin:
        return shlex.join([*install, "/path/to/twinpage[llm]"])
    url = origin["url"]
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    if origin.get("dir_info", {}).get("editable"):
        return shlex.join([*install, "-e", f"{url2pathname(url.removeprefix('file://'))}[llm]"])
    return shlex.join([*install, f"twinpage[llm] @ {url}"])
