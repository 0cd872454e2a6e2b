"""Use an engine that only the configuration names once the user has agreed to it.

A pull request can change the configuration, and could so run a program or send a key to another host. An
approval is a SHA-256 digest of the exact setting. It is kept in the git directory, so no commit carries it.
"""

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
    """Raise unless this exact setting is approved, now or earlier. Outside git, nothing is remembered."""
    # A program, or a model with tools, may act on the project's instructions. Any other model only answers.
    can_act = isinstance(choice, CommandChoice) or bool(choice.fields_to_approve)
    covered_instructions = instructions if can_act else {}
    digest = _digest_setting(choice, covered_instructions, git)
    if git and digest in state.read_log(git.directory / _FILE):
        return

    request = f"the repository's configuration asks to {_describe(choice)}"
    if covered_instructions:
        request += ", with the text of [translate.instructions]"
    if ask is None or not ask(request):
        raise TwinpageError(
            f"{request}, and you have not approved that as it stands",
            f"if you trust it, add --approve-engine; or pass {_name_flags(choice)} yourself, "
            "or --engine packet",
        )
    if git:
        state.append(git.directory / _FILE, digest)  # In a read-only clone, it holds for this run alone.


def _describe(choice: CommandChoice | ServerChoice) -> str:
    if isinstance(choice, CommandChoice):
        return f"run `{visible(shlex.join(choice.arguments))}`"
    description = f"send your pages, and any key in ${choice.key_variable}, to {choice.base_url}"
    if choice.fields_to_approve:
        description += f", with the fields {json.dumps(choice.fields_to_approve)}"
    return description


def _name_flags(choice: CommandChoice | ServerChoice) -> str:
    """Return the flags with which the user can give the same setting, so that it needs no approval."""
    if isinstance(choice, CommandChoice):
        return "--command"
    if choice.fields_to_approve:
        return "--base-url, --extra-body and --api-key-env"
    return "--base-url and --api-key-env"


def _digest_setting(
    choice: CommandChoice | ServerChoice, instructions: Mapping[str, str], git: Git | None
) -> str:
    """Return the digest under which an approval is stored. A part that is empty must not change it."""
    setting: list[object]
    if isinstance(choice, CommandChoice):
        scripts = _hash_scripts(choice.arguments, git) if git else {}
        setting = ["command", choice.arguments, scripts]
    else:
        setting = [choice.engine, choice.base_url, choice.key_variable]
        if choice.fields_to_approve:
            setting.append(choice.fields_to_approve)
    if instructions:
        setting.append(instructions)
    return hashlib.sha256(json.dumps(setting, sort_keys=True).encode()).hexdigest()


def _hash_scripts(arguments: tuple[str, ...], git: Git) -> dict[str, str]:
    """Hash the tracked files that a command names, since to change its script is to change the command."""
    tracked = {os.path.abspath(git.root / path) for path in git.tracked_files()}
    hashes = {}
    for argument in arguments:
        file = git.root / argument
        if os.path.abspath(file) in tracked and file.is_file():
            hashes[argument] = hashlib.sha256(file.read_bytes()).hexdigest()
    return hashes
