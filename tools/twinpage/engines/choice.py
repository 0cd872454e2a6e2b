"""Decide which engine runs, and whether the user must approve it first.

What the user gives in a flag or in the environment is trusted. What only the configuration names is not,
since a pull request can change that.
"""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple, get_args
from urllib.parse import urlsplit

from twinpage.messages.errors import TwinpageError
from twinpage.project.config.translate import EngineName, TranslateSettings, extra_body_flaw
from twinpage.runtime.processes import split_command


class Service(NamedTuple):
    """Where an SDK goes, and which variables it reads, when it is told nothing."""

    base_url: str
    url_variable: str
    key_variable: str
    headers_variable: str
    account_variables: tuple[str, ...] = ()


SERVICES = {
    "openai": Service(
        base_url="https://api.openai.com/v1",
        url_variable="OPENAI_BASE_URL",
        key_variable="OPENAI_API_KEY",
        headers_variable="OPENAI_CUSTOM_HEADERS",
        account_variables=("OPENAI_ORG_ID", "OPENAI_PROJECT_ID"),
    ),
    "anthropic": Service(
        base_url="https://api.anthropic.com",
        url_variable="ANTHROPIC_BASE_URL",
        key_variable="ANTHROPIC_API_KEY",
        headers_variable="ANTHROPIC_CUSTOM_HEADERS",
    ),
}
ENGINES: tuple[str, ...] = get_args(EngineName)

_TUNING_FIELDS = {
    *("thinking", "enable_thinking", "thinking_budget", "think", "reasoning", "reasoning_effort"),
    *("chat_template_kwargs", "temperature", "top_p", "top_k", "seed", "response_format"),
}
"""Body fields that need no approval. Others can give the model tools, or have the server call another."""
_VARIABLE_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_PLAIN_URL = r"[!-\[\]-~]+"
"""Printable ASCII, without a space or a backslash."""


class EngineFlags(NamedTuple):
    """What the user typed. Unlike the configuration, a pull request cannot change it."""

    engine: EngineName | None = None
    model: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    command: str | None = None
    approve: bool = False
    extra_body: str | None = None


class CommandChoice(NamedTuple):
    """The program that the `command` engine is to run."""

    arguments: tuple[str, ...]
    needs_approval: bool


class ServerChoice(NamedTuple):
    """The server and the model that an engine is to ask."""

    engine: str
    model: str
    base_url: str
    key_variable: str
    needs_key: bool
    needs_approval: bool
    extra_body: Mapping[str, Any]
    fields_to_approve: Mapping[str, Any]
    """The part of `extra_body` that an approval covers."""


def choose_engine(
    flags: EngineFlags, settings: TranslateSettings, environment: Mapping[str, str]
) -> CommandChoice | ServerChoice | None:
    """Return the engine to use with its settings, or None for the work packet.

    Flags win over the environment, and the environment over the configuration.
    """
    engine = flags.engine or _infer_engine(flags, settings.engine)
    _refuse_useless_flags(flags, engine)
    if settings.engine not in {engine, "packet"}:
        settings = TranslateSettings()  # the model, the URL and the key are another engine's
    if engine == "packet":
        return None
    if engine == "command":
        return _choose_command(flags, settings)
    return _choose_server(engine, flags, settings, environment)


def list_withheld_variables(base_url: str, environment: Mapping[str, str]) -> list[str]:
    """Return the variables that an SDK would turn into headers, although they were set for another server."""
    names: list[str] = []
    for service in SERVICES.values():
        if base_url != service.base_url:
            names += service.account_variables
        if base_url != (environment.get(service.url_variable) or service.base_url).rstrip("/"):
            names.append(service.headers_variable)
    return names


def _infer_engine(flags: EngineFlags, configured: str) -> str:
    if flags.command is not None:
        return "command"
    if flags.base_url is not None and configured not in SERVICES:
        return "openai"
    return configured


def _refuse_useless_flags(flags: EngineFlags, engine: str) -> None:
    for flag, value, engines in (
        ("--command", flags.command, ["command"]),
        ("--model", flags.model, list(SERVICES)),
        ("--base-url", flags.base_url, list(SERVICES)),
        ("--api-key-env", flags.api_key_env, list(SERVICES)),
        ("--extra-body", flags.extra_body, list(SERVICES)),
    ):
        if value is not None and engine not in engines:
            raise TwinpageError(
                f"{flag} means nothing to the {engine} engine",
                f"leave it out, or pass --engine {' or '.join(engines)}",
            )
        if value == "":  # most likely an unset shell variable: falling back would be a surprise
            raise TwinpageError(f"{flag} is empty", "give it a value, or leave it out")


def _choose_command(flags: EngineFlags, settings: TranslateSettings) -> CommandChoice:
    command = flags.command or settings.command
    try:
        arguments = split_command(command) if isinstance(command, str) else command
    except ValueError as error:
        raise TwinpageError(
            f"cannot split the command into words: {str(error).lower()}", "quote it as you would in a shell"
        ) from None
    if not arguments:
        raise TwinpageError(
            "the command engine has no command",
            'pass --command "PROGRAM ARGUMENTS", or set `command` under [translate]',
        )
    return CommandChoice(arguments, needs_approval=flags.command is None)


def _choose_server(
    engine: str, flags: EngineFlags, settings: TranslateSettings, environment: Mapping[str, str]
) -> ServerChoice:
    service = SERVICES[engine]
    model = flags.model or settings.model
    if not model:
        raise TwinpageError(
            f"the {engine} engine needs the name of a model",
            "pass --model NAME, or set `model` under [translate]",
        )
    users_url = flags.base_url or environment.get(service.url_variable)
    base_url = _check_url(users_url or settings.base_url or service.base_url)
    key_variable = flags.api_key_env or settings.api_key_env or service.key_variable
    if not re.fullmatch(_VARIABLE_NAME, key_variable):
        # Not quoted, as the likeliest mistake is to give the key itself.
        raise TwinpageError(
            "api-key-env is not the name of an environment variable",
            f"give a name such as {service.key_variable}, and keep the key itself in the environment",
        )
    # `--engine NAME` vouches for that maker's own address and variable, and for nothing else.
    url_is_users = bool(users_url) or (flags.engine is not None and base_url == service.base_url)
    key_is_users = flags.api_key_env is not None or key_variable == service.key_variable
    if flags.extra_body:
        extra_body = _parse_extra_body(flags.extra_body)
        fields_to_approve = {}
    else:
        extra_body = settings.extra_body
        fields_to_approve = {name: value for name, value in extra_body.items() if name not in _TUNING_FIELDS}
    return ServerChoice(
        engine=engine,
        model=model,
        base_url=base_url,
        key_variable=key_variable,
        needs_key=base_url == service.base_url or key_variable != service.key_variable,
        needs_approval=bool(fields_to_approve) or not (url_is_users and key_is_users),
        extra_body=extra_body,
        fields_to_approve=fields_to_approve,
    )


def _parse_extra_body(text: str) -> Mapping[str, Any]:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        fields = None
    flaw = extra_body_flaw(fields) if isinstance(fields, dict) else "is not a JSON object"
    if flaw:
        raise TwinpageError(f"--extra-body {flaw}", """write it like --extra-body '{"temperature": 0.2}'""")
    return dict(fields)


def _check_url(url: str) -> str:
    """Return the base URL if it is usable and safe to show. Errors never quote it, as it may hold a key."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not re.fullmatch(_PLAIN_URL, url):
        raise TwinpageError(
            "the base URL is not an http or https address in plain ASCII",
            "write it like http://localhost:11434/v1",
        )
    if "@" in parts.netloc or "?" in url or "#" in url:
        raise TwinpageError(
            "the base URL holds a user name, a password, a query or a fragment",
            "remove it; a key goes in the environment variable that --api-key-env names",
        )
    return url.rstrip("/")
