"""Find the Mermaid script, which a site serves itself and twinpage does not ship."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from twinpage.messages.errors import TwinpageError
from twinpage.runtime.regex import lazy_regex

ADDRESS = "assets/twinpage/mermaid.min.js"
"""Where the site keeps its copy."""
INSTALL = "npm install --no-save mermaid@11"
FENCE = lazy_regex(rb"(?:```|~~~) *\{?mermaid")

_IN_PACKAGE = "dist/mermaid.min.js"
_HELP = f"set `mermaid` to the path or address of mermaid.min.js, or remove that setting and run `{INSTALL}`"


def installed(folders: Iterable[Path]) -> Path | None:
    """The script in a `node_modules` at or above one of these folders, as Node.js would look for it."""
    above = (parent for folder in folders for parent in (folder, *folder.parents))
    return next(filter(Path.is_file, (each / "node_modules/mermaid" / _IN_PACKAGE for each in above)), None)


def script_at(path: Path) -> Path:
    """Return the script's file, given either that or its package."""
    return path / _IN_PACKAGE if path.is_dir() else path


def read(setting: str, folder: Path) -> bytes:
    """The script at an address, or at a path from `folder`: the file itself, or its package."""
    if re.match("https?://", setting):
        return _download(setting)
    try:
        return script_at(folder / setting).read_bytes()
    except OSError as error:
        raise TwinpageError(f"cannot read Mermaid from {error.filename}: {error.strerror}", _HELP) from None


@cache  # `mkdocs serve` builds again after each edit
def _download(address: str) -> bytes:
    import httpx

    try:
        return httpx.get(address, follow_redirects=True, timeout=60).raise_for_status().content
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        reason = str(error).partition("\n")[0]
        raise TwinpageError(f"cannot fetch Mermaid from {address}: {reason}", _HELP) from None
