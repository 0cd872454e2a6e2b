"""Find the Mermaid script, which a site serves itself and twinpage does not ship."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from twinpage.messages.errors import TwinpageError
from twinpage.runtime.regex import lazy_regex

ADDRESS = "assets/twinpage/mermaid.min.js"
"""Where the site keeps its copy."""
INSTALL_COMMAND = "npm install --no-save mermaid@11"
FENCE = lazy_regex(rb"(?:```|~~~) *\{?mermaid")

_SCRIPT_IN_PACKAGE = "dist/mermaid.min.js"
_DOWNLOAD_SECONDS = 60
_HELP = (
    "set `mermaid` to the path or address of mermaid.min.js, "
    f"or remove that setting and run `{INSTALL_COMMAND}`"
)


def find_installed_script(folders: Iterable[Path]) -> Path | None:
    """Return the script in a `node_modules` at or above one of these folders, as Node.js would find it."""
    for folder in folders:
        for parent in (folder, *folder.parents):
            script = parent / "node_modules/mermaid" / _SCRIPT_IN_PACKAGE
            if script.is_file():
                return script
    return None


def resolve_script(path: Path) -> Path:
    """Return the script's file, given either that or its package."""
    return path / _SCRIPT_IN_PACKAGE if path.is_dir() else path


def read_script(location: str, folder: Path) -> bytes:
    """Return the script at a web address, or at a path from `folder` to the file or its package."""
    if re.match("https?://", location):
        return _download(location)
    try:
        return resolve_script(folder / location).read_bytes()
    except OSError as error:
        raise TwinpageError(f"cannot read Mermaid from {error.filename}: {error.strerror}", _HELP) from None


@cache  # `mkdocs serve` builds again after each edit
def _download(address: str) -> bytes:
    import httpx

    try:
        return httpx.get(address, follow_redirects=True, timeout=_DOWNLOAD_SECONDS).raise_for_status().content
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        reason = str(error).partition("\n")[0]
        raise TwinpageError(f"cannot fetch Mermaid from {address}: {reason}", _HELP) from None
