"""The environment variables that a command gets: the host's own, less those that are named like secrets."""

import os
import re
from functools import lru_cache

from steadyhand.shell.base import Command

_SECRET = r"""(?ix)
      SECRET | PASSW(OR)?D | PASSPHRASE | CREDENTIAL       # PGPASSWORD, SECRET_KEY_BASE
    | (KEY|TOKEN)S? (?![A-Z])                              # OPENAI_API_KEY, but not TOKENIZERS_PARALLELISM
    | (?<![A-Z]) (PASS|PWD|PAT|AUTH|CREDS|JWT) (?![A-Z])   # DB_PASS, but not GIT_ASKPASS or PATH
"""
# These only sound like secrets, and programs fail without them.
_HARMLESS = r"PWD|SSH_AUTH_SOCK|GIT_CONFIG_KEY_\d+|.*MAX_(.*_)?TOKENS"


def build_variables(command: Command) -> dict[bytes, bytes]:
    """Return the whole environment for a command."""
    variables = {name: value for name, value in os.environb.items() if not _is_secret(name)}
    # Python holds back what it prints to a pipe, so a server would seem silent.
    for name, value in {"PYTHONUNBUFFERED": "1", **command.env}.items():
        variables[os.fsencode(name)] = os.fsencode(value)
    for name in command.unset:
        variables.pop(os.fsencode(name), None)
    return variables


@lru_cache(maxsize=4096)
def _is_secret(name: bytes) -> bool:
    text = os.fsdecode(name)
    return bool(re.search(_SECRET, text)) and not re.fullmatch(_HARMLESS, text)
