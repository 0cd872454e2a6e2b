"""Engines: a model server or a program that answers requests. This module opens the configured one."""

import os
from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING

from twinpage.engines.approval import Ask, require_approval
from twinpage.engines.choice import ENGINES, CommandChoice, EngineFlags, ServerChoice, choose_engine
from twinpage.engines.protocol import Engine
from twinpage.messages.errors import TwinpageError
from twinpage.messages.redaction import secrets_in

if TYPE_CHECKING:  # `--help` loads this module for the flags, and should not wait for more
    from twinpage.project.project import Project

__all__ = ["ENGINES", "Engine", "EngineFlags", "open_engine"]


def open_engine(project: "Project", flags: EngineFlags, ask: Ask | None = None) -> Engine | None:
    """Return the engine that the flags and the configuration name, or None for the work packet.

    Nothing is run or contacted yet. Call it only when there is something to send: it may `ask` for
    approval, and an SDK takes seconds to import.
    """
    settings = project.config.translate
    choice = choose_engine(flags, settings, os.environ)
    if choice is None:
        return None
    if choice.needs_approval:
        require_approval(choice, settings.instructions, project.git, _agree if flags.approve else ask)
    if isinstance(choice, CommandChoice):
        from twinpage.engines.command import CommandEngine

        return CommandEngine(choice.arguments, project.root, secrets_in(os.environ))
    return _open_server(choice, settings.max_tokens)


def _agree(request: str) -> bool:
    return True


def _open_server(choice: ServerChoice, max_tokens: int | None) -> Engine:
    if find_spec(choice.engine) is None:  # Each SDK has the name of its engine.
        from twinpage.runtime.installation import install_command

        raise TwinpageError(
            f"the {choice.engine} engine needs twinpage's `llm` extra", install_command("llm")
        )
    key = _read_key(choice)
    return _import_engine(choice.engine)(
        base_url=choice.base_url,
        model=choice.model,
        key_variable=choice.key_variable,
        key=key,
        max_tokens=max_tokens,
        extra_body=choice.extra_body,
    )


def _import_engine(name: str) -> Callable[..., Engine]:
    """Return the class of a server's engine, importing only its own SDK."""
    if name == "anthropic":
        from twinpage.engines.anthropic import AnthropicEngine

        return AnthropicEngine
    from twinpage.engines.openai import OpenAIEngine

    return OpenAIEngine


def _read_key(choice: ServerChoice) -> str:
    key = os.environ.get(choice.key_variable, "").strip()
    if not key and choice.needs_key:
        # Some keys look like variable names, so a name in the style of a key is not repeated.
        name = choice.key_variable if choice.key_variable.isupper() else "the variable that api-key-env names"
        raise TwinpageError(
            f"{choice.base_url} needs a key, and {name} is not set",
            "set it in the environment, or pass --engine packet to translate without a key",
        )
    if not (key.isascii() and key.isprintable()):  # The HTTP library's own complaint would quote the key.
        raise TwinpageError(
            f"the key in {choice.key_variable} holds a line break or a character that is not ASCII",
            "copy it into the variable again",
        )
    return key
