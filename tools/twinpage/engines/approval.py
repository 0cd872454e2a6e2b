"""A pull request can change the configuration, so what it names is used only with the user's consent."""

import hashlib
import json
import os
import shlex
from collections.abc import Callable, Mapping

from twinpage.engines.choice import CommandChoice, ServerChoice
from twinpage.git.repository import Git
from twinpage.messages.errors import TwinpageError
from twinpage.messages.redaction import visible
from twinpage.store import state

Ask = Callable[[str], bool]
"""Shows the user what would be done, and returns whether they agree."""

_FILE = "approved-engines"


def require_approval(
    choice: CommandChoice | ServerChoice, instructions: Mapping[str, str], git: Git | None, ask: Ask | None
) -> None:
    """Return if this exact setting is approved, now or earlier. Outside git, nothing is remembered."""
    # A program, or a model with tools, may act on the project's instructions. Any other model only answers.
    can_act = isinstance(choice, CommandChoice) or choice.unvouched_fields
    obeyed = instructions if can_act else {}
    entry = _entry(choice, obeyed, git)
    if git and entry in state.read_log(git.directory / _FILE):
        return
    request = f"the repository's configuration asks to {_describe(choice)}"
    if obeyed:
        request += ", with the text of [translate.instructions]"
    if ask is None or not ask(request):
        yourself = "--command"
        if isinstance(choice, ServerChoice):
            yourself = f"--base-url{', --extra-body' * bool(choice.unvouched_fields)} and --api-key-env"
        raise TwinpageError(
            f"{request}, and you have not approved that as it stands",
            f"if you trust it, add --approve-engine; or pass {yourself} yourself, or --engine packet",
        )
    if git:
        state.append(git.directory / _FILE, entry)  # in a read-only clone, it holds for this run alone


def _describe(choice: CommandChoice | ServerChoice) -> str:
    if isinstance(choice, CommandChoice):
        return f"run `{visible(shlex.join(choice.arguments))}`"
    fields = f", with the fields {json.dumps(choice.unvouched_fields)}" if choice.unvouched_fields else ""
    return f"send your pages, and any key in ${choice.key_variable}, to {choice.base_url}{fields}"


def _entry(choice: CommandChoice | ServerChoice, instructions: Mapping[str, str], git: Git | None) -> str:
    if isinstance(choice, CommandChoice):
        setting = ["command", choice.arguments, _scripts(choice.arguments, git) if git else {}]
    else:
        setting = [choice.engine, choice.base_url, choice.key_variable]
        setting += [choice.unvouched_fields] if choice.unvouched_fields else []
    if instructions:
        setting.append(instructions)
    return hashlib.sha256(json.dumps(setting, sort_keys=True).encode()).hexdigest()


def _scripts(arguments: tuple[str, ...], git: Git) -> dict[str, str]:
    """Hashes of the tracked files that a command names: to change its script is to change the command."""
    tracked = {os.path.abspath(git.root / path) for path in git.tracked_files()}
    return {
        word: hashlib.sha256((git.root / word).read_bytes()).hexdigest()
        for word in arguments
        if os.path.abspath(git.root / word) in tracked and (git.root / word).is_file()
    }
