"""JSON over HTTP to one forge: the only code that holds a token, and it sends it to one origin."""

import time
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import httpx

from twinpage.forge.credentials import Token
from twinpage.forge.model import Hidden, PageSize
from twinpage.messages.errors import TwinpageError
from twinpage.messages.redaction import redact

T = TypeVar("T")

# How often one request is sent at most, by what went wrong. A write is repeated only for a rate limit.
_ATTEMPTS_WHEN_LIMITED = 4
_ATTEMPTS_ON_SERVER_ERROR = 3
_ATTEMPTS_WITHOUT_ANSWER = 2

# In seconds.
_FIRST_PAUSE = 0.5
_LONGEST_WAIT = 90
_USUAL_WAIT = 60  # for a rate limit that names none
_TIMEOUT = httpx.Timeout(60, connect=10)

_MOST_PAGES = 200
_MOST_REDIRECTS = 5
_LONGEST_EXPLANATION = 500  # characters
_HIDDEN = (403, 404)
_RERUN = "run the same command again: it continues where it stopped"


@dataclass(frozen=True, slots=True)
class ApiResponse:
    """A forge's answer, with its JSON decoded."""

    status: int
    data: Any
    message: str
    """The forge's explanation of a failure, safe to print."""

    def read(self, convert: Callable[[Any], T]) -> T:
        """Convert the data; a proxy's sign-in page or another kind of server gives an error, not a crash."""
        try:
            return convert(self.data)
        except (AttributeError, KeyError, TypeError):
            raise TwinpageError(
                "the server's answer is not what this kind of forge sends",
                "check the remote's URL and the `forge` key",
            ) from None


class Api:
    """The REST API of one repository."""

    def __init__(
        self, root: str, repository: str, find_token: Callable[[], Token], headers: Mapping[str, str]
    ) -> None:
        """Store the address. The token is looked for at the first request, so that a dry run needs none."""
        self._root = root
        self._repository = repository
        self._find_token = find_token
        self._headers = headers
        self._origin = _get_origin(httpx.URL(root))
        self._host = httpx.URL(root).host

    @cached_property
    def _token(self) -> Token:
        return self._find_token()

    @cached_property
    def _client(self) -> httpx.Client:
        headers = {**self._headers, "Authorization": f"token {self._token.secret}", "User-Agent": "twinpage"}
        # No idle connection is kept: a write on one that the server has closed could not be repeated.
        limits = httpx.Limits(max_keepalive_connections=0)
        try:
            return httpx.Client(headers=headers, timeout=_TIMEOUT, limits=limits)
        except (ImportError, ValueError, httpx.InvalidURL) as error:
            raise TwinpageError(
                f"the proxy in the environment cannot be used: {redact(str(error))}",
                "correct or unset HTTPS_PROXY, HTTP_PROXY and ALL_PROXY",
            ) from None

    def call(
        self,
        method: str,
        path: str,
        body: Mapping[str, object] | None = None,
        *,
        query: Mapping[str, str | int] | None = None,
        allow: Container[int] = (),
    ) -> ApiResponse:
        """Ask for `path` under the repository. A failure raises, unless its status is in `allow`."""
        url = httpx.URL(f"{self._root}/repos/{self._repository}{path}", params=query)
        return self._call(method, url, body, allow)

    def get_if_allowed(self, path: str, **query: str | int) -> ApiResponse | None:
        """Ask for `path`. Return None for what the token may not see, or this server or plan lacks."""
        reply = self.call("GET", path, query=query, allow=_HIDDEN)
        return None if reply.status in _HIDDEN else reply

    def user(self) -> str | None:
        """Return the account that the token belongs to, or None if it may not ask."""
        reply = self._call("GET", httpx.URL(f"{self._root}/user"), None, _HIDDEN)
        return None if reply.status in _HIDDEN else reply.read(lambda data: str(data["login"]))

    def _call(
        self, method: str, url: httpx.URL, body: Mapping[str, object] | None, allow: Container[int]
    ) -> ApiResponse:
        response = self._send_with_retries(method, url, body)
        try:
            data = response.json()
        except ValueError:
            data = None
        reply = ApiResponse(response.status_code, data, self._read_explanation(data))
        if response.is_success or reply.status in allow:
            return reply
        raise self._build_error(f"{method} {url.path}", reply)

    def pages(
        self, path: str, convert: Callable[[Any], list[T]], size: PageSize, **query: str
    ) -> Iterator[T]:
        """Yield every item of a list, reading until a page brings nothing new.

        A short page proves nothing: a Gitea may be set to shorter ones, and sends no `Link` with statuses.
        """
        previous = None
        for page in range(1, _MOST_PAGES + 1):
            reply = self.call("GET", path, query={**query, size.parameter: size.items, "page": page})
            items = reply.read(convert)
            if not items or reply.data == previous:
                return
            yield from items
            previous = reply.data
        raise TwinpageError(
            f"{self._host} lists over {_MOST_PAGES} pages of {path}", "finish this on the forge"
        )

    def _send_with_retries(
        self, method: str, url: httpx.URL, body: Mapping[str, object] | None
    ) -> httpx.Response:
        # A write that got no answer may have happened, so only a rate limit makes us send one again.
        is_read = method == "GET"
        attempt = 0
        while True:
            pause = _FIRST_PAUSE * 2**attempt
            attempt += 1
            try:
                response = self._follow(method, url, body)
            except httpx.HTTPError as error:
                if not is_read or attempt == _ATTEMPTS_WITHOUT_ANSWER:
                    reason = redact(str(error), [self._token.secret]) or type(error).__name__
                    raise TwinpageError(f"no answer from {self._host}: {reason}", _RERUN) from None
                time.sleep(pause)
                continue
            wait = _find_rate_limit_wait(response, time.time())
            if wait is not None:
                if wait > _LONGEST_WAIT or attempt >= _ATTEMPTS_WHEN_LIMITED:
                    help = f"wait {max(1, round(wait / 60))} min, then {_RERUN}"
                    raise TwinpageError(f"{self._host} is limiting requests", help)
                time.sleep(wait)
            elif is_read and response.is_server_error and attempt < _ATTEMPTS_ON_SERVER_ERROR:
                time.sleep(pause)
            else:
                return response

    def _follow(self, method: str, url: httpx.URL, body: Mapping[str, object] | None) -> httpx.Response:
        """Send a request, following the redirects of a renamed repository but none that leave the origin."""
        for _ in range(_MOST_REDIRECTS):
            response = self._client.request(method, url, json=body)
            if not response.has_redirect_location:
                return response
            url = url.join(response.headers["location"])
            if _get_origin(url) != self._origin:
                break
        raise TwinpageError(
            f"{self._host} redirects to {url.scheme}://{url.netloc.decode()}, and twinpage did not follow",
            "if the repository has moved, point the remote at its new address with `git remote set-url`",
        )

    def _read_explanation(self, data: Any) -> str:
        """Return the messages in an answer on one line, with the token blotted out."""
        if not isinstance(data, dict):
            return ""
        errors = data.get("errors")
        parts = [data, *errors] if isinstance(errors, list) else [data]
        messages = []
        for part in parts:
            message = part.get("message") if isinstance(part, dict) else part
            if message:
                messages.append(str(message))
        text = redact("; ".join(messages), [self._token.secret])
        return " ".join(text.split())[:_LONGEST_EXPLANATION]

    def _build_error(self, request: str, reply: ApiResponse) -> TwinpageError:
        origin = self._token.origin
        advice = {
            401: f"the token from {origin} is wrong or has expired: make a new one",
            403: f"the token from {origin} needs write access; in a fork's PR, a workflow's has none",
            404: f"check the remote's URL, the `forge` key, and what the token from {origin} may see",
        }
        message = f"{self._host} answered {reply.status} to {request}"
        if reply.message:
            message += f": {reply.message}"
        error_class = Hidden if reply.status in _HIDDEN else TwinpageError
        return error_class(message, advice.get(reply.status, _RERUN))


def _find_rate_limit_wait(response: httpx.Response, now: float) -> float | None:
    """Return the seconds until a rate-limited request may be sent again, or None if it was not limited."""
    status, headers = response.status_code, response.headers
    if status not in (403, 429):
        return None
    retry_after = headers.get("retry-after", "")
    if retry_after.isdecimal():
        return int(retry_after)
    reset = headers.get("x-ratelimit-reset", "")
    # Every GitHub answer has a reset time, so a 403 is a limit only when nothing remains.
    if reset.isdecimal() and headers.get("x-ratelimit-remaining", "0") == "0":
        return max(0, int(reset) - now) + 1
    # A secondary limit may be named in the message alone.
    if status == 429 or "rate limit" in response.text.lower():
        return _USUAL_WAIT
    return None


def _get_origin(url: httpx.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port
