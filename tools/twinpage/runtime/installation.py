"""Where this twinpage was installed from (PEP 610), so that advice can name the same place.

The bare name would not do: twinpage is in no package index, where that name may be a stranger's.
"""

import json
import shlex
import sys
from importlib import metadata
from typing import NamedTuple
from urllib.request import url2pathname


class Origin(NamedTuple):
    """Where an installation came from, and how it was made."""

    url: str = "file:///path/to/twinpage"
    """As pip takes it: for a repository, `git+URL@COMMIT`."""
    editable: bool = False
    installer: str = "pip"


def origin() -> Origin:
    """Read where this twinpage came from. If that was not recorded, the address is a placeholder."""
    try:
        distribution = metadata.distribution("twinpage")
        direct = json.loads(distribution.read_text("direct_url.json") or "{}")
        vcs = direct.get("vcs_info")
        url = f"{vcs['vcs']}+{direct['url']}@{vcs['commit_id']}" if vcs else direct["url"]
    except (metadata.PackageNotFoundError, KeyError, ValueError):
        return Origin()
    installer = (distribution.read_text("INSTALLER") or "pip").strip()
    return Origin(url, bool(direct.get("dir_info", {}).get("editable")), installer)


def install_command(extra: str) -> str:
    """Return the command that adds an extra to this installation."""
    url, editable, installer = origin()
    if installer == "uv":  # its environments have no pip
        install = ["uv", "pip", "install", "--python", sys.executable]
    else:
        install = [sys.executable, "-m", "pip", "install"]
        url = url.replace("git+file:///", "git+file://localhost/")  # older pip wants a host here
    if editable:
        return shlex.join([*install, "-e", f"{url2pathname(url.removeprefix('file://'))}[{extra}]"])
    return shlex.join([*install, f"twinpage[{extra}] @ {url}"])
