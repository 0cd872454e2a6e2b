"""How a run may get at the model, and which model that is. A cached check imports no more than this."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple

from twinpage.project.config.meaning import DEFAULT_MODEL

ShowProgress = Callable[[int, int, str], None]
"""Is told how many blocks are done, of how many, and what is being waited for."""


class ModelAccess(NamedTuple):
    """What a run may do to get the model's opinions, and how it shows that to the user."""

    announce: Callable[[str], None] | None = None
    """Tells the user of a download before it starts. Without it, nothing is ever downloaded."""
    progress: Callable[[], AbstractContextManager[ShowProgress | None]] = nullcontext
    """Opens a progress bar. It is called only if there is something to judge."""
    remember: bool = True
    """Whether opinions are read from the git directory, and kept there."""


def model_folder(root: Path, model: str) -> Path | None:
    """Return the folder that the setting names, or None if it names a model on the hub."""
    if model == DEFAULT_MODEL:  # no folder that a pull request adds can pose as it
        return None
    folder = root / os.path.expanduser(model)
    is_path = model.startswith((".", "~")) or os.path.isabs(model)
    return folder if is_path or os.path.isdir(folder) else None


def model_stamp(root: Path, model: str) -> str:
    """Return a text that changes with the model: its name on the hub, or the sizes and times of its files."""
    folder = model_folder(root, model)
    if folder is None or not folder.is_dir():
        return model
    files = []
    for file in sorted(folder.iterdir()):
        if file.is_file():
            status = file.stat()
            files.append((file.name, status.st_size, status.st_mtime_ns))
    return f"{model} {files}"
