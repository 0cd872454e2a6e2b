"""What the engines that talk to a model server share: the client, the key and the meaning of an error."""

import json
import os
import re
import ssl
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from typing import Any, TypeVar
from urllib.parse import urlsplit

from twinpage.engines.choice import withheld_variables
from twinpage.engines.complaints import Complaint, complaint_in
from twinpage.engines.protocol import EngineError, Remedy, Reply
from twinpage.messages.errors import TwinpageError
from twinpage.messages.redaction import quote

Client = TypeVar("Client")


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A model on a server. Each API adds its own `ask`, which makes this an engine."""

    base_url: str
    model: str
    key_variable: str
    key: str = field(repr=False)
    """Empty for a server that needs none."""
    max_tokens: int | None
    extra_body: Mapping[str, Any] = field(default_factory=dict)

    @property
    def secrets(self) -> frozenset[str]:
        return frozenset({self.key} - {""})

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).hostname or ""

    def client(self, sdk: Callable[..., Client], http: Callable[..., object]) -> Client:
        """An SDK's client that goes to this address alone, and leaves time-outs and retries to us."""
        # A proxy from the environment cannot reach a loopback server, and should not see what is sent to it.
        loopback = self.host in {"localhost", "127.0.0.1", "::1"}
        # Loading the certificates costs more than the rest of a request, and plain HTTP needs none.
        verify = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if self.base_url.startswith("http://") else True
        try:
            with _unset(withheld_variables(self.base_url, os.environ)):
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

    def read(self, headers: Mapping[str, str], data: bytes, reply: Callable[[Any], Reply]) -> Reply:
        """What a response with the status 200 says. A gateway sends that before it knows how things end."""
        try:
            match body := json.loads(data):
                case {"error": error} | {"choices": [{"error": error}, *_]} if error:
                    raise self.refusal(_status_in(error), headers, error, "reported an error")
            return reply(body)
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            reason = f"{self.base_url} did not answer as this API does; check the URL"
            raise EngineError(reason, Remedy.RETRY) from None

    def refusal(self, status: int, headers: Mapping[str, str], body: object, did: str = "") -> Exception:
        """What an error from the server means for the run."""
        said, whole = quote(_message(body), self.secrets), str(body)[:2000]
        reason = f"{self.base_url} {did or f'answered {status}'}" + (f": {said}" if said else "")
        pause = retry_after(headers, time.time())
        complaint = complaint_in(whole, status, self.host, names_a_pause=pause is not None)
        if complaint is Complaint.ACCOUNT:
            account = f"check the balance and limits of the account whose key is in {self.key_variable}"
            return TwinpageError(reason, f"{account}, then run the command again; the good answers are kept")
        if complaint is Complaint.MODEL:
            return TwinpageError(reason, f"name a model that this server has in place of {self.model!r}")
        if complaint is Complaint.FIELD:
            return TwinpageError(reason, "set or remove that field: see `extra-body` under [translate]")
        if complaint is Complaint.CONTENT:
            return EngineError(reason, Remedy.ISOLATE)
        if complaint is Complaint.SIZE:
            return EngineError(reason, Remedy.SPLIT)
        if complaint is Complaint.THROTTLE and pause is None:
            return EngineError(reason, Remedy.OUTWAIT)
        if status in {408, 409, 429} or status >= 500:
            return EngineError(reason, Remedy.RETRY, pause)
        if status in {400, 413, 422}:
            return EngineError(reason, Remedy.SPLIT)
        if status in {401, 403}:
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
    value = usage.get(name) if isinstance(usage, dict) else None
    return value if isinstance(value, int) else 0


def text_of(content: Any) -> str:
    """A message's content is a string, or a list of parts of which some are the model's reasoning."""
    if content is None or isinstance(content, str):
        return content or ""
    return "".join(part["text"] for part in content if part["type"] == "text")


@contextmanager
def _unset(names: Iterable[str]) -> Iterator[None]:
    """The SDKs read these when a client is made, and have no argument that stops them."""
    values = {name: os.environ.pop(name) for name in names if name in os.environ}
    try:
        yield
    finally:
        os.environ.update(values)


def _status_in(error: object) -> int:
    match error:
        case {"code": int() | str() as code} if re.fullmatch(r"[45]\d\d", str(code)):
            return int(code)
    return 500


def _message(body: object) -> str:
    match body:
        case {"error": inner} | {"message": inner} | {"detail": inner}:
            return _message(inner)
    return "" if body is None else str(body)
