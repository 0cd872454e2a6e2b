"""A pull request can change the configuration, so what it names is used only with the user's consent."""

import contextlib
import hashlib
import json
import os
import shlex
from collections.abc import Callable
from pathlib import Path

from twinpage.errors import TwinpageError
from twinpage.project.git import Git
from twinpage.translate.engines.choice import CommandChoice, ServerChoice
from twinpage.translate.engines.redact import visible

Ask = Callable[[str], bool]
"""Shows the user what would be done, and returns whether they agree."""

_FILE = "approved-engines"


def require_approval(choice: CommandChoice | ServerChoice, git: Git | None, ask: Ask | None) -> None:
    """Return if this exact setting is approved, now or earlier. Outside git, nothing is remembered."""
    entry = _entry(choice, git)
    if git and entry in _approved(git.directory / _FILE):
        return
    request = f"the repository's configuration asks to {_describe(choice)}"
    if ask is None or not ask(request):
        yourself = "--command" if isinstance(choice, CommandChoice) else "--base-url and --api-key-env"
        raise TwinpageError(
            f"{request}, and you have not approved that as it stands",
            f"if you trust it, add --approve-engine; or pass {yourself} yourself, or --engine packet",
        )
    if git:
        # In a read-only clone, the approval holds for this run alone.
        with contextlib.suppress(OSError):
            git.directory.mkdir(parents=True, exist_ok=True)
            with (git.directory / _FILE).open("a", encoding="ascii") as file:
                file.write(f"{entry}\n")


def _describe(choice: CommandChoice | ServerChoice) -> str:
    if isinstance(choice, CommandChoice):
        return f"run `{visible(shlex.join(choice.arguments))}`"
    return f"send your pages, and any key in ${choice.key_variable}, to {choice.base_url}"


def _approved(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="ascii", errors="replace").splitlines()
    except OSError:
        return []


def _entry(choice: CommandChoice | ServerChoice, git: Git | None) -> str:
    if isinstance(choice, CommandChoice):
        setting = ["command", choice.arguments, _scripts(choice.arguments, git) if git else {}]
    else:
        setting = [choice.engine, choice.base_url, choice.key_variable]
    return "v1 " + hashlib.sha256(json.dumps(setting, sort_keys=True).encode()).hexdigest()


def _scripts(arguments: tuple[str, ...], git: Git) -> dict[str, str]:
    """Hashes of the tracked files that a command names: to change its script is to change the command."""
    tracked = {os.path.abspath(git.root / path) for path in git.fields("ls-files", "-z")}
    return {
        word: hashlib.sha256((git.root / word).read_bytes()).hexdigest()
        for word in arguments
        if os.path.abspath(git.root / word) in tracked and (git.root / word).is_file()
    }
