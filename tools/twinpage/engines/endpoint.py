"""What the engines that talk to a model server share: the client, the key and the meaning of an error."""

import json
import os
import re
import ssl
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import urlsplit

from twinpage.engines.choice import list_withheld_variables
from twinpage.engines.complaints import Complaint, find_complaint
from twinpage.engines.protocol import EngineError, Remedy, Reply
from twinpage.messages.errors import TwinpageError
from twinpage.messages.redaction import quote

Client = TypeVar("Client")

_PASSING_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
_BAD_BATCH_STATUSES = (
    HTTPStatus.BAD_REQUEST,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    HTTPStatus.UNPROCESSABLE_ENTITY,
)
_LONGEST_ERROR_READ = 2000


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
        return frozenset([self.key]) if self.key else frozenset()

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).hostname or ""

    def open_client(self, sdk: Callable[..., Client], http: Callable[..., object]) -> Client:
        """Return an SDK's client that goes to this address alone, and leaves time-outs and retries to us."""
        # A proxy from the environment cannot reach a loopback server, and should not see what is sent to it.
        is_loopback = self.host in {"localhost", "127.0.0.1", "::1"}
        # Loading the certificates costs more than the rest of a request, and plain HTTP needs none.
        verify = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if self.base_url.startswith("http://") else True
        try:
            with _hide_variables(list_withheld_variables(self.base_url, os.environ)):
                return sdk(
                    base_url=self.base_url,
                    api_key=self.key or "no-key",  # with none, an SDK looks for others, even on disk
                    http_client=http(follow_redirects=False, trust_env=not is_loopback, verify=verify),
                    max_retries=0,
                    timeout=None,
                )
        except Exception as error:  # a bad proxy, host name or certificate file: each has a type of its own
            raise TwinpageError(
                f"cannot set up a connection to {self.base_url}: {quote(str(error), self.secrets)}",
                "check the base URL, and the proxy and certificate variables of your environment",
            ) from None

    def explain_no_connection(self, error: Exception) -> EngineError:
        """Return the exception for a request that got no response. An SDK's own message says little."""
        underlying = str(error.__cause__) if error.__cause__ else ""
        cause = quote(underlying or str(error), self.secrets)
        return EngineError(f"cannot reach {self.base_url}: {cause}", Remedy.RETRY)

    def read_response(self, headers: Mapping[str, str], data: bytes, parse: Callable[[Any], Reply]) -> Reply:
        """Return the reply in a response with the status 200, or raise the error that it holds.

        A gateway sends that status before it knows how the request ends.
        """
        try:
            body = json.loads(data)
            match body:
                case {"error": error} | {"choices": [{"error": error}, *_]} if error:
                    raise self.explain_refusal(_find_status(error), headers, error, "reported an error")
            return parse(body)
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            reason = f"{self.base_url} did not answer as this API does; check the URL"
            raise EngineError(reason, Remedy.RETRY) from None

    def explain_refusal(
        self, status: int, headers: Mapping[str, str], body: object, what_happened: str = ""
    ) -> Exception:
        """Return the exception for a server's error: a TwinpageError if no request can succeed."""
        reason = f"{self.base_url} {what_happened or f'answered {status}'}"
        if message := quote(_find_message(body), self.secrets):
            reason += f": {message}"
        pause = retry_after(headers, time.time())
        text = str(body)[:_LONGEST_ERROR_READ]
        match find_complaint(text, status, self.host, names_a_pause=pause is not None):
            case Complaint.ACCOUNT:
                check = f"check the balance and limits of the account whose key is in {self.key_variable}"
                return TwinpageError(
                    reason, f"{check}, then run the command again; the good answers are kept"
                )
            case Complaint.MODEL:
                return TwinpageError(reason, f"name a model that this server has in place of {self.model!r}")
            case Complaint.FIELD:
                return TwinpageError(reason, "set or remove that field: see `extra-body` under [translate]")
            case Complaint.CONTENT:
                return EngineError(reason, Remedy.ISOLATE)
            case Complaint.SIZE:
                return EngineError(reason, Remedy.SPLIT)
            case Complaint.THROTTLE if pause is None:
                return EngineError(reason, Remedy.OUTWAIT)
        return self._explain_status(status, reason, pause)

    def _explain_status(self, status: int, reason: str, pause: float | None) -> Exception:
        """Return the exception for an error whose text tells no more than its status."""
        if status in _PASSING_STATUSES or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return EngineError(reason, Remedy.RETRY, pause)
        if status in _BAD_BATCH_STATUSES:
            return EngineError(reason, Remedy.SPLIT)
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            step = "check the account, and the key in" if self.key else "put a key for this server in"
            return TwinpageError(reason, f"{step} the environment variable {self.key_variable}")
        if status < HTTPStatus.BAD_REQUEST:
            return TwinpageError(reason, "redirects are not followed: give the final address as the base URL")
        return TwinpageError(reason, f"check the base URL, and that the server has the model {self.model!r}")


def retry_after(headers: Mapping[str, str], now: float) -> float | None:
    """Return the pause that a server asks for, in seconds. It may give seconds, milliseconds or a date."""
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(ValueError):
            seconds = float(headers.get(header, "")) * unit
            if seconds >= 0:
                return seconds
    try:
        date = parsedate_tz(headers.get("retry-after", ""))
        return max(mktime_tz(date) - now, 0.0) if date else None
    except (ValueError, OverflowError):
        return None


def read_token_count(usage: object, name: str) -> int:
    """Return a count of tokens, or 0 if the server has left it out or put something else there."""
    value = usage.get(name) if isinstance(usage, dict) else None
    return value if isinstance(value, int) else 0


def read_content(content: Any) -> str:
    """Return a message's text. Its content is a string, or a list of parts of which some are reasoning."""
    if content is None:
        return ""
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part["type"] == "text")


@contextmanager
def _hide_variables(names: Iterable[str]) -> Iterator[None]:
    """Unset variables for a while. The SDKs read them when a client is made, and cannot be told not to."""
    values = {name: os.environ.pop(name) for name in names if name in os.environ}
    try:
        yield
    finally:
        os.environ.update(values)


def _find_status(error: object) -> int:
    """Return the status that an error in a body gives as its `code`, or else that of a server error."""
    match error:
        case {"code": int() | str() as code} if re.fullmatch(r"[45]\d\d", str(code)):
            return int(code)
    return 500


def _find_message(body: object) -> str:
    match body:
        case {"error": inner} | {"message": inner} | {"detail": inner}:
            return _find_message(inner)
    return "" if body is None else str(body)
