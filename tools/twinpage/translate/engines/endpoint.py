"""What the engines that talk to a model server share: the prompt, the key, and the meaning of an error."""

import json
import ssl
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from typing import TypeVar
from urllib.parse import urlsplit

from twinpage.errors import TwinpageError
from twinpage.translate.engines.protocol import EngineError, Remedy
from twinpage.translate.engines.redact import quote
from twinpage.translate.segment import Segment, instructions

Client = TypeVar("Client")

_REPLY_FORM = (
    "Reply with one JSON object and nothing else, with one entry for each segment and only these fields:\n"
    '{"segments": [{"id": "...", "translation": "..."}]}'
)


def prompt(segments: Sequence[Segment]) -> tuple[str, str]:
    """The system message and the user message. Empty fields are left out, as each costs tokens."""
    entries = [{key: value for key, value in segment.to_json().items() if value} for segment in segments]
    # A small model tends to echo its input, and then at least meets the field that it should fill.
    entries = [entry | {"translation": None} for entry in entries]
    system = f"{instructions(*segments[0].languages)}\n\n{_REPLY_FORM}"
    return system, json.dumps({"segments": entries}, ensure_ascii=False)


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A model on a server. Each API adds its own `ask`, which makes this an engine."""

    base_url: str
    model: str
    key_variable: str
    key: str = field(repr=False)
    """Empty for a server that needs none."""
    max_tokens: int | None

    @property
    def secrets(self) -> frozenset[str]:
        return frozenset({self.key} - {""})

    def client(self, sdk: Callable[..., Client], http: Callable[..., object]) -> Client:
        """An SDK's client that goes to this address alone, and leaves time-outs and retries to us."""
        # A proxy from the environment cannot reach a loopback server, and should not see what is sent to it.
        loopback = urlsplit(self.base_url).hostname in {"localhost", "127.0.0.1", "::1"}
        # Loading the certificates costs more than the rest of a request, and plain HTTP needs none.
        verify = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if self.base_url.startswith("http://") else True
        try:
            return sdk(
                base_url=self.base_url,
                api_key=self.key or "no-key",  # with none, an SDK looks for others, even on disk
                http_client=http(follow_redirects=False, trust_env=not loopback, verify=verify),
                max_retries=0,
                timeout=None,
            )
        except Exception as error:  # a bad proxy, host name or certificate file: each has a type of its own
            raise TwinpageError(
                f"cannot set up a connection to {self.base_url}: {quote(str(error), self.secrets)}",
                "check the base URL, and the proxy and certificate variables of your environment",
            ) from None

    def unreachable(self, error: Exception) -> EngineError:
        cause = quote(str(error.__cause__ or "") or str(error), self.secrets)
        return EngineError(f"cannot reach {self.base_url}: {cause}", Remedy.RETRY)

    def garbled(self) -> EngineError:
        return EngineError(f"{self.base_url} did not answer as this API does; check the URL", Remedy.RETRY)

    def refusal(self, status: int, headers: Mapping[str, str], body: object) -> Exception:
        """What an HTTP error means for the run."""
        said = quote(_message(body), self.secrets)
        reason = f"{self.base_url} answered {status}" + (f": {said}" if said else "")
        if status in {408, 409, 429} or status >= 500:
            return EngineError(reason, Remedy.RETRY, retry_after(headers, time.time()))
        if status in {400, 413, 422}:
            return EngineError(reason, Remedy.SPLIT)
        if status in {401, 402, 403}:
            step = "check the account, and the key in" if self.key else "put a key for this server in"
            return TwinpageError(reason, f"{step} the environment variable {self.key_variable}")
        if status < 400:
            return TwinpageError(reason, "redirects are not followed: give the final address as the base URL")
        return TwinpageError(reason, f"check the base URL, and that the server has the model {self.model!r}")


def retry_after(headers: Mapping[str, str], now: float) -> float | None:
    """The pause that a server asks for, in seconds. It may give seconds, milliseconds or a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        try:
            if (seconds := float(headers.get(name, "")) * unit) >= 0:
                return seconds
        except ValueError:
            continue
    try:
        date = parsedate_tz(headers.get("retry-after", ""))
        return max(mktime_tz(date) - now, 0.0) if date else None
    except (ValueError, OverflowError):
        return None


def count(usage: object, name: str) -> int:
    """A token count, from servers that may leave it out or put anything there."""
    value = getattr(usage, name, None)
    return value if isinstance(value, int) else 0


def _message(body: object) -> str:
    match body:
        case {"error": inner} | {"message": inner} | {"detail": inner}:
            return _message(inner)
    return "" if body is None else str(body)
